/* Memory that is freed all at once.
 *
 * An arena is named for a lifetime: a request, an artifact. Allocation never fails; running out of
 * memory aborts, as it does everywhere in GLib. An arena belongs to one thread at a time. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Arena Arena;

/* For a server, before it starts threads: the allocator keeps some megabytes from one call to the
 * next. Having the system map and clear them afresh takes a fifth of the time of a large result. */
void arena_keep_spare_memory(void);

Arena *arena_new(void);

/* Runs the deferred releases, newest first, then frees every allocation. Accepts NULL. */
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* An arena that is freed with `parent`, for work that another thread does meanwhile. */
Arena *arena_new_child(Arena *parent);

/* Zeroed memory, aligned for pointers, 64-bit integers and doubles. */
void *arena_alloc(Arena *arena, size_t size) G_GNUC_MALLOC __attribute__((returns_nonnull));
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), sizeof(Type) * (count)))
#define ARENA_NEW(arena, Type) ARENA_ARRAY(arena, Type, 1)

/* Copies of text, always terminated. arena_strdup passes NULL through. */
char *arena_strdup(Arena *arena, const char *text);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Calls `release(resource)` when the arena is freed, unless `resource` is NULL. Returns it. */
void *arena_defer(Arena *arena, GDestroyNotify release, void *resource);

/* Hands memory from g_malloc over to the arena. Returns it. */
void *arena_adopt(Arena *arena, void *memory);

/* An empty string buffer that the arena frees. */
GString *arena_string(Arena *arena);

/* A typed, growable array in an arena. All zeroes is an empty one. Pushing may move the items. */
#define VEC(Type)        \
    struct {             \
        Type *items;     \
        size_t count;    \
        size_t capacity; \
    }

#define VEC_PUSH(arena, vec, ...)                                                               \
    do {                                                                                        \
        __typeof__(*(vec)->items) pushed_ = __VA_ARGS__;                                        \
        if ((vec)->count == (vec)->capacity)                                                    \
            (vec)->items = arena_grow((arena), (vec)->items, &(vec)->capacity, sizeof pushed_); \
        (vec)->items[(vec)->count++] = pushed_;                                                 \
    } while (0)

/* Runs the statement that follows with `item` set to each element of a VEC, which must not grow
 * meanwhile. */
#define VEC_EACH(item, vec)                                        \
    for (__typeof__(*(vec).items) item, *item##_at_ = (vec).items; \
         item##_at_ && item##_at_ < (vec).items + (vec).count &&   \
         ((item) = *item##_at_, (void)(item), true);               \
         item##_at_++)

void *arena_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

typedef VEC(const char *) StringList;
typedef VEC(size_t) IndexList;
