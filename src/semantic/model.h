/* A semantic model: what a team has written down about its data. */
#pragma once

#include "base/yaml_file.h"
#include "catalog/catalog.h"

typedef struct {
    const YamlNode *node;
    const char *name, *calculation, *description, *table, *join, *time, *unit, *status;
    StringList tables, aliases;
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
    const YamlNode *node;
    const char *version, *database;
    MetricList metrics;
    VEC(TableNotes *) tables;
    VEC(JoinNotes *) joins;
    ExampleList examples;
    VEC(InsightHint *) insight_hints;
} SemanticModel;

/* What the metric computes, on one line: its calculation, with its join, date and window. */
const char *metric_definition(Arena *arena, const Metric *metric);

/* Adds the contents of a file to `model`, which starts as all zeroes. */
bool semantic_read(SemanticModel *model, Arena *arena, const YamlNode *file, Error *error);

/* Copies descriptions, aliases, values, keys and sensitivity onto the catalog, which must not
 * outlive the model. A table or column that the catalog lacks is an error. */
bool semantic_annotate(const SemanticModel *model, Catalog *catalog, Error *error);
