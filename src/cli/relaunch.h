/* A command as another program must start it: from any folder, and without this shell's variables.
 */
#pragma once

#include "cli/arguments.h"

typedef struct {
    StringList words;    /* the program first */
    json_t *environment; /* a secret has a placeholder for its value */
} Launch;

/* In the task's arena, and less --print-config. Fails if the database cannot be used. */
bool relaunch_anywhere(Launch *out, Runtime *runtime, const Command *command, const Task *task,
                       Error *error);
