#include "sql/binder_internal.h"

#include "sql/keys.h"
#include "sql/parser.h"

#include <stdarg.h>

/* Stars and CTEs let a short query describe a huge one, so the work is bounded as well as the text.
 */
enum { MOST_WORK = 50 * 1000 * 1000, MOST_FIELDS = 500 * 1000, DEEPEST_RECURSION = 1500 };

void bind_fail(Binder *binder, ErrorCode code, uint32_t offset, const char *hint,
               const char *format, ...)
{
    if (binder->failed)
        return;
    binder->failed = true;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error_set(binder->error, code, "%s", message);
    error_hint(binder->error, "%s", hint);
    if (binder->source)
        sql_locate_error(binder->error, binder->source, offset);
}

bool bind_spend(Binder *binder, size_t steps)
{
    binder->work += steps;
    if (binder->work > MOST_WORK || binder->fields_made > MOST_FIELDS)
        bind_fail(binder, ERROR_LIMIT, 0, "Use fewer tables, subqueries or columns.",
                  "the query is too complex to check");
    return !binder->failed;
}

bool bind_enter(Binder *binder, uint32_t offset)
{
    if (binder->depth >= DEEPEST_RECURSION)
        bind_fail(binder, ERROR_LIMIT, offset, "Define each WITH query before those that use it.",
                  "the query is nested too deeply to check");
    binder->depth += !binder->failed;
    return !binder->failed;
}

void bind_leave(Binder *binder)
{
    binder->depth--;
}

SqlField *bind_add_field(Binder *binder, SqlFieldList *fields, SqlSource *source, const char *name)
{
    SqlField *field = ARENA_NEW(binder->arena, SqlField);
    field->name = name;
    field->source = source;
    field->index = fields->count;
    field->nullable = true;
    VEC_PUSH(binder->arena, fields, field);
    binder->fields_made++;
    bind_spend(binder, 1);
    return field;
}

SqlField *bind_pass_field(Binder *binder, SqlFieldList *fields, SqlSource *source, SqlField *input)
{
    SqlField *field = bind_add_field(binder, fields, source, input->name);
    field->type = input->type;
    field->nullable = input->nullable;
    field->hidden = input->hidden;
    VEC_PUSH(binder->arena, &field->inputs, input);
    return field;
}

const char *bind_folded(const Binder *binder, const char *name)
{
    return follows(binder, NAMES_FOLD_UPPER) ? arena_adopt(binder->arena, g_ascii_strup(name, -1))
                                             : name;
}

const char *bind_spell(const Binder *binder, const SqlNames *path)
{
    StringList parts = {0};
    VEC_EACH (part, *path)
        VEC_PUSH(binder->arena, &parts, part.text);
    const char *whole = text_join(binder->arena, &parts, ".");
    return strlen(whole) > 120 ? text_excerpt(binder->arena, whole, 120) : whole;
}

static Binder new_binder(SqlBinding *binding, const char *source, Error *error)
{
    return (Binder){.binding = binding,
                    .arena = binding->arena,
                    .dialect = binding->dialect,
                    .source = source,
                    .doubtful_name = ARENA_NEW(binding->arena, const char *),
                    .error = error};
}

static void bind_whole(Binder *binder, SqlQuery *query)
{
    bind_query(binder, query, NULL);
    if (*binder->doubtful_name)
        bind_fail(binder, ERROR_UNKNOWN_NAME, query->offset,
                  "Write each name in one way, as it is declared.",
                  "the name \"%s\" is written in two cases", *binder->doubtful_name);
}

/* A view has a binder of its own: it sees no CTE or outer column, and its faults are not errors. */
static SqlQuery *bind_definition(const Binder *outer, const Relation *view)
{
    Error ignored;
    Binder binder = new_binder(outer->binding, NULL, &ignored);
    binder.view = view;
    binder.depth = outer->depth;
    SqlQuery *query = sql_parse(binder.arena, binder.dialect, view->definition, &ignored);
    if (query)
        bind_whole(&binder, query);
    if (!query || binder.failed || query->fields.count != view->columns.count)
        return NULL;
    query->keys = sql_find_keys(binder.arena, query);
    return query;
}

SqlQuery *bind_view(Binder *binder, const Relation *view)
{
    SqlBinding *binding = binder->binding;
    if (!view->definition)
        return NULL;
    if (!binding->views)
        binding->views = arena_defer(binding->arena, (GDestroyNotify)g_hash_table_unref,
                                     g_hash_table_new(NULL, NULL));
    if (!g_hash_table_contains(binding->views, view)) {
        g_hash_table_insert(binding->views, (void *)view, NULL); /* ends a cycle of views */
        g_hash_table_insert(binding->views, (void *)view, bind_definition(binder, view));
    }
    return g_hash_table_lookup(binding->views, view);
}

SqlQuery *sql_bind_view(SqlBinding *binding, const Relation *view)
{
    Binder binder = new_binder(binding, NULL, NULL);
    return bind_view(&binder, view);
}

bool sql_bind(SqlBinding *binding, SqlQuery *query, const char *source, Error *error)
{
    Binder binder = new_binder(binding, source, error);
    bind_whole(&binder, query);
    return !binder.failed;
}
