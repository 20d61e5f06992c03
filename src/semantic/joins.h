/* The ways from one table to another that do not repeat its rows: a semantic model's joins and the
 * database's foreign keys, each followed from the many toward the one. */
#pragma once

#include "semantic/model.h"
#include "semantic/snippet.h"

typedef struct Join {
    Relation *from, *to;
    ColumnList from_columns, to_columns; /* those that it sets equal */
    Snippet on;
    Snippets to_conditions; /* the terms of `on` that read only `to` */
    bool needs_proof;       /* no key shows that a row of `from` meets at most one of `to` */
    bool is_doubtful;       /* nor does one show the opposite, but the columns' names suggest it */
    const JoinNotes *notes; /* NULL for a foreign key that the model does not repeat */
} Join;

typedef VEC(const Join *) JoinPath;

/* Adds a join of the model to its `declared_joins`, in each direction that may be to-one. */
bool joins_declare(SemanticModel *model, SqlBinding *binding, const JoinNotes *notes, Error *error);

/* The same for a bare condition, as a metric's own `join` is. */
bool joins_declare_condition(SemanticModel *model, SqlBinding *binding, const JoinNotes *notes,
                             RelationList tables, Error *error);

typedef struct {
    Relation *from, *to;
    StringList via;        /* names of tables or key columns that the path must take, in order */
    bool prefers_declared; /* of several paths, take the only one made of the model's own joins */
    bool avoids_doubt;     /* otherwise a doubtful join is taken where there is no other way */
} Journey;

/* The one path for the journey, empty if it goes nowhere. Fails with ERROR_JOIN and the reason when
 * there is none, or more than one. */
bool joins_find(JoinPath *out, Arena *arena, const SemanticModel *model, const Journey *journey,
                Error *error);

/* `from`, and every table that some path with no doubtful join leads to from it. */
RelationList joins_reach(Arena *arena, const SemanticModel *model, Relation *from);

bool joins_are_same(const Join *a, const Join *b);
