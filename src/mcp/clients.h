/* What to paste into each MCP client so that it starts Querent. */
#pragma once

#include "base/error.h"
#include "base/json.h"

/* A report whose "text" is the configuration, and whose "message" says where it goes. `command` is
 * the program and its arguments, and `environment` the variables that it needs; all must be UTF-8.
 */
json_t *mcp_client_config(Arena *arena, const char *client, const StringList *command,
                          json_t *environment, Error *error);
