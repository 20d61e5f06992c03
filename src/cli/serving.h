/* The commands that start another face: mcp and serve. */
#pragma once

#include "cli/arguments.h"
#include "cli/call.h"

extern const Parameter MCP_PARAMETERS[], SERVE_PARAMETERS[];

ExitStatus serving_run_mcp(const Session *session, const Command *command);
ExitStatus serving_run_http(const Session *session, const Command *command);
