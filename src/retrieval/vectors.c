#include "retrieval/vectors.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"
#include "retrieval/cache_file.h"

#include <math.h>

enum { BATCH = 64 };
static const double SAME_MODEL = 0.98; /* the least cosine of two embeddings of one text */

Passage passage_new(const char *text, size_t document)
{
    uint64_t key = 0xcbf29ce484222325; /* FNV-1a */
    for (const char *c = text; *c; c++)
        key = (key ^ (unsigned char)*c) * 0x100000001b3;
    return (Passage){text, (int64_t)(key >> 1), document};
}

Passage passage_apart(const char *text, size_t document)
{
    return (Passage){text, -1 - passage_new(text, document).key, document};
}

static const char *path_of(const Request *request)
{
    Arena *arena = request->task.arena;
    return arena_printf(arena, "%s/vectors-%.16s.db", request->index_folder,
                        digest_text(arena, embedder_identity(request->embedder)));
}

static sqlite3 *open_once(const char *path, Error *error)
{
    static const char start[] = "PRAGMA mmap_size = 268435456; CREATE TABLE IF NOT EXISTS vectors "
                                "(key INTEGER PRIMARY KEY, scale REAL, numbers BLOB); BEGIN";
    g_autoptr(sqlite3) file = cache_file_open(path, error);
    return file && cache_file_run(file, start, error) ? g_steal_pointer(&file) : NULL;
}

/* Leaves a transaction open, so that many reads take one lock. */
static sqlite3 *open_vectors(const Request *request, Error *error)
{
    const char *path = path_of(request);
    sqlite3 *file = open_once(path, error);
    return file || file_exists(path) ? file : open_once(path, error);
}

static sqlite3_stmt *prepare_lookup(sqlite3 *file, Error *error)
{
    return file
               ? cache_file_prepare(file, "SELECT scale, numbers FROM vectors WHERE key = ?", error)
               : NULL;
}

static bool look_up(sqlite3_stmt *lookup, const Passage *passage)
{
    sqlite3_reset(lookup);
    sqlite3_bind_int64(lookup, 1, passage->key);
    return sqlite3_step(lookup) == SQLITE_ROW;
}

/* A byte for each number loses nothing that ranking needs. Returns the worth of one unit. */
static double quantize(int8_t *out, const float *numbers, size_t dimensions)
{
    float largest = 0;
    for (size_t i = 0; i < dimensions; i++)
        largest = MAX(largest, fabsf(numbers[i]));
    for (size_t i = 0; i < dimensions; i++)
        out[i] = (int8_t)(largest > 0 ? lrintf(numbers[i] / largest * INT8_MAX) : 0);
    return largest / INT8_MAX;
}

typedef struct {
    int8_t *numbers;
    size_t dimensions;
    double scale;
} Probe;

static Probe probe_of(Arena *arena, const Embeddings *embedding)
{
    Probe probe = {ARENA_ARRAY(arena, int8_t, embedding->dimensions), embedding->dimensions, 0};
    probe.scale = quantize(probe.numbers, embedding->numbers, probe.dimensions);
    return probe;
}

/* The cosine with the vector just looked up, or NaN if it is of another length. */
static double cosine(const Probe *probe, sqlite3_stmt *lookup)
{
    enum { LANES = 16 }; /* a fixed count lets the compiler use vector instructions */
    const int8_t *stored = sqlite3_column_blob(lookup, 1);
    if ((size_t)sqlite3_column_bytes(lookup, 1) != probe->dimensions)
        return NAN;
    int32_t sum = 0;
    size_t i = 0;
    for (; i + LANES <= probe->dimensions; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            sum += stored[i + lane] * probe->numbers[i + lane];
    for (; i < probe->dimensions; i++)
        sum += stored[i] * probe->numbers[i];
    return sum * probe->scale * sqlite3_column_double(lookup, 0);
}

static bool find_missing(PassageList *out, const Request *request, const PassageList *passages,
                         Error *error)
{
    g_autoptr(sqlite3) file = open_vectors(request, error);
    g_autoptr(sqlite3_stmt) lookup = prepare_lookup(file, error);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    if (!lookup)
        return false;
    VEC_EACH (passage, *passages)
        if (g_hash_table_add(seen, (char *)passage.text) && !look_up(lookup, &passage))
            VEC_PUSH(request->task.arena, out, passage);
    return true;
}

static bool store_batch(const Request *request, const Passage *passages, size_t count, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    Task task = request->task;
    task.arena = arena;
    StringList texts = {0};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arena, &texts, passages[i].text);
    Embeddings vectors;
    if (!embedder_embed(&vectors, request->embedder, &texts, &task, error))
        return false;
    g_autoptr(sqlite3) file = open_vectors(request, error);
    g_autoptr(sqlite3_stmt) insert =
        file ? cache_file_prepare(file, "REPLACE INTO vectors VALUES (?, ?, ?)", error) : NULL;
    int8_t *bytes = ARENA_ARRAY(arena, int8_t, vectors.dimensions);
    for (size_t i = 0; insert && i < count; i++) {
        const float *numbers = vectors.numbers + i * vectors.dimensions;
        sqlite3_bind_int64(insert, 1, passages[i].key);
        sqlite3_bind_double(insert, 2, quantize(bytes, numbers, vectors.dimensions));
        sqlite3_bind_blob(insert, 3, bytes, (int)vectors.dimensions, SQLITE_TRANSIENT);
        if (!cache_file_step(insert, error))
            return false;
    }
    return insert && cache_file_run(file, "COMMIT", error);
}

static bool store_missing(const Request *request, const PassageList *passages, Error *error)
{
    Arena *arena = request->task.arena;
    PassageList missing = {0};
    if (!find_missing(&missing, request, passages, error))
        return false;
    for (size_t done = 0; done < missing.count; done += BATCH) {
        task_report(&request->task,
                    (Progress){.text = arena_printf(arena, "Embedding the schema: %zu of %s", done,
                                                    text_count(arena, missing.count, "passage"))});
        if (!store_batch(request, missing.items + done, MIN(BATCH, missing.count - done), error))
            return false;
    }
    return true;
}

bool vectors_store(const Request *request, const PassageList *passages, Error *error)
{
    g_autoptr(Arena) held = arena_new();
    const char *path = path_of(request);
    return cache_file_lock(held, path, &request->task, error) &&
           (store_missing(request, passages, error) ||
            (!file_exists(path) && store_missing(request, passages, error)));
}

bool vectors_verify(const Request *request, const Passage *passage, Error *error)
{
    Embeddings fresh;
    const char *text = passage->text;
    if (!embedder_embed(&fresh, request->embedder, &(StringList){&text, 1, 1}, &request->task,
                        error))
        return false;
    g_autoptr(sqlite3) file = open_vectors(request, error);
    g_autoptr(sqlite3_stmt) lookup = prepare_lookup(file, error);
    if (!lookup)
        return false;
    Probe probe = probe_of(request->task.arena, &fresh);
    bool is_same = look_up(lookup, passage) && cosine(&probe, lookup) >= SAME_MODEL;
    sqlite3_reset(lookup);
    return is_same || cache_file_run(file, "COMMIT; DELETE FROM vectors", error) ||
           !file_exists(path_of(request));
}

static bool prune(const char *path, const char *index_path, Error *error)
{
    g_autoptr(sqlite3) file = open_once(path, error);
    char *sql = sqlite3_mprintf(
        "COMMIT; ATTACH %Q AS words; PRAGMA secure_delete = ON;"
        "DELETE FROM vectors WHERE key >= 0 AND key NOT IN (SELECT key FROM passages)",
        index_path);
    bool pruned = file && cache_file_run(file, sql, error);
    sqlite3_free(sql);
    return pruned || !file_exists(path);
}

bool vectors_prune(const Request *request, const char *index_path, Error *error)
{
    g_autoptr(GDir) folder = g_dir_open(request->index_folder, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (g_pattern_match_simple("vectors-*.db", name) &&
            !prune(file_join(request->task.arena, request->index_folder, name), index_path, error))
            return false;
    return true;
}

/* Stops at the first passage that has no vector, and then `is_whole` is false. */
static bool compare_stored(float *best, bool *is_whole, const Request *request, const Probe *probe,
                           const PassageList *passages, Error *error)
{
    g_autoptr(sqlite3) file = open_vectors(request, error);
    g_autoptr(sqlite3_stmt) lookup = prepare_lookup(file, error);
    if (!lookup)
        return false;
    *is_whole = true;
    for (size_t i = 0; i < passages->count && (*is_whole = look_up(lookup, &passages->items[i]));
         i++) {
        double nearness = cosine(probe, lookup);
        if (isnan(nearness)) {
            error_set(error, ERROR_MODEL_REPLY, "the vectors of %s have changed their length",
                      embedder_name(request->embedder));
            return error_hint(error, "Run: querent index");
        }
        float *own = &best[passages->items[i].document];
        *own = MAX(*own, (float)nearness);
    }
    return true;
}

const float *vectors_compare(const Request *request, const Embeddings *question,
                             const PassageList *passages, size_t documents, Error *error)
{
    float *best = ARENA_ARRAY(request->task.arena, float, documents);
    Probe probe = probe_of(request->task.arena, question);
    bool is_whole = false;
    if (!compare_stored(best, &is_whole, request, &probe, passages, error) ||
        (!is_whole && !(vectors_store(request, passages, error) &&
                        compare_stored(best, &is_whole, request, &probe, passages, error))))
        return NULL;
    if (!is_whole)
        error_set(error, ERROR_IO, "could not read the vectors in \"%s\"", path_of(request));
    return is_whole ? best : NULL;
}
