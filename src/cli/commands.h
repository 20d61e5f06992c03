/* The commands: the operations that have one, and those that belong to this face and keep running,
 * such as chat. Calling one of the latter only has its arguments checked. */
#pragma once

#include "cli/arguments.h"
#include "cli/call.h"

typedef VEC(const Operation *) OperationList;

/* In the order of the help. */
OperationList commands_all(Arena *arena);
const Operation *command_named(Arena *arena, const char *name);

typedef ExitStatus CommandRunner(const Session *session, const Command *command);

/* What runs a command of this face's own; NULL for any other. */
CommandRunner *command_runner(const Operation *operation);
