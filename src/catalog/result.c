#include "catalog/result.h"

#include <string.h>

static bool collect_columns(RowSink *sink, const ResultColumns *columns, G_GNUC_UNUSED Error *error)
{
    ResultCollector *collector = (ResultCollector *)sink;
    collector->result = (ResultSet){0};
    VEC_EACH (column, *columns) {
        column.name = arena_strdup(collector->arena, column.name);
        VEC_PUSH(collector->arena, &collector->result.columns, column);
    }
    return true;
}

static const Value *copy_row(Arena *arena, const Value *values, size_t count, size_t size)
{
    Value *row = arena_alloc(arena, size);
    char *text = (char *)(row + count);
    for (size_t i = 0; i < count; i++) {
        row[i] = values[i];
        row[i].text = memcpy(text, values[i].text, values[i].length);
        text += values[i].length + 1;
    }
    return row;
}

static SinkVerdict collect_row(RowSink *sink, const Value *values, Error *error)
{
    ResultCollector *collector = (ResultCollector *)sink;
    ResultSet *result = &collector->result;
    size_t size = 0;
    for (size_t i = 0; i < result->columns.count; i++)
        size += sizeof(Value) + values[i].length + 1;
    if (size > collector->max_bytes && result->rows.count == 0) {
        error_set(error, ERROR_LIMIT, "one row is larger than the limit of %zu MB for a result",
                  collector->max_bytes >> 20);
        error_hint(error, "Select fewer columns, or a part of the long ones.");
        return SINK_FAILED;
    }
    collector->bytes += size;
    if (result->rows.count == collector->max_rows || collector->bytes > collector->max_bytes) {
        result->truncated = true;
        return SINK_ENOUGH;
    }
    VEC_PUSH(collector->arena, &result->rows,
             copy_row(collector->arena, values, result->columns.count, size));
    return SINK_MORE;
}

ResultCollector result_collector(Arena *arena, size_t max_rows, size_t max_bytes)
{
    /* One row more shows that the result was cut. */
    return (ResultCollector){.sink = {collect_columns, collect_row, max_rows + 1},
                             .arena = arena,
                             .max_rows = max_rows,
                             .max_bytes = max_bytes};
}

Value value_of_text(ValueKind kind, const char *text)
{
    return (Value){text, (uint32_t)strlen(text), kind};
}
