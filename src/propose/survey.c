#include "propose/survey_internal.h"

#include "base/text.h"
#include "propose/naming.h"
#include "query/remembered.h"
#include "sql/printer.h"

enum { STATEMENTS_PER_COLUMN = 16, MOST_WAREHOUSE_ROWS = 10 * 1000 * 1000 };

typedef struct {
    const char *activity;
    void (*study)(Survey *survey, SkeletonTable *table);
    double share; /* of the time, by which it must have stopped reading data */
    bool takes_every_view;
} Step;

static const Step STEPS[] = {
    {"Reading names", survey_privacy, 0, true},
    {"Finding keys", survey_key, 0.3, false},
    {"Reading declared joins", survey_declared_joins, 0.4, false},
    {"Matching names", survey_index_keys, 0, false},
    {"Testing joins", survey_inferred_joins, 0.6, false},
    {"Reading values", survey_columns, 1, true},
};

const char *survey_table_sql(const Survey *survey, const Relation *relation)
{
    return sql_quote_relation(survey->scratch, survey->skeleton->dialect, relation);
}

const char *survey_column_sql(const Survey *survey, const Column *column)
{
    return sql_quote_name(survey->scratch, survey->skeleton->dialect, column->name);
}

SkeletonTable *survey_table(const Survey *survey, const Relation *relation)
{
    return g_hash_table_lookup(survey->tables, relation);
}

SkeletonColumn *survey_column(const Survey *survey, const Column *column)
{
    return &survey_table(survey, column->relation)->columns[column->index];
}

static bool is_too_large(Survey *survey, SkeletonTable *table)
{
    const Relation *relation = table->relation;
    if (relation->estimated_rows >= 0)
        return relation->estimated_rows > MOST_WAREHOUSE_ROWS;
    const char *sql = arena_printf(
        survey->scratch, "SELECT COUNT(*) FROM (SELECT 1 AS one FROM %s LIMIT %d) AS head",
        survey_table_sql(survey, relation), MOST_WAREHOUSE_ROWS + 1);
    ResultSet count;
    return !survey_probe(&count, survey, table, PROBE_FIRST_ROWS, 1, sql) ||
           value_to_double(count.rows.items[0]) > MOST_WAREHOUSE_ROWS;
}

/* A warehouse would finish a scan of any size in time, and charge for it. */
static bool may_read_whole(Survey *survey, SkeletonTable *table)
{
    if (table->is_measured || !request_is_on_warehouse(&survey->request))
        return !table->is_too_slow;
    if (task_should_stop(&survey->request.task))
        return true; /* the probe will say that it is late */
    table->is_measured = true;
    if (!is_too_large(survey, table))
        return !table->is_too_slow;
    if (survey->skeleton->setback.code == ERROR_NONE)
        error_set(&survey->skeleton->setback, ERROR_LIMIT,
                  "a warehouse's table of more than %s is not read whole",
                  text_count(survey->scratch, MOST_WAREHOUSE_ROWS, "row"));
    table->is_too_slow = table->is_unfinished = true;
    return false;
}

bool survey_probe(ResultSet *out, Survey *survey, SkeletonTable *table, ProbeReach reach,
                  size_t max_rows, const char *sql)
{
    Statement statement;
    Error error;
    if (survey->failure.code != ERROR_NONE ||
        (reach == PROBE_ALL_ROWS && !may_read_whole(survey, table)))
        return false;
    if (query_prepare_own(&statement, &survey->request, sql, &error) &&
        query_probe(out, &survey->request, &statement, max_rows, &error))
        return true;
    if (error.code == ERROR_CANCELLED || error.code == ERROR_CONNECTION)
        survey->failure = error;
    if (survey->skeleton->setback.code == ERROR_NONE)
        survey->skeleton->setback = error;
    table->is_too_slow |= error.code == ERROR_TIMEOUT && !task_should_stop(&survey->request.task);
    table->is_unfinished = true;
    return false;
}

static void add_table(Survey *survey, Relation *relation, bool is_studied)
{
    g_autoptr(Arena) scratch = arena_new();
    SkeletonTable *table = ARENA_NEW(survey->arena, SkeletonTable);
    *table = (SkeletonTable){
        .relation = relation,
        .noun = arena_strdup(survey->arena, naming_noun(scratch, relation->name)),
        .columns = ARENA_ARRAY(survey->arena, SkeletonColumn, relation->columns.count),
        .is_studied = is_studied};
    VEC_EACH (column, relation->columns)
        table->columns[column->index].column = column;
    VEC_PUSH(survey->arena, &survey->skeleton->tables, table);
    g_hash_table_insert(survey->tables, relation, table);
    survey->request.max_statements += STATEMENTS_PER_COLUMN * (unsigned)relation->columns.count;
}

/* A view mostly repeats its tables' columns, which would give each dimension two readings. So views
 * are studied only when they are all that there is. */
static void add_tables(Survey *survey, const Catalog *catalog)
{
    bool has_tables = false;
    VEC_EACH (relation, catalog->relations)
        has_tables |= relation->kind == RELATION_TABLE && relation_is_readable(relation);
    VEC_EACH (relation, catalog->relations)
        if (relation_is_readable(relation) && !relation->is_partition &&
            catalog_find(catalog, relation_label(survey->arena, relation)) == relation)
            add_table(survey, relation, relation->kind != RELATION_VIEW || !has_tables);
}

static void take_step(Survey *survey, const Step *step)
{
    size_t count = survey->skeleton->tables.count;
    for (size_t i = 0; i < count && survey->failure.code == ERROR_NONE; i++) {
        g_autoptr(Arena) scratch = arena_new();
        SkeletonTable *table = survey->skeleton->tables.items[i];
        survey->request.task.arena = survey->scratch = scratch;
        task_report(&survey->request.task,
                    (Progress){.text = arena_printf(scratch, "%s: table %zu of %zu", step->activity,
                                                    i + 1, count)});
        if (task_is_cancelled(&survey->request.task))
            error_set(&survey->failure, ERROR_CANCELLED, "reading the database was cancelled");
        else if (table->is_studied || step->takes_every_view)
            step->study(survey, table);
    }
}

static GHashTable *new_map(Arena *arena, GHashFunc hash, GEqualFunc equal)
{
    return arena_defer(arena, (GDestroyNotify)g_hash_table_unref, g_hash_table_new(hash, equal));
}

bool skeleton_survey(Skeleton *out, const Request *request, double seconds, Error *error)
{
    Arena *arena = request->task.arena;
    *out =
        (Skeleton){.dialect = request->artifact->dialect, .warnings = request->artifact->warnings};
    Survey survey = {.skeleton = out,
                     .arena = arena,
                     .request = *request,
                     .tables = new_map(arena, NULL, NULL),
                     .unique = new_map(arena, NULL, NULL),
                     .owners = new_map(arena, g_str_hash, g_str_equal),
                     .joined = new_map(arena, NULL, NULL)};
    add_tables(&survey, request->artifact->catalog);
    int64_t start = g_get_monotonic_time();
    for (const Step *step = STEPS; step < STEPS + G_N_ELEMENTS(STEPS); step++) {
        survey.request.task =
            task_within(&request->task, seconds * step->share - milliseconds_since(start) / 1000);
        take_step(&survey, step);
    }
    *error = survey.failure;
    return error->code == ERROR_NONE;
}

bool skeleton_join_is_written(const SkeletonJoin *join)
{
    /* The two sides of a table's join to itself cannot be told apart by the table's name. */
    return join->evidence != EVIDENCE_MOST_ROWS &&
           join->left.items[0]->relation != join->right.items[0]->relation;
}
