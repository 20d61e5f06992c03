/* Tables and joins. */
#include "sql/parser_internal.h"

static const struct {
    const char *phrase;
    SqlJoinType type;
} JOINS[] = {
    {"JOIN", JOIN_INNER},       {"INNER JOIN", JOIN_INNER},
    {"LEFT JOIN", JOIN_LEFT},   {"LEFT OUTER JOIN", JOIN_LEFT},
    {"RIGHT JOIN", JOIN_RIGHT}, {"RIGHT OUTER JOIN", JOIN_RIGHT},
    {"FULL JOIN", JOIN_FULL},   {"FULL OUTER JOIN", JOIN_FULL},
    {"CROSS JOIN", JOIN_CROSS},
};

static SqlSource *parse_joins(Parser *parser);

static void parse_source_alias(Parser *parser, SqlSource *source)
{
    bool lists_columns_only =
        source->kind == SOURCE_FUNCTION && allows(parser, SYNTAX_ONLY) && sees(parser, "AS (");
    if (lists_columns_only)
        advance(parser);
    else
        source->alias = parse_alias(parser, false);
    if (!allows(parser, SYNTAX_RICH_FROM) || !(source->alias.text || lists_columns_only) ||
        !takes(parser, "("))
        return;
    do {
        SqlColumnAlias column = {.name = parse_name(parser, "a column name")};
        if (source->kind == SOURCE_FUNCTION && !sees(parser, ",") && !sees(parser, ")"))
            column.type = parse_type(parser);
        VEC_PUSH(parser->arena, &source->column_aliases, column);
    } while (takes(parser, ","));
    expect(parser, ")");
}

static SqlExpr *parse_enclosed_expr(Parser *parser)
{
    expect(parser, "(");
    SqlExpr *expr = parse_expr(parser);
    expect(parser, ")");
    return expr;
}

static void parse_table_options(Parser *parser, SqlSource *table)
{
    if (allows(parser, SYNTAX_INDEX_HINTS)) {
        table->not_indexed = takes(parser, "NOT INDEXED");
        if (!table->not_indexed && takes(parser, "INDEXED BY"))
            table->index_name = parse_name(parser, "an index name");
    }
    if (!allows(parser, SYNTAX_RICH_FROM) || !takes(parser, "TABLESAMPLE"))
        return;
    table->sample.method = TAKES_ONE_OF(parser, "SYSTEM", "BERNOULLI");
    if (!table->sample.method)
        parser_expected(parser, "SYSTEM or BERNOULLI");
    table->sample.percent = parse_enclosed_expr(parser);
    if (takes(parser, "REPEATABLE"))
        table->sample.seed = parse_enclosed_expr(parser);
}

static void parse_rows_from(Parser *parser, SqlSource *source)
{
    source->kind = SOURCE_FUNCTION;
    source->rows_from = true;
    do
        VEC_PUSH(parser->arena, &source->calls,
                 parse_call(parser, parse_path(parser, "a function")));
    while (takes(parser, ","));
    expect(parser, ")");
}

/* The name of a function may be a reserved word, as UNNEST is. */
static SqlNames parse_source_path(Parser *parser)
{
    if (!parser->at->reserved || !sql_token_is(peek_second(parser), "("))
        return parse_path(parser, "a table");
    if (!sql_function_named(parser->dialect, parser->at->text))
        parser_expected(parser, "a table");
    SqlNames name = {0};
    VEC_PUSH(parser->arena, &name, parse_label(parser));
    return name;
}

SqlSource *parse_table(Parser *parser)
{
    bool rich = allows(parser, SYNTAX_ONLY);
    SqlSource *source = sql_new_source(parser->arena, SOURCE_TABLE, parser->at->offset);
    if (rich && takes(parser, "ROWS FROM (")) {
        parse_rows_from(parser, source);
        return source;
    }
    source->only = rich && takes(parser, "ONLY");
    source->in_table = allows(parser, SYNTAX_TABLE_CALLS) && takes(parser, "TABLE (");
    source->path = parse_source_path(parser);
    if (source->in_table || (!source->only && sees(parser, "("))) {
        source->kind = SOURCE_FUNCTION;
        VEC_PUSH(parser->arena, &source->calls, parse_call(parser, source->path));
    } else if (rich) {
        takes(parser, "*");
    }
    if (source->in_table)
        expect(parser, ")");
    return source;
}

static SqlSource *parse_nested_source(Parser *parser)
{
    if (sees_subquery(parser)) {
        SqlSource *source = sql_new_source(parser->arena, SOURCE_SUBQUERY, parser->at->offset);
        source->query = parse_subquery(parser);
        return source;
    }
    expect(parser, "(");
    parser_descend(parser);
    SqlSource *source = parse_joins(parser);
    parser_ascend(parser);
    expect(parser, ")");
    return source;
}

static SqlSource *parse_source(Parser *parser)
{
    bool rich = allows(parser, SYNTAX_RICH_FROM);
    bool lateral = rich && takes(parser, "LATERAL");
    SqlSource *source = sees(parser, "(") ? parse_nested_source(parser) : parse_table(parser);
    source->lateral |= lateral;
    if (source->kind == SOURCE_FUNCTION && rich && takes(parser, "WITH ORDINALITY"))
        source->with_ordinality = true;
    if (!source->alias.text)
        parse_source_alias(parser, source);
    if (source->kind == SOURCE_TABLE)
        parse_table_options(parser, source);
    return source;
}

static SqlSource *new_join(Parser *parser, SqlJoinType type, SqlSource *left)
{
    SqlSource *join = sql_new_source(parser->arena, SOURCE_JOIN, parser->at->offset);
    join->join = type;
    join->left = left;
    parser_grow_tree(parser);
    return join;
}

/* Consumes the words of a join, and gives its node with the right side still to be read; or NULL.
 */
static SqlSource *takes_join(Parser *parser, SqlSource *left)
{
    if (allows(parser, SYNTAX_FLAT_JOINS) && takes(parser, ","))
        return new_join(parser, JOIN_COMMA, left);
    bool natural = takes(parser, "NATURAL");
    if (writes(parser, LACKS_FULL_JOIN) && sees(parser, "FULL"))
        parser_fail(
            parser, ERROR_SYNTAX,
            "Write a LEFT JOIN, then UNION ALL the rows of the other table that have no match.",
            "%s has no FULL JOIN", parser->dialect->title);
    for (size_t i = 0; i < G_N_ELEMENTS(JOINS); i++) {
        if (takes(parser, JOINS[i].phrase)) {
            SqlSource *join = new_join(parser, JOINS[i].type, left);
            join->natural = natural;
            return join;
        }
    }
    if (natural)
        parser_expected(parser, "JOIN");
    return NULL;
}

static bool takes_join_condition(Parser *parser, SqlSource *join)
{
    if (takes(parser, "ON")) {
        join->on = parse_expr(parser);
        return true;
    }
    if (!takes(parser, "USING ("))
        return false;
    join->using = parse_name_list(parser);
    expect(parser, ")");
    if (allows(parser, SYNTAX_ONLY) && takes(parser, "AS"))
        join->using_alias = parse_name(parser, "an alias");
    return true;
}

/* In standard SQL, "a JOIN b JOIN c ON x ON y" joins a to the join of b and c. */
static void parse_right_side(Parser *parser, SqlSource *join)
{
    join->right = parse_source(parser);
    if (join->natural)
        return;
    if (allows(parser, SYNTAX_FLAT_JOINS | SYNTAX_OPTIONAL_ON)) {
        takes_join_condition(parser, join);
        return;
    }
    while (join->join != JOIN_CROSS && !takes_join_condition(parser, join)) {
        SqlSource *inner = takes_join(parser, join->right);
        if (!inner) {
            parser_expected(parser, "ON or USING");
            return;
        }
        parser_descend(parser);
        parse_right_side(parser, inner);
        parser_ascend(parser);
        join->right = inner;
    }
}

static SqlSource *parse_joins(Parser *parser)
{
    unsigned outer_height = parser_begin_tree(parser);
    SqlSource *source = parse_source(parser);
    for (SqlSource *join; (join = takes_join(parser, source)); source = join)
        parse_right_side(parser, join);
    parser_end_tree(parser, outer_height);
    return source;
}

SqlSource *parse_from(Parser *parser)
{
    SqlSource *source = parse_joins(parser);
    while (takes(parser, ",")) {
        source = new_join(parser, JOIN_COMMA, source);
        source->right = parse_joins(parser);
    }
    return source;
}
