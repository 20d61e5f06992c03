/* What can be said about a result by arithmetic alone. docs/summaries.md lists the kinds. */
#pragma once

#include "insight/layout.h"

typedef enum {
    FACT_ROW_COUNT,
    FACT_VALUE,
    FACT_TOTAL,
    FACT_SUBTOTAL, /* of the rows that a LIMIT let through */
    FACT_SERIES_TOTAL,
    FACT_HIGHEST,
    FACT_LOWEST,
    FACT_MEDIAN,
    FACT_SHARE,
    FACT_CONCENTRATION,
    FACT_OUTLIER,
    FACT_UNLABELLED,
    FACT_UNFINISHED,
    FACT_GAP,
    FACT_CHANGE,
    FACT_CHANGE_PERCENT,
    FACT_OVERALL_CHANGE,
    FACT_OVERALL_CHANGE_PERCENT,
    FACT_TREND,
} FactKind;

typedef struct {
    const char *name;
    const char *formula; /* over the cells `a` and `b`, and `x`, the steps in time of `a` */
    bool is_percent;
    bool is_movement; /* a sentence gives its size, and its sign as "rose" or "fell" */
    bool uses_steps;
} FactType;

const FactType *fact_type(FactKind kind);

typedef struct {
    const char *id; /* "f1" */
    FactKind kind;
    size_t column;
    Value value;
    IndexList a, b; /* the rows whose cells in `column` the formula reads */
    /* The rows that it is about: any one of them stands for an extreme, and all of them together
     * for a share or a span of time, which is earliest first. None for the result as a whole. */
    IndexList rows;
    int direction; /* 1 for a rise or a highest, -1 for a fall or a lowest, or 0 */
    bool headline;
    const char *wording;  /* with references (reference.h) in place of every value */
    const char *sentence; /* the same, filled in */
} Fact;

typedef struct {
    Layout layout;
    VEC(const Fact *) list; /* bounded, however large the result; the main measure's come first */
} Facts;

/* `query` is the bound query that gave `result`, which the facts borrow. */
const Facts *facts_of(Arena *arena, const SqlQuery *query, const ResultSet *result, GDateTime *now);
