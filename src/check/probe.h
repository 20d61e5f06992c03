/* Small queries that ask the data whether a suspected fault is real. They are written as text from
 * pieces of the query under check, and may be answered from memory (query/remembered.h). */
#pragma once

#include "check/checker.h"

/* An expression of `select`, ready to stand as an operand. */
const char *part(const Checker *checker, const SqlQuery *select, const SqlExpr *expr);

/* "FROM … WHERE …": the rows of `select` that also meet `extra`, leaving out its conjunct
 * `without`. Either may be NULL. */
const char *part_rows(const Checker *checker, const SqlQuery *select, const SqlExpr *without,
                      const char *extra);

/* " GROUP BY …", or "". */
const char *part_groups(const Checker *checker, const SqlQuery *select);

/* Everything after the select list up to ORDER BY; and the same up to QUALIFY, which gives the rows
 * that window functions see. */
const char *part_body(const Checker *checker, const SqlQuery *select);
const char *part_window_input(const Checker *checker, const SqlQuery *select);

/* "FROM …" with the rows, or the groups, over which a site is evaluated. */
const char *part_site(const Checker *checker, const Site *site);

/* `sql` inside the WITH clauses that `select` can see. */
const char *part_within(const Checker *checker, const SqlQuery *select, const char *sql);

/* The place of a subquery, for a probe that holds the whole of it, WITH clause and all. */
static inline SqlQuery place_of(const SqlQuery *subquery)
{
    return (SqlQuery){.parent = subquery->parent, .correlated = subquery->correlated};
}

/* Runs a query of one column that is written as if in the place of `select`, and gives its first
 * value. NULL when there is none, so a probe is written to give a value only if the fault is real.
 */
const Value *probe(Checker *checker, const SqlQuery *select, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Runs a query that stands alone. NULL if it could not finish. */
const ResultSet *probe_rows(Checker *checker, size_t max_rows, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

const char *part_string(const Checker *checker, const char *text);

/* For probes of a whole table: the quoted names of a column and of its table. */
const char *part_column(const Checker *checker, const Column *column);
const char *part_table(const Checker *checker, const Relation *relation);

/* The distinct values, other than NULL, among the first `rows` rows of a column's table. */
const ResultSet *probe_values(Checker *checker, const Column *column, size_t rows,
                              size_t max_values);

/* Whether the table was shown to have no two rows that agree on these quoted columns. */
bool probe_is_unique(Checker *checker, const Relation *relation, const StringList *names);

/* A stored value in quotes, for a message; or "a value" if the column or the value looks personal.
 */
const char *shown_value(const Checker *checker, const SqlExpr *column, const char *value);
