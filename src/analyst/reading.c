#include "analyst/reading.h"

#include "base/text.h"
#include "sql/printer.h"

enum { DEEPEST = 4, LONGEST_FORMULA = 90, LONGEST_READING = 600 };

typedef struct {
    Arena *arena;
    const SqlDialect *dialect;
    int depth;
} Reader;

static const char *read_query(Reader reader, const SqlQuery *query);
static const char *read_expr(Reader reader, const SqlExpr *expr);

static const char *in_words(Reader reader, const char *name)
{
    StringList words = text_words(reader.arena, name);
    return text_or(text_join(reader.arena, &words, " "), name);
}

static const char *read_list(Reader reader, const SqlExprList *exprs, size_t first,
                             const char *separator)
{
    StringList parts = {0};
    for (size_t i = first; i < exprs->count; i++)
        VEC_PUSH(reader.arena, &parts, read_expr(reader, exprs->items[i]));
    return text_join(reader.arena, &parts, separator);
}

/* A name that several tables could have is given with its table's. */
static const char *read_column(Reader reader, const SqlField *field)
{
    const char *name = in_words(reader, field->name);
    if (!field->column || !text_in_words(field->name, "id name status type amount date title code"))
        return name;
    return arena_printf(reader.arena, "%s %s", in_words(reader, field->column->relation->name),
                        name);
}

static const char *read_aggregate(Reader reader, const SqlExpr *expr)
{
    static const char *const phrases[][2] = {{"count", "the number of"},
                                             {"sum total", "the total of"},
                                             {"avg", "the average of"},
                                             {"min", "the lowest"},
                                             {"max", "the highest"}};
    for (size_t i = 0; i < G_N_ELEMENTS(phrases); i++)
        if (sql_is_call(expr, phrases[i][0]))
            return arena_printf(reader.arena, "%s %s%s%s%s", phrases[i][1],
                                expr->call->distinct ? "different " : "",
                                expr->args.count ? read_expr(reader, expr->args.items[0]) : "rows",
                                expr->call->filter ? " where " : "",
                                expr->call->filter ? read_expr(reader, expr->call->filter) : "");
    return NULL;
}

static const char *read_operator(Reader reader, const SqlExpr *expr)
{
    static const char *const verbs[][2] = {[OP_EQUAL] = {"is"},
                                           [OP_NOT_EQUAL] = {"is not"},
                                           [OP_LESS] = {"is under"},
                                           [OP_LESS_EQUAL] = {"is at most"},
                                           [OP_GREATER] = {"is over"},
                                           [OP_GREATER_EQUAL] = {"is at least"},
                                           [OP_SAME] = {"is", "is not"},
                                           [OP_BETWEEN] = {"is between", "is not between"},
                                           [OP_IN] = {"is among", "is not among"},
                                           [OP_LIKE] = {"matches", "does not match"},
                                           [OP_IS_NULL] = {"is missing", "is present"},
                                           [OP_ADD] = {"plus"},
                                           [OP_SUBTRACT] = {"minus"},
                                           [OP_MULTIPLY] = {"times"},
                                           [OP_DIVIDE] = {"divided by"}};
    SqlOp op = expr->op->meaning;
    if (op == OP_AND || op == OP_OR)
        return arena_printf(reader.arena, expr->parenthesized ? "(%s)" : "%s",
                            read_list(reader, &expr->args, 0, op == OP_AND ? " and " : " or "));
    if (op == OP_NOT)
        return arena_printf(reader.arena, "it is false that %s",
                            read_expr(reader, expr->args.items[0]));
    const char *verb = op < G_N_ELEMENTS(verbs) ? verbs[op][expr->op->negated] : NULL;
    const char *object = expr->query
                             ? arena_printf(reader.arena, "(%s)", read_query(reader, expr->query))
                             : read_list(reader, &expr->args, 1, op == OP_BETWEEN ? " and " : ", ");
    return verb ? arena_printf(reader.arena, expr->parenthesized ? "(%s %s%s%s)" : "%s %s%s%s",
                               read_expr(reader, expr->args.items[0]), verb, *object ? " " : "",
                               object)
                : NULL;
}

static const char *read_expr(Reader reader, const SqlExpr *expr)
{
    expr = sql_unalias(expr);
    const char *words = NULL;
    if (expr->field)
        words = read_column(reader, expr->field);
    else if (expr->kind == EXPR_STAR)
        words = "every column";
    else if (expr->kind == EXPR_OPERATOR)
        words = read_operator(reader, expr);
    else if (expr->kind == EXPR_SUBQUERY || expr->kind == EXPR_EXISTS)
        words = arena_printf(reader.arena, expr->kind == EXPR_EXISTS ? "there is (%s)" : "(%s)",
                             read_query(reader, expr->query));
    else if (expr->call && expr->call->aggregates)
        words = read_aggregate(reader, expr);
    else if (sql_is_call(expr, "round") && expr->args.count)
        words = arena_printf(reader.arena, "%s, rounded", read_expr(reader, expr->args.items[0]));
    return words ? words
                 : text_excerpt(reader.arena, sql_print_expr(reader.arena, reader.dialect, expr),
                                LONGEST_FORMULA);
}

static const char *read_source(Reader reader, const SqlSource *source)
{
    if (source->kind == SOURCE_JOIN)
        return arena_printf(reader.arena,
                            source->join > JOIN_INNER ? "%s with %s, matched or not" : "%s with %s",
                            read_source(reader, source->left), read_source(reader, source->right));
    if (source->query && !source->relation)
        return arena_printf(reader.arena, "(%s)", read_query(reader, source->query));
    if (source->calls.count)
        return read_list(reader, &source->calls, 0, " and ");
    return in_words(reader, source->relation ? source->relation->name : sql_source_name(source));
}

static void read_select(Reader reader, GString *text, const SqlQuery *select)
{
    SqlExprList items = {0};
    VEC_EACH (item, select->items)
        VEC_PUSH(reader.arena, &items, item->expr);
    g_string_append_printf(text, "%s%s", select->distinct ? "each different " : "",
                           read_list(reader, &items, 0, " and "));
    if (select->from)
        g_string_append_printf(text, " in %s", read_source(reader, select->from));
    if (select->where)
        g_string_append_printf(text, ", where %s", read_expr(reader, select->where));
    if (select->group_by.count)
        g_string_append_printf(text, ", for each %s",
                               read_list(reader, &select->group_by, 0, " and "));
    if (select->having)
        g_string_append_printf(text, " for which %s", read_expr(reader, select->having));
    if (select->qualify)
        g_string_append_printf(text, ", keeping those where %s",
                               read_expr(reader, select->qualify));
}

static const char *read_query(Reader reader, const SqlQuery *query)
{
    static const char *const joiners[] = {[SET_UNION] = "; together with ",
                                          [SET_INTERSECT] = "; only if also ",
                                          [SET_EXCEPT] = "; except "};
    if (++reader.depth > DEEPEST || query->kind == QUERY_VALUES)
        return "…";
    GString *text = arena_string(reader.arena);
    if (query->kind == QUERY_SELECT)
        read_select(reader, text, query);
    for (size_t i = 0; i < query->terms.count; i++)
        g_string_append_printf(text, "%s%s", i ? joiners[query->set_operator] : "",
                               read_query(reader, query->terms.items[i]));
    if (query->order_by.count)
        g_string_append_printf(text, ", by %s from %s",
                               read_expr(reader, query->order_by.items[0].expr),
                               query->order_by.items[0].descending ? "highest" : "lowest");
    if (query->limit)
        g_string_append_printf(text, ", the first %s", read_expr(reader, query->limit));
    return text->str;
}

const char *reading_of(Arena *arena, const SqlDialect *dialect, const SqlQuery *query)
{
    char *reading =
        arena_strdup(arena, text_excerpt(arena, read_query((Reader){arena, dialect, 0}, query),
                                         LONGEST_READING));
    reading[0] = g_ascii_toupper(reading[0]);
    return reading;
}
