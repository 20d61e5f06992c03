/* A conversation in a terminal, or over a pipe. Like the rest of this folder it only calls
 * operations. */
#pragma once

#include "cli/arguments.h"
#include "cli/call.h"

/* Runs until the input ends. The command's arguments must have been checked. For piped input, the
 * status is that of the first line that failed. */
ExitStatus chat_run(const Session *session, const Command *command);
