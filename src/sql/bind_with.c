/* Common table expressions. Each is bound once, and its references share its query. */
#include "sql/binder_internal.h"

#include "sql/keys.h"

/* Gives `source` the CTE's columns under the CTE's names for them. */
static void add_declared_fields(Binder *binder, SqlSource *source, const SqlCte *cte)
{
    const SqlFieldList *results = &cte->query->fields;
    if (cte->columns.count > results->count)
        bind_fail(binder, ERROR_SYNTAX, cte->name.offset, "Name each column once.",
                  "\"%s\" names %zu columns, but its query has %zu", cte->name.text,
                  cte->columns.count, results->count);
    VEC_EACH (result, *results) {
        SqlField *field = bind_pass_field(binder, &source->fields, source, result);
        if (result->index < cte->columns.count)
            field->name = cte->columns.items[result->index].text;
        /* While the CTE reads itself, only its first rows are known. */
        field->nullable |= cte->state == CTE_BINDING;
    }
}

/* SEARCH and CYCLE add columns that hold copies of those that they track. */
static void add_tracking_field(Binder *binder, SqlSource *source, SqlName name, const SqlNames *by)
{
    if (!name.text)
        return;
    SqlFieldList inputs = {0};
    VEC_EACH (tracked, *by) {
        SqlField *input = bind_find_field(binder, &source->fields, tracked);
        if (input)
            VEC_PUSH(binder->arena, &inputs, input);
        else
            bind_fail(binder, ERROR_UNKNOWN_NAME, tracked.offset,
                      "Name a column of the WITH query.", "unknown column \"%s\"", tracked.text);
    }
    SqlField *field = bind_add_field(binder, &source->fields, source, name.text);
    field->inputs = inputs;
    field->hidden = source->cte->state == CTE_BINDING;
}

static void bind_cte(Binder *binder, WithFrame *frame, SqlCte *cte)
{
    if (cte->state != CTE_UNBOUND)
        return;
    Binder before = *binder;
    binder->with = frame;
    binder->query = frame->query;
    cte->state = CTE_BINDING;
    bind_query(binder, cte->query, frame->scope);
    bind_expr(binder, cte->cycle.marked, &(Scope){.query = frame->query});
    bind_expr(binder, cte->cycle.unmarked, &(Scope){.query = frame->query});
    cte->state = CTE_BOUND;
    if (!binder->failed)
        cte->query->keys = sql_find_keys(binder->arena, cte->query);
    binder->with = before.with;
    binder->query = before.query;
}

static SqlCte *find_in_frame(Binder *binder, const WithFrame *frame, size_t count, const char *name)
{
    for (size_t i = 0; i < count && bind_spend(binder, 1); i++)
        if (same_name(binder, frame->query->ctes.items[i]->name.text, name))
            return frame->query->ctes.items[i];
    return NULL;
}

/* Without RECURSIVE, a CTE with a table's name means that table by it. */
static bool may_read_itself(const Binder *binder, const SqlCte *cte)
{
    return follows(binder, NAMES_SELF_RECURSION) && cte->query->terms.count > 1 &&
           !catalog_namesakes(binder->binding->catalog, cte->name.text);
}

void bind_with(Binder *binder, WithFrame *frame, SqlQuery *query, const Scope *outer)
{
    bool all_visible =
        (query->recursive && !follows(binder, NAMES_UNSETTLED)) || follows(binder, NAMES_LATE_CTES);
    *frame = (WithFrame){.outer = binder->with, .query = query, .scope = outer};
    binder->with = frame;
    for (size_t i = 0; i < query->ctes.count; i++) {
        SqlCte *cte = query->ctes.items[i];
        if (find_in_frame(binder, frame, i, cte->name.text))
            bind_fail(binder, ERROR_SYNTAX, cte->name.offset, "Give each its own name.",
                      "two WITH queries are called \"%s\"", cte->name.text);
        frame->visible = all_visible ? query->ctes.count
                                     : i + (query->recursive || may_read_itself(binder, cte));
        bind_cte(binder, frame, cte);
    }
    frame->visible = query->ctes.count;
}

static void check_reference(Binder *binder, const SqlSource *table, const WithFrame *frame,
                            const Scope *outer)
{
    const SqlCte *cte = table->cte;
    if (cte->state == CTE_BINDING && cte->query->fields.count == 0)
        bind_fail(binder, ERROR_SYNTAX, table->offset,
                  "Rename it, or put the table's schema before the table's name.",
                  "WITH query \"%s\" refers to itself before it has any rows", cte->name.text);
    /* Such an engine would look the outer columns up from here, and might find other ones. */
    if (follows(binder, NAMES_LATE_CTES | NAMES_UNSETTLED) && cte->query->correlated &&
        outer != frame->scope)
        bind_fail(binder, ERROR_SYNTAX, table->offset, "Write it out as a subquery here.",
                  "WITH query \"%s\" reads an outer column, and is used inside another subquery",
                  cte->name.text);
}

bool bind_cte_reference(Binder *binder, SqlSource *table, const Scope *outer)
{
    WithFrame *frame = table->path.count == 1 ? binder->with : NULL;
    while (frame && !(table->cte = find_in_frame(binder, frame, frame->visible,
                                                 sql_last_name(&table->path))))
        frame = frame->outer;
    if (!frame)
        return false;
    SqlCte *cte = table->cte;
    cte->recursive |= cte->state == CTE_BINDING;
    bind_cte(binder, frame, cte);
    check_reference(binder, table, frame, outer);
    pin_table(binder, table);
    table->query = cte->query;
    for (SqlQuery *user = binder->query; cte->query->correlated && user; user = user->parent) {
        user->correlated = true;
        if (user == frame->query)
            break;
    }
    add_declared_fields(binder, table, cte);
    add_tracking_field(binder, table, cte->search.column, &cte->search.by);
    add_tracking_field(binder, table, cte->cycle.mark, &cte->cycle.by);
    add_tracking_field(binder, table, cte->cycle.path, &cte->cycle.by);
    return true;
}

bool bind_has_cte(Binder *binder, const char *name)
{
    for (const WithFrame *frame = binder->with; frame; frame = frame->outer)
        if (find_in_frame(binder, frame, frame->query->ctes.count, name))
            return true;
    return false;
}

void bind_add_cte_names(Binder *binder, StringList *names)
{
    for (const WithFrame *frame = binder->with; frame; frame = frame->outer)
        for (size_t i = 0; i < frame->visible; i++)
            VEC_PUSH(binder->arena, names, frame->query->ctes.items[i]->name.text);
}
