#include "sql/parser_internal.h"

#include <stdarg.h>

enum { TALLEST_TREE = 1000 };

static const char COMMANDS[] =
    "abort alter analyse analyze attach begin call checkpoint close cluster comment commit copy "
    "deny desc describe summarize export flush force get handler install kill optimize put rename "
    "repair undrop "
    "create deallocate declare delete detach discard do drop end execute explain fetch grant "
    "import insert listen load lock merge move notify pragma prepare reassign refresh reindex "
    "release replace reset revoke rollback savepoint security set show start truncate unlisten "
    "update upsert use vacuum";

/* Words that may be names, but that start a clause when they follow a table or a column. */
static const char CLAUSE_WORDS[] =
    "cross fetch full indexed inner left limit natural offset outer right tablesample window";

bool sql_starts_command(const SqlToken *token)
{
    return token->kind == TOKEN_WORD && text_in_words(token->key, COMMANDS);
}

size_t parser_match(const SqlToken *at, const char *phrase)
{
    for (size_t count = 1;; count++, at++) {
        const char *key = at->key;
        while (*key && *key == *phrase) {
            key++;
            phrase++;
        }
        if (*key || key == at->key || (*phrase && *phrase != ' '))
            return 0;
        if (!*phrase++)
            return count;
    }
}

const char *takes_one_of(Parser *parser, const char *const *phrases)
{
    while (*phrases && !takes(parser, *phrases))
        phrases++;
    return *phrases;
}

void expect(Parser *parser, const char *phrase)
{
    if (!takes(parser, phrase) && !parser->failed)
        parser_expected(parser, g_ascii_isalpha(*phrase)
                                    ? phrase
                                    : arena_printf(parser->arena, "\"%s\"", phrase));
}

const SqlToken *advance(Parser *parser)
{
    return parser->at == parser->end ? parser->at : parser->at++;
}

const SqlToken *peek_second(const Parser *parser)
{
    return parser->at == parser->end ? parser->at : parser->at + 1;
}

void parser_fail(Parser *parser, ErrorCode code, const char *hint, const char *format, ...)
{
    if (parser->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error_set(parser->error, code, "%s", message);
    error_hint(parser->error, "%s", hint ? hint : "");
    sql_locate_error(parser->error, parser->source, parser->at->offset);
    parser->failed = true;
    parser->at = parser->end;
}

static const char *hint_for_unexpected(const Parser *parser)
{
    const SqlToken *token = parser->at;
    StringList clauses = text_words(parser->arena, "select from where group having order limit");
    VEC_EACH (clause, clauses)
        if (token->kind == TOKEN_WORD && text_distance(token->text, clause) == 1)
            return arena_printf(parser->arena, "Did you mean %s?",
                                (char *)arena_adopt(parser->arena, g_ascii_strup(clause, -1)));
    if (token->kind == TOKEN_SYMBOL && strchr("?$:@", token->key[0]) && !token->key[1])
        return "Parameters are not supported; write the value itself.";
    for (ptrdiff_t back = 0; back <= MIN(token - parser->first, 3); back++)
        if (text_in_words(token[-back].key, "ILIKE EXTRACT TOP INTERVAL :: ||"))
            return parser->dialect->advice;
    return arena_printf(
        parser->arena, "Check the query against %s's syntax%s.%s", parser->dialect->title,
        !token->reserved ? ""
        : parser->dialect->lexis & LEXIS_BACKTICKS
            ? "; a name that is a keyword needs backticks"
            : "; a name that is a keyword needs double quotes",
        parser->dialect->names & NAMES_UNSETTLED
            ? " If it is valid there, Querent does not read that form: write it in standard SQL."
            : "");
}

void parser_expected(Parser *parser, const char *what)
{
    const SqlToken *token = parser->at;
    if (parser->failed)
        return;
    if (token->kind == TOKEN_INVALID) {
        parser_fail(parser, ERROR_SYNTAX, "Check the quotes and comments.", "%s", token->text);
    } else if (token->kind == TOKEN_END) {
        parser_fail(parser, ERROR_SYNTAX, "Complete the query.", "expected %s, but the query ends",
                    what);
    } else {
        const char *written = arena_strndup(parser->arena, parser->source + token->offset,
                                            token->end - token->offset);
        parser_fail(parser, ERROR_SYNTAX, hint_for_unexpected(parser),
                    "expected %s, but found \"%s\"", what,
                    text_excerpt(parser->arena, written, 40));
    }
}

void parser_refuse_write(Parser *parser, const char *what)
{
    parser_fail(parser, ERROR_WRITE,
                text_in_words(what, "SHOW DESCRIBE DESC SUMMARIZE")
                    ? "For tables and columns, use: querent describe"
                    : "Querent only reads. Write a SELECT query.",
                "%s is not a read-only query", what);
}

void parser_descend(Parser *parser)
{
    /* The outermost query and its expressions are not nested in anything. */
    if (++parser->depth > SQL_DEEPEST_NESTING + 1)
        parser_fail(parser, ERROR_LIMIT, "Move inner queries into a WITH clause.",
                    "the query is nested more than %d deep", SQL_DEEPEST_NESTING);
}

void parser_ascend(Parser *parser)
{
    parser->depth--;
}

unsigned parser_begin_tree(Parser *parser)
{
    unsigned outer_height = parser->height;
    parser->height = 0;
    return outer_height;
}

void parser_grow_tree(Parser *parser)
{
    if (++parser->height > TALLEST_TREE)
        parser_fail(parser, ERROR_LIMIT, "Split the expression into several columns.",
                    "the query chains more than %d operations", TALLEST_TREE);
}

void parser_end_tree(Parser *parser, unsigned outer_height)
{
    parser->height = MAX(parser->height, outer_height);
}

bool sees_name(const Parser *parser)
{
    const SqlToken *token = parser->at;
    return (token->kind == TOKEN_WORD && !token->reserved) || token->kind == TOKEN_QUOTED_NAME ||
           (token->kind == TOKEN_STRING && allows(parser, SYNTAX_STRING_NAMES));
}

static SqlName take_name(Parser *parser)
{
    const SqlToken *token = advance(parser);
    return (SqlName){token->text, token->offset, token->kind != TOKEN_WORD};
}

SqlName parse_name(Parser *parser, const char *what)
{
    if (!sees_name(parser))
        parser_expected(parser, what);
    return take_name(parser);
}

SqlName parse_label(Parser *parser)
{
    return parser->at->kind == TOKEN_WORD ? take_name(parser) : parse_name(parser, "a name");
}

bool takes_comma(Parser *parser)
{
    return takes(parser, ",") &&
           !(allows(parser, SYNTAX_SHORTHAND) &&
             (parser->at == parser->end ||
              text_in_words(parser->at->key,
                            "FROM ) ] } ; WHERE GROUP HAVING QUALIFY ORDER LIMIT UNION")));
}

SqlNames parse_name_list(Parser *parser)
{
    SqlNames names = {0};
    do
        VEC_PUSH(parser->arena, &names, parse_name(parser, "a column name"));
    while (takes(parser, ","));
    return names;
}

SqlNames parse_path(Parser *parser, const char *what)
{
    SqlNames path = {0};
    VEC_PUSH(parser->arena, &path, parse_name(parser, what));
    while (!sees(parser, ". *") && takes(parser, "."))
        VEC_PUSH(parser->arena, &path, parse_label(parser));
    return path;
}

SqlName parse_alias(Parser *parser, bool of_column)
{
    if (takes(parser, "AS"))
        return of_column ? parse_label(parser) : parse_name(parser, "an alias");
    /* MySQL joins strings that stand side by side. */
    bool continues_string = parser->at->kind == TOKEN_STRING && parser->at > parser->first &&
                            parser->at[-1].kind == TOKEN_STRING &&
                            parser->dialect->lexis & LEXIS_BACKTICKS;
    if (sees_name(parser) && !continues_string && !text_in_words(parser->at->key, CLAUSE_WORDS))
        return take_name(parser);
    return (SqlName){0};
}

/* This comes before any other judgement, so that nothing in the first statement hides a second. */
static void refuse_second_statement(Parser *parser)
{
    for (const SqlToken *token = parser->at; token < parser->end; token++) {
        if (sql_token_is(token, ";") && token + 1 < parser->end && !sql_token_is(token + 1, ";")) {
            parser->at = token + 1;
            parser_fail(parser, ERROR_MULTIPLE_STATEMENTS, "Send one query at a time.",
                        "the text holds more than one statement");
        }
    }
}

static bool check_text(const char *source, Error *error)
{
    if (strnlen(source, SQL_LONGEST_TEXT + 1) > SQL_LONGEST_TEXT) {
        error_set(error, ERROR_LIMIT, "the query is longer than the limit of 1 MB");
        return error_hint(error, "Put long lists of values in a table, and join to it.");
    }
    if (!g_utf8_validate(source, -1, NULL)) {
        error_set(error, ERROR_SYNTAX, "the query is not UTF-8 text");
        return error_hint(error, "Save it as UTF-8.");
    }
    return true;
}

SqlQuery *sql_parse(Arena *arena, const SqlDialect *dialect, const char *source, Error *error)
{
    if (!check_text(source, error))
        return NULL;
    SqlTokens tokens = sql_tokenize(arena, dialect, source);
    Parser parser = {.arena = arena,
                     .dialect = dialect,
                     .source = source,
                     .first = tokens.items,
                     .at = tokens.items,
                     .end = &tokens.items[tokens.count - 1],
                     .error = error};
    refuse_second_statement(&parser);
    SqlQuery *query = parse_query(&parser);
    if (parser.at != parser.end && !sees(&parser, ";"))
        parser_expected(&parser, "the end of the query");
    return parser.failed ? NULL : query;
}
