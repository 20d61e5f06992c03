#include "sql/phrases.h"

const SqlPhrases MYSQL_PHRASES = {
    .has_date_types = true,
    .date = "DATE '$1'",
    .next_day = "$1 + INTERVAL 1 DAY",
    .as_text = "CAST($1 AS CHAR)",
    .as_number = "CAST($1 AS DECIMAL(38, 10))",
    .as_fraction = "CAST($1 AS DOUBLE)",
    .translations = (const SqlTranslation[]){{0}},
};
