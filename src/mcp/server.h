/* The Model Context Protocol, apart from any transport. It keeps no state between messages, so one
 * server speaks every revision at once. Safe to share between threads.
 *
 *   server.c     JSON-RPC, the methods, and cancellation
 *   revision.c   which rules a message falls under, and whether it keeps them
 *   tools.c      the operation table as tools
 *   stdio.c      the transport for a client that starts Querent; src/http has the other
 *   clients.c    how to tell each client to do that */
#pragma once

#include "api/operation.h"

typedef struct McpServer McpServer;

/* The arena owns it. `tools` is "all", "default" or NULL. */
McpServer *mcp_server_new(Arena *arena, Runtime *runtime, const char *tools, Error *error);

/* What a message came with over HTTP. Any may be NULL. */
typedef struct {
    const char *version, *method, *name, *session;
} McpHeaders;

typedef enum {
    MCP_PARSE_ERROR = -32700,
    MCP_INVALID_REQUEST = -32600,
    MCP_METHOD_NOT_FOUND = -32601,
    MCP_INVALID_PARAMS = -32602,
    MCP_BUSY = -31000, /* our own, and so outside the range that JSON-RPC reserves */
    MCP_HEADER_MISMATCH = -32020,
    MCP_UNSUPPORTED_VERSION = -32022,
} McpCode;

typedef struct {
    McpCode code; /* 0 for none */
    const char *message;
    json_t *data;
    bool is_in_envelope; /* in params._meta, and not in what the method takes */
} McpFault;

/* One message, or batch of them, from its arrival to its response. */
typedef struct {
    /* Set by the transport. */
    Arena *arena;
    const Caller *caller;
    const McpHeaders *headers; /* NULL on stdio */
    atomic_bool *cancelled;
    void (*notify)(const GString *message, void *peer); /* from any thread; may be NULL */
    void *peer;
    /* Set by mcp_receive. */
    const json_t *message;
    McpFault fault;    /* found without running anything */
    bool is_stateless; /* it falls under the 2026 rules */
    bool is_slow;      /* it may reach a database or a model */
    bool wants_progress;
    bool opens_session;
    /* Set by mcp_respond, for the record. */
    const Operation *operation;
    Reply reply;
    atomic_bool withdrawn; /* the client cancelled it, and wants no response */
} McpJob;

/* Reads and checks the message; this is quick. From now until its arena is freed, a later message
 * from the same caller and session can cancel the job. */
void mcp_receive(McpServer *server, McpJob *job, const char *text, size_t length);

/* Does the work, and appends the response on one line with no line end; or nothing if none is due.
 * A job whose `fault` is set, by mcp_receive or the transport, gets that. */
void mcp_respond(GString *out, McpServer *server, McpJob *job);

/* Stops the work of every job. Each still gets a response, which says so. */
void mcp_cancel_all(McpServer *server);
