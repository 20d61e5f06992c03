/* The types of values, in terms that every engine shares. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Among numbers and among times, a later kind can hold every value of an earlier one. */
typedef enum {
    TYPE_UNKNOWN,
    TYPE_NULL,
    TYPE_BOOLEAN,
    TYPE_INTEGER,
    TYPE_DECIMAL,
    TYPE_FLOAT,
    TYPE_TEXT,
    TYPE_DATE,
    TYPE_TIMESTAMP,
    TYPE_TIMESTAMP_TZ,
    TYPE_TIME,
    TYPE_INTERVAL,
    TYPE_JSON,
    TYPE_UUID,
    TYPE_BINARY,
    TYPE_ARRAY,
    TYPE_OTHER,
} TypeKind;

typedef struct {
    TypeKind kind;
    bool has_scale;        /* a decimal whose digits after the point are fixed */
    uint8_t scale;         /* how many */
    bool single_precision; /* a four-byte float */
} DataType;

#define DATA_TYPE(kind_) ((DataType){.kind = (kind_)})

/* The type that a declaration such as "NUMERIC(12,2)" or "timestamp with time zone" names:
 * TYPE_OTHER when the name is not a standard one, and TYPE_UNKNOWN when it is empty. */
DataType type_from_declaration(const char *declaration);

/* The name that answers carry in `columns[].type`. */
const char *type_name(TypeKind kind);

bool type_is_number(TypeKind kind);

/* A date, or a timestamp with or without a zone. */
bool type_is_dated(TypeKind kind);

/* The type of a value that may come from either of two expressions. */
DataType type_common(DataType a, DataType b);
