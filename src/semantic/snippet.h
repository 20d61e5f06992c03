/* Pieces of SQL from a definition, with slots where their columns go. The compiler fills each slot
 * with the alias of the moment, and with whatever it takes to read the column as it is stored. */
#pragma once

#include "sql/binder.h"

/* A slot is this and a number, which reads as a name. */
#define SLOT "querent_slot_"

/* What a column is taken for, where it may be stored as something else. */
typedef enum {
    USE_AS_IS,
    USE_AS_NUMBER,
    USE_AS_TIME,
    USE_AS_MOMENT, /* a time that is measured from, so that its zone does not matter */
    USE_IN_ORDER,
} ColumnUse;

typedef struct {
    Column *column;
    ColumnUse use;
} SnippetColumn;

typedef struct {
    const char *text; /* NULL for none */
    VEC(SnippetColumn) columns;
} Snippet;

typedef VEC(Snippet) Snippets;

/* Parses and binds "SELECT `items` FROM `tables` WHERE `condition`", translated from another
 * dialect if need be. `tables` gains each table that qualifies a column; `condition` may be NULL.
 */
SqlQuery *snippet_bind(RelationList *tables, SqlBinding *binding, const char *items,
                       const char *condition, Error *error);

/* The snippet for an expression of that query, which is left as it was. */
Snippet snippet_of(const SqlBinding *binding, const SqlQuery *select, SqlExpr *expr, ColumnUse use);

/* What the expression, itself used as `use`, takes its operand at that position for. */
ColumnUse snippet_use_of_operand(const SqlExpr *expr, size_t position, ColumnUse use);

/* The expression that stands for the slot of that number, from 1. */
SqlExpr snippet_slot(Arena *arena, size_t number);

/* Adds to `tables` those of the snippet's columns that it lacks. */
void snippet_add_tables(Arena *arena, RelationList *tables, const Snippet *snippet);

bool relations_include(const RelationList *relations, const Relation *relation);
