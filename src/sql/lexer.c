#include "sql/lexer_internal.h"

#include "base/text.h"

bool lex_invalid(SqlToken *token, const char *reason)
{
    token->kind = TOKEN_INVALID;
    token->text = reason;
    return true;
}

static bool starts_word(char c)
{
    return g_ascii_isalpha(c) || c == '_' || (unsigned char)c >= 0x80;
}

static bool continues_word(char c)
{
    return starts_word(c) || g_ascii_isdigit(c) || c == '$';
}

static bool starts_with(const char *at, const char pair[2])
{
    return at[0] == pair[0] && at[1] == pair[1];
}

/* The text after the block comment that starts at `at`, or NULL if it never ends. */
static const char *skip_block_comment(const char *at, bool nests)
{
    size_t depth = 1;
    for (at += 2; *at;) {
        int change = starts_with(at, "*/") ? -1 : nests && starts_with(at, "/*");
        depth += (size_t)change;
        at += change ? 2 : 1;
        if (depth == 0)
            return at;
    }
    return NULL;
}

/* The length of a byte-order mark or no-break space, which arrive with pasted text; or else 0. */
static size_t invisible_length(const char *at)
{
    if (starts_with(at, "\xC2\xA0"))
        return 2;
    return starts_with(at, "\xEF\xBB") && at[2] == '\xBF' ? 3 : 0;
}

static bool starts_line_comment(const Lexer *lexer, const char *at)
{
    unsigned lexis = lexer->dialect->lexis;
    if (lexis & LEXIS_HASH_COMMENTS)
        return *at == '#' || (starts_with(at, "--") && (unsigned char)at[2] <= ' ');
    return starts_with(at, "--") || (lexis & LEXIS_SLASH_COMMENTS && starts_with(at, "//"));
}

/* MySQL runs what is in such a comment, so to drop it would change the query. */
static bool starts_live_comment(const Lexer *lexer, const char *at)
{
    return lexer->dialect->lexis & LEXIS_HASH_COMMENTS && starts_with(at, "/*") &&
           (at[2] == '!' || starts_with(at + 2, "M!"));
}

/* Stops at the next token, or at a block comment that never ends. */
static const char *skip_blanks(const Lexer *lexer)
{
    bool nests = lexer->dialect->syntax & SYNTAX_NESTED_COMMENTS;
    for (const char *at = lexer->at, *after;; at = after) {
        if (g_ascii_isspace(*at))
            after = at + 1;
        else if (starts_line_comment(lexer, at))
            after = at + strcspn(at, "\r\n");
        else if (starts_with(at, "/*") && !starts_live_comment(lexer, at))
            after = skip_block_comment(at, nests);
        else
            after = at + invisible_length(at);
        if (!after || after == at)
            return at;
    }
}

static const char *take(Lexer *lexer, const char *end)
{
    const char *text = arena_strndup(lexer->arena, lexer->at, (size_t)(end - lexer->at));
    lexer->at = end;
    return text;
}

static bool lex_word(Lexer *lexer, SqlToken *token)
{
    if (!starts_word(*lexer->at))
        return false;
    size_t length = 1;
    while (continues_word(lexer->at[length]) && !invisible_length(lexer->at + length))
        length++;
    char *text = arena_alloc(lexer->arena, 2 * (length + 1));
    char *key = text + length + 1;
    bool keeps_case = lexer->dialect->names & NAMES_IGNORE_CASE;
    for (size_t i = 0; i < length; i++) {
        char c = *lexer->at++;
        key[i] = (char)(g_ascii_islower(c) ? c - 'a' + 'A' : c);
        text[i] = (char)(!keeps_case && g_ascii_isupper(c) ? c - 'A' + 'a' : c);
    }
    *token = (SqlToken){.kind = TOKEN_WORD,
                        .reserved = sql_is_reserved(lexer->dialect, key),
                        .key = key,
                        .text = lexer->dialect->names & NAMES_FOLD_UPPER ? key : text};
    return true;
}

static const char *skip_digits(const char *at)
{
    while (g_ascii_isdigit(*at) ||
           (*at == '_' && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1])))
        at++;
    return at;
}

static const char *skip_number(const char *at)
{
    if (at[0] == '0' && g_ascii_tolower(at[1]) == 'x' && g_ascii_isxdigit(at[2]))
        return at + 2 + strspn(at + 2, "0123456789abcdefABCDEF");
    at = skip_digits(at);
    if (*at == '.')
        at = skip_digits(at + 1);
    if (g_ascii_tolower(*at) != 'e')
        return at;
    const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
    return g_ascii_isdigit(*exponent) ? skip_digits(exponent) : at;
}

static bool lex_number(Lexer *lexer, SqlToken *token)
{
    const char *at = lexer->at;
    if (!g_ascii_isdigit(at[at[0] == '.']))
        return false;
    const char *end = skip_number(at);
    if (continues_word(*end) && !invisible_length(end))
        return lex_invalid(
            token, "a number runs into a word; a name that starts with a digit needs quotes");
    token->kind = TOKEN_NUMBER;
    token->text = take(lexer, end);
    return true;
}

/* A run ends before a comment. It cannot end in a sign unless it has a character that standard SQL
 * lacks, so that "a<-1" is three tokens and "a@-1" is not. */
static size_t symbol_run_length(const char *at)
{
    enum { LONGEST_RUN = 8 };
    size_t length = 0;
    bool unusual = false;
    while (length < LONGEST_RUN && at[length] && strchr("+-*/<>=~!@#%^&|`?", at[length]) &&
           !starts_with(at + length, "--") && !starts_with(at + length, "/*"))
        unusual |= strchr("~!@#%^&|`?", at[length++]) != NULL;
    while (length > 1 && !unusual && (at[length - 1] == '+' || at[length - 1] == '-'))
        length--;
    return MAX(length, 1);
}

static size_t symbol_length(const Lexer *lexer)
{
    static const char pairs[][3] = {"<=", ">=", "<>", "!=", "==", "||", "<<", ">>", "->", "=>"};
    const char *at = lexer->at;
    if (starts_with(at, "::") || starts_with(at, ":="))
        return 2;
    if (lexer->dialect->syntax & SYNTAX_SYMBOL_RUNS)
        return symbol_run_length(at);
    if (starts_with(at, "<=") && at[2] == '>')
        return 3;
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (starts_with(at, pairs[i]))
            return starts_with(at, "->") && at[2] == '>' ? 3 : 2;
    return 1;
}

static void lex_token(Lexer *lexer, SqlToken *token)
{
    if (starts_with(lexer->at, "/*")) {
        lex_invalid(token, starts_live_comment(lexer, lexer->at)
                               ? "a comment that the server would run is not allowed"
                               : "a comment is never closed");
    } else if (!lex_quoted(lexer, token) && !lex_word(lexer, token) && !lex_number(lexer, token)) {
        token->kind = TOKEN_SYMBOL;
        token->key = token->text = take(lexer, lexer->at + symbol_length(lexer));
    }
}

static void shorten_name(const Lexer *lexer, SqlToken *token)
{
    size_t longest = lexer->dialect->longest_name;
    bool is_name = token->kind == TOKEN_WORD || token->kind == TOKEN_QUOTED_NAME;
    if (!longest || !is_name || strlen(token->text) <= longest)
        return;
    const char *end = g_utf8_find_prev_char(token->text, token->text + longest + 1);
    token->text = arena_strndup(lexer->arena, token->text, (size_t)(end - token->text));
}

static void pair_parentheses(Arena *arena, const SqlTokens *tokens)
{
    IndexList open = {0};
    for (size_t i = 0; i < tokens->count; i++) {
        char symbol = tokens->items[i].key[0];
        if (symbol == '(') {
            VEC_PUSH(arena, &open, i);
        } else if (symbol == ')' && open.count) {
            size_t opener = open.items[--open.count];
            tokens->items[opener].closer = (uint32_t)(i - opener);
        }
    }
}

SqlTokens sql_tokenize(Arena *arena, const SqlDialect *dialect, const char *source)
{
    Lexer lexer = {arena, dialect, source};
    SqlTokens tokens = {0};
    for (bool valid = true; *(lexer.at = skip_blanks(&lexer)) && valid;) {
        uint32_t offset = (uint32_t)(lexer.at - source);
        SqlToken token = {.key = ""};
        lex_token(&lexer, &token);
        shorten_name(&lexer, &token);
        token.offset = offset;
        token.end = (uint32_t)(lexer.at - source);
        valid = token.kind != TOKEN_INVALID;
        VEC_PUSH(arena, &tokens, token);
    }
    uint32_t end = tokens.count ? tokens.items[tokens.count - 1].end : 0;
    VEC_PUSH(arena, &tokens, (SqlToken){.offset = end, .end = end, .key = "", .text = ""});
    pair_parentheses(arena, &tokens);
    return tokens;
}

bool sql_token_is(const SqlToken *token, const char *key)
{
    return token->key[0] == key[0] && strcmp(token->key, key) == 0;
}

void sql_locate_error(Error *error, const char *source, size_t offset)
{
    unsigned line = 1;
    unsigned column = 1;
    for (const char *at = source; at < source + offset; at = g_utf8_next_char(at)) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + 1;
    }
    Error plain = *error;
    error_set(error, plain.code, "%s (line %u, column %u)", plain.message, line, column);
    error_hint(error, "%s", plain.hint);
    error->line = line;
    error->column = column;
}
