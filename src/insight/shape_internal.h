/* The parts of shape.h.
 *
 *   shape.c      the role of each column
 *   additive.c   whether a measure's rows add up
 *   overlap.c    whether groups may hold the same thing
 *   period.c     reading periods of the calendar */
#pragma once

#include "insight/shape.h"

/* Whether the sum of column `index` over the query's rows means something. Errs toward no. */
bool shape_adds_up(Arena *arena, const SqlQuery *query, size_t index, bool over_time);

/* Whether a source is a query that can be looked into without coming back to it. */
static inline bool shape_can_follow(const SqlSource *source)
{
    return source->query && !(source->cte && source->cte->recursive);
}

/* Whether the query's joins repeat none of the source's rows. */
bool shape_joins_once(Arena *arena, const SqlQuery *query, const SqlSource *source);

/* Whether a SELECT reads one row for each combination of values, such as each region and customer.
 * To count those by region is to count distinct customers. Errs toward yes. */
bool shape_reads_combinations(Arena *arena, const SqlQuery *select);

/* Whether a SELECT joins as a running or rolling total does: `ON b.month <= a.month`. */
bool shape_joins_on_range(Arena *arena, const SqlQuery *select);

/* Whether the query, or one that it passes rows on from, has rows that sum up others. */
bool shape_has_totals(const SqlQuery *query);

/* Sets the grain of a column whose every value is a period or NULL, and otherwise leaves none.
 * `expr` computes the column, and is NULL for a stored one. */
void shape_find_grain(ColumnShape *out, Arena *arena, const ResultSet *result, size_t column,
                      SqlExpr *expr);
