/* A request for metrics, and how one is read from names that a person or a model wrote. */
#pragma once

#include "semantic/formula.h"

typedef struct {
    Column *column; /* NULL for each metric's own time */
    StringList via; /* as in a Journey */
    TimeUnit grain; /* UNIT_NONE unless it is a time */
} Dimension;

typedef struct {
    Dimension dimension;
    const Metric *metric; /* in place of a dimension, to keep only the rows whose value passes */
    SqlOp test;           /* OP_IN, OP_IS_NULL, or one of the four inequalities */
    bool negated;
    StringList values;
} Filter;

typedef struct {
    size_t column; /* of the result: the dimensions, then the metrics */
    bool descending;
} Sort;

typedef struct {
    VEC(const Metric *) metrics;
    VEC(Dimension) by;
    VEC(Filter) filters;
    Period period;
    VEC(Sort) order;
    size_t limit;      /* 0 for none */
    bool is_unordered; /* for a part of a larger query */
} MetricRequest;

/* Each list's entries may themselves be lists with commas, filters aside. docs/metrics.md has the
 * forms. */
typedef struct {
    StringList metrics, by, filters, order;
    const char *period, *grain; /* may be NULL or empty */
    size_t limit;
} RequestWords;

/* A name that is unknown or ambiguous fails with ERROR_UNKNOWN_NAME, and the rest with
 * ERROR_METRIC. */
bool request_read(MetricRequest *out, Arena *arena, const SemanticModel *model,
                  const Catalog *catalog, const Calendar *calendar, const RequestWords *words,
                  Error *error);

/* Whether it asks for the highest or lowest few. */
bool request_is_ranking(const MetricRequest *request);

/* "customers.tier" or "month"; and "customers.tier = gold". */
const char *dimension_text(Arena *arena, const Dimension *dimension);
const char *filter_text(Arena *arena, const Filter *filter);

/* The whole request in plain words. */
const char *request_text(Arena *arena, const MetricRequest *request);
