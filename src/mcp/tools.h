/* The operation table as tools. */
#pragma once

#include "mcp/server.h"

/* NULL if there is no such tool, or it is an extra and those are not offered. */
const Operation *tools_find(const char *name, bool with_extras);

/* Each of these writes the members of a result. */
void tools_list(JsonWriter *writer, Arena *arena, const Caller *caller, bool with_extras);
void tools_call(JsonWriter *writer, Runtime *runtime, McpJob *job, const json_t *params);

/* The token under which the sender of `params` wants progress, or NULL. */
const json_t *tools_progress_token(const json_t *params);
