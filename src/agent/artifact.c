#include "agent/artifact.h"

#include "base/text.h"
#include "semantic/definition.h"

enum { WAREHOUSE_SECONDS = 120 };

static const Policy DEFAULT_POLICY = {.max_rows = 1000,
                                      .max_bytes = 64 << 20,
                                      .timeout_seconds = 30,
                                      .max_repairs = 2,
                                      .min_confidence = 60};

static bool hides(const Artifact *artifact, const char *text)
{
    return text && scope_hides_part_of(&artifact->guard, text);
}

/* A calculation may name its table's columns without the table. */
static bool hides_metric(Arena *arena, const Artifact *artifact, const Metric *metric)
{
    StringList tables = metric_tables(arena, metric);
    g_auto(GStrv) words = g_regex_split_simple("\\W+", metric->calculation, 0, 0);
    VEC_EACH (table, tables) {
        const Relation *relation = catalog_find(artifact->catalog, table);
        for (char **word = words; relation && *word; word++) {
            const Column *column = relation_find_column(relation, *word);
            if (!relation_is_readable(relation) || (column && column->sensitive))
                return true;
        }
    }
    return hides(artifact, metric->calculation) || hides(artifact, metric->join) ||
           hides(artifact, metric->time);
}

static void drop_hidden_joins(Arena *arena, const Artifact *artifact, SemanticModel *model)
{
    __typeof__(model->joins) visible = {0};
    VEC_EACH (join, model->joins)
        if (!hides(artifact, join->left) && !hides(artifact, join->right) &&
            !hides(artifact, join->on))
            VEC_PUSH(arena, &visible, join);
    model->joins = visible;
}

static void warn(Arena *arena, Artifact *artifact, const YamlNode *node, const char *what,
                 const char *reason)
{
    VEC_PUSH(arena, &artifact->warnings,
             arena_printf(arena, "%s:%u: %s: %s", node->file, node->line, what, reason));
}

static void keep_visible_definitions(Arena *arena, Artifact *artifact, const SemanticModel *all)
{
    SemanticModel *visible = &artifact->semantics;
    *visible = (SemanticModel){
        .joins = all->joins, .clock = all->clock, .declared_joins = all->declared_joins};
    VEC_EACH (column, all->listed)
        if (column_is_readable(column))
            VEC_PUSH(arena, &visible->listed, column);
    VEC_EACH (metric, all->metrics) {
        if (!metric->is_hidden)
            VEC_PUSH(arena, &visible->metrics, metric);
        if (!metric->is_hidden && !metric->formula)
            warn(arena, artifact, metric->node,
                 arena_printf(arena, "metric \"%s\" only guides the model", metric->name),
                 metric->why_not);
    }
    VEC_EACH (example, all->examples) {
        g_autoptr(Arena) scratch = arena_new();
        Error fault;
        if (hides(artifact, example->question))
            continue;
        if (guard_admit(scratch, &artifact->guard, example->sql, &fault))
            VEC_PUSH(arena, &visible->examples, example);
        else if (!hides(artifact, example->sql) && fault.code != ERROR_SENSITIVE)
            warn(arena, artifact, example->node, "the example is not used", fault.message);
    }
}

static bool bind_definitions(Arena *arena, Artifact *artifact, SemanticModel *model, Error *error)
{
    drop_hidden_joins(arena, artifact, model);
    VEC_EACH (metric, model->metrics)
        metric->is_hidden = hides_metric(arena, artifact, metric);
    SqlBinding binding = {.arena = arena,
                          .dialect = artifact->dialect,
                          .catalog = artifact->catalog,
                          .allowed_functions = artifact->guard.allowed_functions};
    if (!definitions_bind(model, &binding, error))
        return false;
    keep_visible_definitions(arena, artifact, model);
    return true;
}

/* The rest of a model may no longer fit the database. */
static SemanticModel sensitive_marks_of(Arena *arena, Artifact *artifact,
                                        const SemanticModel *model, const Catalog *catalog)
{
    SemanticModel marks = {.clock = model->clock};
    VEC_EACH (table, model->tables) {
        const Relation *relation = catalog_find(catalog, table->name);
        TableNotes *kept = ARENA_NEW(arena, TableNotes);
        *kept = (TableNotes){.node = table->node, .name = table->name};
        VEC_EACH (column, table->columns) {
            if (column->sensitive && relation && relation_find_column(relation, column->name))
                VEC_PUSH(arena, &kept->columns, column);
            else if (column->sensitive)
                warn(arena, artifact, column->node,
                     arena_printf(arena, "sensitive column \"%s.%s\" has gone", table->name,
                                  column->name),
                     "if it was renamed, mark it again");
        }
        if (kept->columns.count)
            VEC_PUSH(arena, &marks.tables, kept);
    }
    return marks;
}

static void keep_marks(GHashTable *marks, const Catalog *catalog)
{
    bool has_earlier = g_hash_table_size(marks) > 0;
    VEC_EACH (relation, catalog->relations) {
        VEC_EACH (column, relation->columns) {
            if (!column->sensitive && !has_earlier)
                continue;
            g_autofree char *name =
                g_strjoin("\x1f", relation->schema, relation->name, column->name, NULL);
            column->sensitive |= g_hash_table_contains(marks, name);
            if (column->sensitive)
                g_hash_table_add(marks, g_steal_pointer(&name));
        }
    }
}

static void absorb(GChecksum *checksum, const char *text)
{
    text = text_or(text, "");
    g_checksum_update(checksum, (const unsigned char *)text, (gssize)strlen(text) + 1);
}

static void absorb_all(GChecksum *checksum, const StringList *texts)
{
    VEC_EACH (text, *texts)
        absorb(checksum, text);
}

static void absorb_relation(GChecksum *checksum, const Relation *relation)
{
    absorb(checksum, relation->schema);
    absorb(checksum, relation->name);
    absorb(checksum, relation->description);
    absorb_all(checksum, &relation->aliases);
    VEC_EACH (column, relation->columns) {
        absorb(checksum, column->name);
        absorb(checksum, column->sensitive ? "sensitive" : column->declared_type);
        absorb(checksum, column->description);
        absorb_all(checksum, &column->aliases);
        absorb_all(checksum, &column->valid_values);
    }
}

static const char *digest_of(Arena *arena, const Artifact *artifact)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    absorb(checksum, artifact->dialect->name);
    VEC_EACH (relation, artifact->catalog->relations)
        if (relation_is_readable(relation))
            absorb_relation(checksum, relation);
    VEC_EACH (metric, artifact->semantics.metrics) {
        absorb(checksum, metric->name);
        absorb(checksum, metric_definition(arena, metric));
        absorb(checksum, metric->description);
        absorb_all(checksum, &metric->aliases);
    }
    VEC_EACH (join, artifact->semantics.joins)
        absorb(checksum, join->on);
    VEC_EACH (example, artifact->semantics.examples) {
        absorb(checksum, example->question);
        absorb(checksum, example->sql);
    }
    const TimeSettings *clock = &artifact->semantics.clock;
    if (clock->zone)
        absorb(checksum, arena_printf(arena, "%s %d %d", clock->zone, clock->week_start,
                                      clock->is_stored_as_utc));
    return arena_strdup(arena, g_checksum_get_string(checksum));
}

const Artifact *artifact_over_database(Arena *arena, Database *database,
                                       const ArtifactSources *sources, const Task *task,
                                       Error *error)
{
    SemanticModel model = {0};
    VEC_EACH (file, sources->semantic_models)
        if (!semantic_read(&model, arena, file, error))
            return NULL;
    Artifact *artifact = ARENA_NEW(arena, Artifact);
    artifact->dialect = database_dialect(database);
    artifact->zone = text_or(model.clock.zone, "UTC");
    if (!database_set_zone(database, artifact->zone, error))
        return NULL;
    artifact->policy = DEFAULT_POLICY;
    if (db_target_is_warehouse(database_target(database)))
        artifact->policy.timeout_seconds = WAREHOUSE_SECONDS;
    Catalog *catalog = database_discover(arena, database, task, error);
    if (catalog && sources->marks_only)
        model = sensitive_marks_of(arena, artifact, &model, catalog);
    if (!catalog || !semantic_annotate(&model, catalog, error))
        return NULL;
    if (sources->marks)
        keep_marks(sources->marks, catalog);
    if (!scope_apply(&artifact->guard, catalog, artifact->dialect, &sources->scope, error))
        return NULL;
    artifact->catalog = catalog;
    if (!bind_definitions(arena, artifact, &model, error))
        return NULL;
    artifact->digest = digest_of(arena, artifact);
    return artifact;
}
