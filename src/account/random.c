#include "account/random.h"

#include <sodium.h>

enum { ID_BYTES = 10, SECRET_BYTES = 32 };

void random_prepare(void)
{
    if (sodium_init() < 0)
        g_error("could not start libsodium");
}

static const char *random_hex(Arena *arena, size_t size)
{
    unsigned char *bytes = arena_alloc(arena, size);
    random_prepare();
    randombytes_buf(bytes, size);
    return sodium_bin2hex(arena_alloc(arena, 2 * size + 1), 2 * size + 1, bytes, size);
}

const char *random_id(Arena *arena)
{
    return random_hex(arena, ID_BYTES);
}

const char *random_secret(Arena *arena)
{
    return arena_printf(arena, "qrt_%s", random_hex(arena, SECRET_BYTES));
}
