/* SQL in forms that are safe to keep: its shape, without the values or secrets that it may hold. */
#pragma once

#include "sql/dialect.h"

/* Printed SQL with "?" for each string and number. */
const char *redact_values(Arena *arena, const SqlDialect *dialect, const char *sql);

/* Text that the guard refused with `code`. A query loses its values, comments and quoted names.
 * Anything else could hold a password in any position, and is cut after its opening keywords. */
const char *redact_refused(Arena *arena, const SqlDialect *dialect, const char *sql,
                           ErrorCode code);
