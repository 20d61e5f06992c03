/* Decodes strings and quoted names. The printer writes them afresh from their values, so no
 * engine ever sees the escapes that were read here. */
#include "sql/lexer_internal.h"

#include "base/text.h"

typedef enum { ESCAPES_NONE, ESCAPES_BACKSLASH, ESCAPES_PLAIN, ESCAPES_UNICODE } Escapes;

/* Reads between `least` and `most` digits; gives UINT32_MAX if there are too few. */
static uint32_t read_digits(const char **at, int base, int least, int most)
{
    uint32_t value = 0;
    int count = 0;
    for (int digit; count < most && (digit = g_ascii_xdigit_value(**at)) >= 0 && digit < base;) {
        value = value * (uint32_t)base + (uint32_t)digit;
        count++;
        (*at)++;
    }
    return count >= least ? value : UINT32_MAX;
}

/* A bad escape leaves a NUL, which the check for valid text then refuses. */
static void append_code_point(GString *value, uint32_t code_point)
{
    g_string_append_unichar(value, g_unichar_validate(code_point) ? code_point : 0);
}

static const char *decode_backslash(GString *value, const char *at)
{
    static const char letters[] = "bfnrt";
    static const char controls[] = "\b\f\n\r\t";
    char c = *at++;
    const char *letter = strchr(letters, c);
    if (letter) {
        g_string_append_c(value, controls[letter - letters]);
    } else if (c == 'u' || c == 'U') {
        int digits = c == 'u' ? 4 : 8;
        append_code_point(value, read_digits(&at, 16, digits, digits));
    } else if (c == 'x' && g_ascii_isxdigit(*at)) {
        g_string_append_c(value, (char)read_digits(&at, 16, 1, 2));
    } else if (c >= '0' && c <= '7') {
        at--;
        g_string_append_c(value, (char)read_digits(&at, 8, 1, 3));
    } else {
        g_string_append_c(value, c);
    }
    return at;
}

static const char *decode_plain(GString *value, const char *at)
{
    if (strchr("bnrt", *at))
        return decode_backslash(value, at);
    if (*at == '%' || *at == '_')
        g_string_append_c(value, '\\');
    g_string_append_c(value, (char)(*at == '0' ? '\0' : *at == 'Z' ? '\x1a' : *at));
    return at + 1;
}

static const char *decode_unicode(GString *value, const char *at)
{
    if (*at == '\\') {
        g_string_append_c(value, '\\');
        return at + 1;
    }
    int digits = *at == '+' ? 6 : 4;
    at += *at == '+';
    append_code_point(value, read_digits(&at, 16, digits, digits));
    return at;
}

/* Where a string goes on after its closing quote: past spaces that hold a line break. Or NULL. */
static const char *continuation(const Lexer *lexer, const char *at)
{
    if (!(lexer->dialect->syntax & SYNTAX_RICH_STRINGS))
        return NULL;
    size_t blanks = strspn(at, " \t\r\n");
    return at[blanks] == '\'' && memchr(at, '\n', blanks) ? at + blanks + 1 : NULL;
}

static bool finish(Lexer *lexer, SqlToken *token, const GString *value, const char *end)
{
    if (!g_utf8_validate(value->str, (gssize)value->len, NULL))
        return lex_invalid(token, "an escape does not give a valid character");
    if (token->kind == TOKEN_QUOTED_NAME && value->len == 0 &&
        !(lexer->dialect->names & NAMES_QUOTED_STRINGS))
        return lex_invalid(token, "a quoted name is empty");
    token->text = arena_strndup(lexer->arena, value->str, value->len);
    lexer->at = end;
    return true;
}

/* Reads from the opening quote at `at`. A doubled closing quote stands for itself. */
static bool lex_delimited(Lexer *lexer, SqlToken *token, const char *at, Escapes escapes)
{
    char closer = (char)(*at == '[' ? ']' : *at);
    bool is_string = closer == '\'' || (closer == '"' && lexer->dialect->lexis & LEXIS_BACKTICKS);
    token->kind = is_string ? TOKEN_STRING : TOKEN_QUOTED_NAME;
    g_autoptr(GString) value = g_string_new(NULL);
    for (at++; *at;) {
        const char *resumed = NULL;
        if (*at == '\\' && escapes && at[1]) {
            at = (escapes == ESCAPES_BACKSLASH ? decode_backslash
                  : escapes == ESCAPES_PLAIN   ? decode_plain
                                               : decode_unicode)(value, at + 1);
        } else if (*at != closer || (at[1] == closer && closer != ']')) {
            g_string_append_c(value, *at);
            at += *at == closer ? 2 : 1;
        } else if (closer == '\'' && (resumed = continuation(lexer, at + 1))) {
            at = resumed;
        } else {
            return finish(lexer, token, value, at + 1);
        }
    }
    return lex_invalid(token,
                       is_string ? "a string is never closed" : "a quoted name is never closed");
}

static bool lex_bytes(Lexer *lexer, SqlToken *token, const char *digits)
{
    size_t length = 2 + strspn(lexer->at + 2, digits);
    if (lexer->at[length++] != '\'')
        return lex_invalid(token, "a binary literal holds something other than digits");
    token->kind = TOKEN_BYTES;
    token->text = arena_strndup(lexer->arena, lexer->at, length);
    lexer->at += length;
    return true;
}

static bool lex_dollar_string(Lexer *lexer, SqlToken *token)
{
    size_t length = 1;
    while (g_ascii_isalpha(lexer->at[length]) || lexer->at[length] == '_' ||
           (length > 1 && g_ascii_isdigit(lexer->at[length])))
        length++;
    if (lexer->at[length++] != '$')
        return false;
    const char *start = lexer->at + length;
    const char *end = strstr(start, arena_strndup(lexer->arena, lexer->at, length));
    if (!end)
        return lex_invalid(token, "a string is never closed");
    token->kind = TOKEN_STRING;
    token->text = arena_strndup(lexer->arena, start, (size_t)(end - start));
    lexer->at = end + length;
    return true;
}

static bool lex_rich_string(Lexer *lexer, SqlToken *token)
{
    const char *at = lexer->at;
    switch (at[0] | ' ') {
    case 'e': return at[1] == '\'' && lex_delimited(lexer, token, at + 1, ESCAPES_BACKSLASH);
    case 'n': return at[1] == '\'' && lex_delimited(lexer, token, at + 1, ESCAPES_NONE);
    case 'b': return at[1] == '\'' && lex_bytes(lexer, token, "01");
    case 'u':
        return at[1] == '&' && (at[2] == '\'' || at[2] == '"') &&
               lex_delimited(lexer, token, at + 2, ESCAPES_UNICODE);
    default: return at[0] == '$' && lex_dollar_string(lexer, token);
    }
}

/* The length of a character set's name that stands just before a string; or 0. */
static size_t introducer_length(const char *at)
{
    size_t length = strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    g_autofree char *word = at[length] == '\'' ? g_strndup(at, length) : NULL;
    return word && text_in_words(word, "n _utf8 _utf8mb3 _utf8mb4 _latin1 _ascii") ? length : 0;
}

bool lex_quoted(Lexer *lexer, SqlToken *token)
{
    unsigned syntax = lexer->dialect->syntax;
    unsigned lexis = lexer->dialect->lexis;
    const char *at = lexer->at + (lexis & LEXIS_INTRODUCERS ? introducer_length(lexer->at) : 0);
    if (*at == '\'' || (*at == '"' && lexis & LEXIS_BACKTICKS))
        return lex_delimited(lexer, token, at,
                             lexis & LEXIS_PLAIN_ESCAPES ? ESCAPES_PLAIN
                             : lexis & LEXIS_BACKSLASHES ? ESCAPES_BACKSLASH
                                                         : ESCAPES_NONE);
    if (*at == '"' || (*at == '`' && lexis & LEXIS_BACKTICKS) ||
        ((*at == '[' || *at == '`') && syntax & SYNTAX_BRACKET_NAMES))
        return lex_delimited(lexer, token, at, ESCAPES_NONE);
    if ((*at == 'x' || *at == 'X') && at[1] == '\'')
        return lex_bytes(lexer, token, "0123456789abcdefABCDEF");
    if (lexis & LEXIS_INTRODUCERS && (*at | ' ') == 'b' && at[1] == '\'')
        return lex_bytes(lexer, token, "01");
    if (lexis & LEXIS_DOLLAR_STRINGS && at[0] == '$' && at[1] == '$')
        return lex_dollar_string(lexer, token);
    return syntax & SYNTAX_RICH_STRINGS && lex_rich_string(lexer, token);
}
