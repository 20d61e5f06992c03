/* Resolves every name in a tree against a catalog, by the dialect's own rules, and infers each
 * expression's type and nullability and each subquery's keys. See tree.h for what it fills in. */
#pragma once

#include "sql/tree.h"

typedef struct {
    Arena *arena; /* the tree's */
    const SqlDialect *dialect;
    const Catalog *catalog;
    StringList allowed_functions; /* admitted beside the dialect's pure built-ins */
    GHashTable *views;            /* the definitions bound so far; start with NULL */
} SqlBinding;

/* Binds `query`, which was parsed from `source` (NULL for a tree built in code). A relation that is
 * out of scope is treated as one that does not exist, in errors and their hints too. On failure the
 * code is ERROR_SCOPE, ERROR_UNKNOWN_NAME, ERROR_FUNCTION, ERROR_SYNTAX or ERROR_LIMIT. */
bool sql_bind(SqlBinding *binding, SqlQuery *query, const char *source, Error *error);

/* The bound definition of a view, which may read any relation in the catalog. NULL when it cannot
 * be parsed or bound, as when it calls a function that is not known to be pure. */
SqlQuery *sql_bind_view(SqlBinding *binding, const Relation *view);
