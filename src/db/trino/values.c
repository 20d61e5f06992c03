/* The protocol sends booleans, integers and finite floats as JSON's own, arrays and rows as arrays,
 * maps as objects, bytes in base64, and all else as text. */
#include "db/trino/trino.h"

#include "base/text.h"

struct TrinoType {
    TypeKind kind;
    const char *member; /* its name within a row; may be NULL */
    /* An array's element, a map's key and value, or a row's members. */
    VEC(const TrinoType *) parts;
};

static const TrinoType UNKNOWN_TYPE = {.kind = TYPE_UNKNOWN};

static TrinoType *read_type(Arena *arena, const json_t *signature)
{
    TrinoType *type = ARENA_NEW(arena, TrinoType);
    const char *name = json_get_text(signature, "rawType");
    type->kind = text_equal(name, "unknown") ? TYPE_UNKNOWN : type_from_declaration(name).kind;
    const json_t *arguments = json_object_get(signature, "arguments");
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const json_t *argument = json_object_get(json_array_get(arguments, i), "value");
        if (!json_is_object(argument))
            continue;
        const json_t *named = json_object_get(argument, "typeSignature");
        TrinoType *part = read_type(arena, named ? named : argument);
        part->member =
            arena_strdup(arena, json_get_text(json_object_get(argument, "fieldName"), "name"));
        VEC_PUSH(arena, &type->parts, part);
    }
    return type;
}

const TrinoType *trino_type(Arena *arena, const json_t *signature)
{
    return read_type(arena, signature);
}

TypeKind trino_type_kind(const TrinoType *type)
{
    return type->kind;
}

static const TrinoType *part_of(const TrinoType *type, size_t index)
{
    return index < type->parts.count ? type->parts.items[index] : &UNKNOWN_TYPE;
}

static Value value_of_string(Arena *arena, TypeKind kind, Value string, const TrinoZones *zones)
{
    const char *text = string.text;
    switch (kind) {
    case TYPE_DECIMAL: return value_of_text(VALUE_DECIMAL, text);
    case TYPE_FLOAT: return value_of_text(VALUE_FLOAT, text);
    case TYPE_BINARY: return value_of_text(VALUE_TEXT, web_bytes_from_base64(arena, text));
    case TYPE_TIME: return value_of_text(VALUE_TEXT, trino_time(arena, text));
    case TYPE_TIMESTAMP: return value_of_text(VALUE_TEXT, trino_timestamp(arena, text));
    case TYPE_TIMESTAMP_TZ:
        return value_of_text(VALUE_TEXT, trino_zoned_timestamp(arena, text, zones));
    case TYPE_INTERVAL: return value_of_text(VALUE_TEXT, trino_interval(arena, text));
    default: return string;
    }
}

typedef struct {
    Arena *arena;
    const TrinoZones *zones;
    JsonWriter writer;
} Nesting;

static void put_datum(Nesting *nesting, const char *key, const TrinoType *type, json_t *datum);

static void put_map(Nesting *nesting, const char *key, const TrinoType *type, json_t *map)
{
    json_open(&nesting->writer, key, '{');
    for (void *at = json_object_iter(map); at; at = json_object_iter_next(map, at)) {
        Value name =
            value_of_string(nesting->arena, part_of(type, 0)->kind,
                            value_of_text(VALUE_TEXT, json_object_iter_key(at)), nesting->zones);
        put_datum(nesting, name.text, part_of(type, 1), json_object_iter_value(at));
    }
    json_close(&nesting->writer, '}');
}

/* A row is an object if all its members have names. */
static void put_sequence(Nesting *nesting, const char *key, const TrinoType *type,
                         const json_t *items)
{
    bool has_names = type->parts.count && type->parts.count == json_array_size(items);
    VEC_EACH (part, type->parts)
        has_names &= part->member != NULL;
    json_open(&nesting->writer, key, has_names ? '{' : '[');
    for (size_t i = 0; i < json_array_size(items); i++) {
        const TrinoType *part = part_of(type, type->kind == TYPE_ARRAY ? 0 : i);
        put_datum(nesting, has_names ? part->member : NULL, part, json_array_get(items, i));
    }
    json_close(&nesting->writer, has_names ? '}' : ']');
}

static void put_scalar(Nesting *nesting, const char *key, const TrinoType *type,
                       const json_t *datum)
{
    Value value = trino_value(nesting->arena, type, datum, nesting->zones);
    bool is_literal =
        !json_is_string(datum) || type->kind == TYPE_DECIMAL || type->kind == TYPE_JSON;
    if (is_literal)
        json_put_literal(&nesting->writer, key, value.kind == VALUE_NULL ? "null" : value.text);
    else
        json_put_bytes(&nesting->writer, key, value.text, value.length);
}

static void put_datum(Nesting *nesting, const char *key, const TrinoType *type, json_t *datum)
{
    if (json_is_object(datum))
        put_map(nesting, key, type, datum);
    else if (json_is_array(datum))
        put_sequence(nesting, key, type, datum);
    else
        put_scalar(nesting, key, type, datum);
}

static Value value_of_nested(Arena *arena, const TrinoType *type, const json_t *datum,
                             const TrinoZones *zones)
{
    Nesting nesting = {arena, zones, {.out = arena_string(arena)}};
    put_datum(&nesting, NULL, type, (json_t *)datum); /* jansson's iterators take no const */
    return value_of_text(VALUE_TEXT, nesting.writer.out->str);
}

Value trino_value(Arena *arena, const TrinoType *type, const json_t *datum, const TrinoZones *zones)
{
    switch (json_typeof(datum)) {
    case JSON_NULL: return value_of_text(VALUE_NULL, "");
    case JSON_TRUE: return value_of_text(VALUE_BOOLEAN, "true");
    case JSON_FALSE: return value_of_text(VALUE_BOOLEAN, "false");
    case JSON_INTEGER:
        return value_of_integer(json_integer_value(datum), arena_alloc(arena, VALUE_NUMBER_SIZE));
    case JSON_REAL:
        return value_of_float(json_real_value(datum), arena_alloc(arena, VALUE_NUMBER_SIZE));
    case JSON_STRING:
        return value_of_string(
            arena, type->kind,
            (Value){json_string_value(datum), (uint32_t)json_string_length(datum), VALUE_TEXT},
            zones);
    default: return value_of_nested(arena, type, datum, zones);
    }
}
