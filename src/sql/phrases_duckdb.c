#include "sql/phrases_table.h"

#define MATCHES(text, pattern) "REGEXP_MATCHES(" text ", " pattern ")"
#define FORMATTED(percent, words) "STRFTIME($1, '" percent "')"
#define PRESENT "NULLIF(CAST($1 AS VARCHAR), '')"
#define PARSED(format) "CAST(STRPTIME(" FIRST_WORD(PRESENT) ", '" format "') AS DATE)"
#define TIMESTAMP "CAST(" PRESENT " AS TIMESTAMP)"
#define FROM_UTC(timestamp) "(" timestamp " AT TIME ZONE 'UTC')"

static const SqlTranslation TRANSLATIONS[] = {
    FROM_SQLITE(START_OF("month"), START_OF("year")),
    DATE_FORMATS(FORMATTED),
    WIDE_CASTS,
    {"julianday(_)", "EXTRACT(EPOCH FROM CAST($1 AS TIMESTAMP)) / 86400.0 + 2440587.5"},
    {"strftime('%w', _)", FORMATTED("%w", "")},
    {0},
};

const SqlPhrases DUCKDB_PHRASES = {
    .has_date_types = true,
    .date = "DATE '$1'",
    .interval = "INTERVAL '$1 $2s'",
    .rows = "VALUES $1",
    .read_time =
        {
            [STORED_DATE] = "CAST(" PRESENT " AS DATE)",
            [STORED_TIMESTAMP] = ISO_DAY(PRESENT),
            [STORED_COMPACT] = PARSED("%Y%m%d"),
            [STORED_MONTH_FIRST] = PARSED("%m/%d/%Y"),
            [STORED_DAY_FIRST] = PARSED("%d/%m/%Y"),
            [STORED_UTC_TIMESTAMP] = FROM_UTC(TIMESTAMP),
            [STORED_ZONED] = ZONED_OR_UTC(MATCHES, PRESENT, "CAST(" PRESENT " AS TIMESTAMPTZ)",
                                          FROM_UTC(TIMESTAMP)),
            [STORED_SECONDS] = "TO_TIMESTAMP(" DOUBLE_OF(PRESENT) ")",
            [STORED_MILLISECONDS] = "TO_TIMESTAMP(" DOUBLE_OF(PRESENT) " / 1000)",
        },
    .read_timestamp = TIMESTAMP,
    .from_utc = FROM_UTC("CAST($1 AS TIMESTAMP)"),
    .local_time = "$1",
    .local_day = "CAST($1 AS DATE)",
    .monday_start = START_OF("week"),
    .week_start = "CAST(DATE_TRUNC('week', $1 - $2) AS DATE) + $2",
    .month_start = START_OF("month"),
    .quarter_start = START_OF("quarter"),
    .year_start = START_OF("year"),
    .next_day = "$1 + 1",
    .as_text = "CAST($1 AS VARCHAR)",
    .as_number = "CAST($1 AS " WIDE_DECIMAL ")",
    .as_fraction = "$1",
    TESTS_OF_TEXT(MATCHES),
    SLASHED_PARTS("TRY_CAST"),
    .translations = TRANSLATIONS,
};
