#include "db/duckdb/duckdb.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <glib/gstdio.h>

enum { ABANDONED_AFTER_S = 24 * 60 * 60 };

static const char MEMORY_VARIABLE[] = "QUERENT_DUCKDB_MEMORY";

/* What must hold already while the file is being opened. */
static const char *const SETTINGS[][2] = {
    {"autoload_known_extensions", "false"},  {"autoinstall_known_extensions", "false"},
    {"allow_community_extensions", "false"}, {"allow_persistent_secrets", "false"},
    {"max_temp_directory_size", "32GB"},
};

/* The engine would take its zone and calendar from the process. Functions are given their schema,
 * here and in discovery, because a macro in the file can take the place of any built-in. */
static const char WALLS[] = "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian';"
                            "SET allowed_paths = system.main.list_value($1);"
                            "SET allowed_configs = '[TimeZone]';"
                            "SET enable_external_access = false; SET lock_configuration = true";

/* The engine's own limit is 80% of what the machine or the container has. */
static const char HALVE_MEMORY[] =
    "SET memory_limit = system.main.concat(system.main.divide(system.main.parse_formatted_bytes("
    "system.main.current_setting('memory_limit')), 2), 'B')";

struct DuckInstance {
    const DuckLibrary *library;
    DuckDatabase *database;
};

/* The engine removes its own folder, unless the process is killed. */
static void remove_if_abandoned(Arena *arena, const char *folder)
{
    GStatBuf status;
    if (g_lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode) ||
        time(NULL) - status.st_mtime < ABANDONED_AFTER_S)
        return;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        g_unlink(file_join(arena, folder, name));
    g_rmdir(folder);
}

/* A folder that the engine makes when it first needs it; empty, for none, without a cache. */
static const char *spill_folder(Arena *arena)
{
    Error ignored;
    const char *parent = file_join(arena, file_home(arena, FOLDER_CACHE), "spill");
    if (!file_make_folder(parent, &ignored))
        return "";
    g_autoptr(GDir) entries = g_dir_open(parent, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        remove_if_abandoned(arena, file_join(arena, parent, name));
    return file_join(arena, parent, arena_adopt(arena, g_uuid_string_random()));
}

static bool configure(DuckConfig *config, const DuckLibrary *library, bool writable, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *memory = g_getenv(MEMORY_VARIABLE);
    if (!text_is_empty(memory) &&
        library->set_config(config, "memory_limit", memory) != DUCK_SUCCESS) {
        error_set(error, ERROR_CONFIG, "%s is not an amount of memory: \"%s\"", MEMORY_VARIABLE,
                  memory);
        return error_hint(error, "Give one such as 4GB.");
    }
    bool is_set =
        !library->set_config(config, "temp_directory", spill_folder(arena)) &&
        !library->set_config(config, "access_mode", writable ? "READ_WRITE" : "READ_ONLY");
    for (size_t i = 0; i < G_N_ELEMENTS(SETTINGS) && is_set; i++)
        is_set = !library->set_config(config, SETTINGS[i][0], SETTINGS[i][1]);
    return is_set || error_set(error, ERROR_CONFIG, "DuckDB %s does not take Querent's settings",
                               library->library_version());
}

/* Given a file of another kind, the engine would look for an extension to read it with. */
static bool check_mark(const char *path, Error *error)
{
    enum { MARK_AT = 8 };
    char head[MARK_AT + sizeof "DUCK"] = "";
    g_autoptr(FILE) file = fopen(path, "rb");
    if (!file)
        error_set(error, ERROR_CONFIG, "could not open the database \"%s\": %s", path,
                  g_strerror(errno));
    else if (!fread(head, sizeof head - 1, 1, file) || !text_equal(head + MARK_AT, "DUCK"))
        error_set(error, ERROR_CONFIG, "\"%s\" is not a DuckDB database", path);
    else
        return true;
    return error_hint(error, "Give " DB_TARGET_FORMS ".");
}

static bool fail_to_open(const DuckLibrary *library, const char *path, const char *reason,
                         Error *error)
{
    if (strstr(reason, "Could not set lock")) {
        const char *holder = strstr(reason, "(PID ");
        error_set(error, ERROR_BUSY, "\"%s\" is locked by another program%s%.*s", path,
                  holder ? " " : "", holder ? (int)strcspn(holder, ")") + 1 : 0,
                  text_or(holder, ""));
        return error_hint(error, "DuckDB lets nobody read a file that is open for writing. Close "
                                 "it there, or try again once that program has finished.");
    }
    if (strstr(reason, "version number") || strstr(reason, "storage version")) {
        error_set(error, ERROR_CONFIG, "\"%s\" is in a format that DuckDB %s cannot read", path,
                  library->library_version());
        return error_hint(error, "If a newer DuckDB wrote it, set QUERENT_DUCKDB to that one's "
                                 "library. Otherwise copy it with EXPORT DATABASE.");
    }
    error_set(error, ERROR_IO, "could not open the database \"%s\": %.*s", path,
              (int)strcspn(reason, "\n"), reason);
    return error_hint(error, "Check that DuckDB itself can open it.");
}

static bool open_database(DuckInstance *instance, const DuckOptions *options, Error *error)
{
    const DuckLibrary *library = instance->library;
    DuckConfig *config = NULL;
    char *reason = NULL;
    library->create_config(&config);
    bool opened = configure(config, library, options->writable, error) &&
                  (!library->open_ext(options->path, &instance->database, config, &reason) ||
                   fail_to_open(library, text_or(options->path, "memory"), reason, error));
    library->free(reason);
    library->destroy_config(&config);
    return opened;
}

static bool raise_walls(DuckInstance *instance, const DuckOptions *options, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    StringList paths = {0};
    VEC_EACH (path, options->allowed_paths)
        VEC_PUSH(arena, &paths, duck_literal(arena, path));
    g_autoptr(DuckSession) session = duck_session_open(instance, NULL, error);
    bool is_bounded = !text_is_empty(g_getenv(MEMORY_VARIABLE));
    return session && (is_bounded || duck_execute(session, HALVE_MEMORY, &(Task){0}, error)) &&
           duck_execute(session, text_fill(arena, WALLS, TEXTS(text_join(arena, &paths, ", "))),
                        &(Task){0}, error);
}

DuckInstance *duck_instance_open(const DuckLibrary *library, const DuckOptions *options,
                                 Error *error)
{
    g_autoptr(DuckInstance) instance = g_new0(DuckInstance, 1);
    instance->library = library;
    bool opened = (options->writable || check_mark(options->path, error)) &&
                  open_database(instance, options, error) && raise_walls(instance, options, error);
    return opened ? g_steal_pointer(&instance) : NULL;
}

void duck_instance_close(DuckInstance *instance)
{
    instance->library->close(&instance->database);
    g_free(instance);
}

DuckSession *duck_session_open(DuckInstance *instance, const char *zone, Error *error)
{
    g_autoptr(DuckSession) session = g_new0(DuckSession, 1);
    session->library = instance->library;
    if (session->library->connect(instance->database, &session->link) != DUCK_SUCCESS) {
        error_set(error, ERROR_CONNECTION, "could not start a session in DuckDB");
        return NULL;
    }
    if (zone && !text_equal(zone, "UTC")) {
        g_autoptr(Arena) arena = arena_new();
        const char *sql =
            arena_printf(arena, "SET SESSION TimeZone = %s", duck_literal(arena, zone));
        if (!duck_execute(session, sql, &(Task){0}, error))
            return NULL;
    }
    return g_steal_pointer(&session);
}

void duck_session_close(DuckSession *session)
{
    session->library->disconnect(&session->link);
    g_free(session);
}
