#include "sql/translate.h"

#include "base/text.h"
#include "sql/parser.h"
#include "sql/phrases.h"
#include "sql/printer.h"
#include "sql/walk.h"

typedef struct {
    Arena *arena;
    const SqlDialect *dialect;
    bool is_foreign; /* the query is in another dialect's syntax */
    bool changed;
    const SqlExpr *untranslated;
} Translator;

static const char *operand_text(const Translator *translator, const SqlExpr *expr)
{
    const char *text = sql_print_expr(translator->arena, translator->dialect, expr);
    return expr->kind == EXPR_OPERATOR && !expr->parenthesized
               ? arena_printf(translator->arena, "(%s)", text)
               : text;
}

static void replace(Translator *translator, SqlExpr *expr, const char *sql)
{
    SqlQuery *query = sql_parse(translator->arena, translator->dialect,
                                arena_printf(translator->arena, "SELECT %s", sql), &(Error){0});
    if (!query)
        return;
    const char *lead = expr->lead;
    *expr = *query->items.items[0]->expr;
    expr->lead = lead;
    translator->changed = true;
}

/* The node as a translation's `call` would be written. Each bit of `spelled` keeps an operand as it
 * is; the others go to `operands`. */
static const char *pattern_of(StringList *operands, const Translator *translator,
                              const SqlExpr *expr, unsigned spelled)
{
    Arena *arena = translator->arena;
    StringList shown = {0};
    for (size_t i = 0; i < expr->args.count; i++) {
        const char *text = operand_text(translator, expr->args.items[i]);
        VEC_PUSH(arena, &shown, spelled >> i & 1 ? text : "_");
        if (!(spelled >> i & 1))
            VEC_PUSH(arena, operands, text);
    }
    if (expr->kind == EXPR_CAST)
        return arena_printf(arena, "cast(%s as %s)", text_join(arena, &shown, ""),
                            expr->target->name.text);
    if (expr->kind == EXPR_OPERATOR)
        return text_join(arena, &shown, arena_printf(arena, " %s ", expr->op->spelling));
    return arena_printf(arena, "%s(%s)", sql_last_name(&expr->path),
                        text_join(arena, &shown, ", "));
}

/* Names match in any case, but '%m' is not '%M'. */
static bool matches(const char *call, const char *pattern)
{
    for (bool is_quoted = false; *call && *pattern; call++, pattern++) {
        is_quoted ^= *call == '\'';
        if (is_quoted ? *call != *pattern : *call != g_ascii_tolower(*pattern))
            return false;
    }
    return *call == *pattern;
}

static bool has_operator(const SqlDialect *dialect, const SqlOperator *op)
{
    for (const SqlOperator *own = dialect->operators; own->spelling; own++)
        if (text_equal(own->spelling, op->spelling))
            return true;
    return false;
}

static void translate_by_table(Translator *translator, SqlExpr *expr)
{
    const SqlCall *call = expr->call;
    bool is_plain_call =
        call && !call->distinct && !call->filter && !call->over && !call->order_by.count;
    bool is_foreign_operator =
        expr->kind == EXPR_OPERATOR && !has_operator(translator->dialect, expr->op);
    if (expr->args.count > 3 || expr->query ||
        !(is_plain_call || expr->kind == EXPR_CAST || is_foreign_operator))
        return;
    for (unsigned spelled = MIN(expr->args.count, 2) + 1; spelled-- > 0;) {
        StringList operands = {0};
        const char *pattern = pattern_of(&operands, translator, expr, spelled);
        for (const SqlTranslation *known = translator->dialect->phrases->translations; known->call;
             known++) {
            if (matches(known->call, pattern)) {
                replace(translator, expr, text_fill(translator->arena, known->phrase, &operands));
                return;
            }
        }
    }
}

/* "90 days" or "-1 month", in the units that both kinds of engine know; otherwise NULL. */
static const char *amount_of_time(Arena *arena, const char *text, bool negated)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("^ *([-+]?\\d{1,6}) +(day|week|month|year|hour|minute|second)s? *$",
                             text, G_REGEX_CASELESS, 0);
    if (g_strv_length(parts) != 4)
        return NULL;
    bool is_weeks = text_equal_folded(parts[2], "week");
    int count = (int)g_ascii_strtoll(parts[1], NULL, 10) * (negated ? -1 : 1) * (is_weeks ? 7 : 1);
    return arena_printf(arena, "%+d %ss", count, is_weeks ? "day" : parts[2]);
}

static bool is_sum_or_difference(const SqlExpr *expr)
{
    return sql_is_op(expr, OP_ADD) || sql_is_op(expr, OP_SUBTRACT);
}

/* A month after 31 January is in February; left to itself, the engine would run on into March. */
static void move_by_modifier(Translator *translator, SqlExpr *sum, const char *amount)
{
    Arena *arena = translator->arena;
    const SqlExpr *moment = sum->args.items[0];
    bool is_date = (moment->type.kind == TYPE_DATE || sql_is_call(moment, "date current_date")) &&
                   !text_has_word(arena, amount, "hours minutes seconds");
    const char *phrase = text_has_word(arena, amount, "months years")
                             ? "$1($2, '$3', -(STRFTIME('%d', $2, '$3') * (STRFTIME('%d', $2, "
                               "'$3') <> STRFTIME('%d', $2))) || ' days')"
                             : "$1($2, '$3')";
    replace(
        translator, sum,
        text_fill(arena, phrase,
                  TEXTS(is_date ? "DATE" : "DATETIME", operand_text(translator, moment), amount)));
}

/* What an engine with intervals and exact types means by EXTRACT(EPOCH FROM a - b), and by x::int.
 */
static void translate_typed_forms(Translator *translator, SqlExpr *expr)
{
    Arena *arena = translator->arena;
    const SqlExpr *last = expr->args.count ? expr->args.items[expr->args.count - 1] : NULL;
    if (!last)
        return;
    if (sql_is_call(expr, "extract") && text_equal_folded(expr->args.items[0]->text, "epoch") &&
        sql_is_op(last, OP_SUBTRACT))
        replace(translator, expr,
                arena_printf(arena, "ROUND((JULIANDAY(%s) - JULIANDAY(%s)) * 86400, 3)",
                             operand_text(translator, last->args.items[0]),
                             operand_text(translator, last->args.items[1])));
    else if (expr->kind == EXPR_CAST && translator->is_foreign &&
             text_in_words(expr->target->name.text, "int integer bigint smallint int2 int4 int8"))
        replace(translator, expr,
                arena_printf(arena, "CAST(ROUND(%s) AS INTEGER)", operand_text(translator, last)));
}

/* x - INTERVAL '90 days', for an engine without intervals. */
static void translate_interval(Translator *translator, SqlExpr *expr)
{
    const SqlExpr *interval = is_sum_or_difference(expr) ? expr->args.items[1] : NULL;
    if (!interval || interval->kind != EXPR_CAST ||
        !text_equal_folded(interval->target->name.text, "interval") ||
        interval->args.items[0]->kind != EXPR_STRING)
        return;
    Arena *arena = translator->arena;
    const char *amount = amount_of_time(
        arena,
        arena_printf(arena, "%s%s", interval->args.items[0]->text, interval->target->modifiers),
        sql_is_op(expr, OP_SUBTRACT));
    if (amount)
        move_by_modifier(translator, expr, amount);
}

/* date(x, 'start of month', '-1 day'), for an engine with intervals: the last modifier comes off.
 */
static void translate_modifiers(Translator *translator, SqlExpr *expr)
{
    VEC_EACH (operand, expr->args)
        if (sql_is_call(expr, "date datetime strftime julianday") && operand->kind == EXPR_STRING &&
            text_equal_folded(operand->text, "now"))
            replace(translator, operand, "LOCALTIMESTAMP");
    if (!sql_is_call(expr, "date datetime") || expr->args.count < 2)
        return;
    Arena *arena = translator->arena;
    const SqlExpr *modifier = expr->args.items[expr->args.count - 1];
    const char *amount =
        modifier->kind == EXPR_STRING ? amount_of_time(arena, modifier->text, false) : NULL;
    if (!amount)
        return;
    SqlExpr before = *expr;
    before.args.count--;
    translate_modifiers(translator, &before);
    translate_by_table(translator, &before);
    replace(translator, expr,
            arena_printf(arena,
                         sql_is_call(expr, "date") ? "CAST(%s + INTERVAL '%s' AS DATE)"
                                                   : "%s + INTERVAL '%s'",
                         operand_text(translator, &before), amount));
}

static SqlWalk translate(SqlExpr *expr, void *payload)
{
    Translator *translator = payload;
    sql_walk_children(expr, &(SqlVisitor){translate, NULL, translator});
    bool is_column = expr->kind == EXPR_COLUMN;
    for (size_t i = 0;
         is_column && !(translator->dialect->names & NAMES_IGNORE_CASE) && i < expr->path.count;
         i++)
        if (!expr->path.items[i].quoted)
            expr->path.items[i].text =
                arena_adopt(translator->arena, g_ascii_strdown(expr->path.items[i].text, -1));
    if (translator->dialect->phrases->has_date_types) {
        translate_modifiers(translator, expr);
    } else {
        translate_interval(translator, expr);
        translate_typed_forms(translator, expr);
    }
    translate_by_table(translator, expr);
    return WALK_PRUNE;
}

/* Finds the smallest expression that is still in the other dialect's syntax. */
static SqlWalk find_untranslated(SqlExpr *expr, void *payload)
{
    Translator *translator = payload;
    if (!sql_walk_children(expr, &(SqlVisitor){find_untranslated, NULL, translator}))
        return WALK_STOP;
    const char *test =
        arena_printf(translator->arena, "SELECT (%s)", operand_text(translator, expr));
    translator->untranslated =
        expr->args.count && !sql_parse(translator->arena, translator->dialect, test, &(Error){0})
            ? expr
            : NULL;
    return translator->untranslated ? WALK_STOP : WALK_PRUNE;
}

static bool refuse(const Translator *translator, Error *error)
{
    return error_set(
        error, ERROR_FUNCTION, "%s has no translation for %s",
        text_excerpt(translator->arena, operand_text(translator, translator->untranslated), 80),
        translator->dialect->title);
}

SqlQuery *sql_parse_translated(Arena *arena, const SqlDialect *dialect, const char *source,
                               Error *error)
{
    SqlQuery *query = sql_parse(arena, dialect, source, error);
    Translator translator = {arena, dialect, .is_foreign = !query};
    for (const SqlDialect *const *other = SQL_DIALECTS; !query && *other; other++)
        query = sql_parse(arena, *other, source, &(Error){0});
    if (!query)
        return NULL;
    sql_walk_query(query, &(SqlVisitor){translate, NULL, &translator});
    if (translator.is_foreign &&
        !sql_walk_query(query, &(SqlVisitor){find_untranslated, NULL, &translator})) {
        refuse(&translator, error);
        return NULL;
    }
    return translator.is_foreign || translator.changed
               ? sql_parse(arena, dialect, sql_print(arena, dialect, query, NULL), error)
               : query;
}

static SqlWalk translate_arithmetic(SqlExpr *expr, void *payload)
{
    Translator *translator = payload;
    sql_walk_children(expr, &(SqlVisitor){translate_arithmetic, NULL, translator});
    if (!is_sum_or_difference(expr) || !type_is_dated(expr->args.items[0]->type.kind))
        return WALK_PRUNE;
    const SqlExpr *right = expr->args.items[1];
    int64_t days = 0;
    if (sql_integer_value(&days, right))
        move_by_modifier(translator, expr,
                         arena_printf(translator->arena, "%+" G_GINT64_FORMAT " days",
                                      sql_is_op(expr, OP_ADD) ? days : -days));
    else if (sql_is_op(expr, OP_SUBTRACT) && expr->args.items[0]->type.kind == TYPE_DATE &&
             right->type.kind == TYPE_DATE)
        replace(translator, expr,
                arena_printf(translator->arena, "JULIANDAY(%s) - JULIANDAY(%s)",
                             operand_text(translator, expr->args.items[0]),
                             operand_text(translator, right)));
    else
        translator->untranslated = expr;
    return WALK_PRUNE;
}

bool sql_translate_date_arithmetic(bool *changed, Arena *arena, const SqlDialect *dialect,
                                   SqlQuery *query, Error *error)
{
    Translator translator = {.arena = arena, .dialect = dialect};
    if (!dialect->phrases->has_date_types)
        sql_walk_query(query, &(SqlVisitor){translate_arithmetic, NULL, &translator});
    *changed = translator.changed;
    return !translator.untranslated || refuse(&translator, error);
}
