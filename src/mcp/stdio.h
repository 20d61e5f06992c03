/* MCP on standard input and output, for a client that started this process. */
#pragma once

#include "mcp/server.h"

/* Serves until the input ends, the output is closed, or the task is cancelled. */
void mcp_serve_stdio(McpServer *server, const Task *task);
