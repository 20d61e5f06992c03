/* Turns a request for metrics into SQL.
 *
 * Measures that share a table are computed in one scan of it, joined only toward the "one" side so
 * that no row is counted twice. Several scans are stacked and then folded by their dimensions:
 *
 *   WITH orders_totals AS (…GROUP BY channel), refunds_totals AS (…GROUP BY channel)
 *   SELECT channel, SUM(revenue) - SUM(refunded) FROM (… UNION ALL …) GROUP BY channel */
#pragma once

#include "catalog/result.h"
#include "semantic/request.h"

typedef struct {
    Arena *arena;
    const SqlDialect *dialect;
    const Catalog *catalog;
    const SemanticModel *model;
    GDateTime *now; /* in the team's zone */
    /* Runs a query with a small result: how a column is stored, or whether a join repeats rows. */
    const ResultSet *(*ask_data)(const char *sql, void *payload, Error *error);
    void *payload;
} CompileSetting;

typedef struct {
    const char *sql;
    MetricRequest request; /* with the period that was in fact used */
    StringList remarks;    /* what a reader might not assume */
} Compiled;

/* Refuses, with ERROR_JOIN or ERROR_METRIC and the reason, whatever it cannot compute exactly. */
bool metrics_compile(Compiled *out, const CompileSetting *setting, const MetricRequest *request,
                     Error *error);
