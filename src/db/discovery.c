#include "db/discovery.h"

typedef struct {
    RowSink sink;
    void (*read)(void *reader, const Value *row);
    void *reader;
} Step;

static bool step_begin(G_GNUC_UNUSED RowSink *sink, G_GNUC_UNUSED const ResultColumns *columns,
                       G_GNUC_UNUSED Error *error)
{
    return true;
}

static SinkVerdict step_row(RowSink *sink, const Value *values, G_GNUC_UNUSED Error *error)
{
    Step *step = (Step *)sink;
    step->read(step->reader, values);
    return SINK_MORE;
}

bool discovery_each_row(DbRun *run, void *connection, const char *sql,
                        void (*read)(void *reader, const Value *row), void *reader,
                        const Task *task, Error *error)
{
    Step step = {{step_begin, .row = step_row}, read, reader};
    return run(connection, sql, &step.sink, task, error);
}

const char *discovery_keep(Catalog *catalog, const Value *value)
{
    return value->kind == VALUE_NULL ? NULL : arena_strdup(catalog->arena, value->text);
}

StringList discovery_split(Catalog *catalog, const Value *value)
{
    StringList parts = {0};
    g_auto(GStrv) texts = g_strsplit(value->text, "\x1f", -1);
    for (char **text = texts; *text; text++)
        VEC_PUSH(catalog->arena, &parts, arena_strdup(catalog->arena, *text));
    return parts;
}

ColumnList discovery_columns(Catalog *catalog, const Relation *relation, const StringList *names)
{
    ColumnList columns = {0};
    VEC_EACH (name, *names) {
        Column *column = relation ? relation_find_column(relation, name) : NULL;
        if (!column)
            return (ColumnList){0};
        VEC_PUSH(catalog->arena, &columns, column);
    }
    return columns;
}

void discovery_add_key(Catalog *catalog, Relation *relation, ColumnList columns, bool is_primary)
{
    if (!columns.count)
        return;
    VEC_PUSH(catalog->arena, &relation->unique_keys, columns);
    if (is_primary)
        relation->primary_key = columns;
}

void discovery_add_reference(Catalog *catalog, Relation *relation, ForeignKey key)
{
    if (key.columns.count && key.target_columns.count)
        VEC_PUSH(catalog->arena, &relation->foreign_keys, key);
}
