/* One SELECT, from its list to QUALIFY. */
#include "sql/parser_internal.h"

static SqlItem *parse_item(Parser *parser)
{
    SqlItem *item = ARENA_NEW(parser->arena, SqlItem);
    uint32_t start = parser->at->offset;
    item->expr =
        takes(parser, "*") ? sql_new_expr(parser->arena, EXPR_STAR, start) : parse_expr(parser);
    if (item->expr->kind == EXPR_STAR && allows(parser, SYNTAX_SHORTHAND))
        parse_star_changes(parser, item->expr);
    if (parser->failed || item->expr->kind == EXPR_STAR)
        return item;
    if (parser->dialect->names & NAMES_FROM_TEXT)
        item->written =
            arena_strndup(parser->arena, parser->source + start, parser->at[-1].end - start);
    item->alias = parse_alias(parser, true);
    return item;
}

static SqlExpr *parse_grouping_term(Parser *parser)
{
    uint32_t offset = parser->at->offset;
    if (!allows(parser, SYNTAX_GROUPING_SETS))
        return parse_expr(parser);
    if (takes(parser, "( )"))
        return sql_new_expr(parser->arena, EXPR_ROW, offset);
    if (!sees(parser, "ROLLUP (") && !sees(parser, "CUBE (") && !sees(parser, "GROUPING SETS ("))
        return parse_expr(parser);
    SqlExpr *grouping = sql_new_expr(parser->arena, EXPR_GROUPING, offset);
    grouping->text = TAKES_ONE_OF(parser, "ROLLUP", "CUBE", "GROUPING SETS");
    expect(parser, "(");
    parser_descend(parser);
    do
        VEC_PUSH(parser->arena, &grouping->args, parse_grouping_term(parser));
    while (takes(parser, ","));
    parser_ascend(parser);
    expect(parser, ")");
    return grouping;
}

static void parse_group_by(Parser *parser, SqlQuery *select)
{
    if (allows(parser, SYNTAX_SHORTHAND) && (select->groups_by_all = takes(parser, "ALL")))
        return;
    if (allows(parser, SYNTAX_GROUPING_SETS) && !takes(parser, "ALL"))
        select->group_distinct = takes(parser, "DISTINCT");
    SqlExpr *rollup = sql_new_expr(parser->arena, EXPR_GROUPING, parser->at->offset);
    do
        VEC_PUSH(parser->arena, &select->group_by, parse_grouping_term(parser));
    while (takes_comma(parser));
    if (!writes(parser, WRITES_WITH_ROLLUP) || !takes(parser, "WITH ROLLUP"))
        return;
    rollup->text = "ROLLUP";
    rollup->args = select->group_by;
    select->group_by = (SqlExprList){0};
    VEC_PUSH(parser->arena, &select->group_by, rollup);
}

static void parse_window_clause(Parser *parser, SqlQuery *select)
{
    do {
        SqlName name = parse_name(parser, "a window name");
        expect(parser, "AS");
        SqlWindow *window = parse_window(parser);
        window->name = name;
        VEC_PUSH(parser->arena, &select->windows, window);
    } while (takes(parser, ","));
}

/* What follows the word SELECT, up to FROM. */
static void parse_select_list(Parser *parser, SqlQuery *select)
{
    if (allows(parser, SYNTAX_DISTINCT_ON) && takes(parser, "DISTINCT ON (")) {
        parse_expr_list(parser, &select->distinct_on);
        expect(parser, ")");
    } else if (!takes(parser, "ALL")) {
        select->distinct = takes(parser, "DISTINCT");
    }
    if (allows(parser, SYNTAX_TOP) && peek_second(parser)->kind == TOKEN_NUMBER &&
        takes(parser, "TOP")) {
        select->top = sql_literal(parser->arena, EXPR_NUMBER, advance(parser)->text);
    }
    /* SELECT FROM … is the standard idiom inside EXISTS where a dialect allows it. */
    if (!(allows(parser, SYNTAX_ONLY) && sees(parser, "FROM")))
        do
            VEC_PUSH(parser->arena, &select->items, parse_item(parser));
        while (takes_comma(parser));
    if (sees(parser, "INTO"))
        parser_refuse_write(parser, "SELECT INTO");
}

static SqlQuery *parse_select_clauses(Parser *parser, SqlQuery *select)
{
    if (takes(parser, "WHERE"))
        select->where = parse_expr(parser);
    if (takes(parser, "GROUP BY"))
        parse_group_by(parser, select);
    if (takes(parser, "HAVING"))
        select->having = parse_expr(parser);
    if (takes(parser, "WINDOW"))
        parse_window_clause(parser, select);
    if (allows(parser, SYNTAX_QUALIFY) && takes(parser, "QUALIFY"))
        select->qualify = parse_expr(parser);
    return select;
}

SqlQuery *parse_select(Parser *parser, uint32_t offset)
{
    SqlQuery *select = sql_new_query(parser->arena, QUERY_SELECT, offset);
    parse_select_list(parser, select);
    if (takes(parser, "FROM") && !(parser->at->reserved && takes(parser, "DUAL")))
        select->from = parse_from(parser);
    return parse_select_clauses(parser, select);
}

SqlQuery *parse_from_first(Parser *parser)
{
    SqlQuery *select = sql_select_star(parser->arena, parse_from(parser));
    if (takes(parser, "SELECT")) {
        select->items.count = 0;
        parse_select_list(parser, select);
    }
    return parse_select_clauses(parser, select);
}
