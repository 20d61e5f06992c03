#include "semantic/model.h"

#include "base/record.h"
#include "base/text.h"

static const RecordShape METRIC = {
    "a metric", sizeof(Metric),
    (const RecordKey[]){
        {RECORD_KEY(Metric, name, RECORD_TEXT), .required = true},
        {RECORD_KEY(Metric, calculation, RECORD_TEXT), .required = true},
        {RECORD_KEY(Metric, description, RECORD_TEXT)},
        {RECORD_KEY(Metric, table, RECORD_TEXT)},
        {RECORD_KEY(Metric, tables, RECORD_TEXTS)},
        {RECORD_KEY(Metric, join, RECORD_TEXT)},
        {RECORD_KEY(Metric, time, RECORD_TEXT)},
        {RECORD_KEY(Metric, aliases, RECORD_TEXTS)},
        {RECORD_KEY(Metric, unit, RECORD_TEXT)},
        {RECORD_KEY(Metric, status, RECORD_TEXT)},
        {0},
    }};

static const RecordShape COLUMN = {
    "a column", sizeof(ColumnNotes),
    (const RecordKey[]){
        {RECORD_KEY(ColumnNotes, name, RECORD_TEXT), .required = true},
        {RECORD_KEY(ColumnNotes, description, RECORD_TEXT)},
        {RECORD_KEY(ColumnNotes, aliases, RECORD_TEXTS)},
        {RECORD_KEY(ColumnNotes, valid_values, RECORD_TEXTS)},
        {RECORD_KEY(ColumnNotes, sensitive, RECORD_BOOL)},
        {0},
    }};

static const RecordShape TABLE = {
    "a table", sizeof(TableNotes),
    (const RecordKey[]){
        {RECORD_KEY(TableNotes, name, RECORD_TEXT), .required = true},
        {RECORD_KEY(TableNotes, description, RECORD_TEXT)},
        {RECORD_KEY(TableNotes, aliases, RECORD_TEXTS)},
        {RECORD_KEY(TableNotes, primary_key, RECORD_TEXTS)},
        {RECORD_KEY(TableNotes, columns, RECORD_RECORDS), .shape = &COLUMN},
        {0},
    }};

static const RecordShape JOIN = {"a join", sizeof(JoinNotes),
                                 (const RecordKey[]){
                                     {RECORD_KEY(JoinNotes, left, RECORD_TEXT), .required = true},
                                     {RECORD_KEY(JoinNotes, right, RECORD_TEXT), .required = true},
                                     {RECORD_KEY(JoinNotes, on, RECORD_TEXT), .required = true},
                                     {RECORD_KEY(JoinNotes, type, RECORD_TEXT)},
                                     {RECORD_KEY(JoinNotes, description, RECORD_TEXT)},
                                     {RECORD_KEY(JoinNotes, cardinality, RECORD_TEXT)},
                                     {RECORD_KEY(JoinNotes, status, RECORD_TEXT)},
                                     {0},
                                 }};

static const RecordShape EXAMPLE = {
    "an example", sizeof(Example),
    (const RecordKey[]){
        {RECORD_KEY(Example, question, RECORD_TEXT), .required = true},
        {RECORD_KEY(Example, sql, RECORD_TEXT), .required = true},
        {0},
    }};

static const RecordShape HINT = {
    "an insight hint", sizeof(InsightHint),
    (const RecordKey[]){
        {RECORD_KEY(InsightHint, metric, RECORD_TEXT), .required = true},
        {RECORD_KEY(InsightHint, normal_range, RECORD_TEXT)},
        {RECORD_KEY(InsightHint, seasonality, RECORD_TEXT)},
        {RECORD_KEY(InsightHint, alert_threshold, RECORD_TEXT)},
        {RECORD_KEY(InsightHint, trend, RECORD_TEXT)},
        {0},
    }};

static const RecordShape MODEL = {
    "a semantic model", sizeof(SemanticModel),
    (const RecordKey[]){
        {RECORD_KEY(SemanticModel, tables, RECORD_RECORDS), .shape = &TABLE},
        {RECORD_KEY(SemanticModel, metrics, RECORD_RECORDS), .shape = &METRIC},
        {RECORD_KEY(SemanticModel, joins, RECORD_RECORDS), .shape = &JOIN},
        {RECORD_KEY(SemanticModel, examples, RECORD_RECORDS), .shape = &EXAMPLE},
        {RECORD_KEY(SemanticModel, insight_hints, RECORD_RECORDS), .shape = &HINT},
        {RECORD_KEY(SemanticModel, version, RECORD_TEXT)},
        {RECORD_KEY(SemanticModel, database, RECORD_TEXT)},
        {0},
    }};

bool semantic_read(SemanticModel *model, Arena *arena, const YamlNode *file, Error *error)
{
    return record_read(model, &MODEL, file, &(RecordReader){.arena = arena}, error);
}

const char *metric_definition(Arena *arena, const Metric *metric)
{
    GString *text = g_string_append(arena_string(arena), metric->calculation);
    if (metric->join)
        g_string_append_printf(text, ", joining on %s", metric->join);
    if (metric->time)
        g_string_append_printf(text, ", dated by %s", metric->time);
    return text->str;
}
