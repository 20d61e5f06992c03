/* Translation of lengths of time, which no two engines write alike. */
#include "sql/translate_internal.h"

typedef struct {
    int count;
    const char *unit; /* one that every engine knows, such as "day"; NULL if it was not read */
} Amount;

/* Of "90 days" or "-1 month". */
static Amount read_amount(Arena *arena, const char *text)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^ *([-+]?\\d{1,6}) +(day|week|month|quarter|year|hour|minute|second)s? *$", text,
        G_REGEX_CASELESS, 0);
    if (g_strv_length(parts) != 4)
        return (Amount){0};
    int count = (int)g_ascii_strtoll(parts[1], NULL, 10);
    if (text_equal_folded(parts[2], "week"))
        return (Amount){count * 7, "day"};
    if (text_equal_folded(parts[2], "quarter"))
        return (Amount){count * 3, "month"};
    return (Amount){count, arena_adopt(arena, g_ascii_strdown(parts[2], -1))};
}

static Amount amount_of_interval(const Translator *translator, const SqlExpr *expr)
{
    if (expr->kind != EXPR_CAST || !text_equal_folded(expr->target->name.text, "interval"))
        return (Amount){0};
    Arena *arena = translator->arena;
    const SqlExpr *value = expr->args.items[0];
    int64_t count = 0;
    const char *text = value->kind == EXPR_STRING ? value->text
                       : sql_integer_value(&count, value)
                           ? arena_printf(arena, "%" G_GINT64_FORMAT, count)
                           : "";
    return read_amount(arena, arena_printf(arena, "%s%s", text, expr->target->modifiers));
}

static const char *interval_text(const Translator *translator, Amount amount)
{
    return text_fill(translator->arena, translator->dialect->phrases->interval,
                     TEXTS(arena_printf(translator->arena, "%d", amount.count), amount.unit));
}

/* A month after 31 January is in February; left to itself, the engine would run on into March. */
void move_by_modifier(Translator *translator, SqlExpr *sum, const char *amount)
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

/* x - INTERVAL '90 days', for an engine without intervals. */
static void interval_to_modifier(Translator *translator, SqlExpr *expr)
{
    Amount amount = is_sum_or_difference(expr) ? amount_of_interval(translator, expr->args.items[1])
                                               : (Amount){0};
    if (amount.unit)
        move_by_modifier(translator, expr,
                         arena_printf(translator->arena, "%+d %ss",
                                      sql_is_op(expr, OP_ADD) ? amount.count : -amount.count,
                                      amount.unit));
}

/* date(x, 'start of month', '-1 day'), for an engine with intervals: the last modifier comes off.
 */
static void modifiers_to_intervals(Translator *translator, SqlExpr *expr)
{
    VEC_EACH (operand, expr->args)
        if (sql_is_call(expr, "date datetime strftime julianday") && operand->kind == EXPR_STRING &&
            text_equal_folded(operand->text, "now"))
            replace(translator, operand, "LOCALTIMESTAMP");
    if (!sql_is_call(expr, "date datetime") || expr->args.count < 2)
        return;
    Arena *arena = translator->arena;
    const SqlExpr *modifier = expr->args.items[expr->args.count - 1];
    Amount amount =
        modifier->kind == EXPR_STRING ? read_amount(arena, modifier->text) : (Amount){0};
    if (!amount.unit)
        return;
    SqlExpr before = *expr;
    before.args.count--;
    modifiers_to_intervals(translator, &before);
    translate_by_table(translator, &before);
    replace(translator, expr,
            arena_printf(arena, sql_is_call(expr, "date") ? "CAST(%s + %s AS DATE)" : "%s + %s",
                         operand_text(translator, &before), interval_text(translator, amount)));
}

/* EXTRACT(EPOCH FROM a - b), for an engine where that difference is no interval. */
static void translate_duration(Translator *translator, SqlExpr *expr)
{
    const SqlPhrases *phrases = translator->dialect->phrases;
    const char *phrase = phrases->has_date_types
                             ? phrases->seconds_between
                             : "ROUND((JULIANDAY($2) - JULIANDAY($1)) * 86400, 3)";
    if (!phrase || !sql_is_call(expr, "extract") || expr->args.count != 2 ||
        !text_equal_folded(expr->args.items[0]->text, "epoch") ||
        !sql_is_op(expr->args.items[1], OP_SUBTRACT))
        return;
    SqlExpr **ends = expr->args.items[1]->args.items;
    replace(translator, expr,
            text_fill(translator->arena, phrase,
                      TEXTS(operand_text(translator, ends[1]), operand_text(translator, ends[0]))));
}

void translate_times(Translator *translator, SqlExpr *expr)
{
    translate_duration(translator, expr);
    if (!translator->dialect->phrases->has_date_types) {
        interval_to_modifier(translator, expr);
        return;
    }
    modifiers_to_intervals(translator, expr);
    Amount amount = amount_of_interval(translator, expr);
    if (amount.unit)
        replace(translator, expr, interval_text(translator, amount));
}
