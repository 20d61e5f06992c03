#include "catalog/result.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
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
    return (ResultCollector){.sink = {collect_columns, collect_row},
                             .arena = arena,
                             .max_rows = max_rows,
                             .max_bytes = max_bytes};
}

Value value_of_text(ValueKind kind, const char *text)
{
    return (Value){text, (uint32_t)strlen(text), kind};
}

/* Written by hand because printf would be most of the cost of fetching a row of numbers. */
Value value_of_integer(int64_t number, char buffer[VALUE_NUMBER_SIZE])
{
    char *end = buffer + VALUE_NUMBER_SIZE - 1;
    char *start = end;
    *end = '\0';
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--start = '-';
    return (Value){start, (uint32_t)(end - start), VALUE_INTEGER};
}

Value value_of_float(double number, char buffer[VALUE_NUMBER_SIZE])
{
    if (isnan(number))
        return value_of_text(VALUE_FLOAT, "NaN");
    if (isinf(number))
        return value_of_text(VALUE_FLOAT, number < 0 ? "-Infinity" : "Infinity");
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(buffer, VALUE_NUMBER_SIZE, "%.*g", digits, number);
        if (g_ascii_strtod(buffer, NULL) == number)
            break;
    }
    return value_of_text(VALUE_FLOAT, buffer);
}

bool value_is_number(const Value *value)
{
    return value->kind >= VALUE_INTEGER && value->kind <= VALUE_FLOAT;
}

double value_to_double(const Value *value)
{
    return value_is_number(value) ? g_ascii_strtod(value->text, NULL) : NAN;
}
