#include "sql/dialect_table.h"

const SqlFunction DUCKDB_FUNCTIONS[] = {
    STANDARD_FUNCTIONS,
    FOLLOWS(AGGREGATE, RETURNS_FIRST, FUNCTION_TOTAL, "min max"),
    FOLLOWS(SCALAR, RETURNS_FIRST, FUNCTION_TAKES_LAMBDA, "list_transform list_filter"),
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_TOTAL, "left right lower upper substring substr trim"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL, "extract grouping length"),
    {0},
};
