/* The parser's cursor, and the rules that its files share.
 *
 *   parser.c       the cursor, errors, names, and the statement as a whole
 *   parse_query.c  WITH, VALUES, set operations, ORDER BY, LIMIT
 *   parse_select.c one SELECT; parse_star.c, what may follow its *
 *   parse_from.c   tables and joins
 *   parse_expr.c   operators, by precedence climbing over the dialect's table
 *   parse_term.c   operands: literals, names, CASE, CAST, subqueries
 *   parse_call.c   arguments, FILTER and windows
 *   parse_type.c   type names
 *
 * No rule returns NULL or needs its result checked. The first error is recorded and moves the
 * cursor to the end of the input, where nothing matches, so every rule soon returns what it has. */
#pragma once

#include "base/text.h"
#include "sql/build.h"
#include "sql/parser.h"

typedef struct {
    Arena *arena;
    const SqlDialect *dialect;
    const char *source;
    const SqlToken *first, *at, *end;
    unsigned depth;  /* of rules that call themselves */
    unsigned height; /* of the tallest tree since parser_begin_tree */
    bool failed;
    Error *error;
} Parser;

static inline bool allows(const Parser *parser, unsigned syntax)
{
    return parser->dialect->syntax & syntax;
}

static inline bool writes(const Parser *parser, unsigned way)
{
    return parser->dialect->writing & way;
}

/* A phrase is tokens separated by spaces, with words in upper case: "GROUP BY", "( * )". */
size_t parser_match(const SqlToken *at, const char *phrase);

/* Whether `phrase` comes next. */
static inline bool sees(const Parser *parser, const char *phrase)
{
    return parser->at->key[0] == phrase[0] && parser_match(parser->at, phrase);
}

/* Consumes `phrase` if it comes next. */
static inline bool takes(Parser *parser, const char *phrase)
{
    size_t length = parser->at->key[0] == phrase[0] ? parser_match(parser->at, phrase) : 0;
    parser->at += length;
    return length > 0;
}

/* Consumes and returns the first of the NULL-terminated `phrases` that comes next; or NULL. */
const char *takes_one_of(Parser *parser, const char *const *phrases);
#define TAKES_ONE_OF(parser, ...) takes_one_of((parser), (const char *const[]){__VA_ARGS__, NULL})

void expect(Parser *parser, const char *phrase);

/* Consumes and returns the next token, unless it is the end. */
const SqlToken *advance(Parser *parser);

/* The token after the next one. */
const SqlToken *peek_second(const Parser *parser);

/* Records an error at the cursor, unless there is one already. `hint` may be NULL. */
void parser_fail(Parser *parser, ErrorCode code, const char *hint, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void parser_expected(Parser *parser, const char *what);
void parser_refuse_write(Parser *parser, const char *what);

/* Bracket each rule that calls itself, to bound the parser's own stack. */
void parser_descend(Parser *parser);
void parser_ascend(Parser *parser);

/* A loop such as a + b + c grows a tall tree without any recursion here, but every later pass
 * recurses over it. Bracket such a loop with begin and end, and call grow for each level added. */
unsigned parser_begin_tree(Parser *parser);
void parser_grow_tree(Parser *parser);
void parser_end_tree(Parser *parser, unsigned outer_height);

bool sees_name(const Parser *parser);
SqlName parse_name(Parser *parser, const char *what);
/* A name in a place where even a reserved word can only be a name. */
SqlName parse_label(Parser *parser);
SqlNames parse_name_list(Parser *parser);
SqlNames parse_path(Parser *parser, const char *what);
SqlName parse_alias(Parser *parser, bool of_column);

/* Whether the next token is a "(" that holds a query rather than an expression or a join. */
bool sees_subquery(const Parser *parser);
SqlQuery *parse_query(Parser *parser);
SqlQuery *parse_subquery(Parser *parser);
/* Each follows its first word: SELECT, or FROM. */
SqlQuery *parse_select(Parser *parser, uint32_t offset);
SqlQuery *parse_from_first(Parser *parser);
SqlOrder parse_order_by(Parser *parser);

/* Whether a list goes on: a comma, unless the dialect lets one end the list and it does. */
bool takes_comma(Parser *parser);
void parse_star_changes(Parser *parser, SqlExpr *star);

SqlSource *parse_from(Parser *parser);
SqlSource *parse_table(Parser *parser);

SqlExpr *parse_expr(Parser *parser);
/* An expression whose operators all bind tighter than `floor`. */
SqlExpr *parse_expr_above(Parser *parser, SqlPrecedence floor);
void parse_expr_list(Parser *parser, SqlExprList *list);
/* "(", any number of expressions, ")". */
void parse_enclosed_list(Parser *parser, SqlExprList *list);
SqlExpr *parse_term(Parser *parser);

/* The rest of a call, from its "(". */
SqlExpr *parse_call(Parser *parser, SqlNames name);
SqlWindow *parse_window(Parser *parser);

SqlTypeName *parse_type(Parser *parser);
/* The same, but a name that the dialect's CAST lacks becomes the one that it has. */
SqlTypeName *parse_cast_type(Parser *parser);
/* Text in the character set that is named next. */
SqlTypeName *parse_character_set(Parser *parser);
/* DAY, MONTHS, HOUR_MINUTE and the like. */
bool is_time_unit(const SqlToken *token);
/* DATE '2026-01-01' and the like; NULL, with nothing consumed, if something else comes next. */
SqlExpr *parse_typed_literal(Parser *parser);
