/* Splits SQL text into tokens, dropping spaces and comments. */
#pragma once

#include "sql/dialect.h"

enum { SQL_LONGEST_TEXT = 1 << 20, SQL_DEEPEST_NESTING = 200 };

typedef enum {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_QUOTED_NAME,
    TOKEN_STRING,
    TOKEN_NUMBER,
    TOKEN_BYTES, /* X'00ff' or B'0101' */
    TOKEN_SYMBOL,
    TOKEN_INVALID, /* nothing after it was read; its text says why */
} SqlTokenKind;

typedef struct {
    SqlTokenKind kind;
    uint32_t offset, end; /* in the source, in bytes */
    uint32_t closer;      /* how many tokens after a "(" its ")" is; 0 if it has none */
    bool reserved;
    const char *key;  /* what the parser matches: a word in upper case, or a symbol; otherwise "" */
    const char *text; /* a name as the dialect folds it, a string's value, or else as written */
} SqlToken;

typedef VEC(SqlToken) SqlTokens;

/* Never fails: the last token is TOKEN_END, and any fault is a TOKEN_INVALID just before it.
 * `source` must be UTF-8. */
SqlTokens sql_tokenize(Arena *arena, const SqlDialect *dialect, const char *source);

/* Whether the token is the given symbol, or the given word written in upper case. */
bool sql_token_is(const SqlToken *token, const char *key);

/* Sets the line and column of `error` from an offset in `source`, and adds them to its message. */
void sql_locate_error(Error *error, const char *source, size_t offset);
