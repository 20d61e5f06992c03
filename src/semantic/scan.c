/* One pass over a table: its joins, conditions and aggregates. */
#include "semantic/compile_internal.h"

static const char *fresh_alias(const Compiler *compiler, const Scan *scan, const Join *join)
{
    const char *alias = join->to->name;
    for (size_t i = 0; i < scan->tables.count; i++)
        if (text_equal_folded(scan->tables.items[i]->alias, alias))
            return WRITE(compiler, "%s_%zu", alias, scan->tables.count + 1);
    return alias;
}

static void prove_to_one(Compiler *compiler, const Scan *scan, const Join *join)
{
    Arena *arena = compiler->arena;
    StringList names = {0};
    StringList conditions = {0};
    VEC_EACH (column, join->to_columns) {
        VEC_PUSH(arena, &names, compiler_quote(compiler, column->name));
        VEC_PUSH(arena, &conditions,
                 WRITE(compiler, "%s IS NOT NULL", compiler_quote(compiler, column->name)));
    }
    VEC_EACH (condition, join->to_conditions) {
        StringList columns = {0};
        VEC_EACH (use, condition.columns)
            VEC_PUSH(arena, &columns, compiler_quote(compiler, use.column->name));
        VEC_PUSH(arena, &conditions, text_fill_marks(arena, condition.text, SLOT, &columns));
    }
    const char *key = text_join(arena, &names, ", ");
    const char *repeats =
        WRITE(compiler, "SELECT 1 FROM %s WHERE %s GROUP BY %s HAVING COUNT(*) > 1 LIMIT 1",
              compiler_table(compiler, join->to), text_join(arena, &conditions, " AND "), key);
    if (compiler_ask(compiler, repeats)->rows.count)
        compiler_refuse(
            compiler, ERROR_JOIN,
            "Use a metric that is defined on that table, or join on columns that are unique in it.",
            "several rows of %s have the same %s, so joining it would count rows of %s more than "
            "once",
            join->to->name, key, scan->base->name);
}

static const JoinedTable *add_table(Compiler *compiler, Scan *scan, JoinedTable table)
{
    VEC_PUSH(compiler->arena, &scan->tables,
             memcpy(ARENA_NEW(compiler->arena, JoinedTable), &table, sizeof table));
    return scan->tables.items[scan->tables.count - 1];
}

static const JoinedTable *follow(Compiler *compiler, Scan *scan, const JoinPath *path)
{
    const JoinedTable *at =
        scan->tables.count ? scan->tables.items[0]
                           : add_table(compiler, scan, (JoinedTable){.alias = scan->base->name});
    VEC_EACH (join, *path) {
        const JoinedTable *next = NULL;
        VEC_EACH (table, scan->tables)
            next = table->parent == at && joins_are_same(table->join, join) ? table : next;
        if (!next && join->needs_proof)
            prove_to_one(compiler, scan, join);
        at = next ? next
                  : add_table(compiler, scan,
                              (JoinedTable){at, join, fresh_alias(compiler, scan, join)});
    }
    return at;
}

static const char *column_of(const Compiler *compiler, const JoinedTable *table,
                             const Column *column)
{
    return WRITE(compiler, "%s.%s", compiler_quote(compiler, table->alias),
                 compiler_quote(compiler, column->name));
}

static const char *column_for_measure(Compiler *compiler, Scan *scan, const Measure *measure,
                                      const Column *column)
{
    JoinPath way = {0};
    VEC_EACH (path, measure->paths)
        way = path.items[path.count - 1]->to == column->relation ? path : way;
    return column_of(compiler, follow(compiler, scan, &way), column);
}

static const char *column_for_dimension(Compiler *compiler, Scan *scan, const Dimension *dimension)
{
    JoinPath path;
    Error cause;
    if (!joins_find(&path, compiler->arena, compiler->setting->model,
                    &(Journey){scan->base, dimension->column->relation, .via = dimension->via},
                    &cause))
        return compiler_refuse(compiler, cause.code, cause.hint, "%s cannot be split by %s: %s",
                               scan->parts.items[0]->measure->label,
                               dimension_text(compiler->arena, dimension), cause.message);
    return column_of(compiler, follow(compiler, scan, &path), dimension->column);
}

const char *scan_snippet(Compiler *compiler, Scan *scan, const Measure *measure,
                         const Snippet *snippet)
{
    StringList columns = {0};
    VEC_EACH (use, snippet->columns) {
        const char *name = column_for_measure(compiler, scan, measure, use.column);
        VEC_PUSH(compiler->arena, &columns, stored_for_use(compiler, use, name));
    }
    return text_fill_marks(compiler->arena, snippet->text, SLOT, &columns);
}

const char *scan_day(Compiler *compiler, Scan *scan, const Measure *measure)
{
    return stored_day(compiler, measure->time,
                      column_for_measure(compiler, scan, measure, measure->time));
}

const char *scan_key(Compiler *compiler, Scan *scan, const Key *key)
{
    const Dimension *dimension = &key->dimension;
    const Measure *measure = scan->parts.items[0]->measure;
    if (!dimension->column)
        return stored_period_start(compiler, measure->time,
                                   column_for_measure(compiler, scan, measure, measure->time),
                                   dimension->grain);
    const char *name = column_for_dimension(compiler, scan, dimension);
    if (key->is_exact)
        return PHRASE(compiler, as_exact, name);
    bool is_time =
        dimension->grain || (key->is_shown && type_is_dated(dimension->column->type.kind));
    return is_time ? stored_period_start(compiler, dimension->column, name, dimension->grain)
                   : name;
}

StringList scan_conditions(Compiler *compiler, Scan *scan, const Measure *measure, Period days)
{
    StringList conditions = {0};
    VEC_EACH (condition, measure->conditions)
        VEC_PUSH(compiler->arena, &conditions, scan_snippet(compiler, scan, measure, &condition));
    if (days.start || days.end)
        stored_add_bounds(&conditions, compiler, measure->time,
                          column_for_measure(compiler, scan, measure, measure->time), days);
    return conditions;
}

StringList scan_aggregates(StringList *common, Compiler *compiler, Scan *scan)
{
    Arena *arena = compiler->arena;
    VEC(StringList) each = {0};
    VEC_EACH (part, scan->parts)
        VEC_PUSH(arena, &each,
                 scan_conditions(
                     compiler, scan, part->measure,
                     measure_days(part->measure, compiler->request.period, &compiler->calendar)));
    StringList first = each.count ? each.items[0] : (StringList){0};
    VEC_EACH (condition, first) {
        bool is_shared = true;
        VEC_EACH (conditions, each)
            is_shared &= text_list_has(&conditions, condition);
        if (is_shared)
            VEC_PUSH(arena, common, condition);
    }
    StringList aggregates = {0};
    StringList filters = {0};
    bool all_filter = true;
    for (size_t i = 0; i < each.count; i++) {
        StringList own = {0};
        VEC_EACH (condition, each.items[i])
            if (!text_list_has(common, condition))
                VEC_PUSH(arena, &own, condition);
        const Measure *measure = scan->parts.items[i]->measure;
        const char *call = scan_snippet(compiler, scan, measure, &measure->call);
        const char *filter = text_join(arena, &own, " AND ");
        VEC_PUSH(arena, &aggregates,
                 own.count ? WRITE(compiler, "%s FILTER (WHERE %s)", call, filter) : call);
        all_filter &= own.count > 0;
        if (!text_list_has(&filters, filter))
            VEC_PUSH(arena, &filters, filter);
    }
    /* A row that counts toward nothing must not make a group. */
    if (all_filter)
        VEC_PUSH(arena, common, WRITE(compiler, "((%s))", text_join(arena, &filters, ") OR (")));
    return aggregates;
}

/* Every join is a left join, so that the parts of a total add up to it. */
static const char *from_clause(Compiler *compiler, Scan *scan)
{
    GString *from =
        g_string_append(arena_string(compiler->arena), compiler_table(compiler, scan->base));
    VEC_EACH (table, scan->tables) {
        if (!table->join)
            continue;
        StringList columns = {0};
        VEC_EACH (use, table->join->on.columns)
            VEC_PUSH(compiler->arena, &columns,
                     column_of(compiler,
                               use.column->relation == table->join->to ? table : table->parent,
                               use.column));
        bool is_renamed = table->alias != table->join->to->name;
        g_string_append_printf(
            from, " LEFT JOIN %s%s%s ON %s", compiler_table(compiler, table->join->to),
            is_renamed ? " AS " : "", is_renamed ? compiler_quote(compiler, table->alias) : "",
            text_fill_marks(compiler->arena, table->join->on.text, SLOT, &columns));
    }
    return from->str;
}

const char *scan_rows(Compiler *compiler, Scan *scan, StringList conditions)
{
    VEC_EACH (filter, compiler->request.filters)
        if (!filter.metric)
            VEC_PUSH(compiler->arena, &conditions,
                     filter_on_column(compiler, &filter,
                                      column_for_dimension(compiler, scan, &filter.dimension)));
    VEC_EACH (key, compiler->keys) {
        const Column *column = key.dimension.column;
        if (request_is_ranking(&compiler->request) && key.is_shown && column &&
            (column->nullable || column->relation != scan->base))
            VEC_PUSH(compiler->arena, &conditions,
                     WRITE(compiler, "%s IS NOT NULL", scan_key(compiler, scan, &key)));
    }
    return WRITE(compiler, "FROM %s%s%s", from_clause(compiler, scan),
                 conditions.count ? " WHERE " : "",
                 text_join(compiler->arena, &conditions, " AND "));
}
