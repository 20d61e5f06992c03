#include "query/present.h"

#include "base/calendar.h"
#include "base/text.h"
#include "sql/lineage.h"

#include <float.h>
#include <math.h>

enum { TEXT_SIZE = 64, LARGEST_SCALE = 20 };

/* Adding millions of floats drifts by less than this share of the total; and where they cancel out,
 * by less than this much. */
static const double RELATIVE_DRIFT = 1e-12, LEAST_DRIFT = 1e-9;

typedef struct PresentedColumn {
    DataType type; /* unknown when the engine's values need no change */
    bool computed;
    char text[TEXT_SIZE];
} PresentedColumn;

static int scale_of(const Value *value)
{
    const char *point = memchr(value->text, '.', value->length);
    return point ? (int)(value->text + value->length - point - 1) : 0;
}

/* The digits of a plain number, with zeroes added up to the scale. Stored digits are never lost. */
static Value pad_to_scale(Value value, PresentedColumn *column)
{
    if (value.length + 1 + LARGEST_SCALE >= TEXT_SIZE)
        return value;
    int scale = scale_of(&value);
    int missing = column->type.scale - scale;
    char *end = g_stpcpy(column->text, value.text);
    if (missing > 0 && !scale)
        *end++ = '.';
    for (; missing > 0; missing--)
        *end++ = '0';
    *end = '\0';
    return (Value){column->text, (uint32_t)(end - column->text), VALUE_DECIMAL};
}

/* Whether rounding a plain number to the scale would only add zeroes. */
static bool is_round(const Value *value, int scale)
{
    return scale_of(value) <= scale && (int)value->length + scale <= DBL_DIG &&
           !text_equal(value->text, "-0");
}

static Value as_decimal(Value value, PresentedColumn *column)
{
    if (value.kind == VALUE_INTEGER ||
        (!strpbrk(value.text, "eIN") &&
         (!column->computed || is_round(&value, column->type.scale))))
        return pad_to_scale(value, column);
    double number = value_to_double(&value);
    if (!(fabs(number) < 1e15))
        return value;
    g_snprintf(column->text, TEXT_SIZE, "%.*f", column->type.scale, number);
    double rounded = g_ascii_strtod(column->text, NULL);
    if (column->computed && column->type.has_scale &&
        fabs(rounded - number) <= fmax(RELATIVE_DRIFT * fabs(number), LEAST_DRIFT))
        return value_of_text(VALUE_DECIMAL,
                             column->text + (rounded == 0 && column->text[0] == '-'));
    /* The data has more digits than its type declares, so only the noise beyond them goes. */
    char digits[VALUE_NUMBER_SIZE];
    g_snprintf(digits, sizeof digits, "%.*g", DBL_DIG, number);
    return strchr(digits, 'e') ? value : pad_to_scale(value_of_text(VALUE_FLOAT, digits), column);
}

static Value present_value(Value value, PresentedColumn *column)
{
    if (column->type.kind == TYPE_DECIMAL && value_is_number(&value))
        return as_decimal(value, column);
    if (!type_is_dated(column->type.kind) || value.length >= TEXT_SIZE ||
        !calendar_starts_with_date(value.text) || value.text[CALENDAR_DATE_LENGTH] != ' ' ||
        !g_ascii_isdigit(value.text[CALENDAR_DATE_LENGTH + 1]))
        return value;
    memcpy(column->text, value.text, value.length + 1);
    column->text[CALENDAR_DATE_LENGTH] = 'T';
    value.text = column->text;
    return value;
}

static bool is_stored(const SqlField *field)
{
    const SqlExpr *expr = field->expr;
    if (expr && sql_is_call(expr, "min max") && expr->args.count == 1)
        expr = expr->args.items[0];
    return expr && sql_origin(expr, NULL);
}

static bool present_columns(RowSink *sink, const ResultColumns *engine_columns, Error *error)
{
    Presenter *presenter = (Presenter *)sink;
    const SqlFieldList *fields = &presenter->query->fields;
    if (engine_columns->count != fields->count) {
        error_set(error, ERROR_DATABASE, "the result has %zu columns, where %zu were expected",
                  engine_columns->count, fields->count);
        return error_hint(
            error,
            "If the schema has just changed, try again. Otherwise name the columns in place of *.");
    }
    presenter->count = fields->count;
    presenter->columns = ARENA_ARRAY(presenter->arena, PresentedColumn, fields->count);
    presenter->values = ARENA_ARRAY(presenter->arena, Value, fields->count);
    ResultColumns columns = {0};
    VEC_EACH (field, *fields) {
        ResultColumn column = {field->name, engine_columns->items[field->index].type};
        if (column.type.kind == TYPE_UNKNOWN) {
            column.type = field->type;
            column.type.scale = MIN(column.type.scale, LARGEST_SCALE);
            presenter->columns[field->index] =
                (PresentedColumn){.type = column.type, .computed = !is_stored(field)};
        } else if (column.type.kind == TYPE_OTHER && field->type.kind > TYPE_FLOAT &&
                   !type_is_dated(field->type.kind)) {
            column.type = field->type;
        }
        VEC_PUSH(presenter->arena, &columns, column);
    }
    return presenter->reader->begin(presenter->reader, &columns, error);
}

static SinkVerdict present_row(RowSink *sink, const Value *values, Error *error)
{
    Presenter *presenter = (Presenter *)sink;
    for (size_t i = 0; i < presenter->count; i++)
        presenter->values[i] = present_value(values[i], &presenter->columns[i]);
    return presenter->reader->row(presenter->reader, presenter->values, error);
}

Presenter presenter_new(Arena *arena, const SqlQuery *query, RowSink *reader)
{
    return (Presenter){.sink = {present_columns, present_row, reader->most_rows},
                       .reader = reader,
                       .arena = arena,
                       .query = query};
}

static DataType type_of_values(const ResultSet *result, size_t column)
{
    static const TypeKind kinds[] = {[VALUE_NULL] = TYPE_NULL,       [VALUE_BOOLEAN] = TYPE_BOOLEAN,
                                     [VALUE_INTEGER] = TYPE_INTEGER, [VALUE_DECIMAL] = TYPE_DECIMAL,
                                     [VALUE_FLOAT] = TYPE_FLOAT,     [VALUE_TEXT] = TYPE_TEXT};
    DataType type = DATA_TYPE(TYPE_NULL);
    VEC_EACH (row, result->rows)
        if (kinds[row[column].kind] != type.kind)
            type = type_common(type, DATA_TYPE(kinds[row[column].kind]));
    return type;
}

void present_settle_types(ResultSet *result)
{
    for (size_t i = 0; i < result->columns.count; i++) {
        DataType *declared = &result->columns.items[i].type;
        DataType held = type_of_values(result, i);
        bool fits = held.kind == TYPE_NULL || held.kind == declared->kind ||
                    (held.kind == TYPE_TEXT && declared->kind > TYPE_TEXT) ||
                    (held.kind == TYPE_INTEGER && declared->kind == TYPE_FLOAT);
        if (!fits)
            *declared = held;
    }
}
