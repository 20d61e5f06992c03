/* A database as a model reads it best, within a fixed size however large it is. */
#pragma once

#include "query/request.h"

#include "base/json.h"

/* The report of api/schemas/outline.json on `relations`, in the request's arena. `search` is what
 * found them, or NULL. */
json_t *outline_of(const Request *request, const RelationList *relations, const char *search);
