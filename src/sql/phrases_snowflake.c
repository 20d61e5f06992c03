#include "sql/phrases.h"

const SqlPhrases SNOWFLAKE_PHRASES = {
    .has_date_types = true,
    .date = "DATE '$1'",
    .next_day = "$1 + 1",
    .as_text = "CAST($1 AS VARCHAR)",
    .as_number = "CAST($1 AS DECIMAL(38, 10))",
    .as_fraction = "CAST($1 AS DOUBLE)",
    .translations = (const SqlTranslation[]){{0}},
};
