/* What REST and MCP share: operations called by the names that those faces publish, and the JSON
 * Schemas of what they take and give. */
#pragma once

#include "api/operation.h"

/* The most that one request may hold. */
enum { REMOTE_LONGEST_REQUEST = 4 << 20 };

/* The parameter that `face` knows by that name, or NULL. */
const Parameter *remote_parameter(const Operation *operation, Face face, const char *name);

/* operation_call, for arguments under their remote names; one that is null counts as absent.
 * Nothing is downloaded, and hints name tools or routes in place of commands and options. Only an
 * admin is told the cause of a fault in the settings, the files or a connection. */
Reply remote_call(const Operation *operation, const Call *call);

/* operation_failure, for a remote caller. */
Reply remote_failure(const Operation *operation, Arena *arena, const Caller *caller,
                     const Error *error);

/* These are in the arena, and the caller may change them. */
json_t *remote_input_schema(Arena *arena, const Operation *operation, Face face);
/* Of the document that is given on success. `name` is an operation's `gives`. */
json_t *remote_output_schema(Arena *arena, const char *name);
