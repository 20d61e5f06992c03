/* The catalog columns and relations behind the parts of a bound query, found by following names
 * through aliases, subqueries, CTEs, set operations, whole-row values and views.
 *
 * There are two ways to depend on a column. A value may be computed from it; or it may decide which
 * rows a query has and in what order, through a filter, a join, a group or DISTINCT. */
#pragma once

#include "sql/tree.h"

/* Start from sql_lineage_new. Each call adds to the lists what they do not yet hold. */
typedef struct {
    VEC(const Column *) columns;   /* a view's own columns as well as those behind them */
    VEC(const SqlSource *) tables; /* the references to relations */

    Arena *arena;
    GHashTable *seen;
    SqlFieldList pending_fields;
    SqlQueryList pending_queries;
} SqlLineage;

SqlLineage *sql_lineage_new(Arena *arena);

void sql_lineage_add_field(SqlLineage *lineage, SqlField *field);
void sql_lineage_add_expr(SqlLineage *lineage, SqlExpr *expr);

/* What decides the query's rows, whichever of its columns are read. */
void sql_lineage_add_rows(SqlLineage *lineage, SqlQuery *query);

/* The first column found so far, from position `from` on, that policy marks sensitive; or NULL. */
const Column *sql_lineage_sensitive(const SqlLineage *lineage, size_t from);

/* The table column whose values `expr` passes on unchanged, or NULL. It looks through aliases,
 * subqueries and views; `table`, if not NULL, receives the reference that reads the column. */
const Column *sql_origin(const SqlExpr *expr, const SqlSource **table);
