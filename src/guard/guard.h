/* The first wall: decides from the whole tree whether SQL may run.
 *
 * It admits one read-only query over relations in scope, with known columns and pure functions,
 * that cannot reveal a sensitive column. */
#pragma once

#include "sql/tree.h"

typedef struct {
    const SqlDialect *dialect;
    const Catalog *catalog; /* marked by scope_apply */
    StringList allowed_functions;
    bool has_sensitive;
    GHashTable *hidden_names; /* of relations and columns, when nothing readable has the same; may
                                 be NULL */
} Guard;

/* The bound tree of `sql`, in `arena`; or NULL, with one of the guard's codes in `error`. */
SqlQuery *guard_admit(Arena *arena, const Guard *guard, const char *sql, Error *error);
