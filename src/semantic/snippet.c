#include "semantic/snippet.h"

#include "base/calendar.h"
#include "base/text.h"
#include "sql/phrases.h"
#include "sql/printer.h"
#include "sql/translate.h"
#include "sql/walk.h"

bool relations_include(const RelationList *relations, const Relation *relation)
{
    VEC_EACH (member, *relations)
        if (member == relation)
            return true;
    return false;
}

static void add_table(Arena *arena, RelationList *tables, Relation *relation)
{
    if (relation && !relations_include(tables, relation))
        VEC_PUSH(arena, tables, relation);
}

void snippet_add_tables(Arena *arena, RelationList *tables, const Snippet *snippet)
{
    VEC_EACH (use, snippet->columns)
        add_table(arena, tables, use.column->relation);
}

typedef struct {
    const SqlBinding *binding;
    RelationList *tables;
} TableSearch;

/* As in the rest of a semantic model, a name may be written in any case. */
static void spell_as_stored(SqlName *name, const RelationList *tables)
{
    const Column *found = NULL;
    VEC_EACH (table, *tables) {
        const Column *column = relation_find_column(table, name->text);
        found = column && (!found || text_equal(column->name, name->text)) ? column : found;
    }
    if (found)
        *name = (SqlName){.text = found->name};
}

static SqlWalk note_qualifier(SqlExpr *expr, void *payload)
{
    const TableSearch *search = payload;
    Arena *arena = search->binding->arena;
    const SqlNames *path = &expr->path;
    if (expr->kind == EXPR_COLUMN && path->count == 1)
        spell_as_stored(path->items, search->tables);
    if (expr->kind != EXPR_COLUMN || path->count < 2)
        return WALK_CONTINUE;
    SqlName *table = &path->items[path->count - 2];
    Relation *found = NULL;
    VEC_EACH (known, *search->tables)
        found = path->count == 2 && text_equal_folded(known->name, table->text) ? known : found;
    if (!found)
        found = catalog_find(search->binding->catalog,
                             path->count == 2
                                 ? table->text
                                 : arena_printf(arena, "%s.%s", table[-1].text, table->text));
    add_table(arena, search->tables, found);
    const Column *column = found ? relation_find_column(found, table[1].text) : NULL;
    if (column) {
        table[0] = (SqlName){.text = found->name};
        table[1] = (SqlName){.text = column->name};
    }
    return WALK_CONTINUE;
}

static const char *from_list(const SqlBinding *binding, const RelationList *tables)
{
    StringList names = {0};
    VEC_EACH (table, *tables)
        VEC_PUSH(binding->arena, &names,
                 sql_quote_relation(binding->arena, binding->dialect, table));
    return names.count
               ? arena_printf(binding->arena, " FROM %s", text_join(binding->arena, &names, ", "))
               : "";
}

static bool is_only_items_and_condition(const SqlQuery *query)
{
    return query->kind == QUERY_SELECT && query->items.count == 1 &&
           !query->items.items[0]->alias.text && !query->from && !query->distinct &&
           !query->group_by.count && !query->having && !query->qualify && !query->groups_by_all &&
           !query->order_by.count && !query->limit && !query->windows.count;
}

static SqlQuery *bind_text(SqlBinding *binding, const char *sql, Error *error)
{
    SqlQuery *query = sql_parse_translated(binding->arena, binding->dialect, sql, error);
    return query && sql_bind(binding, query, NULL, error) ? query : NULL;
}

SqlQuery *snippet_bind(RelationList *tables, SqlBinding *binding, const char *items,
                       const char *condition, Error *error)
{
    Arena *arena = binding->arena;
    const SqlDialect *dialect = binding->dialect;
    const char *text = arena_printf(arena, "SELECT %s%s%s", items, condition ? "\nWHERE " : "",
                                    text_or(condition, ""));
    SqlQuery *loose = sql_parse_translated(arena, dialect, text, error);
    if (!loose)
        return NULL;
    if (!is_only_items_and_condition(loose) || strstr(text, SLOT)) {
        error_set(error, ERROR_SYNTAX, "it is not one expression with, at most, a WHERE");
        return NULL;
    }
    sql_walk_clauses(
        loose, &(SqlVisitor){note_qualifier, sql_skip_query, &(TableSearch){binding, tables}});
    SqlQuery *query =
        bind_text(binding,
                  arena_printf(arena, "SELECT %s%s%s%s",
                               sql_print_expr(arena, dialect, loose->items.items[0]->expr),
                               from_list(binding, tables), loose->where ? " WHERE " : "",
                               loose->where ? sql_print_expr(arena, dialect, loose->where) : ""),
                  error);
    bool changed = false;
    if (!query || !sql_translate_by_types(&changed, arena, dialect, query, error))
        return NULL;
    return changed ? bind_text(binding, sql_print(arena, dialect, query, NULL), error) : query;
}

SqlExpr snippet_slot(Arena *arena, size_t number)
{
    return (SqlExpr){.kind = EXPR_KEYWORD, .text = arena_printf(arena, SLOT "%zu", number)};
}

typedef struct {
    SqlExpr *place, was;
} Swap;

typedef struct {
    Arena *arena;
    const SqlDialect *dialect;
    const SqlQuery *select;
    Snippet snippet;
    VEC(Swap) swaps;
} Cutter;

typedef struct {
    Cutter *cutter;
    const SqlExpr *parent; /* NULL at the top */
    ColumnUse use;         /* of the parent, or at the top of the whole */
} Place;

static ColumnUse use_in_comparison(const SqlExpr *comparison, size_t position)
{
    const SqlExpr *other = comparison->args.count > 1 && !sql_is_op(comparison, OP_LIKE)
                               ? comparison->args.items[!position]
                               : NULL;
    if (other && (type_is_dated(other->type.kind) ||
                  (other->kind == EXPR_STRING && calendar_starts_with_date(other->text))))
        return USE_AS_TIME;
    return other && other->kind == EXPR_NUMBER ? USE_AS_NUMBER : USE_AS_IS;
}

static bool reads_a_time(const SqlExpr *expr)
{
    VEC_EACH (operand, expr->args)
        if (operand->kind == EXPR_STRING &&
            text_in_words(operand->text, "unixepoch auto julianday"))
            return false;
    if (sql_is_call(expr, "to_char to_varchar") && expr->args.count == 2)
        return expr->args.items[1]->kind == EXPR_STRING &&
               g_regex_match_simple("YY|MM|MON|DD|HH", expr->args.items[1]->text, G_REGEX_CASELESS,
                                    0);
    return sql_is_call(expr, "date datetime time strftime julianday extract date_part date_trunc "
                             "date_format format_datetime year quarter month week day hour "
                             "dayofmonth day_of_month dayofweek day_of_week dayofweekiso isodow "
                             "weekday dayofyear day_of_year dayname monthname yearweek last_day") ||
           (expr->kind == EXPR_CAST && type_is_dated(expr->type.kind));
}

/* Whether the operand is a time that the expression moves, or measures from. */
static bool is_moment_in(const SqlExpr *expr, size_t position)
{
    if (sql_is_op(expr, OP_ADD) || sql_is_op(expr, OP_SUBTRACT))
        return expr->args.items[!position]->type.kind == TYPE_INTERVAL;
    if (sql_is_call(expr, "dateadd date_add date_sub timestampadd"))
        return position == (expr->args.count == 3 ? 2 : 0);
    return sql_is_call(expr, "datediff date_diff timestampdiff");
}

ColumnUse snippet_use_of_operand(const SqlExpr *expr, size_t position, ColumnUse use)
{
    if (sql_is_comparison(expr))
        return use_in_comparison(expr, position);
    if (reads_a_time(expr))
        return USE_AS_TIME;
    if (is_moment_in(expr, position))
        return use == USE_AS_TIME ? use : USE_AS_MOMENT;
    if (sql_is_call(expr, "min max greatest least"))
        return use == USE_AS_IS ? USE_IN_ORDER : use;
    if (sql_is_call(expr, "sum avg total round abs") ||
        (expr->kind == EXPR_OPERATOR && expr->op->meaning >= OP_ADD &&
         expr->op->meaning <= OP_SIGN))
        return USE_AS_NUMBER;
    return sql_passes_on(expr, position) ? use : USE_AS_IS;
}

/* Puts `text` in the node's place until the snippet is printed. */
static void swap(Cutter *cutter, SqlExpr *expr, const char *text)
{
    VEC_PUSH(cutter->arena, &cutter->swaps, (Swap){expr, *expr});
    *expr = (SqlExpr){.kind = EXPR_KEYWORD, .text = text, .lead = expr->lead, .type = expr->type};
}

/* 0.01 for 100 or 100.0; NULL unless the expression is such a power of ten. */
static const char *exact_inverse(Arena *arena, const SqlExpr *expr)
{
    if (expr->kind != EXPR_NUMBER || !g_regex_match_simple("^10{1,9}(\\.0*)?\\z", expr->text, 0, 0))
        return NULL;
    return arena_printf(arena, "0.%0*d", (int)strspn(expr->text + 1, "0"), 1);
}

/* For an engine that would round each quotient. Cents divided by 100 stay exact. */
static void keep_digits(Cutter *cutter, SqlExpr *quotient)
{
    Arena *arena = cutter->arena;
    const SqlDialect *dialect = cutter->dialect;
    if (quotient->type.kind == TYPE_FLOAT || quotient->type.kind == TYPE_INTEGER ||
        quotient->type.kind == TYPE_INTERVAL)
        return;
    const char *dividend = sql_print_expr(arena, dialect, quotient->args.items[0]);
    const char *inverse = exact_inverse(arena, quotient->args.items[1]);
    if (inverse)
        swap(cutter, quotient, arena_printf(arena, "(%s * %s)", dividend, inverse));
    else
        swap(cutter, quotient->args.items[0],
             text_fill(arena, dialect->phrases->as_fraction, TEXTS(dividend)));
}

static SqlWalk cut_column(SqlExpr *expr, void *payload)
{
    const Place *place = payload;
    Cutter *cutter = place->cutter;
    ColumnUse use = place->parent ? USE_AS_IS : place->use;
    const SqlSource *source = expr->field && expr->field->column ? expr->field->source : NULL;
    for (size_t i = 0; place->parent && i < place->parent->args.count; i++)
        use = place->parent->args.items[i] == expr
                  ? snippet_use_of_operand(place->parent, i, place->use)
                  : use;
    if (!source || source->index >= cutter->select->sources.count ||
        cutter->select->sources.items[source->index] != source) {
        sql_walk_children(expr, &(SqlVisitor){cut_column, NULL, &(Place){cutter, expr, use}});
        if (sql_is_op(expr, OP_DIVIDE) && cutter->dialect->phrases->rounds_quotients)
            keep_digits(cutter, expr);
        return WALK_PRUNE;
    }
    VEC_PUSH(cutter->arena, &cutter->snippet.columns,
             (SnippetColumn){source->relation->columns.items[expr->field->column->index], use});
    swap(cutter, expr, snippet_slot(cutter->arena, cutter->snippet.columns.count).text);
    return WALK_PRUNE;
}

Snippet snippet_of(const SqlBinding *binding, const SqlQuery *select, SqlExpr *expr, ColumnUse use)
{
    Cutter cutter = {.arena = binding->arena, .dialect = binding->dialect, .select = select};
    sql_walk_expr(expr, &(SqlVisitor){cut_column, NULL, &(Place){&cutter, NULL, use}});
    cutter.snippet.text = sql_print_expr(binding->arena, binding->dialect, expr);
    if (sql_is_op(expr, OP_OR) && !expr->parenthesized)
        cutter.snippet.text = arena_printf(binding->arena, "(%s)", cutter.snippet.text);
    for (size_t i = cutter.swaps.count; i-- > 0;)
        *cutter.swaps.items[i].place = cutter.swaps.items[i].was;
    return cutter.snippet;
}
