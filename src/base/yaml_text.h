/* Text as it must be written in a YAML file to read back the same, under YAML 1.1 or 1.2. */
#pragma once

#include "base/arena.h"

/* UTF-8 text as a scalar on one line: bare if it is a simple word, and otherwise in double quotes.
 * It is safe inside brackets, and inside a comment. */
const char *yaml_scalar(Arena *arena, const char *text);

/* Such scalars as a list in brackets. */
const char *yaml_scalars(Arena *arena, const StringList *texts);
