#include "sql/dialect_table.h"

const SqlFunction MYSQL_FUNCTIONS[] = {
    STANDARD_FUNCTIONS,
    FOLLOWS(AGGREGATE, RETURNS_FIRST, FUNCTION_TOTAL, "min max"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_UNIT_FIRST, "timestampdiff"),
    READS_CLOCK(CLOCK_TIMESTAMP, TYPE_TIMESTAMP, FUNCTION_BARE, "current_timestamp"),
    FOLLOWS(SCALAR, RETURNS_BRANCH, 0, "if"),
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_TOTAL,
           "left right lower upper substring substr trim replace"),
    YIELDS(AGGREGATE, TYPE_TEXT, 0, "group_concat"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL, "extract grouping length"),
    {0},
};
