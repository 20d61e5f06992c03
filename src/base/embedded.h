/* Files from the source tree, such as prompts and migrations, that the build puts in the program.
 */
#pragma once

#include "base/arena.h"

typedef struct {
    const char *path; /* relative to src/ */
    const char *text;
} EmbeddedFile;

/* Sorted by path; ends with a NULL path. */
extern const EmbeddedFile EMBEDDED_FILES[];

/* The text of an embedded file, which must exist. */
const char *embedded_text(const char *path);

/* The text of an embedded file with each {{name}} replaced. The arguments are pairs of a name and
 * its value, then NULL. Values are not searched for further names. */
const char *embedded_fill(Arena *arena, const char *path, ...) G_GNUC_NULL_TERMINATED;
