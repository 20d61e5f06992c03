/* A relation as a model reads it best: a CREATE TABLE with comments. It holds nothing that policy
 * hides, not even a name. */
#pragma once

#include "agent/artifact.h"
#include "retrieval/values.h"

/* `values` may be NULL. If the text would pass `max_bytes`, columns are left out, starting with
 * those that are neither keys nor matched by `terms`, and a comment says so. */
const char *table_text(Arena *arena, const Artifact *artifact, const Relation *relation,
                       const ColumnValues *values, const StringList *terms, size_t max_bytes);

/* Values as a list of SQL strings. */
const char *quoted_values(Arena *arena, const SqlDialect *dialect, const StringList *values);
