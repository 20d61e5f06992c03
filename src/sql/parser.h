/* Turns SQL text into a tree. It reads queries only, and refuses whatever it does not understand.
 */
#pragma once

#include "sql/lexer.h"
#include "sql/tree.h"

/* The one query that `source` holds, in `arena`. On failure the error has a position, and its code
 * is ERROR_SYNTAX, ERROR_WRITE, ERROR_MULTIPLE_STATEMENTS, ERROR_FUNCTION or ERROR_LIMIT. */
SqlQuery *sql_parse(Arena *arena, const SqlDialect *dialect, const char *source, Error *error);

/* Whether the token is a word that starts a statement other than a query, such as DELETE. */
bool sql_starts_command(const SqlToken *token);
