#include "sql/dialect_table.h"

const SqlFunction TRINO_FUNCTIONS[] = {
    STANDARD_FUNCTIONS,
    FOLLOWS(AGGREGATE, RETURNS_FIRST, FUNCTION_TOTAL, "min max"),
    FOLLOWS(SCALAR, RETURNS_FIRST, FUNCTION_TAKES_LAMBDA, "transform filter"),
    YIELDS(ROWS, TYPE_UNKNOWN, 0, "unnest"),
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_TOTAL, "lower upper substring substr trim"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL, "extract grouping length"),
    {0},
};
