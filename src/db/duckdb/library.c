#include "db/duckdb/duckdb.h"

#include "base/file.h"
#include "base/text.h"

#include <dlfcn.h>
#include <stdlib.h>

#ifdef __APPLE__
#define LIBRARY_NAME "libduckdb.dylib"
#else
#define LIBRARY_NAME "libduckdb.so"
#endif

enum { MAJOR_VERSION = 1, OLDEST_MINOR_VERSION = 5 };

static const struct {
    const char *symbol;
    size_t offset;
} FUNCTIONS[] = {
#define FUNCTION(Returned, name, ...) {"duckdb_" #name, offsetof(DuckLibrary, name)},
    DUCK_FUNCTIONS(FUNCTION)
#undef FUNCTION
};

/* A bare name leaves the search to the system. */
static const char *library_path(Arena *arena)
{
    const char *named = g_getenv("QUERENT_DUCKDB");
    if (!text_is_empty(named))
        return g_file_test(named, G_FILE_TEST_IS_DIR) ? file_join(arena, named, LIBRARY_NAME)
                                                      : named;
    const char *program = file_program_path(arena);
    const char *folders[] = {
        file_join(arena, g_get_user_data_dir(), "querent/duckdb"),
        program ? arena_adopt(arena, g_path_get_dirname(program)) : NULL,
        "/opt/homebrew/lib",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (folders[i] && file_exists(file_join(arena, folders[i], LIBRARY_NAME)))
            return file_join(arena, folders[i], LIBRARY_NAME);
    return LIBRARY_NAME;
}

static bool find_functions(DuckLibrary *library)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
        void *function = dlsym(library->handle, FUNCTIONS[i].symbol);
        if (!function)
            return false;
        memcpy((char *)library + FUNCTIONS[i].offset, &function, sizeof function);
    }
    return true;
}

/* Takes "v1.5.6". */
static bool is_supported(const char *version)
{
    char *rest = NULL;
    long major = strtol(version + (*version == 'v'), &rest, 10);
    return major == MAJOR_VERSION && *rest == '.' &&
           strtol(rest + 1, NULL, 10) >= OLDEST_MINOR_VERSION;
}

static bool load(DuckLibrary *library, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *path = library_path(arena);
    library->handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!library->handle)
        error_set(error, ERROR_CONFIG, "could not load DuckDB's library: %s", dlerror());
    else if (!find_functions(library) || !is_supported(library->library_version()))
        error_set(error, ERROR_CONFIG, "\"%s\" is not the library of DuckDB %d.%d or a later %d.x",
                  path, MAJOR_VERSION, OLDEST_MINOR_VERSION, MAJOR_VERSION);
    else
        return true;
    return error_hint(error, "Run \"make duckdb\" in Querent's folder, or set QUERENT_DUCKDB to "
                             "the path of " LIBRARY_NAME ".");
}

/* A failure is not remembered, so a running server finds the library once it is installed. */
const DuckLibrary *duck_library(Error *error)
{
    static GMutex lock;
    static DuckLibrary library;
    static bool is_loaded;
    HOLD_LOCK(&lock);
    is_loaded = is_loaded || load(&library, error);
    return is_loaded ? &library : NULL;
}
