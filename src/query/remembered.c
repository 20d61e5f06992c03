#include "query/remembered.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { WORTH_KEEPING_MS = 10, COARSEST_CLOCK_S = 2 };

/* What changes whenever the file's contents do; NULL if it was written too lately to be sure that
 * another write would show. */
static const char *file_stamp(Arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size == 0)
        return "none";
    if (g_get_real_time() / G_USEC_PER_SEC - status.st_ctime <= COARSEST_CLOCK_S)
        return NULL;
    return arena_printf(arena, "%ju %jd %jd", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                        (intmax_t)status.st_ctime);
}

static const char *database_stamp(Arena *arena, const DbTarget *target)
{
    const char *path = target->engine == ENGINE_SQLITE
                           ? arena_defer(arena, free, realpath(target->location, NULL))
                           : NULL;
    const char *data = path ? file_stamp(arena, path) : NULL;
    const char *log = data ? file_stamp(arena, arena_printf(arena, "%s-wal", path)) : NULL;
    return log ? arena_printf(arena, "%s, %s", data, log) : NULL;
}

static bool recall(ResultSet *out, Arena *arena, const char *path, const char *stamp)
{
    const json_t *kept = json_adopt(arena, json_load_file(path, 0, NULL));
    const json_t *rows = json_object_get(kept, "rows");
    *out = (ResultSet){0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *cells = json_array_get(rows, i);
        Value *row = ARENA_ARRAY(arena, Value, json_array_size(cells));
        for (size_t column = 0; column < json_array_size(cells); column++) {
            const json_t *cell = json_array_get(cells, column);
            row[column] = value_of_text((ValueKind)json_get_integer(cell, "kind"),
                                        text_or(json_get_text(cell, "text"), ""));
        }
        VEC_PUSH(arena, &out->rows, row);
    }
    return text_equal(json_get_text(kept, "stamp"), stamp);
}

/* A cache that cannot be written only costs time. */
static void keep(Arena *arena, const char *folder, const char *path, const char *stamp,
                 const ResultSet *result)
{
    json_t *rows = json_array();
    VEC_EACH (row, result->rows) {
        json_t *cells = json_array();
        for (size_t i = 0; i < result->columns.count; i++)
            json_array_append_new(
                cells, json_pack("{si, ss}", "kind", (int)row[i].kind, "text", row[i].text));
        json_array_append_new(rows, cells);
    }
    const char *text =
        json_text(arena, json_adopt(arena, json_pack("{ss, so}", "stamp", stamp, "rows", rows)));
    if (file_make_folder(folder, &(Error){0}))
        file_replace(path, text, FILE_PRIVATE, &(Error){0});
}

bool query_peek_remembered(ResultSet *out, const Request *request, const char *sql, size_t max_rows,
                           Error *error)
{
    Arena *arena = request->task.arena;
    const DbTarget *target = database_target(request->database);
    Statement statement;
    if (!query_prepare_own(&statement, request, sql, error))
        return false;
    const char *stamp = database_stamp(arena, target);
    const char *folder = file_join(arena, file_home(arena, FOLDER_CACHE), "scans");
    const char *path = file_join(
        arena, folder,
        digest_text(arena, arena_printf(arena, "%s\n%s", target->location, statement.sql)));
    if (stamp && recall(out, arena, path, stamp))
        return true;
    int64_t start = g_get_monotonic_time();
    if (!query_peek(out, request, &statement, max_rows, request->policy.timeout_seconds, error))
        return false;
    if (stamp && milliseconds_since(start) >= WORTH_KEEPING_MS)
        keep(arena, folder, path, stamp, out);
    return true;
}
