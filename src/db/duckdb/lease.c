#include "db/duckdb/lease.h"

#include "base/text.h"

#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static const double WRITER_WAIT_S = 2;
static const double WRITER_POLL_S = 0.1;

/* One version of a file. When the file is replaced, leases on the old version run to their end. */
typedef struct DuckOpening {
    DuckInstance *instance;
    struct stat status;
    unsigned leases;
} DuckOpening;

struct DuckFile {
    Arena *arena;
    const DuckLibrary *library;
    DuckOptions options;
    int64_t linger;
    unsigned holders; /* under the lock of `held` */
    GThread *closer;
    GMutex lock; /* over what follows, and over opening and closing */
    GCond changed;
    DuckOpening *current;
    int64_t idle_since;
    bool is_dropped;
};

static struct {
    GMutex lock;
    GSList *files;
} held;

static void close_if_unused(const DuckFile *file, DuckOpening *opening)
{
    if (opening && opening != file->current && !opening->leases) {
        duck_instance_close(opening->instance);
        g_free(opening);
    }
}

static void retire_current(DuckFile *file)
{
    close_if_unused(file, g_steal_pointer(&file->current));
}

static void *close_when_idle(void *opaque)
{
    DuckFile *file = opaque;
    HOLD_LOCK(&file->lock);
    while (!file->is_dropped) {
        if (!file->current || file->current->leases)
            g_cond_wait(&file->changed, &file->lock);
        else if (g_get_monotonic_time() < file->idle_since + file->linger)
            g_cond_wait_until(&file->changed, &file->lock, file->idle_since + file->linger);
        else
            retire_current(file);
    }
    retire_current(file);
    return NULL;
}

static DuckFile *new_file(const DuckLibrary *library, const DuckOptions *options, int linger_ms)
{
    Arena *arena = arena_new();
    DuckFile *file = ARENA_NEW(arena, DuckFile);
    *file = (DuckFile){.arena = arena,
                       .library = library,
                       .options.path = arena_strdup(arena, options->path),
                       .linger = linger_ms * G_TIME_SPAN_MILLISECOND};
    VEC_EACH (path, options->allowed_paths)
        VEC_PUSH(arena, &file->options.allowed_paths, arena_strdup(arena, path));
    g_mutex_init(&file->lock);
    g_cond_init(&file->changed);
    file->closer = g_thread_new("duckdb closer", close_when_idle, file);
    return file;
}

static int compare_path(const void *file, const void *path)
{
    return strcmp(((const DuckFile *)file)->options.path, path);
}

DuckFile *duck_file_hold(const DuckLibrary *library, const DuckOptions *options, int linger_ms)
{
    HOLD_LOCK(&held.lock);
    GSList *found = g_slist_find_custom(held.files, options->path, compare_path);
    if (!found)
        found = held.files = g_slist_prepend(held.files, new_file(library, options, linger_ms));
    DuckFile *file = found->data;
    file->holders++;
    return file;
}

static void stop_closer(DuckFile *file)
{
    HOLD_LOCK(&file->lock);
    file->is_dropped = true;
    g_cond_signal(&file->changed);
}

void duck_file_drop(DuckFile *file)
{
    HOLD_LOCK(&held.lock);
    if (--file->holders)
        return;
    held.files = g_slist_remove(held.files, file);
    stop_closer(file);
    g_thread_join(file->closer);
    g_cond_clear(&file->changed);
    g_mutex_clear(&file->lock);
    arena_free(file->arena);
}

static bool is_same_version(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

static DuckOpening *try_to_lease(DuckFile *file, Error *error)
{
    HOLD_LOCK(&file->lock);
    struct stat status = {0};
    bool exists = stat(file->options.path, &status) == 0;
    if (file->current && !(exists && is_same_version(&status, &file->current->status)))
        retire_current(file);
    if (!file->current) {
        DuckInstance *instance = duck_instance_open(file->library, &file->options, error);
        if (!instance)
            return NULL;
        file->current = g_memdup2(&(DuckOpening){instance, status, 0}, sizeof(DuckOpening));
    }
    file->current->leases++;
    return file->current;
}

static void give_back(DuckFile *file, DuckOpening *opening, bool is_spoilt)
{
    HOLD_LOCK(&file->lock);
    opening->leases--;
    if (is_spoilt && opening == file->current)
        file->current = NULL;
    close_if_unused(file, opening);
    file->idle_since = g_get_monotonic_time();
    g_cond_signal(&file->changed);
}

bool duck_lease_begin(DuckLease *out, DuckFile *file, const char *zone, const Task *task,
                      Error *error)
{
    Task patience = task_within(task, WRITER_WAIT_S);
    while (!(out->opening = try_to_lease(file, error))) {
        if (task_is_cancelled(task))
            return task_check(task, "the query", error);
        if (error->code != ERROR_BUSY || task_should_stop(&patience))
            return false;
        task_sleep(&patience, WRITER_POLL_S);
    }
    out->session = duck_session_open(out->opening->instance, zone, error);
    if (!out->session)
        give_back(file, out->opening, true);
    return out->session;
}

void duck_lease_end(DuckLease *lease, DuckFile *file)
{
    bool is_spoilt = lease->session->spoilt_instance;
    duck_session_close(g_steal_pointer(&lease->session));
    give_back(file, lease->opening, is_spoilt);
}
