/* A request's filters, as conditions. */
#include "semantic/compile_internal.h"

static const char *literal_of(Compiler *compiler, const Filter *filter, const char *value,
                              TypeKind type)
{
    const char *expected = type_is_number(type)   ? "a number"
                           : type == TYPE_BOOLEAN ? "true or false"
                           : type_is_dated(type)  ? "a date, as YYYY-MM-DD"
                                                  : NULL;
    if (!expected)
        return sql_quote_string(compiler->arena, compiler->setting->dialect, value);
    if (type_is_number(type) && g_regex_match_simple("^-?[0-9]+(\\.[0-9]+)?\\z", value, 0, 0))
        return value;
    if (type == TYPE_BOOLEAN && text_in_words(value, "true false yes no 1 0"))
        return text_in_words(value, "true yes 1") ? "TRUE" : "FALSE";
    if (type_is_dated(type) && strlen(value) == strlen("YYYY-MM-DD") && day_read(value))
        return date_literal(compiler, day_read(value));
    return compiler_refuse(compiler, ERROR_METRIC, "", "the filter \"%s\" needs %s",
                           filter_text(compiler->arena, filter), expected);
}

const char *filter_condition(Compiler *compiler, const Filter *filter, const char *subject,
                             TypeKind type)
{
    StringList values = {0};
    VEC_EACH (value, filter->values)
        VEC_PUSH(compiler->arena, &values, literal_of(compiler, filter, value, type));
    const char *list = text_join(compiler->arena, &values, ", ");
    if (filter->test == OP_IS_NULL)
        return WRITE(compiler, "%s IS %sNULL", subject, filter->negated ? "NOT " : "");
    if (filter->test != OP_IN)
        return WRITE(compiler, "%s %s %s", subject,
                     sql_operator_for(compiler->setting->dialect, filter->test, false)->spelling,
                     list);
    if (!filter->negated)
        return WRITE(compiler, values.count == 1 ? "%s = %s" : "%s IN (%s)", subject, list);
    /* What has no country is not in Germany either. */
    return WRITE(compiler,
                 values.count == 1 ? "(%s <> %s OR %s IS NULL)" : "(%s NOT IN (%s) OR %s IS NULL)",
                 subject, list, subject);
}

/* Someone who is used to the engine's own = expects the other spellings of a value to match too. */
static void check_spellings(Compiler *compiler, const Filter *filter)
{
    enum { ROWS_TRIED = 10000 };
    const Column *column = filter->dimension.column;
    const char *name = compiler_quote(compiler, column->name);
    Filter among = *filter;
    Filter not_among = *filter;
    among.negated = false;
    not_among.negated = true;
    const char *others =
        WRITE(compiler,
              "SELECT 1 FROM (SELECT %s AS v FROM %s WHERE %s LIMIT %d) AS alike WHERE %s LIMIT 1",
              name, compiler_table(compiler, column->relation),
              filter_condition(compiler, &among, name, TYPE_TEXT), ROWS_TRIED,
              filter_condition(compiler, &not_among, PHRASE(compiler, as_exact, "v"), TYPE_TEXT));
    if (compiler_ask(compiler, others)->rows.count)
        compiler_refuse(
            compiler, ERROR_METRIC,
            "Split the metric by that column to see its spellings, and list them all.",
            "the filter \"%s\" passes over values that differ only in case, accents or spaces",
            filter_text(compiler->arena, filter));
}

/* Keeps just the rows that the value's group would have. The plain test lets an index be used. */
static const char *exact_condition(Compiler *compiler, const Filter *filter, const char *subject)
{
    check_spellings(compiler, filter);
    const char *exact =
        filter_condition(compiler, filter, PHRASE(compiler, as_exact, subject), TYPE_TEXT);
    return filter->negated ? exact
                           : WRITE(compiler, "%s AND %s",
                                   filter_condition(compiler, filter, subject, TYPE_TEXT), exact);
}

const char *filter_on_column(Compiler *compiler, const Filter *filter, const char *subject)
{
    const Column *column = filter->dimension.column;
    TypeKind kind = column->type.kind;
    if (filter->test == OP_IS_NULL)
        return filter_condition(compiler, filter, subject, kind);
    const char *first = filter->values.items[0];
    if (type_is_dated(kind) || day_read(first))
        return filter_condition(compiler, filter, stored_day(compiler, column, subject), TYPE_DATE);
    if ((kind == TYPE_TEXT || kind == TYPE_UNKNOWN) && filter->test != OP_IN &&
        strchr("-" G_CSET_DIGITS, *first))
        return filter_condition(compiler, filter, stored_number(compiler, column, subject),
                                TYPE_DECIMAL);
    if (kind == TYPE_TEXT && filter->test == OP_IN && compiler->phrases->as_exact)
        return exact_condition(compiler, filter, subject);
    bool needs_cast =
        kind == TYPE_UNKNOWN || (kind > TYPE_TEXT && compiler->phrases->has_strict_types);
    return filter_condition(compiler, filter,
                            needs_cast ? PHRASE(compiler, as_text, subject) : subject, kind);
}
