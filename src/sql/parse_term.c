/* Operands: literals, names, CASE, CAST, arrays and subqueries, with their casts and subscripts. */
#include "sql/parser_internal.h"

/* Reserved words that ask about the session. They parse as calls, which the binder then refuses. */
static const char SESSION_WORDS[] = "current_catalog current_path current_role current_schema "
                                    "current_user session_user system_user user";

static SqlExpr *new_expr(Parser *parser, SqlExprKind kind)
{
    return sql_new_expr(parser->arena, kind, parser->at->offset);
}

static SqlExpr *parse_literal(Parser *parser, SqlExprKind kind)
{
    SqlExpr *literal = new_expr(parser, kind);
    const SqlToken *token = advance(parser);
    literal->text = token->kind == TOKEN_WORD ? token->key : token->text;
    return literal;
}

static void add_arg(Parser *parser, SqlExpr *expr)
{
    VEC_PUSH(parser->arena, &expr->args, parse_expr(parser));
}

static SqlExpr *parse_case(Parser *parser)
{
    SqlExpr *choice = new_expr(parser, EXPR_CASE);
    advance(parser);
    choice->has_subject = !sees(parser, "WHEN");
    if (choice->has_subject)
        add_arg(parser, choice);
    do {
        expect(parser, "WHEN");
        add_arg(parser, choice);
        expect(parser, "THEN");
        add_arg(parser, choice);
    } while (sees(parser, "WHEN"));
    choice->has_else = takes(parser, "ELSE");
    if (choice->has_else)
        add_arg(parser, choice);
    expect(parser, "END");
    return choice;
}

/* `separator` stands between the value and the type. */
static SqlExpr *parse_cast(Parser *parser, const char *separator)
{
    SqlExpr *cast = new_expr(parser, EXPR_CAST);
    cast->text = sql_token_is(advance(parser), "TRY_CAST") ? "TRY_CAST" : NULL;
    expect(parser, "(");
    add_arg(parser, cast);
    if (writes(parser, WRITES_CONVERT) && takes(parser, "USING")) {
        cast->target = parse_character_set(parser);
    } else {
        expect(parser, separator);
        cast->target = parse_cast_type(parser);
    }
    expect(parser, ")");
    return cast;
}

static SqlExpr *parse_query_operand(Parser *parser, SqlExprKind kind)
{
    SqlExpr *operand = new_expr(parser, kind);
    if (kind != EXPR_SUBQUERY)
        advance(parser);
    /* The expression that holds it has counted this level of nesting already. */
    parser_ascend(parser);
    operand->query = parse_subquery(parser);
    parser_descend(parser);
    return operand;
}

static SqlExpr *parse_array_elements(Parser *parser)
{
    SqlExpr *array = new_expr(parser, EXPR_ARRAY);
    expect(parser, "[");
    parser_descend(parser);
    if (!sees(parser, "]"))
        do
            VEC_PUSH(parser->arena, &array->args,
                     sees(parser, "[") && !allows(parser, SYNTAX_BRACKET_LITERALS)
                         ? parse_array_elements(parser)
                         : parse_expr(parser));
        while (takes_comma(parser));
    parser_ascend(parser);
    expect(parser, "]");
    return array;
}

static SqlExpr *parse_struct(Parser *parser)
{
    SqlExpr *record = new_expr(parser, EXPR_STRUCT);
    expect(parser, "{");
    for (bool goes_on = !sees(parser, "}"); goes_on; goes_on = takes_comma(parser)) {
        const char *key =
            parser->at->kind == TOKEN_STRING ? advance(parser)->text : parse_label(parser).text;
        VEC_PUSH(parser->arena, &record->args, sql_literal(parser->arena, EXPR_STRING, key));
        expect(parser, ":");
        add_arg(parser, record);
    }
    expect(parser, "}");
    return record;
}

static SqlExpr *parse_parenthesized(Parser *parser)
{
    if (sees_subquery(parser))
        return parse_query_operand(parser, EXPR_SUBQUERY);
    SqlExpr *row = new_expr(parser, EXPR_ROW);
    expect(parser, "(");
    parse_expr_list(parser, &row->args);
    expect(parser, ")");
    if (row->args.count > 1)
        return row;
    row->args.items[0]->parenthesized = true;
    return row->args.items[0];
}

static SqlExpr *parse_explicit_row(Parser *parser)
{
    SqlExpr *row = new_expr(parser, EXPR_ROW);
    advance(parser);
    row->spelled_out = true;
    parse_enclosed_list(parser, &row->args);
    return row;
}

static SqlNames take_function_word(Parser *parser)
{
    SqlNames name = {0};
    VEC_PUSH(parser->arena, &name, parse_label(parser));
    return name;
}

static bool sees_bare_call(const Parser *parser)
{
    const SqlToken *token = parser->at;
    if (token->reserved && text_in_words(token->key, SESSION_WORDS))
        return true;
    const SqlFunction *function = sql_function_named(parser->dialect, token->text);
    return function && function->flags & FUNCTION_BARE;
}

static SqlExpr *parse_bare_call(Parser *parser)
{
    SqlExpr *call = new_expr(parser, EXPR_CALL);
    call->path = take_function_word(parser);
    call->call->bare = true;
    return call;
}

static SqlExpr *parse_named(Parser *parser)
{
    SqlExpr *named = new_expr(parser, EXPR_COLUMN);
    named->path = parse_path(parser, "an expression");
    if (sees(parser, "("))
        return parse_call(parser, named->path);
    if (takes(parser, ". *"))
        named->kind = EXPR_STAR;
    return named;
}

static SqlExpr *parse_word(Parser *parser)
{
    if (sees(parser, "NULL"))
        return parse_literal(parser, EXPR_NULL);
    if (sees(parser, "TRUE") || sees(parser, "FALSE"))
        return parse_literal(parser, EXPR_BOOLEAN);
    if (sees(parser, "CASE"))
        return parse_case(parser);
    if (sees(parser, "CAST (") || (allows(parser, SYNTAX_TRY_CAST) && sees(parser, "TRY_CAST (")))
        return parse_cast(parser, "AS");
    if (writes(parser, WRITES_CONVERT) && sees(parser, "CONVERT ("))
        return parse_cast(parser, ",");
    if (sees(parser, "EXISTS ("))
        return parse_query_operand(parser, EXPR_EXISTS);
    if (allows(parser, SYNTAX_ARRAYS)) {
        if (sees(parser, "ARRAY ("))
            return parse_query_operand(parser, EXPR_ARRAY);
        if ((parser->at->reserved || sees(parser, "ARRAY [")) && takes(parser, "ARRAY"))
            return parse_array_elements(parser);
        if (sees(parser, "ROW ("))
            return parse_explicit_row(parser);
    }
    SqlExpr *typed = allows(parser, SYNTAX_TYPED_LITERALS) ? parse_typed_literal(parser) : NULL;
    if (typed)
        return typed;
    bool has_arguments = sql_token_is(peek_second(parser), "(");
    if (has_arguments && parser->at->reserved &&
        (sees_bare_call(parser) || sql_function_named(parser->dialect, parser->at->text)))
        return parse_call(parser, take_function_word(parser));
    return !has_arguments && sees_bare_call(parser) ? parse_bare_call(parser) : parse_named(parser);
}

static SqlExpr *parse_primary(Parser *parser)
{
    switch (parser->at->kind) {
    case TOKEN_NUMBER: return parse_literal(parser, EXPR_NUMBER);
    case TOKEN_STRING: return parse_literal(parser, EXPR_STRING);
    case TOKEN_BYTES: return parse_literal(parser, EXPR_BYTES);
    case TOKEN_WORD: return parse_word(parser);
    default: break;
    }
    if (allows(parser, SYNTAX_BRACKET_LITERALS) && sees(parser, "["))
        return parse_array_elements(parser);
    if (allows(parser, SYNTAX_BRACKET_LITERALS) && sees(parser, "{"))
        return parse_struct(parser);
    return sees(parser, "(") ? parse_parenthesized(parser) : parse_named(parser);
}

static void add_slice_bound(Parser *parser, SqlExpr *subscript)
{
    if (sees(parser, ":") || sees(parser, "]"))
        VEC_PUSH(parser->arena, &subscript->args, sql_literal(parser->arena, EXPR_KEYWORD, ""));
    else
        add_arg(parser, subscript);
}

static void parse_subscript(Parser *parser, SqlExpr *subscript)
{
    if (sees(parser, "]"))
        parser_expected(parser, "a subscript");
    add_slice_bound(parser, subscript);
    if (takes(parser, ":"))
        add_slice_bound(parser, subscript);
    expect(parser, "]");
}

static SqlExpr *wrap(Parser *parser, SqlExprKind kind, SqlExpr *operand)
{
    SqlExpr *wrapper = sql_new_expr(parser->arena, kind, operand->offset);
    VEC_PUSH(parser->arena, &wrapper->args, operand);
    parser_grow_tree(parser);
    return wrapper;
}

/* x:a.b is x['a']['b']. A key keeps its case, even where a name would not. */
static SqlExpr *parse_path_step(Parser *parser, SqlExpr *operand)
{
    SqlExpr *step = wrap(parser, EXPR_SUBSCRIPT, operand);
    const SqlToken *token = parser->at;
    SqlName key = parse_label(parser);
    VEC_PUSH(parser->arena, &step->args,
             sql_literal(parser->arena, EXPR_STRING,
                         key.quoted ? key.text
                                    : arena_strndup(parser->arena, parser->source + token->offset,
                                                    token->end - token->offset)));
    return step;
}

SqlExpr *parse_term(Parser *parser)
{
    SqlExpr *term = parse_primary(parser);
    for (;;) {
        if (allows(parser, SYNTAX_COLON_CAST) && takes(parser, "::")) {
            term = wrap(parser, EXPR_CAST, term);
            term->target = parse_cast_type(parser);
        } else if (allows(parser, SYNTAX_COLON_PATHS) &&
                   (takes(parser, ":") || (term->kind == EXPR_SUBSCRIPT && takes(parser, ".")))) {
            term = parse_path_step(parser, term);
        } else if (allows(parser, SYNTAX_ARRAYS | SYNTAX_COLON_PATHS) && takes(parser, "[")) {
            term = wrap(parser, EXPR_SUBSCRIPT, term);
            parse_subscript(parser, term);
        } else if (allows(parser, SYNTAX_ARRAYS) && takes(parser, ".")) {
            term = wrap(parser, EXPR_MEMBER, term);
            VEC_PUSH(parser->arena, &term->path, parse_label(parser));
        } else {
            return term;
        }
    }
}
