/* The parts of shape.h.
 *
 *   shape.c      the role of each column
 *   additive.c   whether a measure's rows add up
 *   period.c     reading periods of the calendar */
#pragma once

#include "insight/shape.h"

/* Whether the sum of column `index` over the query's rows means something. Errs toward no. */
bool shape_adds_up(Arena *arena, const SqlQuery *query, size_t index, bool over_time);

/* Whether the query, or one that it passes rows on from, has rows that sum up others. */
bool shape_has_totals(const SqlQuery *query);

/* Sets the grain of a column whose every value is a period or NULL, and otherwise leaves none.
 * `expr` computes the column, and is NULL for a stored one. */
void shape_find_grain(ColumnShape *out, Arena *arena, const ResultSet *result, size_t column,
                      SqlExpr *expr);
