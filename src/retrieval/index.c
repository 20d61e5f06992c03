#include "retrieval/index.h"

#include "base/file.h"
#include "base/text.h"

#include <unistd.h>

/* Raise FORMAT with any change to what is written. */
enum { FORMAT = 1, MOST_VALUES = 1000 * 1000, REPORT_EVERY = 50 };
static const double FIRST_USE_SECONDS = 3;

static const char *path_of(const Request *request)
{
    return file_join(request->task.arena, request->index_folder, "words.db");
}

/* The digest leaves out which columns the role may read. */
static const char *stamp_of(const Request *request, const RelationList *relations)
{
    uint64_t grants = 0;
    VEC_EACH (relation, *relations)
        VEC_EACH (column, relation->columns)
            grants = grants * 31 + 1 + column_is_readable(column);
    return arena_printf(request->task.arena, "%d %s %" G_GUINT64_FORMAT, FORMAT,
                        request->artifact->digest, grants);
}

typedef struct {
    Request sampling; /* with a deadline and a count of statements of its own */
    KeywordWriter *keywords;
    sqlite3_stmt *add_passage;
    IndexSummary summary;
} Builder;

static const ColumnValues *sample(Builder *builder, Arena *arena, Document *document,
                                  const Relation *relation)
{
    if (!builder->sampling.max_statements || task_should_stop(&builder->sampling.task) ||
        builder->summary.values >= MOST_VALUES)
        return NULL;
    builder->sampling.task.arena = arena;
    StringList found = {0};
    const ColumnValues *values = values_for_index(&found, &builder->sampling, relation);
    builder->summary.sampled++;
    builder->summary.values += found.count;
    VEC_EACH (value, document->values)
        VEC_PUSH(arena, &found, value);
    document->values = found;
    return values;
}

static bool add_relation(Builder *builder, const Relation *relation, size_t number,
                         Document document, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    const ColumnValues *values = sample(builder, arena, &document, relation);
    PassageList passages = {0};
    documents_add_passages(&passages, arena, builder->sampling.artifact, relation, number, values);
    VEC_EACH (passage, passages) {
        sqlite3_bind_int64(builder->add_passage, 1, passage.key);
        sqlite3_bind_int64(builder->add_passage, 2, (int64_t)number);
        sqlite3_bind_text(builder->add_passage, 3, passage.text, -1, SQLITE_TRANSIENT);
        if (!cache_file_step(builder->add_passage, error))
            return false;
    }
    return keywords_add(builder->keywords, number, &document, error);
}

/* Tables come first, since one slow view could use up the time for sampling. */
static bool add_relations(Builder *builder, const Request *request, const RelationList *relations,
                          Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    const Document *documents = documents_of(arena, request->artifact, relations);
    const char *all = text_count(arena, relations->count, "table");
    size_t done = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < relations->count; i++) {
            if ((relations->items[i]->kind == RELATION_TABLE) != (pass == 0))
                continue;
            if (done++ % REPORT_EVERY == 0)
                task_report(&request->task,
                            (Progress){.text = arena_printf(arena, "Indexing the schema: %zu of %s",
                                                            done, all)});
            if (!task_check(&request->task, "indexing", error) ||
                !add_relation(builder, relations->items[i], i, documents[i], error))
                return false;
        }
    }
    return true;
}

static bool write_index(IndexSummary *out, const char *path, const Request *request,
                        const RelationList *relations, double seconds, Error *error)
{
    g_autoptr(sqlite3) file = cache_file_open(path, error);
    g_autoptr(Arena) arena = arena_new();
    const char *start = arena_printf(
        arena,
        "PRAGMA journal_mode = OFF; BEGIN; CREATE TABLE stamp AS SELECT '%s' AS stamp;"
        "CREATE TABLE passages (key, document, text, PRIMARY KEY (key, document)) WITHOUT ROWID",
        stamp_of(request, relations));
    if (!file || !cache_file_run(file, start, error))
        return false;
    g_autoptr(sqlite3_stmt) add_passage =
        cache_file_prepare(file, "REPLACE INTO passages VALUES (?, ?, ?)", error);
    Builder builder = {*request, keywords_create(arena, file, error), add_passage, {0}};
    builder.sampling.task = task_within(&request->task, seconds);
    builder.sampling.spending = ARENA_NEW(arena, Spending);
    builder.sampling.max_statements = seconds > 0 ? (unsigned)relations->count : 0;
    bool written = add_passage && builder.keywords &&
                   add_relations(&builder, request, relations, error) &&
                   cache_file_run(file, "COMMIT", error);
    *out = builder.summary;
    return written;
}

static bool build_locked(IndexSummary *out, const Request *request, const RelationList *relations,
                         double seconds, Error *error)
{
    const char *path = path_of(request);
    const char *unfinished = arena_printf(request->task.arena, "%s.part", path);
    unlink(unfinished);
    bool built = write_index(out, unfinished, request, relations, seconds, error) &&
                 vectors_prune(request, unfinished, error) &&
                 (rename(unfinished, path) == 0 || file_fail(error, "write", path));
    unlink(unfinished);
    return built;
}

bool index_build(IndexSummary *out, const Request *request, const RelationList *relations,
                 double seconds, Error *error)
{
    g_autoptr(Arena) held = arena_new();
    return cache_file_lock(held, path_of(request), &request->task, error) &&
           build_locked(out, request, relations, seconds, error);
}

static bool is_current(sqlite3 *file, const Request *request, const RelationList *relations,
                       Error *error)
{
    g_autoptr(sqlite3_stmt) select = cache_file_prepare(file, "SELECT stamp FROM stamp", error);
    return (select && sqlite3_step(select) == SQLITE_ROW &&
            text_equal((const char *)sqlite3_column_text(select, 0),
                       stamp_of(request, relations))) ||
           error_set(error, ERROR_IO, "the index \"%s\" is not of this schema", path_of(request));
}

static bool read_passages(PassageList *out, Arena *arena, sqlite3 *file, size_t documents,
                          Error *error)
{
    g_autoptr(sqlite3_stmt) select = cache_file_prepare(file, "SELECT * FROM passages", error);
    *out = (PassageList){0};
    int step = SQLITE_ERROR;
    while (select && (step = sqlite3_step(select)) == SQLITE_ROW) {
        Passage passage = {arena_strdup(arena, (const char *)sqlite3_column_text(select, 2)),
                           sqlite3_column_int64(select, 0),
                           (size_t)sqlite3_column_int64(select, 1)};
        if (passage.text && passage.document < documents)
            VEC_PUSH(arena, out, passage);
    }
    return step == SQLITE_DONE || cache_file_fail(file, error);
}

static bool match_file(Matches *matches, PassageList *passages, const Request *request,
                       const RelationList *relations, const char *question, Error *error)
{
    Arena *arena = request->task.arena;
    const char *path = path_of(request);
    if (!file_exists(path))
        return file_fail(error, "read", path);
    g_autoptr(sqlite3) file = cache_file_open(path, error);
    return file && cache_file_run(file, "BEGIN", error) &&
           is_current(file, request, relations, error) &&
           keywords_match(matches, arena, file, relations->count, question, error) &&
           (!passages || read_passages(passages, arena, file, relations->count, error));
}

bool index_match(Matches *matches, PassageList *passages, const Request *request,
                 const RelationList *relations, const char *question, Error *error)
{
    if (match_file(matches, passages, request, relations, question, error))
        return true;
    g_autoptr(Arena) held = arena_new();
    if (!cache_file_lock(held, path_of(request), &request->task, error))
        return false;
    if (match_file(matches, passages, request, relations, question, error))
        return true; /* whoever held the lock has built it */
    IndexSummary summary;
    double seconds = request_is_on_warehouse(request) ? 0 : FIRST_USE_SECONDS;
    if (!build_locked(&summary, request, relations, seconds, error))
        return false;
    if (summary.sampled < relations->count && summary.values < MOST_VALUES)
        task_report(
            &request->task,
            (Progress){
                .text = arena_printf(
                    held, "The index has the values of %zu of %s. For the rest, run: querent index",
                    summary.sampled, text_count(held, relations->count, "table")),
                .lasting = true});
    return match_file(matches, passages, request, relations, question, error);
}
