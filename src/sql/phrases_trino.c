/* A timestamp with a zone keeps its own, so its day is taken only after AT TIME ZONE. */
#include "sql/phrases_table.h"

#define MATCHES(text, pattern) "REGEXP_LIKE(" text ", " pattern ")"
#define FORMATTED(percent, words) "DATE_FORMAT($1, '" percent "')"
#define SECONDS_BETWEEN(from, to) "DATE_DIFF('millisecond', " from ", " to ") * 0.001"
#define PRESENT "NULLIF(CAST($1 AS VARCHAR), '')"
#define PARSED(format) "CAST(DATE_PARSE(" FIRST_WORD(PRESENT) ", '" format "') AS DATE)"
#define FROM_UTC(timestamp) "WITH_TIMEZONE(" timestamp ", 'UTC')"

/* With fewer digits, the end of a day would be rounded into the next. */
#define READ(zone) "CAST(REPLACE(" PRESENT ", 'T', ' ') AS TIMESTAMP(9)" zone ")"

static const SqlTranslation TRANSLATIONS[] = {
    FROM_SQLITE(START_OF("month"), START_OF("year")),
    DATE_FORMATS(FORMATTED),
    JULIAN_DAY(SECONDS_BETWEEN),
    WIDE_CASTS,
    {"strftime('%w', _)", "CAST(DAY_OF_WEEK($1) % 7 AS VARCHAR)"},
    {0},
};

const SqlPhrases TRINO_PHRASES = {
    .has_date_types = true,
    .has_strict_types = true,
    .rounds_quotients = true,
    .date = "DATE '$1'",
    .interval = "INTERVAL '$1' $2",
    .rows = "VALUES $1",
    .read_time =
        {
            [STORED_DATE] = "CAST(" PRESENT " AS DATE)",
            [STORED_TIMESTAMP] = ISO_DAY(PRESENT),
            [STORED_COMPACT] = PARSED("%Y%m%d"),
            [STORED_MONTH_FIRST] = PARSED("%m/%d/%Y"),
            [STORED_DAY_FIRST] = PARSED("%d/%m/%Y"),
            [STORED_UTC_TIMESTAMP] = FROM_UTC(READ("")),
            [STORED_ZONED] =
                ZONED_OR_UTC(MATCHES, PRESENT, READ(" WITH TIME ZONE"), FROM_UTC(READ(""))),
            [STORED_SECONDS] = "FROM_UNIXTIME(FLOOR(" DOUBLE_OF(PRESENT) "))",
            [STORED_MILLISECONDS] = "FROM_UNIXTIME(" DOUBLE_OF(PRESENT) " / 1000)",
        },
    .read_timestamp = READ(""),
    .from_utc = FROM_UTC("$1"),
    .from_zoned = "$1",
    .local_time = "($1 AT TIME ZONE $2)",
    .local_day = "CAST($1 AS DATE)",
    .monday_start = START_OF("week"),
    .week_start = "DATE_ADD('day', $2, DATE_TRUNC('week', DATE_ADD('day', -$2, $1)))",
    .month_start = START_OF("month"),
    .quarter_start = START_OF("quarter"),
    .year_start = START_OF("year"),
    .next_day = "$1 + INTERVAL '1' DAY",
    .add_days = "DATE_ADD('day', $2, $1)",
    .days_between = "DATE_DIFF('day', $1, $2)",
    .seconds_between = SECONDS_BETWEEN("$1", "$2"),
    .as_text = "CAST($1 AS VARCHAR)",
    .as_number = "CAST(TRIM($1) AS " WIDE_DECIMAL ")",
    .as_fraction = DOUBLE_OF("$1"),
    TESTS_OF_TEXT(MATCHES),
    SLASHED_PARTS("TRY_CAST"),
    .translations = TRANSLATIONS,
};
