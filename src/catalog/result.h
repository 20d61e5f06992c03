/* The rows that a query returns.
 *
 * Every value is kept as its exact text, so nothing is lost between the engine and the reader. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "catalog/type.h"

typedef enum {
    VALUE_NULL,
    VALUE_BOOLEAN, /* "true" or "false" */
    VALUE_INTEGER,
    VALUE_DECIMAL,
    VALUE_FLOAT, /* the fewest digits that read back the same, or NaN, Infinity or -Infinity */
    VALUE_TEXT,  /* UTF-8; also dates, "\x" and hexadecimal for bytes, and the engine's own text */
} ValueKind;

typedef struct {
    const char *text; /* terminated; "" for NULL */
    uint32_t length;  /* text may hold NUL characters */
    ValueKind kind;
} Value;

typedef struct {
    const char *name;
    DataType type;
} ResultColumn;

typedef VEC(ResultColumn) ResultColumns;

typedef struct {
    ResultColumns columns;
    VEC(const Value *) rows; /* each has one value for each column */
    bool truncated;          /* the query had more rows than these */
} ResultSet;

typedef enum { SINK_MORE, SINK_ENOUGH, SINK_FAILED } SinkVerdict;

/* Receives a result while it is fetched. `begin` comes once, before any row, even when there are no
 * rows. What is passed is valid only during the call. Embed a RowSink first in a larger struct. */
typedef struct RowSink RowSink;
struct RowSink {
    bool (*begin)(RowSink *sink, const ResultColumns *columns, Error *error);
    SinkVerdict (*row)(RowSink *sink, const Value *values, Error *error);
    size_t most_rows; /* by this many it has had enough, so no more need be made; 0 if unknown */
};

/* A sink that keeps rows in `arena`, and stops at either cap. */
typedef struct {
    RowSink sink;
    Arena *arena;
    size_t max_rows, max_bytes;
    size_t bytes;
    ResultSet result;
} ResultCollector;

ResultCollector result_collector(Arena *arena, size_t max_rows, size_t max_bytes);

/* A value that borrows `text`. */
Value value_of_text(ValueKind kind, const char *text);

enum { VALUE_NUMBER_SIZE = 32 };

/* Numbers, written into `buffer`, which the value borrows. */
Value value_of_integer(int64_t number, char buffer[VALUE_NUMBER_SIZE]);
Value value_of_float(double number, char buffer[VALUE_NUMBER_SIZE]);

static inline bool value_is_number(const Value *value)
{
    return value->kind >= VALUE_INTEGER && value->kind <= VALUE_FLOAT;
}

/* The nearest double to a number; NaN for any other value. */
double value_to_double(const Value *value);
