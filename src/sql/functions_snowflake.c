#include "sql/dialect_table.h"

const SqlFunction SNOWFLAKE_FUNCTIONS[] = {
    STANDARD_FUNCTIONS,
    FOLLOWS(AGGREGATE, RETURNS_FIRST, FUNCTION_TOTAL, "min max"),
    FOLLOWS(SCALAR, RETURNS_MOMENT, FUNCTION_UNIT_FIRST, "dateadd date_trunc"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_UNIT_FIRST, "datediff date_part extract"),
    READS_CLOCK(CLOCK_TIMESTAMP, TYPE_TIMESTAMP_TZ, FUNCTION_BARE, "current_timestamp"),
    TABLE_OF("seq key path index value this", "flatten"),
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_TOTAL, "left right lower upper substring substr trim"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL, "grouping length"),
    {0},
};
