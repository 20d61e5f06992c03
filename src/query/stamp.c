#include "query/stamp.h"

#include "base/digest.h"
#include "base/file.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { COARSEST_CLOCK_S = 2, MOST_FILES = 2000, DEEPEST = 8 };

typedef struct {
    Arena *arena;
    GString *text;
    size_t files;
} Stamp;

static bool add_path(Stamp *stamp, const char *path, int depth);

static bool add_folder(Stamp *stamp, const char *path, int depth)
{
    g_autoptr(GDir) folder = depth < DEEPEST ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (*name != '.' && !add_path(stamp, file_join(stamp->arena, path, name), depth + 1))
            return false;
    return folder != NULL;
}

static bool add_path(Stamp *stamp, const char *path, int depth)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    if (S_ISDIR(status.st_mode))
        return add_folder(stamp, path, depth);
    if (status.st_size == 0)
        return true;
    g_string_append_printf(stamp->text, "%s %ju %jd %jd\n", path, (uintmax_t)status.st_ino,
                           (intmax_t)status.st_size, (intmax_t)status.st_ctime);
    return ++stamp->files <= MOST_FILES &&
           g_get_real_time() / G_USEC_PER_SEC - status.st_ctime > COARSEST_CLOCK_S;
}

const char *stamp_of_database(Arena *arena, const DbTarget *target)
{
    const char *path = db_target_is_local(target)
                           ? arena_defer(arena, free, realpath(target->location, NULL))
                           : NULL;
    if (!path)
        return NULL;
    g_autoptr(Arena) scratch = arena_new();
    Stamp stamp = {scratch, arena_string(scratch), 0};
    const char *log =
        arena_printf(scratch, target->engine == ENGINE_SQLITE ? "%s-wal" : "%s.wal", path);
    return add_path(&stamp, path, 0) && add_path(&stamp, log, 0)
               ? digest_text(arena, stamp.text->str)
               : NULL;
}
