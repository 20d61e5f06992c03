/* Type names. Only words and numbers that were checked here reach `modifiers`, which the printer
 * writes out as it stands. */
#include "sql/parser_internal.h"

static const char INTERVAL_FIELDS[] = "YEAR MONTH DAY HOUR MINUTE SECOND";

static void append_word(GString *modifiers, const char *word)
{
    if (word)
        g_string_append(g_string_append_c(modifiers, ' '), word);
}

static void parse_size(Parser *parser, GString *modifiers)
{
    if (!takes(parser, "("))
        return;
    g_string_append_c(modifiers, '(');
    for (;;) {
        g_string_append(modifiers, text_or(TAKES_ONE_OF(parser, "-", "+"), ""));
        if (parser->at->kind != TOKEN_NUMBER)
            parser_expected(parser, "a number");
        g_string_append(modifiers, advance(parser)->text);
        if (!takes(parser, ","))
            break;
        g_string_append(modifiers, ", ");
    }
    expect(parser, ")");
    g_string_append_c(modifiers, ')');
}

static void parse_interval_fields(Parser *parser, GString *modifiers)
{
    if (!text_in_words(parser->at->key, INTERVAL_FIELDS))
        return;
    append_word(modifiers, advance(parser)->key);
    if (sees(parser, "TO") && text_in_words(peek_second(parser)->key, INTERVAL_FIELDS)) {
        append_word(modifiers, advance(parser)->key);
        append_word(modifiers, advance(parser)->key);
    }
    parse_size(parser, modifiers);
}

static void parse_standard_modifiers(Parser *parser, const char *name, GString *modifiers)
{
    if (text_equal(name, "double"))
        append_word(modifiers, TAKES_ONE_OF(parser, "PRECISION"));
    if (text_equal(name, "national"))
        append_word(modifiers, TAKES_ONE_OF(parser, "CHARACTER", "CHAR"));
    if (text_in_words(name, "character char nchar national bit"))
        append_word(modifiers, TAKES_ONE_OF(parser, "VARYING"));
    if (text_equal(name, "interval"))
        parse_interval_fields(parser, modifiers);
    parse_size(parser, modifiers);
    if (text_in_words(name, "time timestamp"))
        append_word(modifiers, TAKES_ONE_OF(parser, "WITH TIME ZONE", "WITHOUT TIME ZONE"));
}

/* PostgreSQL ignores the bounds of an array type. */
static void parse_array_bounds(Parser *parser, GString *modifiers)
{
    bool is_array = takes(parser, "ARRAY");
    while (takes(parser, "[")) {
        if (parser->at->kind == TOKEN_NUMBER)
            advance(parser);
        expect(parser, "]");
        is_array = true;
    }
    g_string_append(modifiers, is_array ? "[]" : "");
}

SqlTypeName *parse_type(Parser *parser)
{
    SqlTypeName *type = ARENA_NEW(parser->arena, SqlTypeName);
    g_autoptr(GString) modifiers = g_string_new(NULL);
    type->name = parse_name(parser, "a type");
    if (allows(parser, SYNTAX_FREE_TYPE_NAMES)) {
        while (parser->at->kind == TOKEN_WORD && !parser->at->reserved)
            append_word(modifiers, advance(parser)->key);
        parse_size(parser, modifiers);
    } else {
        if (takes(parser, ".")) {
            type->schema = type->name;
            type->name = parse_label(parser);
        }
        parse_standard_modifiers(parser, type->name.text, modifiers);
        parse_array_bounds(parser, modifiers);
    }
    type->modifiers = arena_strdup(parser->arena, modifiers->str);
    return type;
}

/* Only a look ahead tells a type's name from a column's. */
static bool sees_typed_literal(const Parser *parser)
{
    const SqlToken *next = peek_second(parser);
    if (sql_token_is(next, "(") && next->closer)
        next += next->closer + 1;
    next += parser_match(next, "WITH TIME ZONE") + parser_match(next, "WITHOUT TIME ZONE") +
            parser_match(next, "PRECISION") + parser_match(next, "VARYING");
    return next->kind == TOKEN_STRING && !parser->at->reserved;
}

SqlExpr *parse_typed_literal(Parser *parser)
{
    if (!sees_typed_literal(parser))
        return NULL;
    SqlExpr *cast = sql_new_expr(parser->arena, EXPR_CAST, parser->at->offset);
    cast->target = parse_type(parser);
    if (parser->at->kind != TOKEN_STRING)
        parser_expected(parser, "a string");
    SqlExpr *value = sql_new_expr(parser->arena, EXPR_STRING, parser->at->offset);
    value->text = advance(parser)->text;
    VEC_PUSH(parser->arena, &cast->args, value);
    cast->spelled_out = true;
    if (text_equal(cast->target->name.text, "interval") && !*cast->target->modifiers) {
        GString *fields = arena_string(parser->arena);
        parse_interval_fields(parser, fields);
        cast->target->modifiers = fields->str;
    }
    return cast;
}
