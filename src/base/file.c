#include "base/file.h"

#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(__APPLE__)
#include <mach-o/dyld.h>
#endif

bool file_fail(Error *error, const char *verb, const char *path)
{
    error_set(error, ERROR_IO, "could not %s \"%s\": %s", verb, path, g_strerror(errno));
    return error_hint(error, "Check the path, its permissions and the free space on its disk.");
}

GString *file_read_stream(Arena *arena, FILE *stream, size_t limit)
{
    GString *contents = arena_string(arena);
    char chunk[16 * 1024];
    for (size_t size;
         (size = fread(chunk, 1, MIN(sizeof chunk, limit + 1 - contents->len), stream));)
        g_string_append_len(contents, chunk, (gssize)size);
    return contents;
}

GString *file_read(Arena *arena, const char *path, size_t limit, Error *error)
{
    g_autoptr(FILE) file = fopen(path, "rb");
    GString *contents = file ? file_read_stream(arena, file, limit) : NULL;
    if (!contents || ferror(file)) {
        error_set(error, ERROR_CONFIG, "could not read \"%s\": %s", path, g_strerror(errno));
        error_hint(error, "Check the path and its permissions.");
        return NULL;
    }
    if (contents->len > limit) {
        error_set(error, ERROR_CONFIG, "\"%s\" is larger than the limit of %zu MB", path,
                  limit >> 20);
        error_hint(error, "Split it into smaller files.");
        return NULL;
    }
    return contents;
}

bool file_replace(const char *path, const char *contents, int mode, Error *error)
{
    return file_replace_bytes(path, contents, strlen(contents), mode, error);
}

bool file_replace_bytes(const char *path, const char *bytes, size_t size, int mode, Error *error)
{
    g_autoptr(GError) failure = NULL;
    GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE;
    if (g_file_set_contents_full(path, bytes, (gssize)size, flags, mode, &failure))
        return true;
    error_set(error, ERROR_IO, "could not write \"%s\": %s", path, failure->message);
    return error_hint(error, "The file is as it was.");
}

static void close_descriptor(void *descriptor)
{
    close(*(int *)descriptor);
}

void file_adopt(Arena *arena, int descriptor)
{
    int *kept = ARENA_NEW(arena, int);
    *kept = descriptor;
    arena_defer(arena, close_descriptor, kept);
}

bool file_lock(int descriptor, const char *holder, const Task *task, Error *error)
{
    g_autofree char *wait = g_strdup_printf("the wait for %s", holder);
    for (bool has_said = false; flock(descriptor, LOCK_EX | LOCK_NB) != 0; has_said = true) {
        if (errno != EWOULDBLOCK && errno != EINTR)
            return error_set(error, ERROR_IO, "could not lock out %s: %s", holder,
                             g_strerror(errno));
        if (!has_said)
            task_report(task,
                        (Progress){.text = arena_printf(task->arena, "Waiting for %s", holder)});
        task_sleep(task, TASK_POLL_MS / 1000.0);
        if (!task_check(task, wait, error))
            return false;
    }
    return true;
}

bool file_exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool file_is_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *file_join(Arena *arena, const char *folder, const char *name)
{
    return arena_adopt(arena, g_build_filename(folder, name, NULL));
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_yaml_files(Arena *arena, StringList *paths, const char *folder, int depth)
{
    enum { DEEPEST = 8 };
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        const char *path = file_join(arena, folder, name);
        if (name[0] != '.' && depth < DEEPEST && g_file_test(path, G_FILE_TEST_IS_DIR))
            add_yaml_files(arena, paths, path, depth + 1);
        else if (g_regex_match_simple("^[^.].*\\.ya?ml(\\.txt)?$", name,
                                      G_REGEX_CASELESS | G_REGEX_RAW, 0))
            VEC_PUSH(arena, paths, path);
    }
}

StringList file_list_yaml(Arena *arena, const char *folder)
{
    StringList paths = {0};
    add_yaml_files(arena, &paths, folder, 0);
    if (paths.count)
        qsort(paths.items, paths.count, sizeof *paths.items, compare_paths);
    return paths;
}

bool file_make_folder(const char *path, Error *error)
{
    return g_mkdir_with_parents(path, 0700) == 0 || file_fail(error, "create the folder", path);
}

const char *file_home(Arena *arena, HomeFolder folder)
{
    static const struct {
        const char *name;
        const char *(*xdg_folder)(void);
    } folders[] = {
        [FOLDER_STATE] = {"state", g_get_user_state_dir},
        [FOLDER_CACHE] = {"cache", g_get_user_cache_dir},
    };
    const char *home = g_getenv("QUERENT_HOME");
    if (text_is_empty(home))
        return file_join(arena, folders[folder].xdg_folder(), "querent");
    return file_join(arena, arena_adopt(arena, g_canonicalize_filename(home, NULL)),
                     folders[folder].name);
}

#if defined(__APPLE__)
const char *file_program_path(Arena *arena)
{
    char path[PATH_MAX];
    uint32_t size = sizeof path;
    return _NSGetExecutablePath(path, &size) ? NULL
                                             : arena_defer(arena, free, realpath(path, NULL));
}
#else
const char *file_program_path(Arena *arena)
{
    return arena_adopt(arena, g_file_read_link("/proc/self/exe", NULL));
}
#endif
