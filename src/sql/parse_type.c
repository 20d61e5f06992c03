/* Type names. Only words and numbers that were checked here reach `modifiers`, which the printer
 * writes out as it stands. */
#include "sql/parser_internal.h"

static const char INTERVAL_FIELDS[] = "YEAR MONTH DAY HOUR MINUTE SECOND";

static const char TIME_UNITS[] =
    "year years y yy yyyy yr yrs quarter quarters q qtr month months mm mon mons week weeks w wk "
    "woy weekofyear weekiso isoweek day days d dd dayofmonth dayofweek dayofweekiso dow dw weekday "
    "dayofyear doy yearofweek hour hours h hh hr hrs minute minutes m mi min mins second seconds s "
    "sec secs millisecond milliseconds ms microsecond microseconds us nanosecond nanoseconds ns "
    "decade decades century centuries epoch epoch_second epoch_millisecond epoch_microsecond "
    "epoch_nanosecond timezone_hour timezone_minute year_month day_hour day_minute day_second "
    "day_microsecond hour_minute hour_second hour_microsecond minute_second minute_microsecond "
    "second_microsecond";

bool is_time_unit(const SqlToken *token)
{
    return token->kind == TOKEN_WORD && text_in_words(token->key, TIME_UNITS);
}

/* Short forms are left out, since after an interval they are more likely an alias. */
static bool sees_interval_field(const Parser *parser)
{
    enum { LONGEST_SHORT_FORM = 3 };
    return text_in_words(parser->at->key, INTERVAL_FIELDS) ||
           (allows(parser, SYNTAX_LOOSE_INTERVALS) && is_time_unit(parser->at) &&
            strlen(parser->at->key) > LONGEST_SHORT_FORM);
}

static void append_word(GString *modifiers, const char *word)
{
    if (word)
        g_string_append(g_string_append_c(modifiers, ' '), word);
}

/* The inside of STRUCT(a INTEGER, b VARCHAR[]) and its kin: words, numbers and brackets only. */
static void parse_inner_types(Parser *parser, GString *modifiers)
{
    const SqlToken *closer = parser->at + parser->at->closer;
    for (bool follows_word = false; parser->at <= closer && !parser->failed;) {
        const SqlToken *token = parser->at;
        bool is_word = token->kind == TOKEN_WORD || token->kind == TOKEN_NUMBER;
        if (token->reserved ? !text_in_words(token->key, "ARRAY ROW WITH")
                            : !is_word && !text_in_words(token->key, "( ) [ ] ,"))
            parser_expected(parser, "a type");
        g_string_append_printf(modifiers, "%s%s%s", is_word && follows_word ? " " : "", token->text,
                               sees(parser, ",") ? " " : "");
        follows_word = is_word;
        advance(parser);
    }
}

static void parse_size(Parser *parser, GString *modifiers)
{
    if (allows(parser, SYNTAX_TRY_CAST) && parser->at->closer &&
        peek_second(parser)->kind == TOKEN_WORD) {
        parse_inner_types(parser, modifiers);
        return;
    }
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
    if (!sees_interval_field(parser))
        return;
    append_word(modifiers, advance(parser)->key);
    if (sees(parser, "TO") && text_in_words(peek_second(parser)->key, INTERVAL_FIELDS)) {
        append_word(modifiers, advance(parser)->key);
        append_word(modifiers, advance(parser)->key);
    }
    parse_size(parser, modifiers);
}

SqlTypeName *parse_character_set(Parser *parser)
{
    SqlTypeName *type = ARENA_NEW(parser->arena, SqlTypeName);
    if (parser->at->kind != TOKEN_WORD)
        parser_expected(parser, "a character set");
    *type = (SqlTypeName){
        .name.text = "char",
        .modifiers = arena_printf(parser->arena, " CHARACTER SET %s", advance(parser)->key)};
    return type;
}

static void parse_standard_modifiers(Parser *parser, const char *name, GString *modifiers)
{
    /* MariaDB's CAST does without the second word of these. */
    bool is_terse = writes(parser, WRITES_CONVERT);
    if (text_equal_folded(name, "double") && takes(parser, "PRECISION") && !is_terse)
        append_word(modifiers, "PRECISION");
    if (is_terse && text_in_words(name, "signed unsigned"))
        TAKES_ONE_OF(parser, "INTEGER", "INT");
    if (text_equal_folded(name, "national"))
        append_word(modifiers, TAKES_ONE_OF(parser, "CHARACTER", "CHAR"));
    if (text_in_words(name, "character char nchar national bit"))
        append_word(modifiers, TAKES_ONE_OF(parser, "VARYING"));
    if (text_equal_folded(name, "interval"))
        parse_interval_fields(parser, modifiers);
    parse_size(parser, modifiers);
    if (is_terse && TAKES_ONE_OF(parser, "CHARSET", "CHARACTER SET"))
        g_string_append(modifiers, parse_character_set(parser)->modifiers);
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
    bool is_known =
        parser->dialect->types && parser->at->reserved && parser->dialect->names & NAMES_UNSETTLED;
    type->name = is_known ? parse_label(parser) : parse_name(parser, "a type");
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

SqlTypeName *parse_cast_type(Parser *parser)
{
    SqlTypeName *type = parse_type(parser);
    for (const SqlTypeAlias *alias = parser->dialect->type_aliases; alias && alias->written;
         alias++)
        if (text_in_words(type->name.text, alias->written)) {
            type->name.text = alias->meant;
            type->modifiers = text_or(type->modifiers, text_or(alias->size, ""));
        }
    return type;
}

/* INTERVAL 3 DAY, INTERVAL (n + 1) DAY; or NULL, with nothing consumed. */
static SqlExpr *parse_loose_interval(Parser *parser)
{
    const SqlToken *next = peek_second(parser);
    bool is_plain = next->kind == TOKEN_STRING && !writes(parser, WRITES_CONVERT);
    if (!allows(parser, SYNTAX_LOOSE_INTERVALS) || !sees(parser, "INTERVAL") || is_plain ||
        !(parser->at->reserved || next->kind == TOKEN_NUMBER || next->closer))
        return NULL;
    SqlExpr *cast = sql_new_expr(parser->arena, EXPR_CAST, parser->at->offset);
    cast->target = ARENA_NEW(parser->arena, SqlTypeName);
    cast->target->name = parse_label(parser);
    cast->spelled_out = true;
    VEC_PUSH(parser->arena, &cast->args, parse_expr(parser));
    if (!sees_interval_field(parser))
        parser_expected(parser, "a unit such as DAY");
    cast->target->modifiers = arena_printf(parser->arena, " %s", advance(parser)->key);
    return cast;
}

/* Only a look ahead tells a type's name from a column's. */
static bool sees_typed_literal(const Parser *parser)
{
    const SqlToken *next = peek_second(parser);
    if (sql_token_is(next, "(") && next->closer)
        next += next->closer + 1;
    next += parser_match(next, "WITH TIME ZONE") + parser_match(next, "WITHOUT TIME ZONE") +
            parser_match(next, "PRECISION") + parser_match(next, "VARYING");
    /* Where a string may be an alias, only a type's name makes it a literal. */
    return next->kind == TOKEN_STRING && !parser->at->reserved &&
           (!allows(parser, SYNTAX_STRING_NAMES) ||
            text_in_words(parser->at->key, "DATE TIME TIMESTAMP"));
}

SqlExpr *parse_typed_literal(Parser *parser)
{
    SqlExpr *interval = parse_loose_interval(parser);
    if (interval || !sees_typed_literal(parser))
        return interval;
    SqlExpr *cast = sql_new_expr(parser->arena, EXPR_CAST, parser->at->offset);
    cast->target = parse_type(parser);
    if (parser->at->kind != TOKEN_STRING)
        parser_expected(parser, "a string");
    SqlExpr *value = sql_new_expr(parser->arena, EXPR_STRING, parser->at->offset);
    value->text = advance(parser)->text;
    VEC_PUSH(parser->arena, &cast->args, value);
    cast->spelled_out = true;
    if (text_equal_folded(cast->target->name.text, "interval") && !*cast->target->modifiers) {
        GString *fields = arena_string(parser->arena);
        parse_interval_fields(parser, fields);
        cast->target->modifiers = fields->str;
    }
    return cast;
}
