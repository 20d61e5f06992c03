/* Secrets, which stay off the command line, where other users and the shell's history see them. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* Asks twice without echo if standard input is a terminal, and otherwise reads its next line. The
 * result is UTF-8 text. `noun` is what to call it, in lower case. */
const char *secret_read(Arena *arena, const char *noun, Error *error);
