/* Translation by what is written: tables of calls, and the ways of quoting. */
#include "sql/translate_internal.h"

#include "sql/parser.h"
#include "sql/printer.h"

/* For a dialect that lacks the function or operator, and has no translation of its own. */
static const SqlTranslation STANDARD_FORMS[] = {
    {"now()", "CURRENT_TIMESTAMP"},
    {"getdate()", "CURRENT_TIMESTAMP"},
    {"curdate()", "CURRENT_DATE"},
    {"ifnull(_, _)", "COALESCE($1, $2)"},
    {"nvl(_, _)", "COALESCE($1, $2)"},
    {"if(_, _, _)", "CASE WHEN $1 THEN $2 ELSE $3 END"},
    {"iff(_, _, _)", "CASE WHEN $1 THEN $2 ELSE $3 END"},
    {"iif(_, _, _)", "CASE WHEN $1 THEN $2 ELSE $3 END"},
    {"total(_)", "COALESCE(SUM($1), 0)"},
    {"bool_or(_)", "MAX($1)"},
    {"bool_and(_)", "MIN($1)"},
    {"char_length(_)", "LENGTH($1)"},
    {"instr(_, _)", "POSITION($2 IN $1)"},
    {"strpos(_, _)", "POSITION($2 IN $1)"},
    {"left(_, _)", "SUBSTR($1, 1, $2)"},
    {"_ == _", "$1 = $2"},
    {"_ ilike _", "LOWER($1) LIKE LOWER($2)"},
    {"_ not ilike _", "LOWER($1) NOT LIKE LOWER($2)"},
    {"date(_)", "CAST($1 AS DATE)"},
    {"datetime(_)", "CAST($1 AS TIMESTAMP)"},
    {"year(_)", "EXTRACT(YEAR FROM $1)"},
    {"month(_)", "EXTRACT(MONTH FROM $1)"},
    {"day(_)", "EXTRACT(DAY FROM $1)"},
    {0},
};

/* Even where the dialect has it, since a COUNT can be filtered, and added up from its parts. */
static const SqlTranslation PLAINER_FORMS[] = {
    {"count_if(_)", "COUNT(CASE WHEN $1 THEN 1 END)"},
    {0},
};

/* A name without quotes is printed without them, so that the dialect folds it as it does its own.
 */
static SqlDialect keeping_case(const SqlDialect *dialect)
{
    SqlDialect copy = *dialect;
    copy.names = (copy.names & ~(unsigned)NAMES_FOLD_UPPER) | NAMES_IGNORE_CASE;
    return copy;
}

const char *operand_text(const Translator *translator, const SqlExpr *expr)
{
    SqlDialect dialect = keeping_case(translator->dialect);
    const char *text = sql_print_expr(translator->arena, &dialect, expr);
    return expr->kind == EXPR_OPERATOR && !expr->parenthesized
               ? arena_printf(translator->arena, "(%s)", text)
               : text;
}

void replace(Translator *translator, SqlExpr *expr, const char *sql)
{
    SqlQuery *query = sql_parse(translator->arena, translator->dialect,
                                arena_printf(translator->arena, "SELECT %s", sql), &(Error){0});
    if (!query)
        return;
    SqlExpr was = *expr;
    *expr = *query->items.items[0]->expr;
    expr->lead = was.lead;
    expr->type = was.type;
    translator->changed = true;
}

static bool has_digits_given(const SqlTypeName *type)
{
    return *type->modifiers && text_in_words(type->name.text, "numeric decimal");
}

/* The node as a translation's `call` would be written. Each bit of `spelled` keeps an operand as it
 * is; the others go to `operands`. */
static const char *pattern_of(StringList *operands, const Translator *translator,
                              const SqlExpr *expr, unsigned spelled)
{
    Arena *arena = translator->arena;
    StringList shown = {0};
    for (size_t i = 0; i < expr->args.count; i++) {
        const char *text = operand_text(translator, expr->args.items[i]);
        VEC_PUSH(arena, &shown, spelled >> i & 1 ? text : "_");
        if (!(spelled >> i & 1))
            VEC_PUSH(arena, operands, text);
    }
    if (expr->kind == EXPR_CAST)
        return arena_printf(arena, "%s(%s as %s%s)", text_or(expr->text, "cast"),
                            text_join(arena, &shown, ""), expr->target->name.text,
                            has_digits_given(expr->target) ? "(_)" : "");
    if (expr->kind == EXPR_OPERATOR)
        return text_join(arena, &shown, arena_printf(arena, " %s ", expr->op->spelling));
    return arena_printf(arena, "%s(%s)", sql_last_name(&expr->path),
                        text_join(arena, &shown, ", "));
}

/* Names match in any case, but '%m' is not '%M'. */
static bool matches(const char *call, const char *pattern)
{
    for (bool is_quoted = false; *call && *pattern; call++, pattern++) {
        is_quoted ^= *call == '\'';
        if (is_quoted ? *call != *pattern : *call != g_ascii_tolower(*pattern))
            return false;
    }
    return *call == *pattern;
}

static bool has_operator(const SqlDialect *dialect, const SqlOperator *op)
{
    for (const SqlOperator *own = dialect->operators; own->spelling; own++)
        if (text_equal(own->spelling, op->spelling))
            return true;
    return false;
}

static bool has_function(const SqlDialect *dialect, const char *name)
{
    g_autofree char *folded =
        dialect->names & NAMES_FOLD_UPPER ? g_ascii_strup(name, -1) : g_ascii_strdown(name, -1);
    return sql_function_named(dialect, folded) != NULL;
}

static const char *find_phrase(const SqlTranslation *table, const char *pattern)
{
    while (table->call && !matches(table->call, pattern))
        table++;
    return table->phrase;
}

void translate_by_table(Translator *translator, SqlExpr *expr)
{
    const SqlCall *call = expr->call;
    bool is_plain_call =
        call && !call->distinct && !call->filter && !call->over && !call->order_by.count;
    bool is_foreign_operator =
        expr->kind == EXPR_OPERATOR && !has_operator(translator->dialect, expr->op);
    if (expr->args.count > 3 || expr->query ||
        !(is_plain_call || expr->kind == EXPR_CAST || is_foreign_operator))
        return;
    bool is_lacking = is_foreign_operator ||
                      (call && !has_function(translator->dialect, sql_last_name(&expr->path)));
    for (unsigned spelled = MIN(expr->args.count, 2) + 1; spelled-- > 0;) {
        StringList operands = {0};
        const char *pattern = pattern_of(&operands, translator, expr, spelled);
        const char *phrase = find_phrase(translator->dialect->phrases->translations, pattern);
        phrase = text_or(phrase, find_phrase(PLAINER_FORMS, pattern));
        phrase = text_or(phrase, is_lacking ? find_phrase(STANDARD_FORMS, pattern) : NULL);
        if (phrase) {
            replace(translator, expr, text_fill(translator->arena, phrase, &operands));
            return;
        }
    }
}

static SqlWalk translate(SqlExpr *expr, void *payload)
{
    Translator *translator = payload;
    sql_walk_children(expr, &(SqlVisitor){translate, NULL, translator});
    translate_times(translator, expr);
    if (expr->kind == EXPR_CAST && translator->is_foreign &&
        !translator->dialect->phrases->has_date_types && !expr->text &&
        text_in_words(expr->target->name.text, "int integer bigint smallint int2 int4 int8"))
        /* Every engine with fixed types rounds. */
        replace(translator, expr,
                arena_printf(translator->arena, "CAST(ROUND(%s) AS INTEGER)",
                             operand_text(translator, expr->args.items[0])));
    translate_by_table(translator, expr);
    return WALK_PRUNE;
}

static bool is_in_double_quotes(const Translator *translator, const SqlExpr *expr)
{
    return expr->kind == EXPR_STRING && translator->source[expr->offset] == '"';
}

/* MySQL takes "Amount" for text, and would add it up to 0. It stays text only where something else
 * is compared with it. */
static SqlWalk read_quoted_name(SqlExpr *expr, void *payload)
{
    Translator *translator = payload;
    if (is_in_double_quotes(translator, expr)) {
        VEC_PUSH(translator->arena, &expr->path, (SqlName){expr->text, expr->offset, true});
        expr->kind = EXPR_COLUMN;
        expr->text = NULL;
        translator->changed = true;
    }
    if (!sql_is_comparison(expr) || expr->query || sql_is_literal(expr->args.items[0]))
        return WALK_CONTINUE;
    VEC_EACH (operand, expr->args)
        if (operand->kind != EXPR_STRING)
            sql_walk_expr(operand, &(SqlVisitor){read_quoted_name, NULL, translator});
    return WALK_PRUNE;
}

/* Finds the smallest expression that is still in the other dialect's syntax. */
static SqlWalk find_untranslated(SqlExpr *expr, void *payload)
{
    Translator *translator = payload;
    if (!sql_walk_children(expr, &(SqlVisitor){find_untranslated, NULL, translator}))
        return WALK_STOP;
    const char *test =
        arena_printf(translator->arena, "SELECT (%s)", operand_text(translator, expr));
    translator->untranslated =
        expr->args.count && !sql_parse(translator->arena, translator->dialect, test, &(Error){0})
            ? expr
            : NULL;
    return translator->untranslated ? WALK_STOP : WALK_PRUNE;
}

bool refuse_untranslated(const Translator *translator, Error *error)
{
    return error_set(
        error, ERROR_FUNCTION, "%s has no translation for %s",
        text_excerpt(translator->arena, operand_text(translator, translator->untranslated), 80),
        translator->dialect->title);
}

SqlQuery *sql_parse_translated(Arena *arena, const SqlDialect *dialect, const char *source,
                               Error *error)
{
    SqlQuery *query = sql_parse(arena, dialect, source, error);
    Translator translator = {arena, dialect, source, .is_foreign = !query};
    for (const SqlDialect *const *other = SQL_DIALECTS; !query && *other; other++)
        query = sql_parse(arena, *other, source, &(Error){0});
    if (!query)
        return NULL;
    if (dialect->lexis & LEXIS_BACKTICKS && !translator.is_foreign)
        sql_walk_query(query, &(SqlVisitor){read_quoted_name, NULL, &translator});
    sql_walk_query(query, &(SqlVisitor){translate, NULL, &translator});
    if (translator.is_foreign &&
        !sql_walk_query(query, &(SqlVisitor){find_untranslated, NULL, &translator})) {
        refuse_untranslated(&translator, error);
        return NULL;
    }
    SqlDialect printed = keeping_case(dialect);
    return translator.is_foreign || translator.changed
               ? sql_parse(arena, dialect, sql_print(arena, &printed, query, NULL), error)
               : query;
}
