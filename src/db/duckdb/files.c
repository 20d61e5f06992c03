#include "db/duckdb/files.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"
#include "db/duckdb/file_load.h"
#include "db/duckdb/file_value.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Raise it whenever the same files would give other tables. */
#define READER_VERSION "2"
#define SCRATCH "rows.csv"

enum { MOST_ATTEMPTS = 3, KEY_LENGTH = 32 };

/* Each target has a folder in the cache, with its one database and a link to its files. */
typedef struct {
    const DuckLibrary *library;
    const DbTarget *target;
    const char *folder;
    int date_order;
} Cache;

static bool read_date_order(int *out, const char *text, Error *error)
{
    static const char *const NAMES[ORDER_COUNT] = {"dmy", "mdy", "ymd"};
    for (*out = ORDER_COUNT - 1; *out >= 0; --*out)
        if (text_equal_folded(text, NAMES[*out]))
            return true;
    if (text_is_empty(text))
        return true;
    error_set(error, ERROR_CONFIG, "\"%s\" is not an order of day, month and year", text);
    return error_hint(error, "Give dmy, mdy or ymd for --date-order or date_order.");
}

static void empty_folder(Arena *arena, const char *folder)
{
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));)
        unlink(file_join(arena, folder, name));
}

/* A copy does not outlive the files that it was made from. */
static void remove_orphans(Arena *arena, const Cache *cache)
{
    const char *parent = arena_adopt(arena, g_path_get_dirname(cache->folder));
    g_autoptr(GDir) directory = g_dir_open(parent, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        const char *folder = file_join(arena, parent, name),
                   *link = file_join(arena, folder, "source");
        if (g_file_test(link, G_FILE_TEST_IS_SYMLINK) && !file_exists(link)) {
            empty_folder(arena, folder);
            rmdir(folder);
        }
    }
}

/* Holds the lock until the task's arena is freed. */
static bool lock_folder(const Cache *cache, const Task *task, Error *error)
{
    if (!file_make_folder(cache->folder, error))
        return false;
    int lock = open(cache->folder, O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        return file_fail(error, "open", cache->folder);
    file_adopt(task->arena, lock);
    return file_lock(lock, "another reading of the files", task, error);
}

static StringList parquet_paths(Arena *arena, const FileListing *listing)
{
    StringList paths = {0};
    VEC_EACH (table, listing->tables)
        if (table->is_parquet && !table->fault)
            VEC_EACH (file, table->files)
                file_allow(&paths, arena, file->path);
    return paths;
}

static bool write_database(const Cache *cache, const char *path, const FileListing *listing,
                           const Task *task, Error *error)
{
    Arena *arena = task->arena;
    FileLoader loader = {.scratch = file_join(arena, cache->folder, SCRATCH),
                         .date_order = cache->date_order};
    DuckOptions options = {
        .path = path, .writable = true, .allowed_paths = parquet_paths(arena, listing)};
    file_allow(&options.allowed_paths, arena, loader.scratch);
    g_autoptr(DuckInstance) instance = duck_instance_open(cache->library, &options, error);
    g_autoptr(DuckSession) session = instance ? duck_session_open(instance, "UTC", error) : NULL;
    loader.session = session;
    return session && file_load_all(&loader, listing, task, error) &&
           duck_execute(session, "CHECKPOINT", task, error);
}

/* Makes the database, unless the files change meanwhile. */
static bool build(const Cache *cache, const char *database, const FileListing *listing,
                  const Task *task, Error *error)
{
    Arena *arena = task->arena;
    const char *draft = file_join(arena, cache->folder, "draft.duckdb");
    const char *link = file_join(arena, cache->folder, "source");
    remove_orphans(arena, cache);
    empty_folder(arena, cache->folder);
    if (symlink(cache->target->location, link) != 0)
        return file_fail(error, "write", link);
    int64_t wait = listing->unsteady_until - g_get_real_time();
    if (wait > 0)
        task_sleep(task, (double)wait / G_USEC_PER_SEC);
    bool is_written = write_database(cache, draft, listing, task, error);
    bool is_current = files_unchanged(cache->target, listing->stamp);
    if (is_written && is_current &&
        (chmod(draft, FILE_PRIVATE) != 0 || rename(draft, database) != 0))
        is_written = file_fail(error, "write", database);
    unlink(draft);
    unlink(file_join(arena, cache->folder, SCRATCH));
    return is_written || !is_current;
}

/* Another process may have made it while this one waited. The time that a query is allowed does
 * not apply, or a large file could never be read. */
static bool build_once(const Cache *cache, const char *database, const FileListing *listing,
                       const Task *task, Error *error)
{
    g_autoptr(Arena) scratch = arena_new();
    Task building = *task;
    building.arena = scratch;
    building.deadline = 0;
    if (!lock_folder(cache, &building, error))
        return false;
    return file_exists(database) || !files_unchanged(cache->target, listing->stamp) ||
           build(cache, database, listing, &building, error);
}

static const char *key_of(Arena *arena, const char *text, const char *detail)
{
    return arena_strndup(arena, digest_text(arena, arena_printf(arena, "%s\n%s", text, detail)),
                         KEY_LENGTH);
}

bool files_prepare(FilesPlan *out, const DuckLibrary *library, const DbTarget *target,
                   const Task *task, Error *error)
{
    Arena *arena = task->arena;
    Cache cache = {.library = library, .target = target};
    if (!read_date_order(&cache.date_order, target->date_order, error))
        return false;
    cache.folder = file_join(arena, file_join(arena, file_home(arena, FOLDER_CACHE), "files"),
                             key_of(arena, target->location, text_or(target->date_order, "")));
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        FileListing listing;
        if (!file_list(&listing, arena, target->location, error))
            return false;
        const char *database =
            arena_printf(arena, "%s/files_%s.duckdb", cache.folder,
                         key_of(arena, listing.stamp, QUERENT_VERSION " " READER_VERSION));
        if (!file_exists(database) && !build_once(&cache, database, &listing, task, error))
            return false;
        *out = (FilesPlan){database, parquet_paths(arena, &listing), listing.stamp};
        if (file_exists(database))
            return true;
    }
    error_set(error, ERROR_BUSY, "\"%s\" keeps changing while it is read", target->location);
    return error_hint(error, "Wait until it has been written, or ask about a copy.");
}

bool files_unchanged(const DbTarget *target, const char *stamp)
{
    g_autoptr(Arena) arena = arena_new();
    FileListing listing;
    return file_list(&listing, arena, target->location, &(Error){0}) &&
           text_equal(listing.stamp, stamp);
}
