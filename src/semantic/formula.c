#include "semantic/formula.h"

#include "base/text.h"
#include "sql/build.h"
#include "sql/parser.h"
#include "sql/phrases.h"
#include "sql/printer.h"
#include "sql/walk.h"

static bool is_number(const SqlExpr *expr)
{
    return expr->kind == EXPR_NUMBER ||
           (sql_is_op(expr, OP_SIGN) && is_number(expr->args.items[0]));
}

static const Measure *measure_at(const Measures *measures, const SqlExpr *slot)
{
    return slot->kind == EXPR_KEYWORD && g_str_has_prefix(slot->text, SLOT)
               ? &measures->items[g_ascii_strtoull(slot->text + strlen(SLOT), NULL, 10) - 1]
               : NULL;
}

static bool has_zero_second(const SqlExpr *call)
{
    int64_t second = 1;
    return call->args.count == 2 && sql_integer_value(&second, call->args.items[1]) && second == 0;
}

static bool is_additive(const Measures *measures, const SqlExpr *expr)
{
    const Measure *measure = measure_at(measures, expr);
    SqlExpr **operands = expr->args.items;
    if (measure)
        return measure_is_additive(measure);
    if (sql_is_op(expr, OP_SIGN) || (sql_is_call(expr, "coalesce ifnull") && has_zero_second(expr)))
        return is_additive(measures, operands[0]);
    if (sql_is_op(expr, OP_ADD) || sql_is_op(expr, OP_SUBTRACT))
        return is_additive(measures, operands[0]) && is_additive(measures, operands[1]);
    if (sql_is_op(expr, OP_MULTIPLY) && is_number(operands[0]))
        return is_additive(measures, operands[1]);
    return (sql_is_op(expr, OP_MULTIPLY) || sql_is_op(expr, OP_DIVIDE)) && is_number(operands[1]) &&
           is_additive(measures, operands[0]);
}

static void note_ratio(Formula *formula, Arena *arena, const SqlDialect *dialect,
                       const SqlExpr *expr)
{
    if (!sql_is_op(expr, OP_DIVIDE))
        return;
    const SqlExpr *divisor = expr->args.items[1];
    if (sql_is_call(divisor, "nullif") && has_zero_second(divisor))
        divisor = divisor->args.items[0];
    if (is_additive(&formula->measures, expr->args.items[0]) &&
        is_additive(&formula->measures, divisor)) {
        formula->numerator = sql_print_expr(arena, dialect, expr->args.items[0]);
        formula->denominator = sql_print_expr(arena, dialect, divisor);
    }
}

typedef struct {
    Arena *arena;
    const SqlDialect *dialect;
} Rewrite;

/* A slot is parsed as a name, which the dialect may have folded to upper case. */
static SqlWalk restore_slot(SqlExpr *expr, void *arena)
{
    const char *lead = expr->lead;
    if (expr->kind == EXPR_COLUMN)
        *expr = snippet_slot(arena,
                             g_ascii_strtoull(sql_last_name(&expr->path) + strlen(SLOT), NULL, 10));
    expr->lead = lead;
    return WALK_CONTINUE;
}

static SqlWalk protect_division(SqlExpr *expr, void *payload)
{
    const Rewrite *rewrite = payload;
    Arena *arena = rewrite->arena;
    if (!sql_is_op(expr, OP_DIVIDE))
        return WALK_CONTINUE;
    sql_walk_children(expr, &(SqlVisitor){protect_division, NULL, payload});
    const SqlPhrases *phrases = rewrite->dialect->phrases;
    SqlExpr **operands = expr->args.items;
    if (phrases->rounds_quotients || operands[1]->kind != EXPR_NUMBER ||
        !strchr(operands[1]->text, '.'))
        operands[0] =
            sql_literal(arena, EXPR_KEYWORD,
                        text_fill(arena, phrases->as_fraction,
                                  TEXTS(sql_print_expr(arena, rewrite->dialect, operands[0]))));
    if (!is_number(operands[1]) && !sql_is_call(operands[1], "nullif")) {
        operands[1]->parenthesized = false;
        operands[1] = sql_call(arena, "nullif", operands[1]);
        VEC_PUSH(arena, &operands[1]->args, sql_literal(arena, EXPR_NUMBER, "0"));
    }
    return WALK_PRUNE;
}

const Formula *formula_new(Arena *arena, const SqlDialect *dialect, const char *written,
                           Measures measures)
{
    const SqlQuery *query =
        sql_parse(arena, dialect, arena_printf(arena, "SELECT %s", written), &(Error){0});
    if (!query)
        return NULL;
    SqlExpr *expr = query->items.items[0]->expr;
    sql_walk_expr(expr, &(SqlVisitor){restore_slot, NULL, arena});
    Formula *formula = ARENA_NEW(arena, Formula);
    *formula = (Formula){
        .written = written, .measures = measures, .is_additive = is_additive(&measures, expr)};
    note_ratio(formula, arena, dialect, expr);
    sql_walk_expr(expr, &(SqlVisitor){protect_division, NULL, &(Rewrite){arena, dialect}});
    formula->text = sql_print_expr(arena, dialect, expr);
    return formula;
}

const char *formula_as_operand(Arena *arena, Measures *measures, const Formula *formula)
{
    StringList slots = {0};
    VEC_EACH (measure, formula->measures) {
        VEC_PUSH(arena, measures, measure);
        VEC_PUSH(arena, &slots, snippet_slot(arena, measures->count).text);
    }
    bool may_be_null = formula->is_additive && !formula_is_call(formula, "COUNT");
    return arena_printf(arena, may_be_null ? "COALESCE(%s, 0)" : "(%s)",
                        text_fill_marks(arena, formula->written, SLOT, &slots));
}

static const Formula *with_function(Arena *arena, const SqlDialect *dialect, Measure measure,
                                    const char *function)
{
    Measures measures = {0};
    measure.function = function;
    measure.call = measure.argument;
    measure.call.text = arena_printf(arena, "%s(%s)", function, measure.argument.text);
    VEC_PUSH(arena, &measures, measure);
    return formula_new(arena, dialect, SLOT "1", measures);
}

bool formula_split(const Formula *parts[2], Arena *arena, const SqlDialect *dialect,
                   const Formula *formula)
{
    if (formula_is_call(formula, "AVG") && !formula->measures.items[0].distinct) {
        parts[0] = with_function(arena, dialect, formula->measures.items[0], "SUM");
        parts[1] = with_function(arena, dialect, formula->measures.items[0], "COUNT");
        return true;
    }
    if (!formula->numerator)
        return false;
    parts[0] = formula_new(arena, dialect, formula->numerator, formula->measures);
    parts[1] = formula_new(arena, dialect, formula->denominator, formula->measures);
    return true;
}

bool formula_is_call(const Formula *formula, const char *functions)
{
    return text_equal(formula->text, SLOT "1") &&
           text_in_words(formula->measures.items[0].function, functions);
}

bool formula_is_a_count(Arena *arena, const Formula *formula)
{
    const Snippet *counted = &formula->measures.items[0].argument;
    return formula_is_call(formula, "COUNT") ||
           (formula_is_call(formula, "SUM") && counted->columns.count == 1 &&
            text_has_word(arena, counted->columns.items[0].column->name,
                          "quantity qty units count"));
}

bool measure_is_additive(const Measure *measure)
{
    return text_in_words(measure->function, "SUM TOTAL COUNT") && !measure->distinct;
}

bool measure_is_shifted(const Measure *measure)
{
    return measure->months_back || measure->days_back || measure->window != WINDOW_NONE;
}

static Day moved_back(const Measure *measure, Day day)
{
    return day ? day_add(day_add(day, -measure->months_back, UNIT_MONTH), -measure->days_back,
                         UNIT_DAY)
               : 0;
}

Period measure_days(const Measure *measure, Period period, const Calendar *calendar)
{
    if (measure->fixed.end)
        return measure->fixed;
    /* A window that reaches into the future would take in fewer days than it says. */
    Day tomorrow = calendar->today + 1;
    if (measure->window != WINDOW_NONE && (!period.end || period.end > tomorrow) &&
        period.start < tomorrow)
        period.end = tomorrow;
    Period days = {moved_back(measure, period.start), moved_back(measure, period.end)};
    /* The same day a year before 28 February is not also the 29th. */
    if (period.start && period.end == period.start + 1)
        days.end = MIN(days.end, days.start + 1);
    switch (measure->window) {
    case WINDOW_NONE: break;
    case WINDOW_ROLLING:
        days.start = day_add(days.end, -measure->span.count, measure->span.unit);
        break;
    case WINDOW_SINCE_START:
        days.start = day_floor(days.end - 1, measure->span.unit, calendar);
        break;
    case WINDOW_ALL: days.start = 0; break;
    }
    return days;
}
