/* SHA-256 digests, in lowercase hexadecimal. */
#pragma once

#include "base/task.h"

const char *digest_text(Arena *arena, const char *text);

/* The digest of a file of any size. Stops early when the task does. */
const char *digest_file(const Task *task, const char *path, Error *error);
