#include "query/remembered.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "query/personal.h"
#include "query/stamp.h"

#include <sys/stat.h>
#include <unistd.h>

enum { WORTH_KEEPING_MS = 10, SWEEP_SECONDS = 60 * 60, LARGEST_RESULT = 256 << 10 };

static const char *folder_of_entries(Arena *arena)
{
    return file_join(arena, file_home(arena, FOLDER_CACHE), "scans");
}

Memory memory_open(const Request *request, const Statement *statement)
{
    Arena *arena = request->task.arena;
    const DbTarget *target = database_target(request->database);
    Memory memory = {.request = request, .opened_at = g_get_real_time()};
    memory.stamp = request_is_on_warehouse(request) ? "" : stamp_of_database(arena, target);
    if (!memory.stamp)
        return memory;
    const char *key = arena_printf(arena, "%s\n%s\n%s\n%s", request->index_folder, target->zone,
                                   text_or(target->date_order, ""), statement->sql);
    memory.path = file_join(arena, folder_of_entries(arena), digest_text(arena, key));
    return memory;
}

const json_t *memory_recall(const Memory *memory)
{
    if (!memory->path)
        return NULL;
    const json_t *entry =
        json_adopt(memory->request->task.arena, json_load_file(memory->path, 0, NULL));
    int64_t age = g_get_real_time() / G_USEC_PER_SEC - json_get_integer(entry, "found_at");
    bool holds = age >= 0 && age < json_get_integer(entry, "seconds") &&
                 text_equal(json_get_text(entry, "stamp"), memory->stamp);
    return holds ? json_object_get(entry, "value") : NULL;
}

static bool is_older(const char *path, int seconds)
{
    struct stat status;
    return stat(path, &status) != 0 ||
           g_get_real_time() / G_USEC_PER_SEC - status.st_mtime > seconds;
}

/* Deletes what is too old to be of use, now and then. */
static void sweep(const char *folder)
{
    g_autoptr(Arena) arena = arena_new();
    const char *mark = arena_printf(arena, "%s.swept", folder);
    if (!is_older(mark, SWEEP_SECONDS) || !file_replace(mark, "", FILE_PRIVATE, &(Error){0}))
        return;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (is_older(file_join(arena, folder, name), REMEMBER_SAMPLE_SECONDS))
            unlink(file_join(arena, folder, name));
}

static bool is_worth_keeping(const Memory *memory)
{
    return memory->path &&
           (request_is_on_warehouse(memory->request) ||
            g_get_real_time() - memory->opened_at >= WORTH_KEEPING_MS * G_TIME_SPAN_MILLISECOND);
}

void memory_keep(const Memory *memory, json_t *value, int seconds)
{
    Arena *arena = memory->request->task.arena;
    json_adopt(arena, value);
    if (!value || !is_worth_keeping(memory) ||
        !file_make_folder(folder_of_entries(arena), &(Error){0}))
        return;
    sweep(folder_of_entries(arena));
    const json_t *entry =
        json_adopt(arena, json_pack("{ss, sI, si, sO}", "stamp", memory->stamp, "found_at",
                                    (json_int_t)(memory->opened_at / G_USEC_PER_SEC), "seconds",
                                    seconds, "value", value));
    file_replace(memory->path, json_text(arena, entry), FILE_PRIVATE, &(Error){0});
}

static bool may_be_written(Arena *arena, const SqlQuery *query, const ResultSet *result)
{
    size_t bytes = 0;
    VEC_EACH (field, query->fields) {
        bool is_private = privacy_of_field(arena, field) != PRIVACY_NONE;
        VEC_EACH (row, result->rows) {
            const Value *value = &row[field->index];
            bytes += value->length;
            if (value->kind != VALUE_NULL &&
                (is_private || bytes > LARGEST_RESULT || strlen(value->text) != value->length ||
                 privacy_shows_in_value(value->text)))
                return false;
        }
    }
    return true;
}

/* Each cell is the digit of its kind, and then its text. */
static json_t *result_as_json(const ResultSet *result, size_t max_rows)
{
    json_t *cells = json_array();
    VEC_EACH (row, result->rows)
        for (size_t i = 0; i < result->columns.count; i++)
            json_array_append_new(cells, json_sprintf("%d%s", (int)row[i].kind, row[i].text));
    return json_pack("{sI, sI, sb, so}", "max_rows", (json_int_t)max_rows, "rows",
                     (json_int_t)result->rows.count, "truncated", result->truncated, "cells",
                     cells);
}

static bool result_from_json(ResultSet *out, Arena *arena, const json_t *kept,
                             const SqlQuery *query, size_t max_rows)
{
    const json_t *cells = json_object_get(kept, "cells");
    size_t count = json_array_size(cells);
    size_t width = query->fields.count;
    if (!cells || (size_t)json_get_integer(kept, "max_rows") != max_rows ||
        (size_t)json_get_integer(kept, "rows") * width != count)
        return false;
    *out = (ResultSet){.truncated = json_is_true(json_object_get(kept, "truncated"))};
    VEC_EACH (field, query->fields)
        VEC_PUSH(arena, &out->columns, (ResultColumn){field->name, field->type});
    Value *values = ARENA_ARRAY(arena, Value, count);
    for (size_t i = 0; i < count; i++) {
        const char *cell = json_string_value(json_array_get(cells, i));
        if (!cell || *cell < '0' || *cell > '0' + VALUE_TEXT)
            return false;
        values[i] = value_of_text((ValueKind)(*cell - '0'), cell + 1);
        if (i % width == 0)
            VEC_PUSH(arena, &out->rows, &values[i]);
    }
    return true;
}

typedef struct {
    size_t max_rows;
    double seconds;
    int lifetime;
} Terms;

static bool recall_or_peek(ResultSet *out, const Request *request, const Statement *statement,
                           Terms terms, Error *error)
{
    Arena *arena = request->task.arena;
    Memory memory = memory_open(request, statement);
    if (result_from_json(out, arena, memory_recall(&memory), statement->tree, terms.max_rows))
        return true;
    if (!query_peek(out, request, statement, terms.max_rows, terms.seconds, error))
        return false;
    if (is_worth_keeping(&memory) && out->columns.count == statement->tree->fields.count &&
        may_be_written(arena, statement->tree, out))
        memory_keep(&memory, result_as_json(out, terms.max_rows), terms.lifetime);
    return true;
}

bool query_probe(ResultSet *out, const Request *request, const Statement *statement,
                 size_t max_rows, Error *error)
{
    Terms terms = {max_rows, query_patience(request), REMEMBER_VERDICT_SECONDS};
    return recall_or_peek(out, request, statement, terms, error);
}

bool query_peek_remembered(ResultSet *out, const Request *request, const char *sql, size_t max_rows,
                           Error *error)
{
    Terms terms = {max_rows, request->policy.timeout_seconds,
                   request_is_on_warehouse(request) ? REMEMBER_VERDICT_SECONDS
                                                    : REMEMBER_SAMPLE_SECONDS};
    Statement statement;
    return query_prepare_own(&statement, request, sql, error) &&
           recall_or_peek(out, request, &statement, terms, error);
}
