#include "base/arena.h"

#include <stdarg.h>
#include <string.h>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

/* Under AddressSanitizer every allocation gets a block to itself, so that overruns are seen. */
#if defined(QUERENT_SANITIZE)
enum { FIRST_BLOCK = 0, LARGEST_BLOCK = 0 };
#else
enum { FIRST_BLOCK = 16 * 1024, LARGEST_BLOCK = 1024 * 1024 };
#endif
enum { ALIGNMENT = 8, FIRST_CAPACITY = 4 };

typedef struct Block {
    struct Block *previous;
    _Alignas(ALIGNMENT) char bytes[];
} Block;

typedef struct Deferred {
    struct Deferred *previous;
    GDestroyNotify release;
    void *resource;
} Deferred;

struct Arena {
    Block *blocks;
    Deferred *deferred;
    char *next;
    size_t room;
    size_t block_size;
};

#if defined(__GLIBC__)
void arena_keep_spare_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
}
#else
void arena_keep_spare_memory(void)
{
}
#endif

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);
    arena->block_size = FIRST_BLOCK;
    return arena;
}

void arena_free(Arena *arena)
{
    if (!arena)
        return;
    for (Deferred *deferred = arena->deferred; deferred; deferred = deferred->previous)
        deferred->release(deferred->resource);
    while (arena->blocks) {
        Block *block = arena->blocks;
        arena->blocks = block->previous;
        g_free(block);
    }
    g_free(arena);
}

Arena *arena_new_child(Arena *parent)
{
    return arena_defer(parent, (GDestroyNotify)arena_free, arena_new());
}

static char *add_block(Arena *arena, size_t size)
{
    Block *block = g_malloc(sizeof(Block) + size);
    block->previous = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

static void *reserve(Arena *arena, size_t size)
{
    if (size >= arena->block_size / 4)
        return add_block(arena, size);
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size >= arena->room) {
        arena->next = add_block(arena, arena->block_size);
        arena->room = arena->block_size;
        arena->block_size = MIN(arena->block_size * 2, LARGEST_BLOCK);
    }
    void *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memory;
}

void *arena_alloc(Arena *arena, size_t size)
{
    return memset(reserve(arena, size), 0, size);
}

char *arena_strndup(Arena *arena, const char *text, size_t length)
{
    char *copy = reserve(arena, length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_strdup(Arena *arena, const char *text)
{
    return text ? arena_strndup(arena, text, strlen(text)) : NULL;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    char brief[256];
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)g_vsnprintf(brief, sizeof brief, format, arguments);
    va_end(arguments);
    if (length < sizeof brief)
        return arena_strndup(arena, brief, length);
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_adopt(arena, text);
}

void *arena_defer(Arena *arena, GDestroyNotify release, void *resource)
{
    if (resource) {
        Deferred *deferred = ARENA_NEW(arena, Deferred);
        *deferred = (Deferred){arena->deferred, release, resource};
        arena->deferred = deferred;
    }
    return resource;
}

void *arena_adopt(Arena *arena, void *memory)
{
    return arena_defer(arena, g_free, memory);
}

static void free_string(void *string)
{
    g_string_free(string, TRUE);
}

GString *arena_string(Arena *arena)
{
    return arena_defer(arena, free_string, g_string_new(NULL));
}

void *arena_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size)
{
    size_t used = *capacity * item_size;
    *capacity = MAX(*capacity * 2, FIRST_CAPACITY);
    void *grown = reserve(arena, *capacity * item_size);
    return used ? memcpy(grown, items, used) : grown;
}
