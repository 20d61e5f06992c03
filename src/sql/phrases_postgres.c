#include "sql/phrases.h"

#define START_OF(unit) "CAST(DATE_TRUNC('" unit "', $1) AS DATE)"

static const SqlTranslation TRANSLATIONS[] = {
    {"getdate()", "CURRENT_TIMESTAMP"},
    {"curdate()", "CURRENT_DATE"},
    {"ifnull(_, _)", "COALESCE($1, $2)"},
    {"nvl(_, _)", "COALESCE($1, $2)"},
    {"iif(_, _, _)", "CASE WHEN $1 THEN $2 ELSE $3 END"},
    {"if(_, _, _)", "CASE WHEN $1 THEN $2 ELSE $3 END"},
    /* GREATEST and LEAST pass over a NULL. */
    {"max(_, _)", "CASE WHEN $1 >= $2 THEN $1 WHEN $1 < $2 THEN $2 END"},
    {"min(_, _)", "CASE WHEN $1 <= $2 THEN $1 WHEN $1 > $2 THEN $2 END"},
    {"total(_)", "COALESCE(SUM($1), 0)"},
    {"median(_)", "PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY $1)"},
    {"count_if(_)", "COUNT(CASE WHEN $1 THEN 1 END)"},
    {"instr(_, _)", "STRPOS($1, $2)"},
    {"_ == _", "$1 = $2"},
    {"cast(_ as real)", "CAST($1 AS DOUBLE PRECISION)"},

    {"datetime(_)", "CAST($1 AS TIMESTAMP)"},
    {"date(_, 'start of month')", START_OF("month")},
    {"date(_, 'start of year')", START_OF("year")},
    {"julianday(_)", "EXTRACT(EPOCH FROM CAST($1 AS TIMESTAMP)) / 86400.0 + 2440587.5"},
    {"strftime('%Y', _)", "TO_CHAR($1, 'YYYY')"},
    {"strftime('%m', _)", "TO_CHAR($1, 'MM')"},
    {"strftime('%d', _)", "TO_CHAR($1, 'DD')"},
    {"strftime('%H', _)", "TO_CHAR($1, 'HH24')"},
    {"strftime('%w', _)", "CAST(EXTRACT(DOW FROM $1) AS TEXT)"},
    {"strftime('%Y-%m', _)", "TO_CHAR($1, 'YYYY-MM')"},
    {"strftime('%Y-%m-%d', _)", "TO_CHAR($1, 'YYYY-MM-DD')"},
    {"year(_)", "EXTRACT(YEAR FROM $1)"},
    {"month(_)", "EXTRACT(MONTH FROM $1)"},
    {0},
};

#define PRESENT "NULLIF(CAST($1 AS TEXT), '')"

const SqlPhrases POSTGRES_PHRASES = {
    .has_date_types = true,
    .date = "DATE '$1'",
    .read_time =
        {
            [STORED_DATE] = "CAST(" PRESENT " AS DATE)",
            [STORED_TIMESTAMP] = "CAST(" PRESENT " AS DATE)",
            [STORED_COMPACT] = "TO_DATE(" PRESENT ", 'YYYYMMDD')",
            [STORED_MONTH_FIRST] = "TO_DATE(" PRESENT ", 'MM/DD/YYYY')",
            [STORED_DAY_FIRST] = "TO_DATE(" PRESENT ", 'DD/MM/YYYY')",
            [STORED_UTC_TIMESTAMP] = "(CAST(" PRESENT " AS TIMESTAMP) AT TIME ZONE 'UTC')",
            [STORED_ZONED] = "CAST(" PRESENT " AS TIMESTAMPTZ)",
            [STORED_SECONDS] = "TO_TIMESTAMP(CAST(" PRESENT " AS DOUBLE PRECISION))",
            [STORED_MILLISECONDS] = "TO_TIMESTAMP(CAST(" PRESENT " AS DOUBLE PRECISION) / 1000)",
        },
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
    .as_fraction = "1.0 * $1",
    .is_number = "$1 ~ '^[0-9]+([.][0-9]*)?$'",
    .is_iso_date = "$1 ~ '^[0-9]{4}-[0-9]{2}-[0-9]{2}'",
    .has_offset = "SUBSTR($1, 17) ~ '[Z+-]'",
    .has_slashes = "$1 ~ '^[0-9]{1,2}/[0-9]{1,2}/[0-9]{4}'",
    .is_amount = "$1 ~ '^-?(?=.*[0-9])([0-9]*|[0-9]{1,3}(,[0-9]{3})+)([.][0-9]*)?$'",
    .slashed_part = {"CAST(SPLIT_PART($1, '/', 1) AS INTEGER)",
                     "CAST(SPLIT_PART($1, '/', 2) AS INTEGER)"},
    .translations = TRANSLATIONS,
};
