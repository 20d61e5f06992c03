#include "base/digest.h"

#include "base/file.h"

#include <stdio.h>

const char *digest_text(Arena *arena, const char *text)
{
    return arena_adopt(arena, g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1));
}

const char *digest_file(const Task *task, const char *path, Error *error)
{
    g_autoptr(FILE) file = fopen(path, "rb");
    if (!file) {
        file_fail(error, "read", path);
        return NULL;
    }
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    unsigned char chunk[64 * 1024];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        if (!task_check(task, "reading the file", error))
            return NULL;
        g_checksum_update(checksum, chunk, (gssize)size);
    }
    return arena_strdup(task->arena, g_checksum_get_string(checksum));
}
