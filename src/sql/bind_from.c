/* Tables, subqueries and functions in FROM. */
#include "sql/binder_internal.h"

#include "sql/keys.h"
#include "sql/printer.h"

static Relation *find_in_schema(const Binder *binder, const char *schema, const char *name)
{
    Relation *relation = catalog_namesakes(binder->binding->catalog, name);
    while (relation && !(same_table_name(binder, relation->name, name) &&
                         same_table_name(binder, relation->schema, schema) &&
                         (binder->view || relation_in_scope(relation))))
        relation = relation->namesake;
    return relation;
}

/* Some engines keep the schema that was current when a view was made, and do not say which. */
static Relation *find_for_view(const Binder *binder, const char *name)
{
    Relation *first = catalog_namesakes(binder->binding->catalog, name);
    if (follows(binder, NAMES_VIEW_SCHEMA))
        return find_in_schema(binder, binder->view->schema, name);
    return first && !first->namesake && same_table_name(binder, first->name, name) ? first : NULL;
}

static Relation *find_relation(const Binder *binder, const SqlNames *path)
{
    const Catalog *catalog = binder->binding->catalog;
    const char *name = sql_last_name(path);
    if (path->count > 3 ||
        (path->count == 3 && !same_name(binder, path->items[0].text, catalog->database)))
        return NULL;
    if (path->count > 1)
        return find_in_schema(binder, path->items[path->count - 2].text, name);
    if (binder->view && follows(binder, NAMES_UNSETTLED)) {
        Relation *relation = find_for_view(binder, name);
        if (relation || !follows(binder, NAMES_VIEW_SCHEMA))
            return relation;
    }
    VEC_EACH (schema, catalog->search_path) {
        Relation *relation = find_in_schema(binder, schema, name);
        /* A query is printed with the schema that it needs, but a view runs as it was written. */
        if (relation && !(binder->view && relation->needs_schema))
            return relation;
    }
    return NULL;
}

static void refuse_table(Binder *binder, const SqlSource *table)
{
    StringList names = {0};
    bind_add_cte_names(binder, &names);
    if (!binder->view)
        VEC_EACH (relation, binder->binding->catalog->relations)
            if (relation_is_readable(relation) && !relation->is_partition)
                VEC_PUSH(binder->arena, &names,
                         sql_quote_relation(binder->arena, binder->dialect, relation));
    bind_fail(binder, ERROR_SCOPE, table->offset,
              text_or(text_suggest(binder->arena, sql_last_name(&table->path), &names, "tables"),
                      "No table is in scope."),
              "table \"%s\" does not exist or is out of scope", bind_spell(binder, &table->path));
}

static void bind_table(Binder *binder, SqlSource *table, const Scope *left)
{
    bind_expr(binder, table->sample.percent, &(Scope){.outer = left->outer, .query = left->query});
    bind_expr(binder, table->sample.seed, &(Scope){.outer = left->outer, .query = left->query});
    if (bind_cte_reference(binder, table, left->outer) || binder->failed)
        return;
    table->relation = find_relation(binder, &table->path);
    if (!table->relation) {
        refuse_table(binder, table);
        return;
    }
    pin_table(binder, table);
    table->query = bind_view(binder, table->relation);
    VEC_EACH (column, table->relation->columns) {
        SqlField *field = table->query ? bind_pass_field(binder, &table->fields, table,
                                                         table->query->fields.items[column->index])
                                       : bind_add_field(binder, &table->fields, table, NULL);
        field->name = column->name;
        field->column = column;
        field->hidden = column->hidden;
        field->nullable &= column->nullable;
        if (column->type.kind != TYPE_UNKNOWN)
            field->type = column->type;
    }
}

static void bind_subquery(Binder *binder, SqlSource *source, const Scope *left)
{
    bind_query(binder, source->query,
               source->lateral || follows(binder, NAMES_ALWAYS_LATERAL) ? left : left->outer);
    if (binder->failed)
        return;
    source->query->keys = sql_find_keys(binder->arena, source->query);
    VEC_EACH (result, source->query->fields)
        bind_pass_field(binder, &source->fields, source, result);
}

static SqlField *add_call_field(Binder *binder, SqlSource *source, const char *name, SqlExpr *call)
{
    SqlField *field = bind_add_field(binder, &source->fields, source,
                                     follows(binder, NAMES_ANONYMOUS) ? "" : name);
    field->expr = call;
    return field;
}

static void add_call_fields(Binder *binder, SqlSource *source, SqlExpr *call)
{
    const SqlFunction *function = call->call->function;
    if (function && function->columns) {
        StringList names = text_words(binder->arena, function->columns);
        VEC_EACH (name, names)
            add_call_field(binder, source, bind_folded(binder, name), call);
        return;
    }
    /* A lone column takes the name of its source. */
    size_t count = sql_is_call(call, "unnest") ? call->args.count : 1;
    bool is_lone = source->calls.count == 1 && count == 1;
    for (size_t i = 0; i < count; i++) {
        const char *name = is_lone && !follows(binder, NAMES_UNSETTLED)
                               ? sql_source_name(source)
                               : sql_last_name(&call->path);
        SqlField *field = add_call_field(binder, source, name, call);
        field->type = call->type;
        field->nullable = call->nullable || !is_lone;
    }
}

static void bind_function(Binder *binder, SqlSource *source, const Scope *left)
{
    bool expanded = left->query->expands_rows;
    bind_exprs(binder, &source->calls, left);
    left->query->expands_rows = expanded;
    pin_unnest(binder, source->calls.items[0], source);
    if (binder->failed)
        return;
    SqlExpr *first = source->calls.items[0];
    /* Only the query can say what columns a record, or a function admitted by name, has. */
    if (source->column_aliases.count &&
        (source->column_aliases.items[0].type || !first->call->function ||
         (follows(binder, NAMES_UNSETTLED) && sql_is_call(first, "unnest") &&
          source->column_aliases.count > first->args.count + source->with_ordinality))) {
        VEC_EACH (column, source->column_aliases) {
            SqlField *field = add_call_field(binder, source, column.name.text, first);
            if (column.type) {
                bind_type_name(binder, column.type);
                field->type = infer_named_type(binder, column.type);
            }
        }
        return;
    }
    VEC_EACH (call, source->calls)
        add_call_fields(binder, source, call);
    if (source->with_ordinality) {
        SqlField *field = add_call_field(binder, source, "ordinality", first);
        field->type = DATA_TYPE(TYPE_INTEGER);
        field->nullable = false;
    }
}

static void rename_fields(Binder *binder, const SqlSource *source)
{
    if (source->column_aliases.count > source->fields.count) {
        bind_fail(binder, ERROR_SYNTAX, source->offset, "Name each column once.",
                  "%zu column aliases are given for %zu columns", source->column_aliases.count,
                  source->fields.count);
        return;
    }
    for (size_t i = 0; i < source->column_aliases.count; i++)
        source->fields.items[i]->name = source->column_aliases.items[i].name.text;
}

/* The first of a subquery's columns to have a name keeps it, and the next become "name:1" and so
 * on. The engine's numbering can be foreseen only for the first few, and only among plain names. */
static void number_repeated_names(Binder *binder, const SqlSource *source)
{
    enum { LAST_FORESEEABLE = 3 };
    if (!follows(binder, NAMES_REPEAT) || !source->query || source->relation)
        return;
    bool repeated = false;
    bool has_colon = false;
    for (size_t at = source->fields.count; at-- > 0 && bind_spend(binder, at);) {
        SqlField *field = source->fields.items[at];
        unsigned repeats = 0;
        for (size_t i = 0; i < at; i++)
            repeats += same_name(binder, source->fields.items[i]->name, field->name);
        repeated |= repeats > 0;
        has_colon |= strchr(field->name, ':') != NULL;
        if (repeats)
            field->name = repeats > LAST_FORESEEABLE
                              ? ""
                              : arena_printf(binder->arena, "%s:%u", field->name, repeats);
    }
    if (repeated && has_colon)
        bind_fail(binder, ERROR_UNKNOWN_NAME, source->offset, "Give its columns different aliases.",
                  "the subquery's column names are ambiguous");
}

void bind_source(Binder *binder, SqlSource *source, const Scope *left)
{
    if (!bind_enter(binder, source->offset))
        return;
    switch (source->kind) {
    case SOURCE_TABLE: bind_table(binder, source, left); break;
    case SOURCE_SUBQUERY: bind_subquery(binder, source, left); break;
    case SOURCE_FUNCTION: bind_function(binder, source, left); break;
    case SOURCE_JOIN: bind_join(binder, source, left); break;
    }
    rename_fields(binder, source);
    number_repeated_names(binder, source);
    pin_distinct_names(binder, source);
    if (source->kind != SOURCE_JOIN) {
        source->index = left->query->sources.count;
        VEC_PUSH(binder->arena, &left->query->sources, source);
    }
    bind_leave(binder);
}
