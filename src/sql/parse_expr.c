/* Operators, by precedence climbing over the dialect's table. */
#include "sql/parser_internal.h"

static const SqlOperator *sees_operator(const Parser *parser, bool prefix)
{
    const SqlToken *token = parser->at;
    if (!token->key[0] || token->key[0] == ',' || token->key[0] == ')')
        return NULL;
    for (const SqlOperator *op = parser->dialect->operators; op->spelling; op++)
        if (sees(parser, op->spelling) && (op->form == FORM_PREFIX) == prefix)
            return op;
    return NULL;
}

static SqlExpr *parse_quantified(Parser *parser)
{
    SqlExpr *quantified = sql_new_expr(parser->arena, EXPR_QUANTIFIED, parser->at->offset);
    quantified->text = sql_token_is(advance(parser), "ALL") ? "ALL" : "ANY";
    if (sees_subquery(parser)) {
        quantified->query = parse_subquery(parser);
    } else {
        expect(parser, "(");
        parse_expr_list(parser, &quantified->args);
        expect(parser, ")");
    }
    return quantified;
}

static void add_operand(Parser *parser, SqlExpr *operation, SqlPrecedence floor)
{
    bool quantified = allows(parser, SYNTAX_QUANTIFIERS) &&
                      (sees(parser, "ANY (") || sees(parser, "ALL (") || sees(parser, "SOME ("));
    VEC_PUSH(parser->arena, &operation->args,
             quantified ? parse_quantified(parser) : parse_expr_above(parser, floor));
}

static void parse_in(Parser *parser, SqlExpr *in)
{
    if (sees_subquery(parser))
        in->query = parse_subquery(parser);
    else if (!sees(parser, "(") && allows(parser, SYNTAX_IN_TABLE))
        in->query = sql_select_star(parser->arena, parse_table(parser));
    else
        parse_enclosed_list(parser, &in->args);
}

/* Where IS takes any operand, "x IS NULL" still becomes the node that it is in other dialects. */
static void recognize_null_test(const Parser *parser, SqlExpr *operation)
{
    if (sql_is_op(operation, OP_SAME) && operation->args.items[1]->kind == EXPR_NULL) {
        operation->op = sql_operator_for(parser->dialect, OP_IS_NULL, operation->op->negated);
        operation->args.count = 1;
    }
}

/* Reads what follows an operator that has `left` before it. */
static SqlExpr *parse_operation(Parser *parser, const SqlOperator *op, SqlExpr *left)
{
    SqlExpr *operation = sql_operation(parser->arena, op, left, NULL);
    switch (op->form) {
    case FORM_INFIX:
        add_operand(parser, operation, op->precedence);
        recognize_null_test(parser, operation);
        break;
    case FORM_CHAIN:
        do
            add_operand(parser, operation, op->precedence);
        while (takes(parser, op->spelling));
        break;
    case FORM_PATTERN:
        add_operand(parser, operation, op->precedence);
        if (takes(parser, "ESCAPE"))
            add_operand(parser, operation, op->precedence);
        break;
    case FORM_BETWEEN:
        takes(parser, "ASYMMETRIC");
        add_operand(parser, operation, BINDS_AND);
        expect(parser, "AND");
        add_operand(parser, operation, op->precedence);
        break;
    case FORM_IN: parse_in(parser, operation); break;
    case FORM_COLLATE: operation->path = parse_path(parser, "a collation"); break;
    case FORM_PREFIX:
    case FORM_POSTFIX: break;
    }
    return operation;
}

static SqlExpr *parse_prefixed(Parser *parser)
{
    const SqlOperator *op = sees_operator(parser, true);
    if (!op)
        return parse_term(parser);
    uint32_t offset = advance(parser)->offset;
    parser_descend(parser);
    SqlExpr *operation =
        sql_operation(parser->arena, op, parse_expr_above(parser, op->precedence), NULL);
    parser_ascend(parser);
    operation->offset = offset;
    return operation;
}

SqlExpr *parse_expr_above(Parser *parser, SqlPrecedence floor)
{
    unsigned outer_height = parser_begin_tree(parser);
    SqlExpr *expr = parse_prefixed(parser);
    for (const SqlOperator *op; (op = sees_operator(parser, false)) && op->precedence > floor;) {
        takes(parser, op->spelling);
        bool may_chain = op->form == FORM_BETWEEN; /* in its own lower bound */
        if (may_chain)
            parser_descend(parser);
        expr = parse_operation(parser, op, expr);
        if (may_chain)
            parser_ascend(parser);
        parser_grow_tree(parser);
    }
    parser_end_tree(parser, outer_height);
    return expr;
}

SqlExpr *parse_expr(Parser *parser)
{
    parser_descend(parser);
    SqlExpr *expr = parse_expr_above(parser, BINDS_ANY);
    parser_ascend(parser);
    return expr;
}

void parse_expr_list(Parser *parser, SqlExprList *list)
{
    do
        VEC_PUSH(parser->arena, list, parse_expr(parser));
    while (takes_comma(parser));
}

void parse_enclosed_list(Parser *parser, SqlExprList *list)
{
    expect(parser, "(");
    if (!sees(parser, ")"))
        parse_expr_list(parser, list);
    expect(parser, ")");
}
