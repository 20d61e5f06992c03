#include "semantic/model.h"

#include "base/calendar.h"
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
        {RECORD_KEY(Metric, cumulative, RECORD_TEXT)},
        {RECORD_KEY(Metric, window, RECORD_TEXT)},
        {RECORD_KEY(Metric, offset, RECORD_TEXT)},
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
        {RECORD_KEY(SemanticModel, time, RECORD_NODE)},
        {RECORD_KEY(SemanticModel, version, RECORD_TEXT)},
        {RECORD_KEY(SemanticModel, database, RECORD_TEXT)},
        {0},
    }};

typedef struct {
    const YamlNode *node;
    const char *timezone, *week_start, *stored_as;
} TimeNotes;

static const RecordShape TIME = {"the time settings", sizeof(TimeNotes),
                                 (const RecordKey[]){
                                     {RECORD_KEY(TimeNotes, timezone, RECORD_TEXT)},
                                     {RECORD_KEY(TimeNotes, week_start, RECORD_TEXT)},
                                     {RECORD_KEY(TimeNotes, stored_as, RECORD_TEXT)},
                                     {0},
                                 }};

static bool read_time(TimeSettings *out, Arena *arena, const YamlNode *node, Error *error)
{
    static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                           "friday", "saturday", "sunday"};
    TimeNotes notes = {0};
    if (!record_read(&notes, &TIME, node, &(RecordReader){.arena = arena}, error))
        return false;
    *out = (TimeSettings){text_or(notes.timezone, "UTC"), G_DATE_MONDAY,
                          text_equal_folded(notes.stored_as, "utc")};
    /* Engines disagree on the sign of a bare offset. */
    if (!g_ascii_isalpha(*out->zone) || !calendar_moment(arena, NULL, out->zone, error) ||
        (strpbrk(out->zone, "+-") && !strchr(out->zone, '/'))) {
        yaml_fail(yaml_get(node, "timezone"), error, "unknown time zone \"%s\"", out->zone);
        return error_hint(error, "Use a name such as UTC or Europe/Lisbon.");
    }
    while (notes.week_start &&
           !text_equal_folded(notes.week_start, weekdays[out->week_start - G_DATE_MONDAY]))
        if (++out->week_start > G_DATE_SUNDAY)
            return yaml_fail(yaml_get(node, "week_start"), error,
                             "\"week_start\" must be a day, such as monday");
    return text_in_words(text_or(notes.stored_as, "local"), "local utc") ||
           yaml_fail(yaml_get(node, "stored_as"), error, "\"stored_as\" must be local or utc");
}

bool semantic_read(SemanticModel *model, Arena *arena, const YamlNode *file, Error *error)
{
    const YamlNode *earlier = model->time;
    if (!record_read(model, &MODEL, file, &(RecordReader){.arena = arena}, error))
        return false;
    if (earlier && model->time != earlier) {
        yaml_fail(model->time, error, "\"time\" is already set, in %s", earlier->file);
        return error_hint(error, "Set it in one file.");
    }
    return !model->time || read_time(&model->clock, arena, model->time, error);
}

bool status_is_trusted(const char *status)
{
    return !status || text_in_words(status, "trusted confirmed active approved certified verified");
}

Calendar semantic_calendar(const SemanticModel *model, GDateTime *now)
{
    return (Calendar){day_of(now), MAX(model->clock.week_start, G_DATE_MONDAY)};
}

const char *metric_definition(Arena *arena, const Metric *metric)
{
    GString *text = g_string_append(arena_string(arena), metric->calculation);
    if (metric->join)
        g_string_append_printf(text, ", joining on %s", metric->join);
    if (metric->time)
        g_string_append_printf(text, ", dated by %s", metric->time);
    if (metric->cumulative)
        g_string_append_printf(text, ", as a running total (over: %s)", metric->cumulative);
    if (metric->window)
        g_string_append_printf(text, ", over a rolling %s", metric->window);
    if (metric->offset)
        g_string_append_printf(text, ", %s earlier", metric->offset);
    return text->str;
}

StringList metric_tables(Arena *arena, const Metric *metric)
{
    StringList names = metric->tables;
    names.capacity = names.count; /* so that pushing copies the list */
    if (metric->table)
        VEC_PUSH(arena, &names, metric->table);
    return names;
}
