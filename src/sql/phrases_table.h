/* Pieces of the tables of phrases that several dialects share. */
#pragma once

#include "sql/phrases.h"

#define START_OF(unit) "CAST(DATE_TRUNC('" unit "', $1) AS DATE)"
#define ISO_DAY(text) "CAST(SUBSTR(" text ", 1, 10) AS DATE)"
#define FIRST_WORD(text) "SPLIT_PART(" text ", ' ', 1)"
#define DOUBLE_OF(number) "CAST(" number " AS DOUBLE)"
#define WIDE_DECIMAL "DECIMAL(38, 10)"

/* Each pattern spans the whole text, since some engines match nothing less. */
#define OFFSET_PATTERN "'^.{16}.*[Z+-].*$'"
#define TESTS_OF_TEXT(MATCHES)                                            \
    .is_number = MATCHES("$1", "'^[0-9]+([.][0-9]*)?$'"),                 \
    .is_iso_date = MATCHES("$1", "'^[0-9]{4}-[0-9]{2}-[0-9]{2}.*$'"),     \
    .has_offset = MATCHES("$1", OFFSET_PATTERN),                          \
    .has_slashes = MATCHES("$1", "'^[0-9]{1,2}/[0-9]{1,2}/[0-9]{4}.*$'"), \
    .is_amount = MATCHES("$1", "'^-?(([0-9]+|[0-9]{1,3}(,[0-9]{3})+)([.][0-9]*)?|[.][0-9]+)$'")

#define SLASHED_PARTS(cast)                                      \
    .slashed_part = {cast "(SPLIT_PART($1, '/', 1) AS INTEGER)", \
                     cast "(SPLIT_PART($1, '/', 2) AS INTEGER)"}

/* A timestamp with no offset, among others that have one, is in UTC. */
#define ZONED_OR_UTC(MATCHES, text, zoned, utc) \
    "CASE WHEN " MATCHES(text, OFFSET_PATTERN) " THEN " zoned " ELSE " utc " END"

/* clang-format off */
/* One format of a date, as each family of engines asks for it. */
#define FORMAT(percent, words, phrase) \
    {"strftime('" percent "', _)", phrase}, {"strftime(_, '" percent "')", phrase}, \
    {"date_format(_, '" percent "')", phrase}, {"to_char(_, '" words "')", phrase}

/* FORMATTED writes $1 in the format that is given in both ways. */
#define DATE_FORMATS(FORMATTED) \
    FORMAT("%Y", "YYYY", FORMATTED("%Y", "YYYY")), FORMAT("%m", "MM", FORMATTED("%m", "MM")), \
    FORMAT("%d", "DD", FORMATTED("%d", "DD")), FORMAT("%H", "HH24", FORMATTED("%H", "HH24")), \
    FORMAT("%Y-%m", "YYYY-MM", FORMATTED("%Y-%m", "YYYY-MM")), \
    FORMAT("%Y-%m-%d", "YYYY-MM-DD", FORMATTED("%Y-%m-%d", "YYYY-MM-DD"))

/* MAX and MIN of two values are NULL if either is, which GREATEST and LEAST may not be. */
#define FROM_SQLITE(month_start, year_start) \
    {"max(_, _)", "CASE WHEN $1 >= $2 THEN $1 WHEN $1 < $2 THEN $2 END"}, \
    {"min(_, _)", "CASE WHEN $1 <= $2 THEN $1 WHEN $1 > $2 THEN $2 END"}, \
    {"date(_, 'start of month')", month_start}, {"date(_, 'start of year')", year_start}

#define JULIAN_DAY(SECONDS_BETWEEN) \
    {"julianday(_)", SECONDS_BETWEEN("TIMESTAMP '1970-01-01 00:00:00'", \
                                     "CAST($1 AS TIMESTAMP)") " / 86400.0 + 2440587.5"}

/* Left as they are, these would cut a number to a few digits after the point, or to none. */
#define WIDE_CASTS \
    {"cast(_ as numeric)", "CAST($1 AS " WIDE_DECIMAL ")"}, \
    {"cast(_ as decimal)", "CAST($1 AS " WIDE_DECIMAL ")"}, \
    {"try_cast(_ as numeric)", "TRY_CAST($1 AS " WIDE_DECIMAL ")"}, \
    {"try_cast(_ as decimal)", "TRY_CAST($1 AS " WIDE_DECIMAL ")"}, \
    {"cast(_ as real)", DOUBLE_OF("$1")}, {"cast(_ as float)", DOUBLE_OF("$1")}, \
    {"cast(_ as float8)", DOUBLE_OF("$1")}
/* clang-format on */
