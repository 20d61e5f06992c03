/* Column names. The engine must resolve each one just as this file does, or the guard would judge
 * one column and the engine read another; where the two could differ, the name is refused. */
#include "sql/binder_internal.h"

/* Of two candidates for one name, the only one. */
static SqlField *only(Binder *binder, SqlField *found, SqlField *another, SqlName name)
{
    if (found && another && !binder->failed)
        bind_fail(binder, ERROR_UNKNOWN_NAME, name.offset,
                  found->source == another->source
                      ? "Give the subquery's columns different aliases."
                      : arena_printf(binder->arena, "Write %s or %s.",
                                     bind_qualified_name(binder, found),
                                     bind_qualified_name(binder, another)),
                  "column \"%s\" is ambiguous", name.text);
    return found ? found : another;
}

SqlField *bind_find_field(Binder *binder, const SqlFieldList *fields, SqlName name)
{
    SqlField *found = NULL;
    if (bind_spend(binder, fields->count))
        VEC_EACH (field, *fields)
            if (same_name(binder, field->name, name.text))
                found = only(binder, found, field, name);
    return found;
}

bool bind_is_named(const Binder *binder, const SqlSource *source, const SqlNames *path,
                   size_t count)
{
    if (count > 3 || !same_table_name(binder, sql_source_name(source), path->items[count - 1].text))
        return false;
    return count == 1 ||
           (source->relation &&
            (!source->alias.text || follows(binder, NAMES_REPEAT) ||
             (binder->view && binder->dialect->lexis & LEXIS_BACKTICKS)) &&
            same_table_name(binder, source->relation->schema, path->items[count - 2].text) &&
            (count == 2 ||
             same_name(binder, binder->binding->catalog->database, path->items[0].text)));
}

typedef struct {
    const SqlNames *path;
    size_t count;          /* of the parts that name a table */
    const SqlName *column; /* NULL when only the table is wanted */
    SqlSource *table;
    const SqlFieldList *fields;
    SqlField *field;
    size_t tables;
} Search;

static void search_source(Binder *binder, Search *search, SqlSource *source)
{
    if (!bind_spend(binder, 1))
        return;
    bool by_using = search->count == 1 &&
                    same_name(binder, source->using_alias.text, search->path->items[0].text);
    if (by_using || bind_is_named(binder, source, search->path, search->count)) {
        search->table = source;
        search->fields = by_using ? &source->using_fields : &source->fields;
        search->tables++;
        if (search->column)
            search->field =
                only(binder, search->field,
                     bind_find_field(binder, search->fields, *search->column), *search->column);
    }
    if (source->kind == SOURCE_JOIN && (!source->alias.text || follows(binder, NAMES_REPEAT))) {
        search_source(binder, search, source->left);
        search_source(binder, search, source->right);
    }
}

static Search search_scope(Binder *binder, const Scope *scope, const SqlNames *path, size_t count)
{
    Search search = {
        .path = path, .count = count, .column = count < path->count ? &path->items[count] : NULL};
    VEC_EACH (source, scope->sources)
        search_source(binder, &search, source);
    if (search.tables > 1 && !(search.column && follows(binder, NAMES_REPEAT)))
        bind_fail(binder, ERROR_UNKNOWN_NAME, path->items[0].offset, "Give each its own alias.",
                  "more than one table is called \"%s\"", path->items[count - 1].text);
    return search;
}

/* An expression's implicit name may change when it is printed, so one that is used is pinned. */
static void pin_name(SqlField *field)
{
    const char *name = field->name;
    while (!field->item && !field->column && field->inputs.count)
        field = field->inputs.items[0];
    SqlItem *item = field->item;
    if (item && !item->alias.text && item->expr->kind != EXPR_COLUMN &&
        text_equal(field->name, name))
        item->alias.text = name;
}

static void mark_correlated(const Binder *binder, SqlExpr *expr, const Scope *scope)
{
    expr->is_outer = scope->query != binder->query;
    for (SqlQuery *query = binder->query; query && query != scope->query; query = query->parent)
        query->correlated = true;
}

void bind_to_field(Binder *binder, SqlExpr *expr, SqlField *field, const Scope *scope)
{
    expr->field = field;
    expr->type = field->type;
    expr->nullable = field->nullable;
    if (expr->kind == EXPR_COLUMN)
        pin_name(field);
    mark_correlated(binder, expr, scope);
}

static SqlField *row_id_of(Binder *binder, SqlSource *table, SqlName name)
{
    if (!table || !table->relation || !table->relation->has_row_id ||
        !text_in_words(name.text, "rowid _rowid_ oid"))
        return NULL;
    if (table->relation->row_id)
        return table->fields.items[table->relation->row_id->index];
    SqlField *field = bind_add_field(binder, &table->fields, table, name.text);
    field->type = DATA_TYPE(TYPE_INTEGER);
    field->nullable = table->optional;
    field->hidden = true;
    return field;
}

SqlField *bind_find_alias(Binder *binder, const SqlQuery *query, SqlName name)
{
    bind_spend(binder, query->fields.count);
    VEC_EACH (field, query->fields)
        if (same_name(binder, field->item ? field->item->alias.text : field->name, name.text))
            return field;
    return NULL;
}

/* An engine would take such a name for the row id of any one table here that has one. */
static SqlField *find_row_id(Binder *binder, const Scope *scope, SqlName name)
{
    if (!text_in_words(name.text, "rowid _rowid_ oid") || !follows(binder, NAMES_REPEAT) ||
        scope->sources.count == 0)
        return NULL;
    SqlField *field =
        row_id_of(binder, scope->sources.count == 1 ? scope->sources.items[0] : NULL, name);
    if (!field)
        bind_fail(binder, ERROR_UNKNOWN_NAME, name.offset, "Put a table's name before it.",
                  "\"%s\" is not the row id of one table", name.text);
    return field;
}

static bool is_grouped(const SqlQuery *query, const SqlField *field)
{
    VEC_EACH (term, query->group_by)
        if (sql_unalias(term)->field == field)
            return true;
    return false;
}

static SqlField *find_unqualified(Binder *binder, const Scope *scope, SqlName name)
{
    SqlField *alias = scope->prefers_aliases ? bind_find_alias(binder, scope->query, name) : NULL;
    SqlField *field = NULL;
    size_t count = 0;
    VEC_EACH (source, scope->sources)
        VEC_EACH (candidate, source->fields)
            if (alias && same_name(binder, candidate->name, name.text) && count++ == 0)
                field = candidate;
    if (alias &&
        (count != 1 || follows(binder, NAMES_ORDER_ALIASES) || !is_grouped(scope->query, field)))
        return alias;
    field = NULL;
    VEC_EACH (source, scope->sources)
        field = only(binder, field, bind_find_field(binder, &source->fields, name), name);
    if (!field)
        field = find_row_id(binder, scope, name);
    return field || !scope->sees_aliases ? field : bind_find_alias(binder, scope->query, name);
}

/* As against an alias, or a lambda's parameter. */
static bool is_column(const SqlField *field)
{
    return field->source && !(field->source->kind == SOURCE_SUBQUERY && !field->source->query);
}

/* What else the name of one of those could mean, for the guard to judge as well: a column, or a
 * table. */
static void note_rivals(Binder *binder, SqlExpr *alias, const Scope *scope, const Scope *end)
{
    SqlField *rival = bind_add_field(binder, &(SqlFieldList){0}, NULL, "");
    const char *name = alias->path.items[0].text;
    for (; scope != end; scope = scope->outer) {
        VEC_EACH (source, scope->query->sources) {
            bool is_row = follows(binder, NAMES_WHOLE_ROWS) && alias->path.count == 1 &&
                          same_name(binder, sql_source_name(source), name);
            if (bind_spend(binder, source->fields.count))
                VEC_EACH (field, source->fields)
                    if (is_row || same_name(binder, field->name, name))
                        VEC_PUSH(binder->arena, &rival->inputs, field);
        }
    }
    alias->rival = rival;
}

/* Turns column.member.member into members of the column, if the scope has such a column. */
static bool bind_members(Binder *binder, SqlExpr *expr, const Scope *scope)
{
    const SqlNames path = expr->path;
    for (size_t count = path.count - 1; count > 0 && !binder->failed; count--) {
        SqlField *field = count > 1 ? search_scope(binder, scope, &path, count - 1).field
                                    : find_unqualified(binder, scope, path.items[0]);
        if (!field || (field->type.kind > TYPE_UNKNOWN && field->type.kind < TYPE_JSON))
            continue;
        SqlExpr *record = sql_new_expr(binder->arena, EXPR_COLUMN, expr->offset);
        record->path = (SqlNames){path.items, count, count};
        bind_to_field(binder, record, field, scope);
        if (!is_column(field))
            note_rivals(binder, record, scope, NULL);
        expr->kind = EXPR_MEMBER;
        expr->path = (SqlNames){path.items + count, path.count - count, path.count - count};
        VEC_PUSH(binder->arena, &expr->args, record);
        return true;
    }
    return false;
}

static const SqlFieldList *bind_whole_row(Binder *binder, SqlExpr *expr, const Scope *scope)
{
    for (; scope && !binder->failed; scope = scope->outer) {
        Search search = search_scope(binder, scope, &expr->path, expr->path.count);
        if (search.table) {
            expr->whole_row = search.table;
            expr->type = DATA_TYPE(TYPE_OTHER);
            expr->nullable = search.table->optional;
            mark_correlated(binder, expr, scope);
            return search.fields;
        }
    }
    return NULL;
}

bool bind_try_column(Binder *binder, SqlExpr *column, const Scope *innermost)
{
    const SqlNames *path = &column->path;
    SqlName name = path->items[path->count - 1];
    for (const Scope *scope = innermost; scope && !binder->failed; scope = scope->outer) {
        Search search = {0};
        if (path->count > 1)
            search = search_scope(binder, scope, path, path->count - 1);
        else
            search.field = find_unqualified(binder, scope, name);
        if (!search.field && search.tables == 1)
            search.field = row_id_of(binder, search.table, name);
        if (search.field && search.field->is_merged && path->count > 1)
            bind_fail(binder, ERROR_UNKNOWN_NAME, column->offset,
                      "Write it without its table's name, or join with ON.",
                      "column \"%s\" is one of USING", name.text);
        if (search.field) {
            bind_to_field(binder, column, search.field, scope);
            if (!is_column(search.field) && follows(binder, NAMES_UNSETTLED)) {
                if (text_equal_folded(name.text, "_rowid"))
                    bind_fail(binder, ERROR_UNKNOWN_NAME, name.offset, "Choose another alias.",
                              "\"_rowid\" may mean a table's key");
                note_rivals(binder, column, innermost, NULL);
            } else if (column->is_outer) {
                pin_outer_column(binder, column);
                /* On its way out, it may still be taken for a row, or for a member of a column. */
                if (follows(binder, NAMES_UNSETTLED))
                    note_rivals(binder, column, innermost, scope);
            }
            return true;
        }
        if (follows(binder, NAMES_MEMBERS) && bind_members(binder, column, scope))
            return true;
        if (search.table && !follows(binder, NAMES_REPEAT))
            return false;
    }
    return path->count == 1 && follows(binder, NAMES_WHOLE_ROWS) &&
           bind_whole_row(binder, column, innermost);
}

void bind_column(Binder *binder, SqlExpr *column, const Scope *scope)
{
    if (!bind_try_column(binder, column, scope) && !binder->failed)
        bind_refuse_column(binder, column, scope);
}

const SqlFieldList *bind_star(Binder *binder, SqlExpr *star, const Scope *scope)
{
    if (star->path.count == 0) {
        if (!scope->query->from)
            bind_fail(binder, ERROR_SYNTAX, star->offset, "Add a FROM clause.",
                      "\"*\" has no table");
        return binder->failed ? NULL : &scope->query->from->fields;
    }
    const SqlFieldList *fields = bind_whole_row(binder, star, scope);
    if (!fields && !binder->failed)
        bind_refuse_star(binder, star, scope);
    return fields;
}
