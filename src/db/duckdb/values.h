/* The types of a result's columns, and their values as text. */
#pragma once

#include "catalog/result.h"
#include "db/duckdb/api.h"

/* The C API cannot print every type, and knows nothing of zones. So the engine is asked to cast
 * all but numbers and strings to text. */
typedef struct {
    DuckType stored; /* in a vector, once any cast is made */
    bool needs_cast;
    uint8_t scale;
    TypeKind kind;
    GString *text; /* of the value read last */
} DuckColumn;

DuckColumn duck_column_of(Arena *arena, const DuckLibrary *library, DuckLogicalType *type);

/* From a vector's data and validity. It lasts until the column is read again. */
Value duck_read_value(const DuckColumn *column, const void *data, const uint64_t *validity,
                      size_t row);
