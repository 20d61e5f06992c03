/* For MySQL and MariaDB alike. A moment is a DATETIME in UTC, since CONVERT_TZ needs tables that a
 * server may lack, and leaves alone whatever is before 1970 or after 2038. */
#include "sql/phrases_table.h"

#define MATCHES(text, pattern) text " REGEXP " pattern
#define FORMATTED(percent, words) "DATE_FORMAT($1, '" percent "')"
#define SECONDS_BETWEEN(from, to) "TIMESTAMPDIFF(MICROSECOND, " from ", " to ") * 0.000001"
#define PRESENT "NULLIF(CAST($1 AS CHAR), '')"
#define PARSED(format) "STR_TO_DATE(SUBSTRING_INDEX(" PRESENT ", ' ', 1), '" format "')"
#define TIMESTAMP \
    "CAST(REGEXP_SUBSTR(" PRESENT ", '^.{10}(.[0-9:]+([.][0-9]{1,6})?)?') AS DATETIME(6))"
#define AFTER_1970(seconds) "(TIMESTAMP '1970-01-01 00:00:00' + INTERVAL FLOOR(" seconds ") SECOND)"
#define NUMBER "CAST(" PRESENT " AS " WIDE_DECIMAL ")"
#define MONDAY_START "DATE($1) - INTERVAL WEEKDAY($1) DAY"
#define MONTH_START "CAST(DATE_FORMAT($1, '%Y-%m-01') AS DATE)"
#define YEAR_START "MAKEDATE(YEAR($1), 1)"
#define QUARTER_START YEAR_START " + INTERVAL (QUARTER($1) - 1) QUARTER"

/* -05:30 becomes the number -053000, which reads as a time. */
#define OFFSET "REGEXP_SUBSTR(REPLACE(REPLACE($1, ':', ''), 'Z', '+00'), '[+-][0-9]+$')"
#define OFFSET_SECONDS "TIME_TO_SEC(CAST(RPAD(" OFFSET ", 7, '0') AS SIGNED))"

static const SqlTranslation TRANSLATIONS[] = {
    FROM_SQLITE(MONTH_START, YEAR_START),
    DATE_FORMATS(FORMATTED),
    JULIAN_DAY(SECONDS_BETWEEN),
    WIDE_CASTS,
    {"_ || _", "CONCAT($1, $2)"},
    {"_ is distinct from _", "NOT ($1 <=> $2)"},
    {"_ is not distinct from _", "$1 <=> $2"},
    {"strftime('%w', _)", FORMATTED("%w", "")},
    {"extract(dow, _)", "DAYOFWEEK($1) - 1"},
    {"date_trunc('day', _)", "DATE($1)"},
    {"date_trunc('week', _)", MONDAY_START},
    {"date_trunc('month', _)", MONTH_START},
    {"date_trunc('quarter', _)", QUARTER_START},
    {"date_trunc('year', _)", YEAR_START},
    {0},
};

const SqlPhrases MYSQL_PHRASES = {
    .has_date_types = true,
    .date = "DATE '$1'",
    .interval = "INTERVAL $1 $2",
    .read_time =
        {
            [STORED_DATE] = "CAST(" PRESENT " AS DATE)",
            [STORED_TIMESTAMP] = ISO_DAY(PRESENT),
            [STORED_COMPACT] = PARSED("%Y%m%d"),
            [STORED_MONTH_FIRST] = PARSED("%m/%d/%Y"),
            [STORED_DAY_FIRST] = PARSED("%d/%m/%Y"),
            [STORED_UTC_TIMESTAMP] = TIMESTAMP,
            [STORED_ZONED] = ZONED_OR_UTC(
                MATCHES, PRESENT, TIMESTAMP " - INTERVAL " OFFSET_SECONDS " SECOND", TIMESTAMP),
            [STORED_SECONDS] = AFTER_1970(NUMBER),
            [STORED_MILLISECONDS] = AFTER_1970(NUMBER " / 1000"),
        },
    .read_timestamp = TIMESTAMP,
    .from_utc = "$1",
    .local_time = "($1 + INTERVAL ($2) MINUTE)",
    .minutes = "$1",
    .local_day = "CAST($1 AS DATE)",
    .monday_start = MONDAY_START,
    .week_start = "$1 - INTERVAL ((WEEKDAY($1) + 7 - $2) % 7) DAY",
    .month_start = MONTH_START,
    .quarter_start = QUARTER_START,
    .year_start = YEAR_START,
    .next_day = "$1 + INTERVAL 1 DAY",
    .add_days = "$1 + INTERVAL $2 DAY",
    .days_between = "DATEDIFF($2, $1)",
    .seconds_between = SECONDS_BETWEEN("$1", "$2"),
    .as_text = "CAST($1 AS CHAR)",
    .as_number = "CAST($1 AS " WIDE_DECIMAL ")",
    .as_fraction = "$1", /* the driver has its sessions keep more digits */
    .as_exact = "CAST(CAST($1 AS CHAR) AS BINARY)",
    .sum_of_counts = "CAST(SUM($1) AS SIGNED)", /* any other sum might not fit */
    TESTS_OF_TEXT(MATCHES),
    .slashed_part = {"CAST(SUBSTRING_INDEX($1, '/', 1) AS SIGNED)",
                     "CAST(SUBSTRING_INDEX(SUBSTRING_INDEX($1, '/', 2), '/', -1) AS SIGNED)"},
    .translations = TRANSLATIONS,
};
