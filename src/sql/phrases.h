/* How each dialect says what Querent's own queries need, and what other dialects' users write.
 * A phrase is SQL with $1, $2… for its operands (text_fill). */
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
    bool has_date_types; /* with time zones; otherwise dates are ISO text */
    const char *date;    /* a literal, of YYYY-MM-DD */
    /* A stored value's day; or of an instant, the moment. */
    const char *read_time[STORED_FORMS];
    /* A moment's day, and its time, in the session's zone. Without date types, $2 is ", " and an
     * offset, or "". */
    const char *local_day, *local_time;
    /* Of a day. Other weeks start $2 days after Monday, which is $3 days after Sunday. */
    const char *monday_start, *week_start;
    const char *month_start, *quarter_start, *year_start;
    const char *next_day; /* of a date */
    const char *as_text;
    const char *as_number;   /* of text, keeping its fraction */
    const char *as_fraction; /* of a number, so that dividing it keeps enough digits */
    /* Tests of text. */
    const char *is_number, *is_iso_date, *has_offset, *has_slashes, *is_amount;
    const char *slashed_part[2];
    const SqlTranslation *translations; /* ends with a NULL call */
} SqlPhrases;

extern const SqlPhrases SQLITE_PHRASES, POSTGRES_PHRASES, DUCKDB_PHRASES, MYSQL_PHRASES,
    TRINO_PHRASES, SNOWFLAKE_PHRASES;
