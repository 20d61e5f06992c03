/* Gives a result the names and types of its bound query.
 *
 * An engine without fixed types, such as SQLite, holds a NUMERIC(12,2) as a float and a timestamp
 * as text. Here they take the forms that other engines return: "19.90" and "2026-01-02T03:04:05".
 */
#pragma once

#include "catalog/result.h"
#include "sql/tree.h"

typedef struct {
    RowSink sink;
    RowSink *reader;
    Arena *arena;
    const SqlQuery *query;
    size_t count;
    struct PresentedColumn *columns;
    Value *values;
} Presenter;

/* A sink that passes what it receives on to `reader`. */
Presenter presenter_new(Arena *arena, const SqlQuery *query, RowSink *reader);

/* Corrects each column's type to fit the values that it turned out to hold. */
void present_settle_types(ResultSet *result);
