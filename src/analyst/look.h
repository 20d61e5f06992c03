/* What a model is shown when it asks to look at data before it answers. */
#pragma once

#include "query/request.h"

/* The first rows of `sql` as text, with values that look personal or secret withheld. A query that
 * is refused or fails yields the reason in place of rows. NULL only if the request must stop. */
const char *look_at(const Request *request, const char *sql, Error *error);

/* An error in the words that a model is told. */
const char *look_describe_error(Arena *arena, const Error *error);
