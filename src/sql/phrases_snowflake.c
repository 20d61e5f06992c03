/* Nothing here depends on WEEK_START or TIMESTAMP_TYPE_MAPPING, which an account may set. A moment
 * is a TIMESTAMP_NTZ in UTC, since a TIMESTAMP_TZ would give the day in its own zone. */
#include "sql/phrases_table.h"

#define MATCHES(text, pattern) "REGEXP_LIKE(" text ", " pattern ")"
#define FORMATTED(percent, words) "TO_CHAR($1, '" words "')"
#define SECONDS_BETWEEN(from, to) "DATEDIFF(MILLISECOND, " from ", " to ") * 0.001"
#define PRESENT "NULLIF(CAST($1 AS VARCHAR), '')"
#define PARSED(format) "TO_DATE(" FIRST_WORD(PRESENT) ", '" format "')"
#define TIMESTAMP "CAST(" PRESENT " AS TIMESTAMP_NTZ)"
#define FROM_ZONED(timestamp) "CAST(CONVERT_TIMEZONE('UTC', " timestamp ") AS TIMESTAMP_NTZ)"
#define DAYS_BEFORE(count) "CAST(DATEADD(DAY, -(" count "), $1) AS DATE)"
#define AFTER_1970(unit)                                                \
    "DATEADD(" unit ", CAST(FLOOR(" DOUBLE_OF(PRESENT) ") AS BIGINT), " \
                                                       "CAST('1970-01-01' AS TIMESTAMP_NTZ))"

static const SqlTranslation TRANSLATIONS[] = {
    FROM_SQLITE(START_OF("month"), START_OF("year")),
    DATE_FORMATS(FORMATTED),
    JULIAN_DAY(SECONDS_BETWEEN),
    WIDE_CASTS,
    {"strftime('%w', _)", "CAST(DAYOFWEEKISO($1) % 7 AS VARCHAR)"},
    {0},
};

const SqlPhrases SNOWFLAKE_PHRASES = {
    .has_date_types = true,
    .rounds_quotients = true,
    .date = "DATE '$1'",
    .interval = "INTERVAL '$1 $2s'",
    .rows = "SELECT * FROM (VALUES $1) AS listed",
    .read_time =
        {
            [STORED_DATE] = "CAST(" PRESENT " AS DATE)",
            [STORED_TIMESTAMP] = ISO_DAY(PRESENT),
            [STORED_COMPACT] = PARSED("YYYYMMDD"),
            [STORED_MONTH_FIRST] = PARSED("MM/DD/YYYY"),
            [STORED_DAY_FIRST] = PARSED("DD/MM/YYYY"),
            [STORED_UTC_TIMESTAMP] = TIMESTAMP,
            [STORED_ZONED] = ZONED_OR_UTC(
                MATCHES, PRESENT, FROM_ZONED("CAST(" PRESENT " AS TIMESTAMP_TZ)"), TIMESTAMP),
            [STORED_SECONDS] = AFTER_1970("SECOND"),
            [STORED_MILLISECONDS] = AFTER_1970("MILLISECOND"),
        },
    .read_timestamp = TIMESTAMP,
    .from_utc = "$1",
    .from_zoned = FROM_ZONED("$1"),
    .local_time = "CONVERT_TIMEZONE('UTC', $2, $1)",
    .local_day = "CAST($1 AS DATE)",
    .monday_start = DAYS_BEFORE("DAYOFWEEKISO($1) - 1"),
    .week_start = DAYS_BEFORE("(DAYOFWEEKISO($1) + 6 - $2) % 7"),
    .month_start = START_OF("month"),
    .quarter_start = START_OF("quarter"),
    .year_start = START_OF("year"),
    .next_day = "$1 + 1",
    .seconds_between = SECONDS_BETWEEN("$1", "$2"),
    .as_text = "CAST($1 AS VARCHAR)",
    .as_number = "CAST($1 AS " WIDE_DECIMAL ")",
    .as_fraction = DOUBLE_OF("$1"),
    TESTS_OF_TEXT(MATCHES),
    SLASHED_PARTS("TRY_CAST"),
    .translations = TRANSLATIONS,
};
