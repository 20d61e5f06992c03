/* Probes of a subquery that reads the columns of an enclosing query, on an engine that cannot run
 * such a probe for each outer row. They ask about all the outer rows at once:
 *
 *   WHERE o.customer_id = c.id   becomes   WHERE o.customer_id IN (SELECT c.id FROM …)
 *                                          GROUP BY o.customer_id
 *
 * Any other condition on an outer column is left out. The probe then sees more rows than the query
 * does, so a fault that it finds is not confirmed. */
#pragma once

#include "check/checker.h"

/* Whether probes of `select` are written that way. */
bool correlation_is_unravelled(const Checker *checker, const SqlQuery *select);

/* Whether they leave no condition out. */
bool correlation_is_exact(const Checker *checker, const SqlQuery *select);

/* Whether `expr`, which is part of `select`, reads a column of an enclosing query. */
bool reads_outward(const SqlQuery *select, const SqlExpr *expr);

typedef struct {
    SqlExpr *inner, *outer;
} Correlation;

/* The sides of an equality between `select` and the query just outside it; otherwise NULLs. */
Correlation correlation_of(const Checker *checker, const SqlQuery *select,
                           const SqlExpr *condition);

/* `groups`, after the values that tell one outer row's rows from another's. */
SqlExprList correlation_groups(const Checker *checker, const SqlQuery *select,
                               const SqlExprList *groups);
