#include "semantic/snippet.h"

#include "base/text.h"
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

static SqlWalk note_qualifier(SqlExpr *expr, void *payload)
{
    const TableSearch *search = payload;
    Arena *arena = search->binding->arena;
    const SqlNames *path = &expr->path;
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
    /* As in the rest of a semantic model, a name may be written in any case. */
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
           !query->group_by.count && !query->having && !query->order_by.count && !query->limit &&
           !query->windows.count;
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
    if (query && sql_translate_date_arithmetic(arena, dialect, query))
        return bind_text(binding, sql_print(arena, dialect, query, NULL), error);
    return query;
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
    const SqlQuery *select;
    Snippet snippet;
    VEC(Swap) swaps;
} Cutter;

typedef struct {
    Cutter *cutter;
    bool as_number;
} Place;

static bool takes_numbers(const SqlExpr *expr)
{
    if (sql_is_comparison(expr))
        return expr->args.count > 1 && expr->args.items[1]->kind == EXPR_NUMBER;
    return sql_is_call(expr, "sum avg total round abs") ||
           (expr->kind == EXPR_OPERATOR && expr->op->meaning >= OP_ADD &&
            expr->op->meaning <= OP_SIGN);
}

static SqlWalk cut_column(SqlExpr *expr, void *payload)
{
    const Place *place = payload;
    Cutter *cutter = place->cutter;
    const SqlSource *source = expr->field && expr->field->column ? expr->field->source : NULL;
    if (!source || source->index >= cutter->select->sources.count ||
        cutter->select->sources.items[source->index] != source) {
        bool as_number =
            takes_numbers(expr) || (place->as_number && sql_is_call(expr, "coalesce ifnull"));
        sql_walk_children(expr, &(SqlVisitor){cut_column, NULL, &(Place){cutter, as_number}});
        return WALK_PRUNE;
    }
    Column *column = source->relation->columns.items[expr->field->column->index];
    bool is_text = column->type.kind == TYPE_TEXT || column->type.kind == TYPE_UNKNOWN;
    VEC_PUSH(cutter->arena, &cutter->snippet.columns,
             (SnippetColumn){column, place->as_number && is_text});
    VEC_PUSH(cutter->arena, &cutter->swaps, (Swap){expr, *expr});
    const char *lead = expr->lead;
    *expr = snippet_slot(cutter->arena, cutter->snippet.columns.count);
    expr->lead = lead;
    return WALK_PRUNE;
}

Snippet snippet_of(const SqlBinding *binding, const SqlQuery *select, SqlExpr *expr, bool as_number)
{
    Cutter cutter = {.arena = binding->arena, .select = select};
    sql_walk_expr(expr, &(SqlVisitor){cut_column, NULL, &(Place){&cutter, as_number}});
    cutter.snippet.text = sql_print_expr(binding->arena, binding->dialect, expr);
    if (sql_is_op(expr, OP_OR) && !expr->parenthesized)
        cutter.snippet.text = arena_printf(binding->arena, "(%s)", cutter.snippet.text);
    VEC_EACH (swap, cutter.swaps)
        *swap.place = swap.was;
    return cutter.snippet;
}
