#include "insight/reference.h"

#include "base/calendar.h"
#include "base/text.h"
#include "insight/number.h"

enum { LONGEST_LABEL = 80, LONGEST_NAME = 48 };

const char *reference_to_cell(Arena *arena, size_t row, size_t column)
{
    return arena_printf(arena, "{r%zuc%zu}", row + 1, column + 1);
}

/* Reads `letter` and a number from 1 to `count`, as a position from 0. */
static bool read_position(size_t *out, const char **at, char letter, size_t count)
{
    if (g_ascii_tolower(**at) != letter || !g_ascii_isdigit((*at)[1]))
        return false;
    char *end = NULL;
    *out = g_ascii_strtoull(*at + 1, &end, 10) - 1;
    *at = end;
    return *out < count;
}

size_t reference_read(Reference *out, const Facts *facts, const char *text)
{
    const ResultSet *result = facts->layout.shape.result;
    const char *at = text + 1;
    size_t fact = 0;
    *out = (Reference){0};
    if (*text != '{')
        return 0;
    if (g_ascii_tolower(*at) == 'f') {
        if (!read_position(&fact, &at, 'f', facts->list.count))
            return 0;
        out->fact = facts->list.items[fact];
    } else if (!read_position(&out->row, &at, 'r', result->rows.count) ||
               !read_position(&out->column, &at, 'c', result->columns.count)) {
        return 0;
    }
    return *at == '}' ? (size_t)(at + 1 - text) : 0;
}

static const char *show_fact(Arena *arena, const Fact *fact)
{
    const FactType *type = fact_type(fact->kind);
    Value value = fact->value;
    if (type->is_movement && value.text[0] == '-')
        value = value_of_text(value.kind, value.text + 1);
    if (!type->is_percent)
        return number_show(arena, &value);
    /* A part must not be rounded to nothing, or to the whole. */
    double percent = value_to_double(&value);
    const char *format = percent < 0.1 ? "%.2g" : percent > 99.9 && percent < 100 ? "%.8g" : "%.1f";
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, percent < 1e15 ? format : "%.3g", percent);
    return arena_printf(arena, "%s%%", text_group_digits(arena, digits));
}

/* A date that stands for a longer period loses the parts that mean nothing. */
static const char *show_period(Arena *arena, const char *text, const ColumnShape *column)
{
    Grain grain = column->grain;
    if (!calendar_starts_with_date(text) || grain == GRAIN_MOMENT || column->anchor == ANCHOR_ANY)
        return text_excerpt(arena, shape_mark_week(arena, column, text), LONGEST_LABEL);
    if (grain == GRAIN_QUARTER)
        return arena_printf(arena, "%.4s-Q%d", text,
                            (int)(g_ascii_strtoll(text + strlen("YYYY-"), NULL, 10) + 2) / 3);
    return arena_strndup(arena, text,
                         grain == GRAIN_YEAR    ? strlen("YYYY")
                         : grain == GRAIN_MONTH ? strlen("YYYY-MM")
                                                : CALENDAR_DATE_LENGTH);
}

const char *reference_show(Arena *arena, const Facts *facts, Reference reference)
{
    if (reference.fact)
        return show_fact(arena, reference.fact);
    const Value *value = layout_cell(&facts->layout, reference.row, reference.column);
    const ColumnShape *column = &facts->layout.shape.columns[reference.column];
    if (value->kind == VALUE_NULL)
        return arena_printf(arena, "(no %s)",
                            reference_column_name(arena, facts, reference.column));
    if (column->role == COLUMN_MEASURE)
        return number_show(arena, value);
    if (column->role == COLUMN_PERIOD)
        return show_period(arena, value->text, column);
    return text_or(text_excerpt(arena, value->text, LONGEST_LABEL), "(blank)");
}

const char *reference_column_name(Arena *arena, const Facts *facts, size_t column)
{
    char *name = arena_strdup(arena, facts->layout.shape.result->columns.items[column].name);
    return text_or(text_excerpt(arena, g_strdelimit(name, "_{}", ' '), LONGEST_NAME), "value");
}

void reference_fill(GString *out, Fillings *fillings, Arena *arena, const Facts *facts,
                    const char *wording)
{
    while (*wording) {
        Filling filling;
        size_t length = reference_read(&filling.reference, facts, wording);
        if (!length) {
            g_string_append_c(out, *wording++);
            continue;
        }
        filling.start = (size_t)g_utf8_strlen(out->str, -1);
        g_string_append(out, reference_show(arena, facts, filling.reference));
        filling.end = (size_t)g_utf8_strlen(out->str, -1);
        if (fillings)
            VEC_PUSH(arena, fillings, filling);
        wording += length;
        const Fact *fact = filling.reference.fact;
        wording += *wording == '%' && fact && fact_type(fact->kind)->is_percent;
    }
}
