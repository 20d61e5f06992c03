/* How the rows of a result stand to each other: what tells them apart, which of them may be
 * compared, and which follow each other in time. */
#pragma once

#include "insight/shape.h"

typedef enum {
    ROW_PLAIN,
    ROW_UNLABELLED, /* the group of a NULL */
    ROW_UNFINISHED, /* its period has not ended or, if the layout is doubtful, may not have */
} RowState;

typedef struct {
    Shape shape;
    IndexList naming;   /* the columns by which a row is called; a period comes last */
    IndexList grouping; /* the same without the period */
    bool has_period;
    size_t period;
    const RowState *states; /* one for each row */
    const int64_t *steps;   /* for each row with a period: how many periods after the earliest */
    VEC(IndexList) series;  /* the rows of each group, earliest first; none if a period repeats */
    IndexList measures;     /* those with only finite numbers; the one that sorts the rows first */
    int sorted;             /* 1 if the rows start with its highest, -1 with its lowest, or 0 */
} Layout;

/* Borrows the result. `now` is in the zone that the result's times are in. */
Layout layout_of(Arena *arena, const SqlQuery *query, const ResultSet *result, GDateTime *now);

static inline const Value *layout_cell(const Layout *layout, size_t row, size_t column)
{
    return &layout->shape.result->rows.items[row][column];
}

/* Whether the rows have dates, but how long a period each stands for is not known. */
static inline bool layout_is_doubtful(const Layout *layout)
{
    return layout->has_period && layout->shape.columns[layout->period].doubtful_days;
}

/* Whether two rows hold the same in a column, or in each of several. */
bool layout_same(const Layout *layout, size_t a, size_t b, size_t column);
bool layout_agree(const Layout *layout, size_t a, size_t b, const IndexList *columns);

/* Whether a row has a place when rows are ranked from the highest (1) or the lowest (-1). An
 * unfinished period may be the highest already, but it is never the lowest. */
bool layout_ranks(const Layout *layout, size_t row, size_t column, int direction);
