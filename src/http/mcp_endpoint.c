/* MCP's Streamable HTTP. A response is JSON, or a stream if there is progress to send before it. */
#include "http/server_internal.h"

static unsigned status_of(const McpJob *job)
{
    McpCode code = job->fault.code;
    if (code == MCP_METHOD_NOT_FOUND)
        return job->is_stateless ? 404 : 200;
    return !code || (code == MCP_INVALID_PARAMS && !job->fault.is_in_envelope) ? 200 : 400;
}

static void notify(const GString *message, void *exchange)
{
    exchange_send_event(exchange, "message", message);
}

static void respond(Exchange *exchange)
{
    McpJob *job = exchange->state;
    GString *response = arena_string(job->arena);
    mcp_respond(response, exchange->server->mcp, job);
    exchange->operation = job->operation;
    exchange->reply = job->reply;
    if (exchange->wire.is_streamed) {
        if (response->len)
            notify(response, exchange);
    } else if (response->len) {
        exchange_respond(exchange, status_of(job), "application/json");
        exchange->wire.reply = response;
    } else if (atomic_load(&job->withdrawn)) {
        exchange_respond(exchange, 200, "text/event-stream");
    } else {
        exchange_respond(exchange, 202, NULL);
    }
}

static const char *text_header(const Exchange *exchange, const char *name)
{
    const char *value = exchange_header(exchange, name);
    return value ? arena_adopt(exchange->wire.arena, g_utf8_make_valid(value, -1)) : NULL;
}

void mcp_endpoint_handle(Exchange *exchange)
{
    Arena *arena = exchange->wire.arena;
    McpHeaders *headers = ARENA_NEW(arena, McpHeaders);
    *headers = (McpHeaders){text_header(exchange, "MCP-Protocol-Version"),
                            text_header(exchange, "Mcp-Method"), text_header(exchange, "Mcp-Name"),
                            text_header(exchange, "Mcp-Session-Id")};
    McpJob *job = exchange->state = ARENA_NEW(arena, McpJob);
    *job = (McpJob){arena,
                    &exchange->caller,
                    headers,
                    &exchange->cancelled,
                    exchange_accepts_events(exchange) ? notify : NULL,
                    .peer = exchange};
    mcp_receive(exchange->server->mcp, job, exchange->body->str, exchange->body->len);
    /* Before 2026 only a notification cancels. A session holds nothing: its id only keeps one
     * client's request ids apart from another's. */
    exchange->outlives_client = !job->is_stateless;
    if (job->opens_session)
        exchange_add_header(exchange, "Mcp-Session-Id", arena_adopt(arena, g_uuid_string_random()));
    if (job->wants_progress)
        exchange_add_header(exchange, "X-Accel-Buffering", "no");
    if (job->is_slow)
        exchange_defer(exchange, respond);
    else
        respond(exchange);
}
