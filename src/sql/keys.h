/* What determines what among the rows of a bound query.
 *
 * Suppose that some values are fixed. The keys of the sources, and the equalities of WHERE and ON,
 * then fix others: given an order line, `line.order_id = orders.id` fixes the order's key, and with
 * it the whole order. Everything here errs toward "not determined". */
#pragma once

#include "sql/tree.h"

/* The values that are fixed in the rows that a SELECT's FROM and WHERE produce. */
typedef struct SqlFixed SqlFixed;

/* Starts from the constants and the columns of enclosing queries. The first takes every key at its
 * word, and so tells what a query means. The second leaves out those that nothing enforces, and so
 * tells what must be true of its rows. */
SqlFixed *sql_fixed_new(Arena *arena, const SqlQuery *select);
SqlFixed *sql_fixed_proven(Arena *arena, const SqlQuery *select);

void sql_fix_expr(SqlFixed *fixed, const SqlExpr *expr);
void sql_fix_source(SqlFixed *fixed, const SqlSource *source);

bool sql_expr_is_fixed(SqlFixed *fixed, const SqlExpr *expr);
bool sql_source_is_fixed(SqlFixed *fixed, const SqlSource *source);

/* Whether every source is fixed, so that at most one row has these values. */
bool sql_row_is_fixed(SqlFixed *fixed);

/* Some of the keys of a query's result. None rests on a key that is only claimed. */
SqlKeys sql_find_keys(Arena *arena, const SqlQuery *query);

/* The known keys of a table, view or subquery in FROM. */
SqlKeys sql_source_keys(Arena *arena, const SqlSource *source);
