#include "sql/phrases_table.h"

#define AFTER_SLASH(text) "SUBSTR(" text ", INSTR(" text ", '/') + 1)"
#define WHOLE(text) "CAST(" text " AS INTEGER)"
#define SLASHED_DATE(month, day)                                                       \
    "DATE(PRINTF('%04d-%02d-%02d', " WHOLE(AFTER_SLASH(AFTER_SLASH("$1"))) ", " WHOLE( \
        month) ", " WHOLE(day) "))"
#define FORMATTED(percent, words) "STRFTIME('" percent "', $1)"
#define MONDAY_START "DATE($1, '-6 days', 'weekday 1')"
#define MONTH_START "DATE($1, 'start of month')"
#define QUARTER_START "DATE($1, 'start of month', -((STRFTIME('%m', $1) - 1) % 3) || ' months')"
#define YEAR_START "DATE($1, 'start of year')"

static const SqlTranslation TRANSLATIONS[] = {
    {"if(_, _, _)", "IIF($1, $2, $3)"},
    /* MAX and MIN give NULL if either is. */
    {"greatest(_, _)", "COALESCE(MAX($1, $2), $1, $2)"},
    {"least(_, _)", "COALESCE(MIN($1, $2), $1, $2)"},
    {"strpos(_, _)", "INSTR($1, $2)"},
    {"_ ilike _", "$1 LIKE $2"},
    {"_ not ilike _", "$1 NOT LIKE $2"},
    {"cast(_ as date)", "DATE($1)"},
    {"cast(_ as timestamp)", "DATETIME($1)"},
    {"cast(_ as numeric)", "CAST($1 AS REAL)"},
    {"cast(_ as decimal)", "CAST($1 AS REAL)"},
    {"cast(_ as numeric(_))", "CAST($1 AS REAL)"},
    {"cast(_ as decimal(_))", "CAST($1 AS REAL)"},
    {"date_trunc('day', _)", "DATE($1)"},
    {"date_trunc('week', _)", MONDAY_START},
    {"date_trunc('month', _)", MONTH_START},
    {"date_trunc('quarter', _)", QUARTER_START},
    {"date_trunc('year', _)", YEAR_START},
    {"extract(year, _)", WHOLE("STRFTIME('%Y', $1)")},
    {"extract(month, _)", WHOLE("STRFTIME('%m', $1)")},
    {"extract(day, _)", WHOLE("STRFTIME('%d', $1)")},
    {"extract(hour, _)", WHOLE("STRFTIME('%H', $1)")},
    {"extract(dow, _)", WHOLE("STRFTIME('%w', $1)")},
    {"year(_)", WHOLE("STRFTIME('%Y', $1)")},
    {"month(_)", WHOLE("STRFTIME('%m', $1)")},
    {"day(_)", WHOLE("STRFTIME('%d', $1)")},
    DATE_FORMATS(FORMATTED),
    {0},
};

const SqlPhrases SQLITE_PHRASES = {
    .date = "'$1'",
    .rows = "VALUES $1",
    .read_time =
        {
            [STORED_DATE] = "DATE($1)",
            [STORED_TIMESTAMP] = "DATE($1)",
            [STORED_COMPACT] =
                "DATE(SUBSTR($1, 1, 4) || '-' || SUBSTR($1, 5, 2) || '-' || SUBSTR($1, 7, 2))",
            [STORED_MONTH_FIRST] = SLASHED_DATE("$1", AFTER_SLASH("$1")),
            [STORED_DAY_FIRST] = SLASHED_DATE(AFTER_SLASH("$1"), "$1"),
            [STORED_UTC_TIMESTAMP] = "DATETIME($1)",
            [STORED_ZONED] = "DATETIME($1)",
            [STORED_SECONDS] = "DATETIME($1, 'unixepoch')",
            [STORED_MILLISECONDS] = "DATETIME(NULLIF($1, '') / 1000, 'unixepoch')",
        },
    .local_time = "DATETIME($1, $2)",
    .minutes = "'$1 minutes'",
    .local_day = "DATE($1)",
    .monday_start = MONDAY_START,
    .week_start = "DATE($1, '-6 days', 'weekday $3')",
    .month_start = MONTH_START,
    .quarter_start = QUARTER_START,
    .year_start = YEAR_START,
    .next_day = "DATE($1, '+1 day')",
    .as_text = "CAST($1 AS TEXT)",
    .as_number = "CAST($1 AS NUMERIC)",
    .as_fraction = "$1 * 1.0",
    .is_number = "$1 NOT GLOB '*[^0-9.]*'",
    .is_iso_date = "$1 LIKE '____-__-__%'",
    .has_offset = "SUBSTR($1, 17) GLOB '*[Z+-]*'",
    .has_slashes = "$1 GLOB '[0-9]*/[0-9]*/[0-9][0-9][0-9][0-9]*'",
    .is_amount = "$1 GLOB '*[0-9]*' AND $1 NOT GLOB '*[^0-9.,-]*' AND $1 NOT GLOB '?*-*' AND $1 "
                 "NOT GLOB '*.*[.,]*' AND "
                 "$1 || '..' NOT GLOB '*,?[.,]*' AND $1 || '.' NOT GLOB '*,??[.,]*' AND $1 NOT "
                 "GLOB '*,???[0-9]*'",
    .slashed_part = {WHOLE("$1"), WHOLE(AFTER_SLASH("$1"))},
    .translations = TRANSLATIONS,
};
