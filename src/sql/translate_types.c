/* Translation of what engines write alike, but read differently for some types. */
#include "sql/translate_internal.h"

#include "base/calendar.h"

static bool is_difference_of_days(const SqlExpr *expr)
{
    return sql_is_op(expr, OP_SUBTRACT) && expr->args.items[0]->type.kind == TYPE_DATE &&
           expr->args.items[1]->type.kind == TYPE_DATE;
}

static void rewrite(Translator *translator, SqlExpr *expr, const char *phrase,
                    const StringList *operands)
{
    replace(translator, expr, text_fill(translator->arena, phrase, operands));
}

/* Left to itself, the engine would do arithmetic on the dates' years. */
static void translate_sum_of_text(Translator *translator, SqlExpr *expr)
{
    SqlExpr **operands = expr->args.items;
    int64_t days = 0;
    if (sql_integer_value(&days, operands[1]))
        move_by_modifier(translator, expr,
                         arena_printf(translator->arena, "%+" G_GINT64_FORMAT " days",
                                      sql_is_op(expr, OP_ADD) ? days : -days));
    else if (is_difference_of_days(expr))
        rewrite(
            translator, expr, "JULIANDAY($1) - JULIANDAY($2)",
            TEXTS(operand_text(translator, operands[0]), operand_text(translator, operands[1])));
    else
        translator->untranslated = expr;
}

/* And this one on their digits, as 20260131, or not at all. */
static void translate_sum_of_dates(Translator *translator, SqlExpr *expr)
{
    const SqlPhrases *phrases = translator->dialect->phrases;
    const char *left = operand_text(translator, expr->args.items[0]);
    const char *right = operand_text(translator, expr->args.items[1]);
    TypeKind step = expr->args.items[1]->type.kind;
    if (step == TYPE_INTEGER)
        rewrite(translator, expr, phrases->add_days,
                TEXTS(left, sql_is_op(expr, OP_ADD)
                                ? right
                                : arena_printf(translator->arena, "(-%s)", right)));
    else if (is_difference_of_days(expr))
        rewrite(translator, expr, phrases->days_between, TEXTS(right, left));
    else if (step != TYPE_INTERVAL && !phrases->has_strict_types)
        translator->untranslated = expr;
}

static void translate_sum(Translator *translator, SqlExpr *expr)
{
    const SqlPhrases *phrases = translator->dialect->phrases;
    SqlExpr **operands = expr->args.items;
    if (sql_is_op(expr, OP_ADD) && phrases->add_days && type_is_dated(operands[1]->type.kind)) {
        SqlExpr *step = operands[0];
        operands[0] = operands[1];
        operands[1] = step;
    }
    bool has_dated_start = type_is_dated(operands[0]->type.kind);
    if (!phrases->has_date_types && has_dated_start)
        translate_sum_of_text(translator, expr);
    else if (phrases->add_days && (has_dated_start || type_is_dated(operands[1]->type.kind)))
        translate_sum_of_dates(translator, expr);
}

/* The literal as one of the kind that it is set against; NULL if it will do as it is. */
static const char *literal_as(const Translator *translator, const SqlExpr *literal, TypeKind kind)
{
    Arena *arena = translator->arena;
    const char *text = literal->text;
    bool is_string = literal->kind == EXPR_STRING;
    if (kind == TYPE_BOOLEAN && literal->kind != EXPR_BOOLEAN &&
        text_in_words(text, "true t 1 false f 0"))
        return text_in_words(text, "true t 1") ? "TRUE" : "FALSE";
    if (kind == TYPE_INTEGER && text_in_words(text, "true false"))
        return text_equal_folded(text, "true") ? "1" : "0";
    if (!is_string || !translator->dialect->phrases->has_strict_types)
        return NULL;
    if (type_is_number(kind))
        return g_regex_match_simple("^-?[0-9]+(\\.[0-9]+)?\\z", text, 0, 0) ? text : NULL;
    if (!type_is_dated(kind) || !calendar_starts_with_date(text) || strpbrk(text, "'\\"))
        return NULL;
    if (!text[CALENDAR_DATE_LENGTH])
        return arena_printf(arena, "DATE '%s'", text);
    return arena_printf(arena, "TIMESTAMP '%.*s %s'", CALENDAR_DATE_LENGTH, text,
                        text + CALENDAR_DATE_LENGTH + 1);
}

/* A column that is compared with a date is read as dates, whatever it is stored as. */
static TypeKind kind_beside(const SqlExpr *expr, const SqlExpr *literal)
{
    bool is_date = literal->kind == EXPR_STRING && calendar_starts_with_date(literal->text);
    VEC_EACH (operand, expr->args)
        if (!sql_is_literal(operand))
            return is_date && operand->kind == EXPR_COLUMN && sql_is_comparison(expr)
                       ? TYPE_DATE
                       : operand->type.kind;
    return TYPE_UNKNOWN;
}

static void translate_literals(Translator *translator, const SqlExpr *expr)
{
    VEC_EACH (operand, expr->args) {
        if (!sql_is_literal(operand) || !operand->text)
            continue;
        TypeKind kind = kind_beside(expr, operand);
        const char *typed = literal_as(translator, operand, kind);
        if (typed) {
            replace(translator, operand, typed);
            operand->type = DATA_TYPE(kind);
        }
    }
}

static SqlWalk translate(SqlExpr *expr, void *payload)
{
    Translator *translator = payload;
    sql_walk_children(expr, &(SqlVisitor){translate, NULL, translator});
    if (is_sum_or_difference(expr))
        translate_sum(translator, expr);
    if (!translator->dialect->phrases->has_date_types)
        return WALK_PRUNE;
    if ((sql_is_comparison(expr) && !sql_is_op(expr, OP_LIKE)) ||
        sql_is_call(expr, "coalesce nullif greatest least"))
        translate_literals(translator, expr);
    SqlExpr *added =
        sql_is_call(expr, "sum avg") && expr->args.count == 1 ? expr->args.items[0] : NULL;
    if (added && added->type.kind == TYPE_BOOLEAN)
        rewrite(translator, added, "CAST($1 AS INTEGER)", TEXTS(operand_text(translator, added)));
    return WALK_PRUNE;
}

bool sql_translate_by_types(bool *changed, Arena *arena, const SqlDialect *dialect, SqlQuery *query,
                            Error *error)
{
    Translator translator = {.arena = arena, .dialect = dialect};
    sql_walk_query(query, &(SqlVisitor){translate, NULL, &translator});
    *changed = translator.changed;
    return !translator.untranslated || refuse_untranslated(&translator, error);
}
