/* How each dialect says what Querent's own queries need, and what other dialects' users write.
 * A phrase is SQL with $1, $2… for its operands (text_fill). An operand that has an operator must
 * come in parentheses. */
#pragma once

#include "sql/tree.h"

/* The ways in which a column may hold a date. From STORED_UTC_TIMESTAMP on, each is an instant,
 * whose day depends on a time zone. */
typedef enum {
    STORED_DATE,      /* 2026-03-31 */
    STORED_TIMESTAMP, /* 2026-03-31 09:30:00 */
    STORED_COMPACT,   /* 20260331 */
    STORED_MONTH_FIRST,
    STORED_DAY_FIRST,
    STORED_UTC_TIMESTAMP,
    STORED_ZONED, /* 2026-03-31T09:30:00+02:00 */
    STORED_SECONDS,
    STORED_MILLISECONDS,
    STORED_FORMS,
} StoredForm;

/* A call that this dialect lacks, or that means something else in it. */
typedef struct {
    const char *call; /* as "date_trunc('month', _)", where _ is any operand */
    const char *phrase;
} SqlTranslation;

typedef struct SqlPhrases {
    bool has_date_types;   /* otherwise dates are ISO text */
    bool has_strict_types; /* a string is never taken for a date or a number */
    bool rounds_quotients; /* those of exact numbers, and their averages, to a few digits */
    bool types_each_union; /* as it comes to it, so that two NULLs in a row are text */
    const char *date;      /* a literal, of YYYY-MM-DD */
    const char *interval;  /* a literal, of $1 of the unit $2, such as "day" */
    const char *rows;      /* a query of the parenthesized rows $1; NULL if there is none */

    /* The day in a column of text or numbers; or of an instant, the moment. */
    const char *read_time[STORED_FORMS];
    const char *read_timestamp; /* of text, with its time of day */
    const char *from_utc;       /* the moment of a timestamp that is in UTC */
    const char *from_zoned;     /* of one that keeps its own zone; NULL if all take the session's */
    /* A moment on the clocks of the zone $2. That is its name; or if the engine may know none, its
     * offset in the form of `minutes`. */
    const char *local_time, *minutes;
    const char *local_day; /* of a local time */

    /* Of a day. Other weeks start $2 days after Monday, which is $3 days after Sunday. */
    const char *monday_start, *week_start;
    const char *month_start, *quarter_start, *year_start;
    const char *next_day; /* of a date */
    /* $2 days after $1, and the time from $1 to $2. NULL where + and - do that, or with no date
     * types. */
    const char *add_days, *days_between, *seconds_between;

    const char *as_text;
    const char *as_number;   /* of text, keeping its fraction */
    const char *as_fraction; /* of a number, so that dividing it keeps enough digits */
    const char *as_exact;    /* of text, so that only the same text equals it; NULL if that is so */
    /* A sum of counts, and of other integers, as an integer. NULL for a plain SUM. */
    const char *sum_of_counts, *sum_of_integers;

    /* Tests of text. */
    const char *is_number, *is_iso_date, *has_offset, *has_slashes, *is_amount;
    const char *slashed_part[2];
    const SqlTranslation *translations; /* ends with a NULL call */
} SqlPhrases;

extern const SqlPhrases SQLITE_PHRASES, POSTGRES_PHRASES, DUCKDB_PHRASES, MYSQL_PHRASES,
    TRINO_PHRASES, SNOWFLAKE_PHRASES;
