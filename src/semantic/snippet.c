#include "semantic/snippet.h"

#include "base/calendar.h"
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
    if (!query || !sql_translate_date_arithmetic(&changed, arena, dialect, query, error))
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
    return sql_is_call(expr,
                       "date datetime time strftime julianday extract date_part date_trunc") ||
           (expr->kind == EXPR_CAST && type_is_dated(expr->type.kind));
}

ColumnUse snippet_use_of_operand(const SqlExpr *expr, size_t position, ColumnUse use)
{
    if (sql_is_comparison(expr))
        return use_in_comparison(expr, position);
    if (reads_a_time(expr))
        return USE_AS_TIME;
    if (sql_is_call(expr, "min max greatest least"))
        return use == USE_AS_IS ? USE_IN_ORDER : use;
    if (sql_is_call(expr, "sum avg total round abs") ||
        (expr->kind == EXPR_OPERATOR && expr->op->meaning >= OP_ADD &&
         expr->op->meaning <= OP_SIGN))
        return USE_AS_NUMBER;
    return sql_passes_on(expr, position) ? use : USE_AS_IS;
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
        return WALK_PRUNE;
    }
    VEC_PUSH(cutter->arena, &cutter->snippet.columns,
             (SnippetColumn){source->relation->columns.items[expr->field->column->index], use});
    VEC_PUSH(cutter->arena, &cutter->swaps, (Swap){expr, *expr});
    const char *lead = expr->lead;
    *expr = snippet_slot(cutter->arena, cutter->snippet.columns.count);
    expr->lead = lead;
    expr->type = cutter->swaps.items[cutter->swaps.count - 1].was.type;
    return WALK_PRUNE;
}

Snippet snippet_of(const SqlBinding *binding, const SqlQuery *select, SqlExpr *expr, ColumnUse use)
{
    Cutter cutter = {.arena = binding->arena, .select = select};
    sql_walk_expr(expr, &(SqlVisitor){cut_column, NULL, &(Place){&cutter, NULL, use}});
    cutter.snippet.text = sql_print_expr(binding->arena, binding->dialect, expr);
    if (sql_is_op(expr, OP_OR) && !expr->parenthesized)
        cutter.snippet.text = arena_printf(binding->arena, "(%s)", cutter.snippet.text);
    VEC_EACH (swap, cutter.swaps)
        *swap.place = swap.was;
    return cutter.snippet;
}
