/* Shows ThreadSanitizer what goes on inside GLib, which is not built with it. GLib's locks are bare
 * futexes, so without this everything under a lock would be reported; and its containers are
 * changed by code that is not watched, so a race on one would not be.
 *
 * CMakeLists.txt has the linker send our calls of each function that is named below to its wrapper.
 */

#include <glib.h>
#include <sanitizer/tsan_interface.h>

/* NOLINTBEGIN(bugprone-reserved-identifier)
 */

void __tsan_read1(void *address);
void __tsan_write1(void *address);
const char *__tsan_default_options(void);
const char *__tsan_default_suppressions(void);

const char *__tsan_default_options(void)
{
    return "halt_on_error=1 exitcode=99 second_deadlock_stack=1";
}

/* What these libraries themselves allocate, copy and free, under locks and atomics that cannot be
 * seen. A "race:" rule would match any frame of a stack, and so hide our callbacks too. The one
 * here is for the C library as it frees what a finished thread left, with none of our code in it.
 */
const char *__tsan_default_suppressions(void)
{
    return "called_from_lib:libglib-2.0.so\n"
           "called_from_lib:libgobject-2.0.so\n"
           "called_from_lib:libcairo.so\n"
           "called_from_lib:libpixman-1.so\n"
           "called_from_lib:libpango-1.0.so\n"
           "called_from_lib:libpangocairo-1.0.so\n"
           "called_from_lib:libpangoft2-1.0.so\n"
           "called_from_lib:libharfbuzz.so\n"
           "called_from_lib:libfontconfig.so\n"
           "called_from_lib:libfreetype.so\n"
           "race:_dl_deallocate_tls\n";
}

#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

static void note_locked(GMutex *mutex)
{
    __tsan_mutex_pre_lock(mutex, 0);
    __tsan_mutex_post_lock(mutex, 0, 0);
}

static void note_unlocking(GMutex *mutex)
{
    __tsan_mutex_pre_unlock(mutex, 0);
    __tsan_mutex_post_unlock(mutex, 0);
}

WRAP(void, g_mutex_lock, GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    note_locked(mutex);
}

WRAP(void, g_mutex_unlock, GMutex *mutex)
{
    note_unlocking(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(void, g_mutex_clear, GMutex *mutex)
{
    __tsan_mutex_destroy(mutex, 0);
    __real_g_mutex_clear(mutex);
}

WRAP(void, g_cond_wait, GCond *condition, GMutex *mutex)
{
    note_unlocking(mutex);
    __real_g_cond_wait(condition, mutex);
    note_locked(mutex);
}

WRAP(gboolean, g_cond_wait_until, GCond *condition, GMutex *mutex, gint64 deadline)
{
    note_unlocking(mutex);
    gboolean was_signalled = __real_g_cond_wait_until(condition, mutex, deadline);
    note_locked(mutex);
    return was_signalled;
}

WRAP(gboolean, g_once_init_enter, volatile void *location)
{
    gboolean is_first = __real_g_once_init_enter(location);
    __tsan_acquire((void *)location);
    return is_first;
}

WRAP(void, g_once_init_leave, volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    __real_g_once_init_leave(location, result);
}

/* A container's first byte stands for the whole of it. */
#define TOUCH(type, name, access, parameters, arguments) \
    type __real_##name parameters;                       \
    type __wrap_##name parameters;                       \
    type __wrap_##name parameters                        \
    {                                                    \
        __tsan_##access##1(self);                        \
        return __real_##name arguments;                  \
    }

/* clang-format off */
TOUCH(void *, g_hash_table_lookup, read, (GHashTable *self, const void *key), (self, key))
TOUCH(gboolean, g_hash_table_contains, read, (GHashTable *self, const void *key), (self, key))
TOUCH(guint, g_hash_table_size, read, (GHashTable *self), (self))
TOUCH(gboolean, g_hash_table_add, write, (GHashTable *self, void *key), (self, key))
TOUCH(gboolean, g_hash_table_remove, write, (GHashTable *self, const void *key), (self, key))
TOUCH(gboolean, g_hash_table_insert, write, (GHashTable *self, void *key, void *value), (self, key, value))
TOUCH(gboolean, g_hash_table_replace, write, (GHashTable *self, void *key, void *value), (self, key, value))
TOUCH(void *, g_queue_pop_head, write, (GQueue *self), (self))
TOUCH(GList *, g_queue_pop_head_link, write, (GQueue *self), (self))
TOUCH(void, g_queue_push_head, write, (GQueue *self, void *item), (self, item))
TOUCH(void, g_queue_push_tail_link, write, (GQueue *self, GList *link), (self, link))
TOUCH(void, g_queue_unlink, write, (GQueue *self, GList *link), (self, link))
TOUCH(void, g_ptr_array_add, write, (GPtrArray *self, void *item), (self, item))
TOUCH(GString *, g_string_append, write, (GString *self, const char *text), (self, text))
TOUCH(GString *, g_string_append_len, write, (GString *self, const char *text, gssize length), (self, text, length))
/* clang-format on */

/* NOLINTEND(bugprone-reserved-identifier) */
