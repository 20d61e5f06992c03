/* From a command line to an operation, its arguments and the runtime's settings. */
#pragma once

#include "api/formats.h"
#include "api/operation.h"

typedef struct {
    const Operation *operation;
    json_t *arguments;
    Settings settings;
    Format format;
    const char *help; /* when set, this is to be printed and nothing run */
} Command;

/* Even on failure, `operation` and `format` are set as far as they could be read, so that the error
 * can be given in the form that was asked for. */
bool command_parse(Command *out, Arena *arena, int count, char **words, Error *error);
