/* Shared by lexer.c, which finds tokens, and lex_quoted.c, which decodes what stands in quotes. */
#pragma once

#include "sql/lexer.h"

typedef struct {
    Arena *arena;
    const SqlDialect *dialect;
    const char *at;
} Lexer;

/* Reads a string or quoted name, if one starts here. */
bool lex_quoted(Lexer *lexer, SqlToken *token);

/* Makes `token` the invalid token that ends the input. Returns true. */
bool lex_invalid(SqlToken *token, const char *reason);
