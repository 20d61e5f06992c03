#include "agent/artifact.h"

#include "base/text.h"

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
    StringList tables = metric->tables;
    tables.capacity = tables.count; /* so that pushing copies the list */
    if (metric->table)
        VEC_PUSH(arena, &tables, metric->table);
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

static void keep_visible_definitions(Arena *arena, Artifact *artifact, const SemanticModel *all)
{
    SemanticModel *visible = &artifact->semantics;
    g_autoptr(Arena) scratch = arena_new();
    VEC_EACH (metric, all->metrics)
        if (!hides_metric(scratch, artifact, metric))
            VEC_PUSH(arena, &visible->metrics, metric);
    VEC_EACH (join, all->joins)
        if (!hides(artifact, join->left) && !hides(artifact, join->right) &&
            !hides(artifact, join->on))
            VEC_PUSH(arena, &visible->joins, join);
    VEC_EACH (example, all->examples)
        if (!hides(artifact, example->question) &&
            guard_admit(scratch, &artifact->guard, example->sql, &(Error){0}))
            VEC_PUSH(arena, &visible->examples, example);
}

static void absorb(GChecksum *checksum, const char *text)
{
    text = text_or(text, "");
    g_checksum_update(checksum, (const unsigned char *)text, (gssize)strlen(text) + 1);
}

static void absorb_relation(GChecksum *checksum, const Relation *relation)
{
    absorb(checksum, relation->schema);
    absorb(checksum, relation->name);
    absorb(checksum, relation->description);
    VEC_EACH (column, relation->columns) {
        absorb(checksum, column->name);
        absorb(checksum, column->sensitive ? "sensitive" : column->declared_type);
        absorb(checksum, column->description);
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
        absorb(checksum, metric->calculation);
    }
    VEC_EACH (join, artifact->semantics.joins)
        absorb(checksum, join->on);
    VEC_EACH (example, artifact->semantics.examples)
        absorb(checksum, example->sql);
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
    artifact->zone = database_target(database)->zone;
    artifact->policy = DEFAULT_POLICY;
    Catalog *catalog = database_discover(arena, database, task, error);
    if (!catalog || !semantic_annotate(&model, catalog, error) ||
        !scope_apply(&artifact->guard, catalog, artifact->dialect, &sources->scope, error))
        return NULL;
    artifact->catalog = catalog;
    keep_visible_definitions(arena, artifact, &model);
    artifact->digest = digest_of(arena, artifact);
    return artifact;
}
