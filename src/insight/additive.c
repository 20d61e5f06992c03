/* Whether a measure's rows add up, found by following it back through the bound tree. */
#include "insight/shape_internal.h"

#include "base/text.h"

/* CTEs that each read the last one twice would otherwise take exponential time. */
enum { MOST_STEPS = 2000, DEEPEST_SOURCE = 6 };

static const char AMOUNT_WORDS[] = "amount amt total subtotal sum count cnt quantity qty units "
                                   "revenue sales profit spend spent income volume";
static const char RATE_WORDS[] = "avg average mean median min max rate ratio pct percent "
                                 "percentage share per unit running cumulative cum rolling moving "
                                 "ytd mtd qtd trailing distinct unique prev previous prior lag "
                                 "growth yoy mom qoq";
/* These add up across places, but not across times. */
static const char LEVEL_WORDS[] = "balance stock inventory headcount population mrr arr";

typedef enum {
    NATURE_RATE, /* an average, ratio, distinct count or window value: not even its SUM adds up */
    NATURE_OTHER,
    NATURE_NOTHING, /* NULL or zero */
    NATURE_CONSTANT,
    NATURE_FACTOR, /* a stored number that is no amount itself, such as a unit price */
    NATURE_AMOUNT,
} Nature;

typedef struct {
    Arena *arena;
    bool over_time;
    unsigned steps;
    const SqlQuery *summing; /* the query whose SUM is being looked into */
} Search;

static Nature nature_of_column(Search *search, const SqlQuery *query, size_t index);
static Nature nature_of_expr(Search *search, const SqlQuery *query, const SqlExpr *expr);

static bool is_named_as_rate(const Search *search, const char *name)
{
    return text_has_word(search->arena, name, RATE_WORDS) ||
           (search->over_time && text_has_word(search->arena, name, LEVEL_WORDS));
}

/* The nature of a value that is one of two, or their sum or difference. */
static Nature either(Nature a, Nature b)
{
    if (a == NATURE_NOTHING || b == NATURE_NOTHING)
        return a == NATURE_NOTHING ? b : a;
    if (a == b || MIN(a, b) == NATURE_RATE)
        return MIN(a, b);
    return MIN(a, b) == NATURE_CONSTANT && MAX(a, b) == NATURE_FACTOR ? NATURE_FACTOR
                                                                      : NATURE_OTHER;
}

static Nature product(Nature a, Nature b)
{
    if (MIN(a, b) <= NATURE_OTHER)
        return MIN(a, b);
    return MIN(a, b) == NATURE_AMOUNT ? NATURE_OTHER : MAX(a, b);
}

static Nature quotient(Nature a, Nature b)
{
    if (b == NATURE_CONSTANT)
        return a;
    return b == NATURE_FACTOR && a != NATURE_RATE ? NATURE_OTHER : NATURE_RATE;
}

/* Whether each of the source's rows is in exactly one row of the query, or in none. */
static bool is_read_once(const Search *search, const SqlQuery *query, const SqlSource *source)
{
    return query == search->summing ||
           (!query->aggregated && !query->distinct && !query->expands_rows && query->from &&
            shape_joins_once(search->arena, query, source));
}

static Nature nature_of_field(Search *search, const SqlQuery *query, const SqlField *field)
{
    const SqlSource *source = field->source;
    if (!source)
        return field->expr ? nature_of_expr(search, query, field->expr) : NATURE_OTHER;
    Nature nature = NATURE_OTHER;
    if (shape_can_follow(source))
        nature = nature_of_column(search, source->query, field->index);
    else if (field->column)
        nature = text_has_word(search->arena, field->name, AMOUNT_WORDS) &&
                         !is_named_as_rate(search, field->name)
                     ? NATURE_AMOUNT
                     : NATURE_FACTOR;
    return nature == NATURE_AMOUNT && !is_read_once(search, query, source) ? NATURE_OTHER : nature;
}

static Nature nature_of_operator(Search *search, const SqlQuery *query, const SqlExpr *expr)
{
    SqlOp op = expr->op->meaning;
    if (op < OP_ADD || op > OP_SIGN || op == OP_MODULO)
        return NATURE_OTHER;
    Nature left = nature_of_expr(search, query, expr->args.items[0]);
    if (expr->args.count == 1)
        return left;
    Nature right = nature_of_expr(search, query, expr->args.items[1]);
    if (op == OP_DIVIDE)
        return quotient(left, right);
    return op == OP_MULTIPLY ? product(left, right) : either(left, right);
}

static Nature nature_of_branches(Search *search, const SqlQuery *query, const SqlExpr *expr)
{
    Nature nature = NATURE_NOTHING;
    size_t count = expr->args.count;
    for (size_t i = expr->has_subject; i < count; i++)
        if (expr->kind != EXPR_CASE || (i - expr->has_subject) % 2 == 1 || i == count - 1)
            nature = either(nature, nature_of_expr(search, query, expr->args.items[i]));
    return nature;
}

static Nature nature_of_summed(Search *search, const SqlQuery *query, const SqlExpr *summed)
{
    if (summed->field && is_named_as_rate(search, summed->field->name))
        return NATURE_RATE;
    const SqlQuery *outer = search->summing;
    search->summing = query;
    Nature nature = nature_of_expr(search, query, summed);
    search->summing = outer;
    return nature;
}

/* Of a sum of `each` over the query's rows; a count is the sum of a constant. */
static Nature nature_of_sum(Search *search, const SqlQuery *query, Nature each)
{
    if (each == NATURE_RATE || search->steps > MOST_STEPS ||
        shape_joins_on_range(search->arena, query))
        return NATURE_RATE;
    return each != NATURE_AMOUNT && shape_reads_combinations(search->arena, query) ? NATURE_RATE
                                                                                   : NATURE_AMOUNT;
}

static Nature nature_of_call(Search *search, const SqlQuery *query, const SqlExpr *expr)
{
    if (expr->call->over || expr->call->distinct || sql_is_call(expr, "avg"))
        return NATURE_RATE;
    if (sql_is_call(expr, "count"))
        return nature_of_sum(search, query, NATURE_CONSTANT);
    if (sql_is_call(expr, "sum total") && expr->args.count)
        return nature_of_sum(search, query, nature_of_summed(search, query, expr->args.items[0]));
    if (sql_is_call(expr, "coalesce ifnull"))
        return nature_of_branches(search, query, expr);
    if (sql_is_call(expr, "round nullif") && expr->args.count)
        return nature_of_expr(search, query, expr->args.items[0]);
    return NATURE_OTHER;
}

static Nature nature_of_expr(Search *search, const SqlQuery *query, const SqlExpr *expr)
{
    if (++search->steps > MOST_STEPS)
        return NATURE_OTHER;
    switch (expr->kind) {
    case EXPR_NULL: return NATURE_NOTHING;
    case EXPR_NUMBER:
        return expr->text[strspn(expr->text, "0.")] ? NATURE_CONSTANT : NATURE_NOTHING;
    case EXPR_COLUMN:
        return expr->field ? nature_of_field(search, query, expr->field) : NATURE_OTHER;
    case EXPR_CAST: return nature_of_expr(search, query, expr->args.items[0]);
    case EXPR_OPERATOR: return nature_of_operator(search, query, expr);
    case EXPR_CASE: return nature_of_branches(search, query, expr);
    case EXPR_CALL: return nature_of_call(search, query, expr);
    default: return NATURE_OTHER;
    }
}

static bool is_one_total(const SqlQuery *query)
{
    return query->kind == QUERY_SELECT && query->aggregated && query->group_by.count == 0;
}

static Nature nature_of_column(Search *search, const SqlQuery *query, size_t index)
{
    if (++search->steps > MOST_STEPS || index >= query->fields.count ||
        query->kind == QUERY_VALUES || sql_has_grouping_sets(query))
        return NATURE_OTHER;
    const SqlField *field = query->fields.items[index];
    Nature nature = NATURE_NOTHING;
    /* Totals that are stacked by hand may overlap, or be of different things. */
    VEC_EACH (term, query->terms)
        nature = is_one_total(term) ? NATURE_OTHER
                                    : either(nature, nature_of_column(search, term, index));
    if (query->kind == QUERY_SELECT && field->expr)
        nature = nature_of_expr(search, query, field->expr);
    else if (query->kind == QUERY_SELECT)
        nature = field->inputs.count == 1 ? nature_of_field(search, query, field->inputs.items[0])
                                          : NATURE_OTHER;
    return nature == NATURE_AMOUNT && is_named_as_rate(search, field->name) ? NATURE_RATE : nature;
}

bool shape_adds_up(Arena *arena, const SqlQuery *query, size_t index, bool over_time)
{
    Search search = {.arena = arena, .over_time = over_time};
    return nature_of_column(&search, query, index) == NATURE_AMOUNT;
}

static bool has_totals(const SqlQuery *query, unsigned depth)
{
    if (sql_has_grouping_sets(query))
        return true;
    if (depth == DEEPEST_SOURCE)
        return false;
    size_t totals = 0;
    VEC_EACH (term, query->terms) {
        if (has_totals(term, depth + 1))
            return true;
        totals += is_one_total(term);
    }
    VEC_EACH (source, query->sources)
        if (shape_can_follow(source) && has_totals(source->query, depth + 1))
            return true;
    return query->set_operator == SET_UNION && totals > 0 && totals < query->terms.count;
}

bool shape_has_totals(const SqlQuery *query)
{
    return has_totals(query, 0);
}
