/* A database that a runtime has opened, and the artifact over it. A process may run for months, so
 * the artifact is built afresh from the schema and the semantic models once it is a little old.
 * Safe to share between threads. */
#pragma once

#include "api/connections.h"
#include "query/request.h"

typedef struct Source Source;

/* Connects to nothing yet. The arena owns the source; it must own the connection too, and the
 * project and settings must last as long. `embedder` may be NULL. */
Source *source_new(Arena *arena, const Project *project, const Settings *settings,
                   const Connection *connection, Embedder *embedder, Error *error);

/* Fills in all that a request knows of its database. The artifact lasts as long as the arena of
 * the request's task, which must be set. */
bool source_begin(Request *request, Source *source, Error *error);
