#include "semantic/measures.h"

#include "base/text.h"
#include "sql/phrases.h"
#include "sql/printer.h"
#include "sql/walk.h"

typedef struct {
    const SemanticModel *model;
    SqlBinding *binding;
    Arena *arena;
    const SqlQuery *select;
    RelationList named; /* by `table` or `tables` */
    Column *time;
    Measures measures;
    bool avoids_doubt; /* in the search for a measure's base */
    Error *error;
} Reader;

static bool name_tables(Reader *reader, const Metric *metric)
{
    StringList names = metric_tables(reader->arena, metric);
    VEC_EACH (name, names) {
        Relation *table =
            semantic_find_table(reader->binding->catalog, name, metric->node, reader->error);
        if (!table)
            return false;
        if (!relations_include(&reader->named, table))
            VEC_PUSH(reader->arena, &reader->named, table);
    }
    return true;
}

/* Makes an error about a name a fault of the file, and keeps its hint. */
static bool blame_file(const YamlNode *node, const Metric *metric, Error *error)
{
    Error cause = *error;
    if (cause.code != ERROR_UNKNOWN_NAME && cause.code != ERROR_SCOPE)
        return false;
    yaml_fail(node, error, "in metric \"%s\": %s", metric->name, cause.message);
    return error_hint(error, "%s", cause.hint);
}

static bool bind_time(Reader *reader, const Metric *metric, RelationList tables)
{
    const SqlQuery *select =
        snippet_bind(&tables, reader->binding, metric->time, NULL, reader->error);
    if (!select)
        return blame_file(yaml_get(metric->node, "time"), metric, reader->error);
    Snippet time = snippet_of(reader->binding, select, select->items.items[0]->expr, USE_AS_IS);
    if (!text_equal(time.text, SLOT "1"))
        return error_set(reader->error, ERROR_METRIC, "its \"time\" is not just a column");
    reader->time = time.columns.items[0].column;
    return true;
}

static Measure measure_of(const Reader *reader, SqlExpr *call)
{
    Measure measure = {
        .function = arena_adopt(reader->arena, g_ascii_strup(sql_last_name(&call->path), -1)),
        .distinct = call->call->distinct,
        .type = call->type.kind,
        .time = reader->time};
    SqlExprList conditions = {0};
    sql_add_conjuncts(reader->arena, &conditions, reader->select->where);
    sql_add_conjuncts(reader->arena, &conditions, g_steal_pointer(&call->call->filter));
    VEC_EACH (condition, conditions)
        VEC_PUSH(reader->arena, &measure.conditions,
                 snippet_of(reader->binding, reader->select, condition, USE_AS_IS));
    measure.call = snippet_of(reader->binding, reader->select, call, USE_AS_IS);
    if (call->call->star)
        measure.argument.text = "*";
    else if (call->args.count == 1 && !call->call->order_by.count)
        measure.argument = snippet_of(reader->binding, reader->select, call->args.items[0],
                                      snippet_use_of_operand(call, 0, USE_AS_IS));
    const SqlPhrases *phrases = reader->binding->dialect->phrases;
    if (phrases->rounds_quotients && sql_is_call(call, "avg") && measure.argument.text &&
        call->type.kind != TYPE_INTERVAL)
        measure.call.text = arena_printf(
            reader->arena, "AVG(%s%s)", measure.distinct ? "DISTINCT " : "",
            text_fill(reader->arena, phrases->as_fraction, TEXTS(measure.argument.text)));
    return measure;
}

static SqlWalk take_measure(SqlExpr *expr, void *payload)
{
    Reader *reader = payload;
    if (expr->kind == EXPR_COLUMN || expr->query || (expr->call && expr->call->over)) {
        error_set(reader->error, ERROR_METRIC, "%s is outside any aggregate",
                  text_excerpt(reader->arena,
                               sql_print_expr(reader->arena, reader->binding->dialect, expr), 60));
        return WALK_STOP;
    }
    if (!expr->call || !expr->call->aggregates)
        return WALK_CONTINUE;
    if (sql_is_call(expr, "sum avg total") && expr->args.count == 1 &&
        type_is_dated(expr->args.items[0]->type.kind)) {
        error_set(reader->error, ERROR_METRIC, "it adds up dates");
        return WALK_STOP;
    }
    VEC_PUSH(reader->arena, &reader->measures, measure_of(reader, expr));
    *expr = snippet_slot(reader->arena, reader->measures.count);
    return WALK_PRUNE;
}

/* Whether `base` leads to all of `tables`; if so, those paths become the measure's. */
static bool try_base(Measure *measure, const Reader *reader, Relation *base,
                     const RelationList *tables, Error *error)
{
    measure->base = base;
    measure->paths.count = 0;
    VEC_EACH (table, *tables) {
        JoinPath path;
        if (!joins_find(&path, reader->arena, reader->model,
                        &(Journey){base, table, .prefers_declared = true,
                                   .avoids_doubt = reader->avoids_doubt},
                        error))
            return false;
        if (path.count)
            VEC_PUSH(reader->arena, &measure->paths, path);
    }
    return true;
}

/* The base is a table of the value's own, unless repeats cannot matter or the metric names another.
 */
static bool place_measure(Measure *measure, const Reader *reader)
{
    RelationList tables = {0};
    snippet_add_tables(reader->arena, &tables, &measure->call);
    size_t own = tables.count;
    VEC_EACH (condition, measure->conditions)
        snippet_add_tables(reader->arena, &tables, &condition);
    VEC_EACH (table, reader->named)
        if (reader->measures.count == 1 && !relations_include(&tables, table))
            VEC_PUSH(reader->arena, &tables, table);
    if (measure->time && !relations_include(&tables, measure->time->relation))
        VEC_PUSH(reader->arena, &tables, measure->time->relation);
    if (tables.count == 0 && reader->named.count == 1)
        tables = reader->named;
    bool bears_repeats =
        own == 0 || measure->distinct || text_in_words(measure->function, "MIN MAX");
    error_set(reader->error, ERROR_METRIC, "it does not say which table it is about");
    for (size_t i = 0; i < tables.count; i++) {
        bool is_the_named_one =
            reader->named.count == 1 && reader->named.items[0] == tables.items[i];
        if (own == 0 && reader->named.count == 1 && !is_the_named_one)
            continue;
        if ((i < own || bears_repeats || is_the_named_one) &&
            try_base(measure, reader, tables.items[i], &tables,
                     i == 0 || is_the_named_one ? reader->error : &(Error){0}))
            return true;
    }
    return false;
}

static bool reads_only_what_it_may(const Measure *measure)
{
    Snippets all = {(Snippet[]){measure->call}, 1, 0};
    for (int pass = 0; pass < 2; pass++, all = measure->conditions)
        VEC_EACH (snippet, all)
            VEC_EACH (use, snippet.columns)
                if (!column_is_readable(use.column))
                    return false;
    return !measure->time || column_is_readable(measure->time);
}

const Formula *measures_read(const SemanticModel *model, SqlBinding *binding, const Metric *metric,
                             Error *error)
{
    Reader reader = {.model = model, .binding = binding, .arena = binding->arena, .error = error};
    if (!name_tables(&reader, metric))
        return NULL;
    RelationList tables = reader.named;
    reader.select = snippet_bind(&tables, binding, metric->calculation, NULL, error);
    if (!reader.select) {
        blame_file(yaml_get(metric->node, "calculation"), metric, error);
        return NULL;
    }
    SqlExpr *expr = reader.select->items.items[0]->expr;
    if ((metric->time && !bind_time(&reader, metric, tables)) ||
        !sql_walk_expr(expr, &(SqlVisitor){take_measure, NULL, &reader}))
        return NULL;
    error_set(error, ERROR_METRIC, "it has no aggregate, such as SUM or COUNT");
    for (size_t i = 0; i < reader.measures.count; i++) {
        if (!reads_only_what_it_may(&reader.measures.items[i])) {
            error_set(error, ERROR_SENSITIVE, "it reads what policy hides");
            return NULL;
        }
        Reader wary = reader;
        wary.avoids_doubt = true;
        if (!place_measure(&reader.measures.items[i], &wary) &&
            !place_measure(&reader.measures.items[i], &reader))
            return NULL;
    }
    return reader.measures.count
               ? formula_new(reader.arena, binding->dialect,
                             sql_print_expr(reader.arena, binding->dialect, expr), reader.measures)
               : NULL;
}
