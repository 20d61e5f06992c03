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

static const ResultSet *first_where(Compiler *compiler, const Column *column, const char *condition)
{
    return compiler_ask(compiler, WRITE(compiler, "SELECT %s FROM %s WHERE %s LIMIT 1",
                                        compiler_quote(compiler, column->name),
                                        compiler_table(compiler, column->relation), condition));
}

/* Someone who is used to the engine's own = expects a value that is spelt otherwise to match. */
static void check_spelling(Compiler *compiler, const Filter *filter, const char *value)
{
    const Column *column = filter->dimension.column;
    const char *name = compiler_quote(compiler, column->name);
    const char *literal = literal_of(compiler, filter, value, TYPE_TEXT);
    const char *alike = WRITE(compiler, "%s = %s", name, literal);
    const char *same =
        WRITE(compiler, "%s AND %s = %s", alike, PHRASE(compiler, as_exact, name), literal);
    if (!first_where(compiler, column, same)->rows.count &&
        first_where(compiler, column, alike)->rows.count)
        compiler_refuse(compiler, ERROR_METRIC,
                        "Split the metric by that column to see how it is spelt.",
                        "%s has \"%s\" only in another case, or with other accents or spaces",
                        dimension_text(compiler->arena, &filter->dimension), value);
}

/* Keeps just the rows that the value's group would have. The plain test lets an index be used. */
static const char *exact_condition(Compiler *compiler, const Filter *filter, const char *subject)
{
    VEC_EACH (value, filter->values)
        check_spelling(compiler, filter, value);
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
