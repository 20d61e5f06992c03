/* Columns and values, from the binary protocol to exact text. */
#include "db/mysql/maria.h"

#include "base/calendar.h"
#include "base/text.h"

#include <float.h>
#include <inttypes.h>
#include <sodium.h>

enum { BINARY_CHARSET = 63, FIRST_BUFFER_SIZE = 255, MYSQL_VECTOR = 242 };

struct MariaCell {
    const MYSQL_FIELD *field;
    union {
        int64_t integer;
        float single;
        double number;
    };
    GString *bytes; /* what is not a number arrives here */
    unsigned long length;
    my_bool is_null;
    bool is_ambiguous;
    char digits[VALUE_NUMBER_SIZE];
    GString *converted;
};

/* MariaDB sends its JSON and UUID as text, and says what they are apart. */
static bool has_attribute(const MYSQL_FIELD *field, enum mariadb_field_attr_t which,
                          const char *value)
{
    MARIADB_CONST_STRING attribute = {0};
    return mariadb_field_attr(&attribute, field, which) == 0 && attribute.length == strlen(value) &&
           memcmp(attribute.str, value, attribute.length) == 0;
}

static TypeKind kind_of(const MYSQL_FIELD *field)
{
    switch (field->type) {
    case MYSQL_TYPE_NULL: return TYPE_UNKNOWN;
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
    case MYSQL_TYPE_BIT: return TYPE_INTEGER;
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL: return TYPE_DECIMAL;
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE: return TYPE_FLOAT;
    case MYSQL_TYPE_DATE: return TYPE_DATE;
    case MYSQL_TYPE_DATETIME: return TYPE_TIMESTAMP;
    case MYSQL_TYPE_TIMESTAMP: return TYPE_TIMESTAMP_TZ;
    case MYSQL_TYPE_TIME: return TYPE_TIME;
    case MYSQL_TYPE_JSON: return TYPE_JSON;
    default: break;
    }
    if (field->charsetnr == BINARY_CHARSET)
        return TYPE_BINARY;
    if (has_attribute(field, MARIADB_FIELD_ATTR_FORMAT_NAME, "json"))
        return TYPE_JSON;
    return has_attribute(field, MARIADB_FIELD_ATTR_DATA_TYPE_NAME, "uuid") ? TYPE_UUID : TYPE_TEXT;
}

static void make_room(MYSQL_BIND *bind, MariaCell *cell, size_t size)
{
    bind->buffer = g_string_set_size(cell->bytes, size)->str;
    bind->buffer_length = size + 1;
}

static void bind_cell(Arena *arena, MYSQL_BIND *bind, MariaCell *cell, TypeKind kind)
{
    enum enum_field_types type = cell->field->type;
    *bind = (MYSQL_BIND){.buffer = &cell->integer,
                         .length = &cell->length,
                         .is_null = &cell->is_null,
                         .is_unsigned = (my_bool)(cell->field->flags & UNSIGNED_FLAG ? 1 : 0)};
    if (kind == TYPE_FLOAT) {
        bind->buffer_type = type;
    } else if (kind == TYPE_INTEGER && type != MYSQL_TYPE_BIT) {
        bind->buffer_type = MYSQL_TYPE_LONGLONG;
    } else {
        bind->buffer_type = MYSQL_TYPE_STRING;
        cell->bytes = arena_string(arena);
        cell->converted = arena_string(arena);
        make_room(bind, cell, FIRST_BUFFER_SIZE);
    }
}

MariaRow maria_bind_row(Arena *arena, MYSQL_STMT *statement, GTimeZone *zone)
{
    size_t count = mysql_stmt_field_count(statement);
    MariaRow row = {.statement = statement,
                    .zone = zone,
                    .binds = ARENA_ARRAY(arena, MYSQL_BIND, count),
                    .cells = ARENA_ARRAY(arena, MariaCell, count),
                    .values = ARENA_ARRAY(arena, Value, count)};
    for (size_t i = 0; i < count; i++) {
        MYSQL_FIELD *field = &mariadb_stmt_fetch_fields(statement)[i];
        /* The library has no reader for this type of MySQL's, which travels as a BLOB does. */
        if ((int)field->type == MYSQL_VECTOR)
            field->type = MYSQL_TYPE_BLOB;
        row.cells[i].field = field;
        const char *name = arena_adopt(arena, g_utf8_make_valid(field->name, -1));
        VEC_PUSH(arena, &row.columns, (ResultColumn){name, DATA_TYPE(kind_of(field))});
        bind_cell(arena, &row.binds[i], &row.cells[i], row.columns.items[i].type.kind);
    }
    mysql_stmt_bind_result(statement, row.binds);
    return row;
}

static Value unsigned_value(uint64_t number, MariaCell *cell)
{
    if (number <= INT64_MAX)
        return value_of_integer((int64_t)number, cell->digits);
    g_snprintf(cell->digits, sizeof cell->digits, "%" PRIu64, number);
    return value_of_text(VALUE_INTEGER, cell->digits);
}

/* The fewest digits that read back as the same four bytes. */
static Value single_value(MariaCell *cell)
{
    double number = cell->single;
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        g_snprintf(cell->digits, sizeof cell->digits, "%.*g", digits, cell->single);
        number = g_ascii_strtod(cell->digits, NULL);
        if ((float)number == cell->single)
            break;
    }
    return value_of_float(number, cell->digits);
}

/* A stored BIT comes as its bytes. One that is computed, such as MAX(flags), may come as digits
 * instead, and the server does not say which. Sets is_ambiguous if it could be either. */
static Value bit_value(Value bytes, MariaCell *cell)
{
    uint64_t number = 0;
    for (uint32_t i = 0; i < bytes.length; i++)
        number = number << CHAR_BIT | (unsigned char)bytes.text[i];
    if (cell->field->org_name_length || strspn(bytes.text, G_CSET_DIGITS) < bytes.length)
        return unsigned_value(number, cell);
    unsigned long width = cell->field->length;
    cell->is_ambiguous =
        bytes.length == (width + CHAR_BIT - 1) / CHAR_BIT && g_bit_storage(number) <= width;
    return (Value){bytes.text, bytes.length, VALUE_INTEGER};
}

/* ZEROFILL pads a decimal. */
static Value decimal_value(const char *digits)
{
    while (digits[0] == '0' && g_ascii_isdigit(digits[1]))
        digits++;
    return value_of_text(VALUE_DECIMAL, digits);
}

static Value binary_value(Value bytes, GString *out)
{
    g_string_assign(out, "\\x");
    size_t start = out->len;
    g_string_set_size(out, start + 2 * (size_t)bytes.length);
    sodium_bin2hex(out->str + start, out->len - start + 1, (const unsigned char *)bytes.text,
                   bytes.length);
    return (Value){out->str, (uint32_t)out->len, VALUE_TEXT};
}

/* The server lets through halves of surrogate pairs. */
static Value text_value(Value text, GString *out)
{
    const char *end = text.text;
    while (!g_utf8_validate_len(end, text.length - (size_t)(end - text.text), &end)) {
        if (*end++ != '\0') {
            g_autofree char *valid = g_utf8_make_valid(text.text, text.length);
            return value_of_text(VALUE_TEXT, g_string_assign(out, valid)->str);
        }
    }
    return text;
}

const char *maria_offset_text(char out[MARIA_OFFSET_SIZE], int seconds)
{
    g_snprintf(out, MARIA_OFFSET_SIZE, "%c%02d:%02d", seconds < 0 ? '-' : '+', ABS(seconds) / 3600,
               ABS(seconds) / 60 % 60);
    return out;
}

/* The server gives only the time on the zone's clocks. That leaves the offset unknown for a zero
 * date, and in the hour that is repeated when the clocks go back. */
static void append_offset(GString *moment, GTimeZone *zone)
{
    enum { DAY_S = 24 * 60 * 60 };
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) parsed = g_date_time_new_from_iso8601(moment->str, utc);
    if (!parsed)
        return;
    int64_t local = g_date_time_to_unix(parsed);
    int first = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, local - DAY_S);
    int last = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, local + DAY_S);
    int readings = 0;
    int found = 0;
    for (int interval = first; interval <= last; interval++) {
        int offset = g_time_zone_get_offset(zone, interval);
        if (g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, local - offset) == interval) {
            found = offset;
            readings++;
        }
    }
    if (readings == 1)
        g_string_append(moment, maria_offset_text((char[MARIA_OFFSET_SIZE]){0}, found));
}

static Value timestamp_value(Value text, GString *out, GTimeZone *zone)
{
    g_string_assign(out, text.text);
    if (out->len > CALENDAR_DATE_LENGTH)
        out->str[CALENDAR_DATE_LENGTH] = 'T';
    if (zone)
        append_offset(out, zone);
    return (Value){out->str, (uint32_t)out->len, VALUE_TEXT};
}

static Value read_bytes(const MariaRow *row, unsigned column)
{
    MariaCell *cell = &row->cells[column];
    if (cell->length > cell->bytes->len) {
        make_room(&row->binds[column], cell, cell->length);
        mysql_stmt_fetch_column(row->statement, &row->binds[column], column, 0);
        mysql_stmt_bind_result(row->statement, row->binds);
    }
    cell->bytes->str[cell->length] = '\0';
    return (Value){cell->bytes->str, (uint32_t)cell->length, VALUE_TEXT};
}

static Value read_cell(const MariaRow *row, unsigned column)
{
    MariaCell *cell = &row->cells[column];
    if (cell->is_null || cell->field->type == MYSQL_TYPE_NULL)
        return value_of_text(VALUE_NULL, "");
    switch (row->binds[column].buffer_type) {
    case MYSQL_TYPE_FLOAT: return single_value(cell);
    case MYSQL_TYPE_DOUBLE: return value_of_float(cell->number, cell->digits);
    case MYSQL_TYPE_LONGLONG:
        return row->binds[column].is_unsigned ? unsigned_value((uint64_t)cell->integer, cell)
                                              : value_of_integer(cell->integer, cell->digits);
    default: break;
    }
    Value bytes = read_bytes(row, column);
    switch (row->columns.items[column].type.kind) {
    case TYPE_INTEGER: return bit_value(bytes, cell);
    case TYPE_DECIMAL: return decimal_value(bytes.text);
    case TYPE_TIMESTAMP: return timestamp_value(bytes, cell->converted, NULL);
    case TYPE_TIMESTAMP_TZ: return timestamp_value(bytes, cell->converted, row->zone);
    case TYPE_BINARY: return binary_value(bytes, cell->converted);
    default: return text_value(bytes, cell->converted);
    }
}

bool maria_read_row(MariaRow *row, Error *error)
{
    for (unsigned i = 0; i < row->columns.count; i++) {
        row->values[i] = read_cell(row, i);
        if (row->cells[i].is_ambiguous) {
            error_set(error, ERROR_DATABASE, "cannot tell the value of the BIT in column \"%s\"",
                      row->columns.items[i].name);
            return error_hint(error, "Add + 0 to it, to make it a number.");
        }
    }
    return true;
}
