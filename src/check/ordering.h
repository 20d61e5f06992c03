/* The places where a query puts text in order, and the values that it orders there. Text that
 * stands for numbers or dates has another order than they have. */
#pragma once

#include "check/checker.h"

typedef struct {
    const SqlQuery *select;
    const SqlExpr *value;
    SqlExprList bounds;       /* the literals that it is compared with; none when it is sorted */
    const SqlExpr *condition; /* the conjunct that holds it, if any */
    bool heeds_filters;       /* a column's values are those of the query's rows, not its table's */
} Ordering;

typedef VEC(Ordering) Orderings;

/* Those of ORDER BY; and those of MIN, MAX, a window, BETWEEN, or < and its kin. */
Orderings orderings_of_select(const Checker *checker, const SqlQuery *select);
Orderings orderings_of_site(const Checker *checker, const Site *site);

/* Whether the value is a column of text, or text that is cut out of one, and is not a code. */
bool ordering_is_of_text(const Checker *checker, const Ordering *ordering);

/* Its distinct values in the order of their bytes, if every one is blank or `fits`; or else NULL.
 */
const ResultSet *ordering_values(Checker *checker, const Ordering *ordering,
                                 bool (*fits)(const char *text));

/* The value's column or expression, for a message. */
const char *ordering_label(const Checker *checker, const Ordering *ordering);
