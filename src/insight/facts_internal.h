/* The parts of facts.h.
 *
 *   facts.c        which facts a result may have; counts and totals
 *   facts_rank.c   extremes, shares, the median and outliers
 *   facts_time.c   changes, trends, gaps and unfinished periods */
#pragma once

#include "insight/facts.h"

/* The work on one measure. */
typedef struct {
    Arena *arena;
    Facts *facts;
    const Layout *layout;
    size_t column;
    const char *name;  /* of the measure, in words */
    IndexList present; /* the rows in which it is not NULL */
    double *numbers;   /* by row, for those */
    bool is_main;
    GDateTime *now;
} Study;

static inline const Value *study_cell(const Study *study, size_t row)
{
    return layout_cell(study->layout, row, study->column);
}

/* Gives the fact its id, column and sentence. In the wording, "{}" stands for the fact's value. */
void study_add(Study *study, Fact fact, const char *wording, ...) G_GNUC_PRINTF(3, 4);

/* A list of one row, or of two. */
IndexList study_row(const Study *study, size_t row);
IndexList study_pair(const Study *study, size_t first, size_t second);

/* References that name a row by the given columns. */
const char *study_name(const Study *study, size_t row, const IndexList *columns);

/* " for" and the name of the row's series; empty when there is only one. */
const char *study_series(const Study *study, size_t row);

void study_extreme(Study *study, int direction);
void study_shares(Study *study);
void study_spread(Study *study, const IndexList *rows, bool with_median);
void study_time(Study *study, const IndexList *series);
