/* WITH, VALUES, set operations, ORDER BY and LIMIT. */
#include "sql/parser_internal.h"

static bool starts_query(const Parser *parser, const SqlToken *token)
{
    return (allows(parser, SYNTAX_FROM_FIRST) && sql_token_is(token, "FROM")) ||
           sql_token_is(token, "SELECT") || sql_token_is(token, "WITH") ||
           (sql_token_is(token, "TABLE") && !parser_match(token, "TABLE (")) ||
           parser_match(token, "VALUES (") || (token->reserved && sql_token_is(token, "VALUES"));
}

/* In "((SELECT 1) UNION …)" the outer parenthesis holds a query, and in "((SELECT 1) + 1)" it does
 * not. What follows each inner parenthesis tells them apart. */
bool sees_subquery(const Parser *parser)
{
    if (!sees(parser, "("))
        return false;
    const SqlToken *inner = parser->at + 1;
    for (; inner->closer && allows(parser, SYNTAX_NESTED_TERMS); inner++)
        if (!text_in_words(inner[inner->closer + 1].key,
                           ") UNION INTERSECT EXCEPT MINUS ORDER LIMIT OFFSET FETCH FOR"))
            return false;
    return starts_query(parser, inner);
}

SqlQuery *parse_subquery(Parser *parser)
{
    expect(parser, "(");
    parser_descend(parser);
    SqlQuery *query = parse_query(parser);
    parser_ascend(parser);
    expect(parser, ")");
    return query;
}

static SqlQuery *parse_values(Parser *parser, uint32_t offset)
{
    SqlQuery *values = sql_new_query(parser->arena, QUERY_VALUES, offset);
    do {
        SqlExpr *row = sql_new_expr(parser->arena, EXPR_ROW, parser->at->offset);
        if (allows(parser, SYNTAX_TRY_CAST) && !sees(parser, "(") && !sees(parser, "ROW")) {
            VEC_PUSH(parser->arena, &row->args, parse_expr(parser));
        } else {
            expect(parser, "(");
            parse_expr_list(parser, &row->args);
            expect(parser, ")");
        }
        VEC_PUSH(parser->arena, &values->rows, row);
    } while (takes(parser, ","));
    return values;
}

static SqlQuery *parse_query_term(Parser *parser)
{
    uint32_t offset = parser->at->offset;
    if (takes(parser, "SELECT"))
        return parse_select(parser, offset);
    if (allows(parser, SYNTAX_FROM_FIRST) && takes(parser, "FROM"))
        return parse_from_first(parser);
    if (takes(parser, "VALUES"))
        return parse_values(parser, offset);
    if (allows(parser, SYNTAX_NESTED_TERMS) && sees(parser, "("))
        return parse_subquery(parser);
    if (allows(parser, SYNTAX_RICH_FROM) && takes(parser, "TABLE"))
        return sql_select_star(parser->arena, parse_table(parser));
    if (sql_starts_command(parser->at))
        parser_refuse_write(parser, parser->at->key);
    parser_expected(parser, "SELECT");
    return sql_new_query(parser->arena, QUERY_SELECT, offset);
}

static SqlQuery *wrap_in_compound(Parser *parser, SqlQuery *first)
{
    SqlQuery *compound = sql_new_query(parser->arena, QUERY_COMPOUND, first->offset);
    VEC_PUSH(parser->arena, &compound->terms, first);
    parser_grow_tree(parser);
    return compound;
}

static bool takes_set_operator(Parser *parser, bool intersect_only, SqlSetOperator *out)
{
    if (takes(parser, "INTERSECT"))
        *out = SET_INTERSECT;
    else if (!intersect_only && takes(parser, "UNION"))
        *out = SET_UNION;
    else if (!intersect_only &&
             (takes(parser, "EXCEPT") || (allows(parser, SYNTAX_TOP) && takes(parser, "MINUS"))))
        *out = SET_EXCEPT;
    else
        return false;
    return true;
}

/* A run of one operator makes one node, however long it is. */
static SqlQuery *parse_compound(Parser *parser, bool intersect_only)
{
    bool intersect_binds_tighter = !intersect_only && allows(parser, SYNTAX_NESTED_TERMS);
    SqlQuery *run = NULL;
    SqlQuery *query =
        intersect_binds_tighter ? parse_compound(parser, true) : parse_query_term(parser);
    for (SqlSetOperator set_operator; takes_set_operator(parser, intersect_only, &set_operator);) {
        bool all = !takes(parser, "DISTINCT") && takes(parser, "ALL");
        if (!run || run->set_operator != set_operator || run->all != all) {
            query = run = wrap_in_compound(parser, query);
            run->set_operator = set_operator;
            run->all = all;
        }
        VEC_PUSH(parser->arena, &run->terms,
                 intersect_binds_tighter ? parse_compound(parser, true) : parse_query_term(parser));
    }
    return query;
}

static SqlOrderTerm parse_direction(Parser *parser, SqlExpr *expr)
{
    SqlOrderTerm term = {.expr = expr};
    if (!TAKES_ONE_OF(parser, "ASC", "USING <"))
        term.descending = TAKES_ONE_OF(parser, "DESC", "USING >");
    if (takes(parser, "NULLS FIRST"))
        term.nulls = NULLS_FIRST;
    else if (takes(parser, "NULLS LAST"))
        term.nulls = NULLS_LAST;
    return term;
}

SqlOrder parse_order_by(Parser *parser)
{
    SqlOrder order = {0};
    for (bool goes_on = takes(parser, "ORDER BY"); goes_on; goes_on = takes_comma(parser))
        VEC_PUSH(parser->arena, &order, parse_direction(parser, parse_expr(parser)));
    return order;
}

/* Only a query may sort by ALL: in a call, that would mean every column of its tables. */
static SqlOrder parse_query_order(Parser *parser)
{
    SqlOrder order = {0};
    if (!allows(parser, SYNTAX_SHORTHAND) || !takes(parser, "ORDER BY ALL"))
        return parse_order_by(parser);
    VEC_PUSH(parser->arena, &order,
             parse_direction(parser, sql_literal(parser->arena, EXPR_KEYWORD, "ALL")));
    return order;
}

static void parse_fetch(Parser *parser, SqlQuery *query)
{
    bool counted = !sees(parser, "ROW") && !sees(parser, "ROWS");
    query->limit = counted ? parse_expr(parser) : sql_literal(parser->arena, EXPR_NUMBER, "1");
    if (!takes(parser, "ROW"))
        expect(parser, "ROWS");
    query->with_ties = takes(parser, "WITH TIES");
    if (!query->with_ties)
        expect(parser, "ONLY");
}

static void parse_offset(Parser *parser, SqlQuery *query)
{
    if (query->skip || !takes(parser, "OFFSET"))
        return;
    query->skip = parse_expr(parser);
    if (allows(parser, SYNTAX_FETCH))
        TAKES_ONE_OF(parser, "ROWS", "ROW");
}

static void parse_limit(Parser *parser, SqlQuery *query)
{
    bool standard = allows(parser, SYNTAX_FETCH);
    if (standard)
        parse_offset(parser, query);
    if (standard && TAKES_ONE_OF(parser, "FETCH FIRST", "FETCH NEXT"))
        parse_fetch(parser, query);
    else if (!(standard && takes(parser, "LIMIT ALL")) && takes(parser, "LIMIT"))
        query->limit = parse_expr(parser);
    if (query->limit && allows(parser, SYNTAX_LIMIT_COMMA) && takes(parser, ",")) {
        query->skip = query->limit;
        query->limit = parse_expr(parser);
    }
    if (query->limit || standard)
        parse_offset(parser, query);
}

static void parse_search_and_cycle(Parser *parser, SqlCte *cte)
{
    if (takes(parser, "SEARCH")) {
        cte->search.order = TAKES_ONE_OF(parser, "DEPTH", "BREADTH");
        expect(parser, cte->search.order ? "FIRST BY" : "DEPTH");
        cte->search.by = parse_name_list(parser);
        expect(parser, "SET");
        cte->search.column = parse_name(parser, "a column name");
    }
    if (!takes(parser, "CYCLE"))
        return;
    cte->cycle.by = parse_name_list(parser);
    expect(parser, "SET");
    cte->cycle.mark = parse_name(parser, "a column name");
    if (takes(parser, "TO")) {
        cte->cycle.marked = parse_expr(parser);
        expect(parser, "DEFAULT");
        cte->cycle.unmarked = parse_expr(parser);
    }
    expect(parser, "USING");
    cte->cycle.path = parse_name(parser, "a column name");
}

static SqlCte *parse_cte(Parser *parser)
{
    SqlCte *cte = ARENA_NEW(parser->arena, SqlCte);
    cte->name = parse_name(parser, "a name for the WITH query");
    if (takes(parser, "(")) {
        cte->columns = parse_name_list(parser);
        expect(parser, ")");
    }
    expect(parser, "AS");
    cte->materialization = TAKES_ONE_OF(parser, "MATERIALIZED", "NOT MATERIALIZED");
    cte->query = parse_subquery(parser);
    if (allows(parser, SYNTAX_ONLY))
        parse_search_and_cycle(parser, cte);
    return cte;
}

/* Puts the clauses written outside a body onto it. A body in parentheses may have such clauses of
 * its own, and then needs a node around it. */
static SqlQuery *attach_clauses(Parser *parser, SqlQuery *body, const SqlQuery *outside)
{
    if (!outside->ctes.count && !outside->order_by.count && !outside->limit && !outside->skip)
        return body;
    bool is_cut = body->limit || body->skip;
    if ((body->ctes.count && outside->ctes.count) || is_cut ||
        (body->order_by.count && outside->order_by.count))
        body = wrap_in_compound(parser, body);
    if (outside->ctes.count) {
        body->ctes = outside->ctes;
        body->recursive = outside->recursive;
    }
    if (outside->order_by.count)
        body->order_by = outside->order_by;
    body->limit = outside->limit;
    body->skip = outside->skip;
    body->with_ties = outside->with_ties;
    return body;
}

/* TOP cuts a lone SELECT after its ORDER BY, and a term of a compound before the compound's. */
static void turn_top_into_limit(Parser *parser, SqlQuery *body, SqlQuery *outside)
{
    VEC_EACH (term, body->terms)
        turn_top_into_limit(parser, term, term);
    if (body->top && outside->limit)
        parser_fail(parser, ERROR_SYNTAX, "Leave one out.", "the query has both TOP and LIMIT");
    if (body->top)
        outside->limit = g_steal_pointer(&body->top);
}

SqlQuery *parse_query(Parser *parser)
{
    unsigned outer_height = parser_begin_tree(parser);
    SqlQuery outside = {0};
    if (takes(parser, "WITH")) {
        outside.recursive = takes(parser, "RECURSIVE");
        do
            VEC_PUSH(parser->arena, &outside.ctes, parse_cte(parser));
        while (takes(parser, ","));
    }
    SqlQuery *body = parse_compound(parser, false);
    outside.order_by = parse_query_order(parser);
    parse_limit(parser, &outside);
    if (allows(parser, SYNTAX_TOP) && !parser->failed)
        turn_top_into_limit(parser, body, &outside);
    if (sees(parser, "INTO"))
        parser_refuse_write(parser, "SELECT INTO");
    takes(parser, "FOR READ ONLY");
    if (sees(parser, "FOR UPDATE") || sees(parser, "FOR SHARE") || sees(parser, "FOR NO KEY") ||
        sees(parser, "FOR KEY") || sees(parser, "LOCK IN SHARE MODE"))
        parser_refuse_write(parser, "a SELECT that locks rows");
    SqlQuery *query = attach_clauses(parser, body, &outside);
    parser_end_tree(parser, outer_height);
    return query;
}
