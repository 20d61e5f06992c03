/* EXCLUDE and REPLACE after a *. The binder spells such a star out as its columns. */
#include "sql/parser_internal.h"

static SqlExpr *parse_excluded(Parser *parser)
{
    SqlExpr *column = sql_new_expr(parser->arena, EXPR_COLUMN, parser->at->offset);
    column->path = parse_path(parser, "a column name");
    return column;
}

static SqlExpr *parse_replacement(Parser *parser)
{
    SqlExpr *value = parse_expr(parser);
    expect(parser, "AS");
    value->parameter = ARENA_NEW(parser->arena, SqlName);
    *value->parameter = parse_name(parser, "a column name");
    return value;
}

static void parse_changes(Parser *parser, SqlExpr *star, SqlExpr *(*parse_one)(Parser *parser))
{
    bool is_list = takes(parser, "(");
    do
        VEC_PUSH(parser->arena, &star->args, parse_one(parser));
    while (is_list && takes_comma(parser));
    if (is_list)
        expect(parser, ")");
}

void parse_star_changes(Parser *parser, SqlExpr *star)
{
    if (takes(parser, "EXCLUDE"))
        parse_changes(parser, star, parse_excluded);
    if (takes(parser, "REPLACE"))
        parse_changes(parser, star, parse_replacement);
}
