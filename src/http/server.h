/* The server: REST under /api/v1, and MCP at /mcp.
 *
 *   server.c         listening, and stopping gracefully
 *   exchange.c       one request, from its first line to its entry in the log
 *   gate.c           Host, Origin and the caller
 *   endpoints.c      what is served where
 *   rest.c           an operation as a route; events.c, its answer as a stream
 *   mcp_endpoint.c   Streamable HTTP
 *   openapi.c, meters.c, setup_page.c
 *   microhttpd/      the wire, in a module */
#pragma once

#include "api/runtime.h"

/* Whatever is NULL or 0 has its default, except the port, where 0 takes any that is free. */
typedef struct {
    const char *host;
    unsigned port;
    StringList hosts;   /* names, besides this machine's own, by which it may be reached */
    StringList origins; /* of other sites' pages that may call it */
    bool trusts_proxy;  /* a caller's address is the last in X-Forwarded-For */
    unsigned workers, queue;
    const char *tools;
} ServerSettings;

/* Serves until the task is cancelled. Prints where to standard output, and logs to standard error.
 * Fails only if it cannot start. */
bool server_run(Runtime *runtime, const ServerSettings *settings, const Task *task, Error *error);
