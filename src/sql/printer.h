/* Writes a tree as SQL. This text, never the original, is what an engine runs: it has no comments,
 * one way of quoting, and parentheses wherever the engine could otherwise read another tree. */
#pragma once

#include "sql/tree.h"

/* With a `clock`, each bound reading of the present is written as that moment; it may be NULL. */
const char *sql_print(Arena *arena, const SqlDialect *dialect, const SqlQuery *query,
                      GDateTime *clock);

/* An expression on one line. */
const char *sql_print_expr(Arena *arena, const SqlDialect *dialect, const SqlExpr *expr);

/* Pieces of the bound query `of`, on one line, from which to put another query together. Each means
 * the same there: the aliases of `of` are written out, and every table has its schema, so that no
 * CTE can capture its name. sql_part_with is "" for a query that has no WITH clause. */
const char *sql_part_expr(Arena *arena, const SqlDialect *dialect, const SqlQuery *of,
                          const SqlExpr *expr);
const char *sql_part_order(Arena *arena, const SqlDialect *dialect, const SqlQuery *of,
                           const SqlOrder *order);
const char *sql_part_source(Arena *arena, const SqlDialect *dialect, const SqlQuery *of,
                            const SqlSource *source);
const char *sql_part_query(Arena *arena, const SqlDialect *dialect, const SqlQuery *of,
                           const SqlQuery *inner);
const char *sql_part_window(Arena *arena, const SqlDialect *dialect, const SqlQuery *of,
                            const SqlWindow *window);
const char *sql_part_with(Arena *arena, const SqlDialect *dialect, const SqlQuery *of);

/* A catalog name, in quotes if the dialect needs them. */
const char *sql_quote_name(Arena *arena, const SqlDialect *dialect, const char *name);

/* A relation's name, with its schema if it needs one. */
const char *sql_quote_relation(Arena *arena, const SqlDialect *dialect, const Relation *relation);

const char *sql_quote_string(Arena *arena, const SqlDialect *dialect, const char *text);
