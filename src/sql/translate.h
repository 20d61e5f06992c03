/* Carries a query that was written with another dialect's common functions over to this one. */
#pragma once

#include "sql/tree.h"

/* Parses `source` in `dialect` or else in any other, and rewrites what has a translation. What has
 * none is left for the binder to refuse by name. The error is that of `dialect`. */
SqlQuery *sql_parse_translated(Arena *arena, const SqlDialect *dialect, const char *source,
                               Error *error);

/* Rewrites, in a bound query, what the engine would misread or refuse because of its types: sums
 * and differences of dates, sums of conditions, and literals that are set against a date, number or
 * truth value. If it has `changed`, it must be bound again. Fails on what has no translation. */
bool sql_translate_by_types(bool *changed, Arena *arena, const SqlDialect *dialect, SqlQuery *query,
                            Error *error);
