/* Shared by the translator's files:
 *
 *   translate.c        calls, operators and quotes
 *   translate_time.c   intervals and SQLite's modifiers
 *   translate_types.c  what only a bound query shows */
#pragma once

#include "base/text.h"
#include "sql/phrases.h"
#include "sql/translate.h"
#include "sql/walk.h"

typedef struct {
    Arena *arena;
    const SqlDialect *dialect;
    const char *source;
    bool is_foreign; /* the query is in another dialect's syntax */
    bool changed;
    const SqlExpr *untranslated;
} Translator;

static inline bool is_sum_or_difference(const SqlExpr *expr)
{
    return sql_is_op(expr, OP_ADD) || sql_is_op(expr, OP_SUBTRACT);
}

/* The expression as a phrase's operand. */
const char *operand_text(const Translator *translator, const SqlExpr *expr);

/* Puts `sql` in the node's place, if it parses. The node keeps its type. */
void replace(Translator *translator, SqlExpr *expr, const char *sql);

/* Each rewrites one node, whose operands are done. */
void translate_by_table(Translator *translator, SqlExpr *expr);
void translate_times(Translator *translator, SqlExpr *expr);

/* For an engine without date types: rewrites a sum as its first operand moved by "+3 days". */
void move_by_modifier(Translator *translator, SqlExpr *sum, const char *amount);

bool refuse_untranslated(const Translator *translator, Error *error);
