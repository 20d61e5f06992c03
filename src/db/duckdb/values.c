#include "db/duckdb/values.h"

#include "base/calendar.h"
#include "base/text.h"

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 WideSize;

enum { MOST_DIGITS = 39 };

static const struct {
    TypeKind kind;
    bool is_read_directly;
} TYPES[] = {
    [DUCK_BOOLEAN] = {TYPE_BOOLEAN, true},
    [DUCK_TINYINT] = {TYPE_INTEGER, true},
    [DUCK_SMALLINT] = {TYPE_INTEGER, true},
    [DUCK_INTEGER] = {TYPE_INTEGER, true},
    [DUCK_BIGINT] = {TYPE_INTEGER, true},
    [DUCK_HUGEINT] = {TYPE_INTEGER, true},
    [DUCK_UTINYINT] = {TYPE_INTEGER, true},
    [DUCK_USMALLINT] = {TYPE_INTEGER, true},
    [DUCK_UINTEGER] = {TYPE_INTEGER, true},
    [DUCK_UBIGINT] = {TYPE_INTEGER, true},
    [DUCK_UHUGEINT] = {TYPE_INTEGER, false},
    [DUCK_BIGNUM] = {TYPE_INTEGER, false},
    [DUCK_DECIMAL] = {TYPE_DECIMAL, true},
    [DUCK_DOUBLE] = {TYPE_FLOAT, true},
    [DUCK_FLOAT] = {TYPE_FLOAT, false}, /* widened, 0.1 would gain nine digits */
    [DUCK_VARCHAR] = {TYPE_TEXT, true},
    [DUCK_ENUM] = {TYPE_TEXT, false},
    [DUCK_BLOB] = {TYPE_BINARY, true},
    [DUCK_UUID] = {TYPE_UUID, false},
    [DUCK_DATE] = {TYPE_DATE, false},
    [DUCK_TIMESTAMP] = {TYPE_TIMESTAMP, false},
    [DUCK_TIMESTAMP_S] = {TYPE_TIMESTAMP, false},
    [DUCK_TIMESTAMP_MS] = {TYPE_TIMESTAMP, false},
    [DUCK_TIMESTAMP_NS] = {TYPE_TIMESTAMP, false},
    [DUCK_TIMESTAMP_TZ] = {TYPE_TIMESTAMP_TZ, false},
    [DUCK_TIME] = {TYPE_TIME, false},
    [DUCK_TIME_TZ] = {TYPE_TIME, false},
    [DUCK_TIME_NS] = {TYPE_TIME, false},
    [DUCK_INTERVAL] = {TYPE_INTERVAL, false},
    [DUCK_LIST] = {TYPE_ARRAY, false},
    [DUCK_ARRAY] = {TYPE_ARRAY, false},
};

static bool is_json(const DuckLibrary *library, DuckLogicalType *type)
{
    char *alias = library->logical_type_get_alias(type);
    bool found = text_equal(alias, "JSON");
    library->free(alias);
    return found;
}

DuckColumn duck_column_of(Arena *arena, const DuckLibrary *library, DuckLogicalType *type)
{
    DuckType id = library->get_type_id(type);
    bool is_known = id < G_N_ELEMENTS(TYPES) && TYPES[id].kind != TYPE_UNKNOWN;
    DuckColumn column = {.needs_cast = !is_known || !TYPES[id].is_read_directly,
                         .kind = is_known ? TYPES[id].kind : TYPE_OTHER,
                         .text = arena_string(arena)};
    column.stored = column.needs_cast ? DUCK_VARCHAR : id;
    if (id == DUCK_DECIMAL) {
        column.stored = library->decimal_internal_type(type);
        column.scale = library->decimal_scale(type);
    }
    if (id == DUCK_VARCHAR && is_json(library, type))
        column.kind = TYPE_JSON;
    return column;
}

static Value value_in(const GString *text, ValueKind kind)
{
    return (Value){text->str, (uint32_t)text->len, kind};
}

static char *number_buffer(const DuckColumn *column)
{
    return g_string_set_size(column->text, VALUE_NUMBER_SIZE)->str;
}

static Wide whole_number_at(DuckType stored, const void *data, size_t row)
{
    switch (stored) {
    case DUCK_TINYINT: return ((const int8_t *)data)[row];
    case DUCK_SMALLINT: return ((const int16_t *)data)[row];
    case DUCK_INTEGER: return ((const int32_t *)data)[row];
    case DUCK_BIGINT: return ((const int64_t *)data)[row];
    case DUCK_UTINYINT: return ((const uint8_t *)data)[row];
    case DUCK_USMALLINT: return ((const uint16_t *)data)[row];
    case DUCK_UINTEGER: return ((const uint32_t *)data)[row];
    case DUCK_UBIGINT: return ((const uint64_t *)data)[row];
    default: break;
    }
    DuckHugeInt huge = ((const DuckHugeInt *)data)[row];
    return (Wide)((WideSize)huge.upper << 64 | huge.lower);
}

/* `number` / 10^scale. */
static Value exact_number(const DuckColumn *column, Wide number)
{
    char *end =
        g_string_set_size(column->text, MOST_DIGITS + sizeof "-0.")->str + column->text->len;
    char *start = end;
    WideSize size = number < 0 ? -(WideSize)number : (WideSize)number;
    for (int place = 0; size || place <= column->scale; place++) {
        if (place && place == column->scale)
            *--start = '.';
        /* Dividing 128 bits is many times slower. */
        WideSize rest = size >> 64 ? size / 10 : (uint64_t)size / 10;
        *--start = (char)('0' + (int)(size - rest * 10));
        size = rest;
    }
    if (number < 0)
        *--start = '-';
    return (Value){start, (uint32_t)(end - start),
                   column->kind == TYPE_DECIMAL ? VALUE_DECIMAL : VALUE_INTEGER};
}

/* "2026-01-02 03:04:05+00" becomes "2026-01-02T03:04:05+00:00". Infinities and BC stay as they are.
 */
static void make_iso(GString *text)
{
    if (!calendar_starts_with_date(text->str) || strchr(text->str, '('))
        return;
    text->str[CALENDAR_DATE_LENGTH] = 'T';
    if (strchr("+-", text->str[text->len - 3]))
        g_string_append(text, ":00");
}

static void write_bytes(GString *text, const char *bytes, size_t length)
{
    static const char DIGITS[] = "0123456789abcdef";
    g_string_append(text, "\\x");
    for (size_t i = 0; i < length; i++) {
        g_string_append_c(text, DIGITS[(uint8_t)bytes[i] >> 4]);
        g_string_append_c(text, DIGITS[bytes[i] & 0xf]);
    }
}

static Value from_string(const DuckColumn *column, const DuckString *string)
{
    uint32_t length = string->inlined.length;
    const char *bytes = length <= DUCK_INLINE_BYTES ? string->inlined.bytes : string->pointer.bytes;
    GString *text = g_string_truncate(column->text, 0);
    if (column->kind == TYPE_BINARY)
        write_bytes(text, bytes, length);
    else
        g_string_append_len(text, bytes, length);
    if (column->kind == TYPE_FLOAT) {
        double number = g_ascii_strtod(text->str, NULL);
        return value_of_float(number, number_buffer(column));
    }
    if (column->kind == TYPE_TIMESTAMP || column->kind == TYPE_TIMESTAMP_TZ)
        make_iso(text);
    return value_in(text, column->kind == TYPE_INTEGER ? VALUE_INTEGER : VALUE_TEXT);
}

Value duck_read_value(const DuckColumn *column, const void *data, const uint64_t *validity,
                      size_t row)
{
    if (validity && !(validity[row / 64] >> row % 64 & 1))
        return value_of_text(VALUE_NULL, "");
    switch (column->stored) {
    case DUCK_BOOLEAN:
        return value_of_text(VALUE_BOOLEAN, ((const uint8_t *)data)[row] ? "true" : "false");
    case DUCK_DOUBLE: return value_of_float(((const double *)data)[row], number_buffer(column));
    case DUCK_VARCHAR:
    case DUCK_BLOB: return from_string(column, (const DuckString *)data + row);
    default: return exact_number(column, whole_number_at(column->stored, data, row));
    }
}
