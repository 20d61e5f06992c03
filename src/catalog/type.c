#include "catalog/type.h"

#include "base/text.h"

#include <stdlib.h>

static const struct {
    const char *name;
    const char *declared_as; /* the first word of a declaration */
} TYPES[] = {
    [TYPE_UNKNOWN] = {"unknown", ""},
    [TYPE_NULL] = {"unknown", ""},
    [TYPE_BOOLEAN] = {"boolean", "boolean bool"},
    [TYPE_INTEGER] = {"integer",
                      "integer int bigint smallint tinyint mediumint int2 int4 int8 hugeint "
                      "utinyint usmallint uinteger ubigint uhugeint byteint signed unsigned"},
    [TYPE_DECIMAL] = {"decimal", "numeric decimal dec number decfloat"},
    [TYPE_FLOAT] = {"float", "double float real float4 float8"},
    [TYPE_TEXT] = {"text", "text varchar character char bpchar nvarchar nchar national name "
                           "citext clob string varchar2 tinytext mediumtext longtext enum"},
    [TYPE_DATE] = {"date", "date"},
    [TYPE_TIMESTAMP] = {"timestamp", "timestamp datetime timestamp_ntz timestampntz timestamp_s "
                                     "timestamp_ms timestamp_us timestamp_ns"},
    [TYPE_TIMESTAMP_TZ] = {"timestamptz", "timestamptz timestamp_tz timestamp_ltz timestampltz"},
    [TYPE_TIME] = {"time", "time timetz"},
    [TYPE_INTERVAL] = {"interval", "interval"},
    [TYPE_JSON] = {"json", "json jsonb variant object"},
    [TYPE_UUID] = {"uuid", "uuid"},
    [TYPE_BINARY] = {"binary", "blob bytea binary varbinary tinyblob mediumblob longblob"},
    [TYPE_ARRAY] = {"array", "array"},
    [TYPE_OTHER] = {"other", ""},
};

static TypeKind kind_declared_as(const char *word)
{
    for (TypeKind kind = TYPE_BOOLEAN; kind <= TYPE_ARRAY; kind++)
        if (text_in_words(word, TYPES[kind].declared_as))
            return kind;
    return TYPE_OTHER;
}

DataType type_from_declaration(const char *declaration)
{
    if (text_is_empty(declaration))
        return DATA_TYPE(TYPE_UNKNOWN);
    if (g_str_has_suffix(declaration, "]"))
        return DATA_TYPE(TYPE_ARRAY);
    char lower[64] = "";
    for (size_t i = 0; declaration[i] && i + 1 < sizeof lower; i++)
        lower[i] = g_ascii_tolower(declaration[i]);
    bool zoned = strstr(lower, "with time zone");
    bool sized = strchr(lower, '(');
    const char *comma = strchr(lower, ',');
    long scale = comma ? strtol(comma + 1, NULL, 10) : 0;
    lower[strcspn(lower, " (")] = '\0';

    DataType type = DATA_TYPE(kind_declared_as(lower));
    if (type.kind == TYPE_TIMESTAMP && zoned)
        type.kind = TYPE_TIMESTAMP_TZ;
    type.has_scale = type.kind == TYPE_DECIMAL && sized && scale >= 0 && scale <= UINT8_MAX;
    type.scale = type.has_scale ? (uint8_t)scale : 0;
    type.single_precision = text_in_words(lower, "real float4");
    return type;
}

const char *type_name(TypeKind kind)
{
    return TYPES[kind].name;
}

bool type_is_number(TypeKind kind)
{
    return kind >= TYPE_INTEGER && kind <= TYPE_FLOAT;
}

bool type_is_dated(TypeKind kind)
{
    return kind >= TYPE_DATE && kind <= TYPE_TIMESTAMP_TZ;
}

DataType type_common(DataType a, DataType b)
{
    if (a.kind == TYPE_NULL || b.kind == TYPE_NULL)
        return a.kind == TYPE_NULL ? b : a;
    bool compatible = a.kind == b.kind || (type_is_number(a.kind) && type_is_number(b.kind)) ||
                      (type_is_dated(a.kind) && type_is_dated(b.kind));
    if (!compatible)
        return DATA_TYPE(TYPE_UNKNOWN);
    DataType common = DATA_TYPE(MAX(a.kind, b.kind));
    common.has_scale = common.kind == TYPE_DECIMAL && (a.has_scale || a.kind == TYPE_INTEGER) &&
                       (b.has_scale || b.kind == TYPE_INTEGER);
    common.scale = common.has_scale ? MAX(a.scale, b.scale) : 0;
    common.single_precision = a.single_precision && b.single_precision;
    return common;
}
