#include "sql/phrases_table.h"

#define MATCHES(text, pattern) text " ~ " pattern
#define FORMATTED(percent, words) "TO_CHAR($1, '" words "')"
#define PRESENT "NULLIF(CAST($1 AS TEXT), '')"
#define TIMESTAMP "CAST(" PRESENT " AS TIMESTAMP)"
#define FROM_UTC(timestamp) "(" timestamp " AT TIME ZONE 'UTC')"

static const SqlTranslation TRANSLATIONS[] = {
    FROM_SQLITE(START_OF("month"), START_OF("year")),
    DATE_FORMATS(FORMATTED),
    {"median(_)", "PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY $1)"},
    {"cast(_ as real)", "CAST($1 AS DOUBLE PRECISION)"},
    {"julianday(_)", "EXTRACT(EPOCH FROM CAST($1 AS TIMESTAMP)) / 86400.0 + 2440587.5"},
    {"strftime('%w', _)", "CAST(EXTRACT(DOW FROM $1) AS TEXT)"},
    {0},
};

const SqlPhrases POSTGRES_PHRASES = {
    .has_date_types = true,
    .types_each_union = true,
    .date = "DATE '$1'",
    .interval = "INTERVAL '$1 $2s'",
    .rows = "VALUES $1",
    .read_time =
        {
            [STORED_DATE] = "CAST(" PRESENT " AS DATE)",
            [STORED_TIMESTAMP] = "CAST(" PRESENT " AS DATE)",
            [STORED_COMPACT] = "TO_DATE(" PRESENT ", 'YYYYMMDD')",
            [STORED_MONTH_FIRST] = "TO_DATE(" PRESENT ", 'MM/DD/YYYY')",
            [STORED_DAY_FIRST] = "TO_DATE(" PRESENT ", 'DD/MM/YYYY')",
            [STORED_UTC_TIMESTAMP] = FROM_UTC(TIMESTAMP),
            [STORED_ZONED] = ZONED_OR_UTC(MATCHES, PRESENT, "CAST(" PRESENT " AS TIMESTAMPTZ)",
                                          FROM_UTC(TIMESTAMP)),
            [STORED_SECONDS] = "TO_TIMESTAMP(CAST(" PRESENT " AS DOUBLE PRECISION))",
            [STORED_MILLISECONDS] = "TO_TIMESTAMP(CAST(" PRESENT " AS DOUBLE PRECISION) / 1000)",
        },
    .read_timestamp = TIMESTAMP,
    .from_utc = FROM_UTC("$1"),
    .local_time = "$1",
    .local_day = "CAST($1 AS DATE)",
    .monday_start = START_OF("week"),
    .week_start = "CAST(DATE_TRUNC('week', $1 - $2) AS DATE) + $2",
    .month_start = START_OF("month"),
    .quarter_start = START_OF("quarter"),
    .year_start = START_OF("year"),
    .next_day = "$1 + 1",
    .as_text = "CAST($1 AS TEXT)",
    .as_number = "CAST($1 AS NUMERIC)",
    .as_fraction = "$1 * 1.0",
    .sum_of_counts = "CAST(SUM($1) AS BIGINT)",
    .sum_of_integers = "CAST(SUM($1) AS BIGINT)",
    TESTS_OF_TEXT(MATCHES),
    SLASHED_PARTS("CAST"),
    .translations = TRANSLATIONS,
};
