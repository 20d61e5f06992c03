/* Everything that a question may know and do: the scope, definitions and policy over one database.
 * Immutable once built, and shared between threads. */
#pragma once

#include "db/database.h"
#include "guard/scope.h"
#include "semantic/model.h"

typedef struct {
    size_t max_rows, max_bytes;
    double timeout_seconds; /* of one query */
    unsigned max_repairs;
    int min_confidence;
    bool accept_findings; /* give the rows even of a query with a confirmed fault */
} Policy;

typedef struct {
    const char *digest; /* of what is in scope and what it means */
    const char *zone;
    const SqlDialect *dialect;
    const Catalog *catalog;
    Guard guard;
    SemanticModel semantics; /* only the definitions that policy lets a model see */
    Policy policy;
    StringList
        warnings; /* of definitions that cannot be used in full, each with its file and line */
} Artifact;

typedef struct {
    VEC(const YamlNode *) semantic_models; /* must outlive the artifact */
    ScopeRules scope;
    /* Columns that are sensitive whatever the models say: a set of texts that g_free frees, or
     * NULL. Those that the models mark are added to it. */
    GHashTable *marks;
    bool marks_only; /* take only the models' clock and sensitive marks, and warn of a mark that
                        fits nothing */
} ArtifactSources;

/* The implicit artifact over a whole connection, in `arena`. */
const Artifact *artifact_over_database(Arena *arena, Database *database,
                                       const ArtifactSources *sources, const Task *task,
                                       Error *error);
