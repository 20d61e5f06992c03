/* A semantic model: what a team has written down about its data.
 *
 *   model.c, annotate.c       reading it, and laying it over the catalog
 *   definition.c, measures.c  from a calculation to a formula (formula.h), by way of snippet.c
 *   joins.c                   the ways from one table to another
 *   request.c, glossary.c     from words to a request
 *   compile.c                 from a request to SQL, with plan.c, scan.c, filter.c, window.c and
 *                             stored.c */
#pragma once

#include "base/yaml_file.h"
#include "catalog/catalog.h"
#include "semantic/period.h"

typedef struct {
    const YamlNode *node;
    const char *name, *calculation, *description, *table, *join, *time, *unit, *status;
    const char *cumulative, *window, *offset;
    StringList tables, aliases;

    /* Bound (definition.h). */
    const struct Formula *formula; /* NULL when it only guides a model */
    const char *why_not;           /* then, why it cannot be compiled */
    bool is_hidden;                /* it reads something that policy hides */
    bool is_being_bound;
} Metric;

typedef VEC(Metric *) MetricList;

typedef struct {
    const YamlNode *node;
    const char *name, *description;
    StringList aliases, valid_values;
    bool sensitive;
} ColumnNotes;

typedef struct {
    const YamlNode *node;
    const char *name, *description;
    StringList aliases, primary_key;
    VEC(ColumnNotes *) columns;
} TableNotes;

typedef struct {
    const YamlNode *node;
    const char *left, *right, *on, *type, *description, *cardinality, *status;
} JoinNotes;

typedef struct {
    const YamlNode *node;
    const char *question, *sql;
} Example;

typedef VEC(Example *) ExampleList;

typedef struct {
    const YamlNode *node;
    const char *metric, *normal_range, *seasonality, *alert_threshold, *trend;
} InsightHint;

typedef struct {
    const char *zone;        /* NULL for UTC */
    GDateWeekday week_start; /* 0 for Monday */
    bool is_stored_as_utc;   /* timestamps without a zone; otherwise they are local */
} TimeSettings;

typedef struct {
    const YamlNode *node;
    const char *version, *database;
    const YamlNode *time;
    MetricList metrics;
    VEC(TableNotes *) tables;
    VEC(JoinNotes *) joins;
    ExampleList examples;
    VEC(InsightHint *) insight_hints;
    TimeSettings clock;

    /* Bound. */
    ColumnList listed; /* the readable columns that `tables` names */
    VEC(const struct Join *) declared_joins;
} SemanticModel;

/* Whether a definition with this status was written or confirmed by a person. */
bool status_is_trusted(const char *status);

Calendar semantic_calendar(const SemanticModel *model, GDateTime *now);

/* The table that a definition names; otherwise an error at `node`. */
Relation *semantic_find_table(const Catalog *catalog, const char *name, const YamlNode *node,
                              Error *error);

/* What the metric computes, on one line: its calculation, with its join, date and window.
 * Stored corrections hold a digest of this, so to reword it is to suspend them. */
const char *metric_definition(Arena *arena, const Metric *metric);

/* The names under its `tables` and `table`. */
StringList metric_tables(Arena *arena, const Metric *metric);

/* Adds the contents of a file to `model`, which starts as all zeroes. */
bool semantic_read(SemanticModel *model, Arena *arena, const YamlNode *file, Error *error);

/* Copies descriptions, aliases, values, keys and sensitivity onto the catalog, which must not
 * outlive the model. A table or column that the catalog lacks is an error. */
bool semantic_annotate(SemanticModel *model, Catalog *catalog, Error *error);
