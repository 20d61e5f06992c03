/* Errors for names that are unknown, with what was probably meant. */
#include "sql/binder_internal.h"

#include "sql/printer.h"

const char *bind_qualified_name(const Binder *binder, const SqlField *field)
{
    const char *table = field->source ? sql_source_name(field->source) : NULL;
    const char *name = sql_quote_name(binder->arena, binder->dialect, field->name);
    if (!table)
        return name;
    return arena_printf(binder->arena, "%s.%s",
                        sql_quote_name(binder->arena, binder->dialect, table), name);
}

/* Collects the sources under `source` that a query can name. */
static void add_nameable(Binder *binder, SqlSourceList *sources, SqlSource *source)
{
    if (source->kind != SOURCE_JOIN || source->alias.text || source->using_alias.text)
        VEC_PUSH(binder->arena, sources, source);
    /* Only where names may repeat does a join's alias leave its tables in view. */
    if (source->kind == SOURCE_JOIN && (!source->alias.text || follows(binder, NAMES_REPEAT))) {
        add_nameable(binder, sources, source->left);
        add_nameable(binder, sources, source->right);
    }
}

static SqlSourceList nameable_sources(Binder *binder, const Scope *scope)
{
    SqlSourceList sources = {0};
    for (; scope; scope = scope->outer)
        VEC_EACH (source, scope->sources)
            add_nameable(binder, &sources, source);
    return sources;
}

/* Fails if the first `count` parts of `path` name no table. */
static void refuse_unknown_table(Binder *binder, const SqlNames *path, size_t count,
                                 const SqlSourceList *sources)
{
    SqlName name = path->items[count - 1];
    StringList names = {0};
    const char *hint = NULL;
    VEC_EACH (source, *sources) {
        if (bind_is_named(binder, source, path, count))
            return;
        if (sql_source_name(source))
            VEC_PUSH(binder->arena, &names,
                     sql_quote_name(binder->arena, binder->dialect, sql_source_name(source)));
        if (source->relation && source->alias.text &&
            same_name(binder, source->relation->name, name.text))
            hint = arena_printf(binder->arena, "Use its alias, %s.",
                                sql_quote_name(binder->arena, binder->dialect, source->alias.text));
    }
    if (!hint)
        hint = text_suggest(binder->arena, name.text, &names, "tables here");
    bind_fail(binder, ERROR_UNKNOWN_NAME, path->items[0].offset, text_or(hint, "Add it to FROM."),
              "no table here is called \"%s\"",
              bind_spell(binder, &(SqlNames){path->items, count, 0}));
}

static bool is_worth_offering(const SqlField *field)
{
    return !field->hidden && !(field->column && !column_is_readable(field->column));
}

/* The columns of that name in tables that the query does not read. */
static StringList holders_of(const Binder *binder, const char *name)
{
    enum { MOST_HOLDERS = 3 };
    StringList holders = {0};
    VEC_EACH (relation, binder->binding->catalog->relations) {
        const Column *column = binder->view ? NULL : relation_find_column(relation, name);
        if (column && column_is_readable(column) && !relation->is_partition &&
            holders.count < MOST_HOLDERS && same_name(binder, column->name, name))
            VEC_PUSH(binder->arena, &holders,
                     sql_quote_relation(binder->arena, binder->dialect, relation));
    }
    return holders;
}

static const char *hint_for_column(Binder *binder, const SqlNames *path,
                                   const SqlSourceList *sources, const Scope *scope)
{
    const char *wanted = sql_last_name(path);
    StringList names = {0};
    StringList elsewhere = {0};
    VEC_EACH (source, *sources) {
        bool is_meant = path->count == 1 || bind_is_named(binder, source, path, path->count - 1);
        VEC_EACH (field, source->fields) {
            if (is_worth_offering(field) && is_meant)
                VEC_PUSH(binder->arena, &names,
                         sql_quote_name(binder->arena, binder->dialect, field->name));
            else if (is_worth_offering(field) && same_name(binder, field->name, wanted))
                VEC_PUSH(binder->arena, &elsewhere, bind_qualified_name(binder, field));
        }
    }
    if (elsewhere.count)
        return arena_printf(binder->arena, "Did you mean %s?",
                            text_join(binder->arena, &elsewhere, " or "));
    if (path->count == 1 && bind_find_alias(binder, scope->query, path->items[0]))
        return "An alias cannot be used here. Repeat its expression.";
    const char *near =
        text_or(text_suggest(binder->arena, wanted, &names, "columns"), "Add its table to FROM.");
    StringList holders = holders_of(binder, wanted);
    bool differs_only_in_case = false;
    VEC_EACH (source, *sources)
        VEC_EACH (field, source->fields)
            differs_only_in_case |= text_equal_folded(field->name, wanted);
    if (holders.count == 0 || differs_only_in_case)
        return near;
    return arena_printf(binder->arena, "It is a column of %s, which must be joined. %s",
                        text_join(binder->arena, &holders, " and of "),
                        g_str_has_suffix(near, "?") ? near : "Or leave it out.");
}

void bind_refuse_column(Binder *binder, const SqlExpr *column, const Scope *scope)
{
    const SqlNames *path = &column->path;
    SqlSourceList sources = nameable_sources(binder, scope);
    if (path->count > 1)
        refuse_unknown_table(binder, path, path->count - 1, &sources);
    const char *hint = hint_for_column(binder, path, &sources, scope);
    if (g_str_has_prefix(path->items[0].text, "‘") || g_str_has_prefix(path->items[0].text, "“"))
        hint = "Those are curly quotes. Text goes in straight single quotes.";
    else if (path->count == 1 && path->items[0].quoted)
        hint = arena_printf(binder->arena, "%s Text goes in single quotes.", hint);
    bind_fail(binder, ERROR_UNKNOWN_NAME, column->offset, hint, "unknown column \"%s\"",
              bind_spell(binder, path));
}

void bind_refuse_star(Binder *binder, const SqlExpr *star, const Scope *scope)
{
    SqlSourceList sources = nameable_sources(binder, scope);
    refuse_unknown_table(binder, &star->path, star->path.count, &sources);
}
