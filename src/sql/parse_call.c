/* The arguments of a call, and the clauses that may follow them. */
#include "sql/parser_internal.h"

/* Functions whose arguments standard SQL separates with words. */
static const struct {
    const char *name;
    const char *separators;
} WORDY_CALLS[] = {
    {"extract", "FROM"}, {"overlay", "PLACING FROM FOR"},
    {"position", "IN"},  {"substring", "FROM FOR SIMILAR ESCAPE"},
    {"trim", "FROM"},    {"normalize", ""},
};

static const char *separators_of(const Parser *parser, const SqlExpr *call)
{
    if (!allows(parser, SYNTAX_WORDY_CALLS) || call->path.count > 1 || call->path.items[0].quoted)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(WORDY_CALLS); i++)
        if (sql_is_call(call, WORDY_CALLS[i].name))
            return WORDY_CALLS[i].separators;
    return NULL;
}

static bool has_flag(const Parser *parser, const SqlExpr *call, unsigned flag)
{
    const SqlFunction *function =
        call->path.count == 1 ? sql_function_named(parser->dialect, sql_last_name(&call->path))
                              : NULL;
    return function && function->flags & flag;
}

/* The DAY of DATEADD(DAY, 1, x). The engine takes it for that even if a column has the name. */
static bool sees_unit(const Parser *parser, const SqlExpr *call)
{
    return call->args.count < 2 && parser->dialect->names & NAMES_UNSETTLED &&
           text_in_words(peek_second(parser)->key, ", )") && is_time_unit(parser->at) &&
           has_flag(parser, call, call->args.count ? FUNCTION_UNIT_SECOND : FUNCTION_UNIT_FIRST);
}

static bool sees_lambda(const Parser *parser, const SqlExpr *call)
{
    const SqlToken *token = parser->at;
    bool has_arrow = token < parser->end && sql_token_is(token + token->closer + 1, "->");
    return (has_arrow || (token->reserved && sees(parser, "LAMBDA"))) &&
           has_flag(parser, call, FUNCTION_TAKES_LAMBDA);
}

static SqlExpr *parse_lambda(Parser *parser)
{
    SqlExpr *lambda = sql_new_expr(parser->arena, EXPR_LAMBDA, parser->at->offset);
    bool has_word = parser->at->reserved && takes(parser, "LAMBDA");
    bool is_enclosed = !has_word && takes(parser, "(");
    lambda->path = parse_name_list(parser);
    expect(parser, has_word ? ":" : is_enclosed ? ") ->" : "->");
    VEC_PUSH(parser->arena, &lambda->args, parse_expr(parser));
    return lambda;
}

static bool sees_keyword_argument(const Parser *parser, const SqlExpr *call)
{
    const SqlToken *token = parser->at;
    if (token->kind != TOKEN_WORD)
        return false;
    if (call->args.count > 0)
        return sql_is_call(call, "normalize") && text_in_words(token->key, "NFC NFD NFKC NFKD");
    if (sql_is_call(call, "trim"))
        return text_in_words(token->key, "LEADING TRAILING BOTH");
    return sql_is_call(call, "extract") && (is_time_unit(token) || !token->reserved) &&
           (sql_token_is(peek_second(parser), "FROM") || sees_unit(parser, call));
}

static void parse_wordy_arguments(Parser *parser, SqlExpr *call, const char *separators)
{
    /* IN and SIMILAR are operators too, so an argument must stop before them. */
    SqlPrecedence floor = sql_is_call(call, "position") ? BINDS_MEMBERSHIP : BINDS_ANY;
    parser_descend(parser);
    do {
        const char *lead = NULL;
        if (parser->at->kind == TOKEN_WORD && text_in_words(parser->at->key, separators))
            lead = advance(parser)->key;
        else if (call->args.count && !takes(parser, ","))
            lead = call->args.items[call->args.count - 1]->kind == EXPR_KEYWORD ? "" : NULL;
        if (call->args.count && !lead && !sql_token_is(parser->at - 1, ","))
            break;
        SqlExpr *argument = sees_keyword_argument(parser, call)
                                ? sql_literal(parser->arena, EXPR_KEYWORD, advance(parser)->key)
                                : parse_expr_above(parser, floor);
        argument->lead = lead;
        VEC_PUSH(parser->arena, &call->args, argument);
    } while (!parser->failed && !sees(parser, ")"));
    parser_ascend(parser);
}

static SqlExpr *parse_argument(Parser *parser, const SqlExpr *call)
{
    if (!allows(parser, SYNTAX_WORDY_CALLS))
        return parse_expr(parser);
    if (sees_unit(parser, call))
        return sql_literal(parser->arena, EXPR_KEYWORD, advance(parser)->key);
    if (sees_lambda(parser, call))
        return parse_lambda(parser);
    bool variadic = parser->at->reserved && takes(parser, "VARIADIC");
    SqlName *parameter = NULL;
    if (sql_token_is(peek_second(parser), "=>") || sql_token_is(peek_second(parser), ":=")) {
        parameter = ARENA_NEW(parser->arena, SqlName);
        *parameter = parse_label(parser);
        advance(parser);
    }
    SqlExpr *argument = parse_expr(parser);
    argument->variadic = variadic;
    argument->parameter = parameter;
    return argument;
}

static void parse_null_treatment(Parser *parser, SqlCall *call)
{
    if (!call->nulls && parser->dialect->names & NAMES_UNSETTLED)
        call->nulls = TAKES_ONE_OF(parser, "IGNORE NULLS", "RESPECT NULLS");
}

static void parse_arguments(Parser *parser, SqlExpr *call)
{
    const char *separators = separators_of(parser, call);
    call->call->star = takes(parser, "*");
    if (call->call->star || sees(parser, ")"))
        return;
    if (separators) {
        parse_wordy_arguments(parser, call, separators);
        return;
    }
    call->call->distinct = !takes(parser, "ALL") && takes(parser, "DISTINCT");
    do
        VEC_PUSH(parser->arena, &call->args, parse_argument(parser, call));
    while (takes(parser, ","));
    call->call->order_by = parse_order_by(parser);
    parse_null_treatment(parser, call->call);
    if (!writes(parser, WRITES_CONVERT) || !takes(parser, "SEPARATOR"))
        return;
    if (parser->at->kind != TOKEN_STRING)
        parser_expected(parser, "a string");
    call->call->separator = advance(parser)->text;
}

/* These pass over NULLs, so a filter may as well turn the other rows' values into NULL. */
static void turn_filter_into_case(Parser *parser, SqlExpr *expr)
{
    SqlCall *call = expr->call;
    if (!sql_is_call(expr, "count sum avg min max") || expr->args.count + call->star != 1) {
        parser_fail(parser, ERROR_SYNTAX, "Put a CASE inside the call.", "%s has no FILTER",
                    parser->dialect->title);
        return;
    }
    SqlExpr *choice = sql_new_expr(parser->arena, EXPR_CASE, expr->offset);
    VEC_PUSH(parser->arena, &choice->args, g_steal_pointer(&call->filter));
    VEC_PUSH(parser->arena, &choice->args,
             expr->args.count ? expr->args.items[0] : sql_literal(parser->arena, EXPR_NUMBER, "1"));
    call->star = false;
    expr->args.count = 0;
    VEC_PUSH(parser->arena, &expr->args, choice);
}

static SqlFrameEdge parse_frame_edge(Parser *parser)
{
    SqlFrameEdge edge = {
        .words = TAKES_ONE_OF(parser, "UNBOUNDED PRECEDING", "UNBOUNDED FOLLOWING", "CURRENT ROW")};
    if (edge.words)
        return edge;
    edge.distance = parse_expr(parser);
    edge.words = TAKES_ONE_OF(parser, "PRECEDING", "FOLLOWING");
    if (!edge.words)
        parser_expected(parser, "PRECEDING or FOLLOWING");
    return edge;
}

static void parse_frame(Parser *parser, SqlWindow *window)
{
    window->frame_unit = TAKES_ONE_OF(parser, "ROWS", "RANGE", "GROUPS");
    if (!window->frame_unit)
        return;
    bool has_end = takes(parser, "BETWEEN");
    window->start = parse_frame_edge(parser);
    if (has_end) {
        expect(parser, "AND");
        window->end = parse_frame_edge(parser);
    }
    window->exclusion = TAKES_ONE_OF(parser, "EXCLUDE CURRENT ROW", "EXCLUDE GROUP", "EXCLUDE TIES",
                                     "EXCLUDE NO OTHERS");
}

SqlWindow *parse_window(Parser *parser)
{
    SqlWindow *window = ARENA_NEW(parser->arena, SqlWindow);
    expect(parser, "(");
    if (sees_name(parser) && !text_in_words(parser->at->key, "PARTITION ROWS RANGE GROUPS"))
        window->base_name = parse_name(parser, "a window name");
    if (takes(parser, "PARTITION BY"))
        parse_expr_list(parser, &window->partition_by);
    window->order_by = parse_order_by(parser);
    parse_frame(parser, window);
    expect(parser, ")");
    return window;
}

static SqlWindow *parse_over(Parser *parser)
{
    if (sees(parser, "("))
        return parse_window(parser);
    SqlWindow *window = ARENA_NEW(parser->arena, SqlWindow);
    window->bare = true;
    window->base_name = parse_name(parser, "a window");
    return window;
}

SqlExpr *parse_call(Parser *parser, SqlNames name)
{
    SqlExpr *expr = sql_new_expr(parser->arena, EXPR_CALL, name.items[0].offset);
    SqlCall *call = expr->call;
    expr->path = name;
    expect(parser, "(");
    parse_arguments(parser, expr);
    expect(parser, ")");
    if (allows(parser, SYNTAX_WORDY_CALLS) && !call->order_by.count &&
        takes(parser, "WITHIN GROUP (")) {
        call->within_group = true;
        call->order_by = parse_order_by(parser);
        expect(parser, call->order_by.count ? ")" : "ORDER BY");
    }
    if (takes(parser, "FILTER ( WHERE") ||
        (allows(parser, SYNTAX_FROM_FIRST) && takes(parser, "FILTER ("))) {
        call->filter = parse_expr(parser);
        expect(parser, ")");
    }
    if (call->filter && writes(parser, LACKS_FILTER))
        turn_filter_into_case(parser, expr);
    if (parser->end - parser->at > 2 && sql_token_is(parser->at + 2, "OVER"))
        parse_null_treatment(parser, call);
    if (takes(parser, "OVER"))
        call->over = parse_over(parser);
    return expr;
}
