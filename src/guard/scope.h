/* Spreads exclusion and sensitivity to everything through which the same data can be reached.
 *
 *   - A table's partitions and children, and the parents whose rows include its own.
 *   - A generated column that is computed from a sensitive one.
 *   - A view that reads an excluded relation, which is excluded too.
 *   - A view's column that comes from a sensitive one; and the whole view, when a sensitive column
 *     decides its rows.
 *   - A view that cannot be bound, or an external table. It might read anything, so under any such
 *     policy it is excluded unless it is included by name. */
#pragma once

#include "base/error.h"
#include "guard/guard.h"

typedef struct {
    StringList exclude; /* globs over "name" and "schema.name", in any case */
    StringList include; /* names of relations that cannot be seen into, but are trusted */
    StringList allowed_functions;
} ScopeRules;

/* Marks `catalog`, whose columns may already be marked sensitive, and sets `guard` up to enforce
 * it. A rule that matches nothing is an error, since it is most likely a misspelling. */
bool scope_apply(Guard *guard, Catalog *catalog, const SqlDialect *dialect, const ScopeRules *rules,
                 Error *error);

/* Whether prose or SQL from a definition names something that policy hides. */
bool scope_hides_part_of(const Guard *guard, const char *text);
