#include "mcp/server.h"

#include "api/remote.h"
#include "base/embedded.h"
#include "mcp/revision.h"
#include "mcp/tools.h"

enum { CACHE_MILLISECONDS = 5 * 60 * 1000, LONGEST_BATCH = 100 };

static const char IDENTITY[] = "{\"name\":\"querent\",\"version\":\"" QUERENT_VERSION "\"}";
static const char CAPABILITIES[] = "{\"tools\":{},\"prompts\":{},\"resources\":{}}";

struct McpServer {
    Runtime *runtime;
    bool offers_extras;
    GMutex lock;
    GQueue running; /* of McpJob */
};

static void close_server(void *opaque)
{
    g_mutex_clear(&((McpServer *)opaque)->lock);
}

McpServer *mcp_server_new(Arena *arena, Runtime *runtime, const char *tools, Error *error)
{
    if (tools && !text_in_words(tools, "default all")) {
        error_set(error, ERROR_USAGE, "there is no set of tools \"%s\"", tools);
        error_hint(error, "Give --tools default or --tools all.");
        return NULL;
    }
    McpServer *server = ARENA_NEW(arena, McpServer);
    *server = (McpServer){runtime, .offers_extras = text_equal_folded(tools, "all")};
    g_mutex_init(&server->lock);
    return arena_defer(arena, close_server, server);
}

typedef struct {
    GList link;
    McpServer *server;
} Enrolment;

static void withdraw(void *opaque)
{
    Enrolment *enrolment = opaque;
    HOLD_LOCK(&enrolment->server->lock);
    g_queue_unlink(&enrolment->server->running, &enrolment->link);
}

static void enrol(McpServer *server, McpJob *job)
{
    Enrolment *enrolment = ARENA_NEW(job->arena, Enrolment);
    *enrolment = (Enrolment){{.data = job}, server};
    arena_defer(job->arena, withdraw, enrolment);
    HOLD_LOCK(&server->lock);
    g_queue_push_tail_link(&server->running, &enrolment->link);
}

static bool have_one_sender(const McpJob *a, const McpJob *b)
{
    return text_equal(a->caller->id, b->caller->id) &&
           (!a->headers || (text_equal(a->caller->credential, b->caller->credential) &&
                            text_equal(a->headers->session, b->headers->session)));
}

static void cancel(McpServer *server, const McpJob *sender, const json_t *id)
{
    HOLD_LOCK(&server->lock);
    for (GList *link = server->running.head; link; link = link->next) {
        McpJob *job = link->data;
        if (have_one_sender(job, sender) && json_equal(json_object_get(job->message, "id"), id)) {
            atomic_store(&job->withdrawn, true);
            atomic_store(job->cancelled, true);
        }
    }
}

static void write_instructions(JsonWriter *writer, Arena *arena)
{
    json_put_literal(writer, "capabilities", CAPABILITIES);
    json_put_text(writer, "instructions", embedded_fill(arena, "mcp/instructions.txt", NULL));
}

static void initialize(JsonWriter *writer, G_GNUC_UNUSED McpServer *server, McpJob *job,
                       const json_t *params)
{
    json_put_text(writer, "protocolVersion",
                  revision_to_offer(json_get_text(params, "protocolVersion")));
    json_put_literal(writer, "serverInfo", IDENTITY);
    write_instructions(writer, job->arena);
}

static void discover(JsonWriter *writer, G_GNUC_UNUSED McpServer *server, McpJob *job,
                     G_GNUC_UNUSED const json_t *params)
{
    json_put_literal(writer, "supportedVersions",
                     json_text(job->arena, json_adopt(job->arena, revisions_supported())));
    write_instructions(writer, job->arena);
}

static void list_tools(JsonWriter *writer, McpServer *server, McpJob *job,
                       G_GNUC_UNUSED const json_t *params)
{
    tools_list(writer, job->arena, job->caller, server->offers_extras);
}

static void call_tool(JsonWriter *writer, McpServer *server, McpJob *job, const json_t *params)
{
    job->operation = tools_find(json_get_text(params, "name"), server->offers_extras);
    tools_call(writer, server->runtime, job, params);
}

static McpFault check_call(const McpServer *server, Arena *arena, const json_t *params)
{
    const char *name = text_or(json_get_text(params, "name"), "");
    const json_t *arguments = json_object_get(params, "arguments");
    if (!tools_find(name, server->offers_extras))
        return (McpFault){
            MCP_INVALID_PARAMS,
            .message = arena_printf(arena, "Unknown tool: %s", text_excerpt(arena, name, 100))};
    if (arguments && !json_is_object(arguments) && !json_is_null(arguments))
        return (McpFault){MCP_INVALID_PARAMS, .message = "\"arguments\" must be an object"};
    return (McpFault){0};
}

static McpFault refuse_prompt(G_GNUC_UNUSED const McpServer *server, G_GNUC_UNUSED Arena *arena,
                              G_GNUC_UNUSED const json_t *params)
{
    return (McpFault){MCP_INVALID_PARAMS, .message = "Unknown prompt"};
}

static McpFault refuse_resource(G_GNUC_UNUSED const McpServer *server, Arena *arena,
                                const json_t *params)
{
    return (McpFault){
        MCP_INVALID_PARAMS, "Resource not found",
        .data = json_adopt(arena, json_pack("{ss?}", "uri", json_get_text(params, "uri")))};
}

typedef struct {
    const char *name;
    /* Writes the members of the result; NULL for an empty one. */
    void (*answer)(JsonWriter *writer, McpServer *server, McpJob *job, const json_t *params);
    McpFault (*check)(const McpServer *server, Arena *arena, const json_t *params);
    const char *empty_list; /* the name of one, if that is the whole result */
    bool is_gone;           /* from the stateless revisions */
    bool is_cacheable;
} Method;

static const Method METHODS[] = {
    {"tools/call", call_tool, .check = check_call},
    {"tools/list", list_tools, .is_cacheable = true},
    {"server/discover", discover, .is_cacheable = true},
    {"initialize", initialize, .is_gone = true},
    {"ping", .is_gone = true},
    /* There are no prompts or resources, but the conformance suite asks every server for them. */
    {"prompts/list", .empty_list = "prompts", .is_cacheable = true},
    {"prompts/get", .check = refuse_prompt},
    {"resources/list", .empty_list = "resources", .is_cacheable = true},
    {"resources/templates/list", .empty_list = "resourceTemplates", .is_cacheable = true},
    {"resources/read", .check = refuse_resource},
};

static const Method *method_of(const json_t *message, bool is_stateless)
{
    const char *name = json_get_text(message, "method");
    for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++)
        if (text_equal(METHODS[i].name, name) && !(is_stateless && METHODS[i].is_gone))
            return &METHODS[i];
    return NULL;
}

static const json_t *id_of(const json_t *message)
{
    const json_t *id = json_object_get(message, "id");
    return json_is_string(id) || json_is_integer(id) ? id : NULL;
}

/* We send no requests, so there is nothing to do with one. */
static bool is_response(const json_t *message)
{
    return !json_object_get(message, "method") &&
           (json_object_get(message, "result") || json_object_get(message, "error"));
}

static bool is_well_formed(const json_t *message)
{
    const json_t *params = json_object_get(message, "params");
    return text_equal(json_get_text(message, "jsonrpc"), "2.0") &&
           json_get_text(message, "method") &&
           (id_of(message) || !json_object_get(message, "id")) &&
           (!params || json_is_null(params) || json_is_object(params));
}

static McpFault check(const McpServer *server, const McpJob *job, const json_t *message)
{
    if (is_response(message))
        return (McpFault){0};
    if (!is_well_formed(message))
        return (McpFault){MCP_INVALID_REQUEST, .message = "That is not a JSON-RPC 2.0 request"};
    McpFault fault = revision_check(job->arena, message, job->headers);
    if (fault.code || !id_of(message))
        return fault;
    const Method *method = method_of(message, job->is_stateless);
    if (!method)
        return (McpFault){MCP_METHOD_NOT_FOUND, .message = "Method not found"};
    return method->check ? method->check(server, job->arena, json_object_get(message, "params"))
                         : fault;
}

static McpFault check_batch(const McpJob *job)
{
    size_t count = json_array_size(job->message);
    if (count && count <= LONGEST_BATCH && !job->is_stateless)
        return (McpFault){0};
    return (McpFault){MCP_INVALID_REQUEST,
                      .message = "A batch holds 1 to 100 messages, of a revision before 2026"};
}

static McpFault parse(McpJob *job, const char *text, size_t length)
{
    json_error_t failure;
    if (length > REMOTE_LONGEST_REQUEST)
        return (McpFault){MCP_INVALID_REQUEST,
                          .message = "The message is longer than the limit of 4 MB"};
    job->message = json_adopt(job->arena, json_loadb(text, length, JSON_DECODE_ANY, &failure));
    if (job->message)
        return (McpFault){0};
    g_autofree char *reason = g_utf8_make_valid(failure.text, -1);
    return (McpFault){MCP_PARSE_ERROR,
                      .message = arena_printf(job->arena, "Parse error: %s", reason)};
}

void mcp_receive(McpServer *server, McpJob *job, const char *text, size_t length)
{
    if ((job->fault = parse(job, text, length)).code)
        return;
    const char *method = json_get_text(job->message, "method");
    bool is_batch = json_is_array(job->message);
    job->is_stateless = revision_is_stateless(job->message, job->headers);
    if ((job->fault = is_batch ? check_batch(job) : check(server, job, job->message)).code)
        return;
    job->is_slow = is_batch || (text_equal(method, "tools/call") && id_of(job->message));
    job->wants_progress =
        job->is_slow && tools_progress_token(json_object_get(job->message, "params"));
    job->opens_session = text_equal(method, "initialize");
    if (job->is_slow)
        enrol(server, job);
}

static void write_fault(JsonWriter *writer, Arena *arena, const McpFault *fault)
{
    json_open(writer, "error", '{');
    json_put_integer(writer, "code", fault->code);
    json_put_text(writer, "message", fault->message);
    if (fault->data)
        json_put_literal(writer, "data", json_text(arena, fault->data));
    json_close(writer, '}');
}

static void write_result(JsonWriter *writer, McpServer *server, McpJob *job, const json_t *message)
{
    const Method *method = method_of(message, job->is_stateless);
    json_open(writer, "result", '{');
    if (method->answer)
        method->answer(writer, server, job, json_object_get(message, "params"));
    if (method->empty_list)
        json_put_literal(writer, method->empty_list, "[]");
    if (job->is_stateless && method->is_cacheable) {
        json_put_integer(writer, "ttlMs", CACHE_MILLISECONDS);
        json_put_text(writer, "cacheScope", "private");
    }
    if (job->is_stateless) {
        json_put_text(writer, "resultType", "complete");
        json_open(writer, "_meta", '{');
        json_put_literal(writer, "io.modelcontextprotocol/serverInfo", IDENTITY);
        json_close(writer, '}');
    }
    json_close(writer, '}');
}

static void respond_to(JsonWriter *writer, McpServer *server, McpJob *job, const json_t *message,
                       McpFault fault)
{
    const json_t *id = id_of(message);
    if (!fault.code && (!id || is_response(message))) {
        if (text_equal(json_get_text(message, "method"), "notifications/cancelled"))
            cancel(server, job, json_object_get(json_object_get(message, "params"), "requestId"));
        return;
    }
    json_open(writer, NULL, '{');
    json_put_text(writer, "jsonrpc", "2.0");
    json_put_literal(writer, "id", id ? json_text(job->arena, id) : "null");
    if (fault.code)
        write_fault(writer, job->arena, &fault);
    else
        write_result(writer, server, job, message);
    json_close(writer, '}');
}

/* Returns whether any response was due. */
static bool respond_to_batch(JsonWriter *writer, McpServer *server, McpJob *job)
{
    json_open(writer, NULL, '[');
    size_t start = writer->out->len;
    for (size_t i = 0; i < json_array_size(job->message); i++) {
        const json_t *message = json_array_get(job->message, i);
        respond_to(writer, server, job, message, check(server, job, message));
    }
    bool has_any = writer->out->len > start;
    json_close(writer, ']');
    return has_any;
}

void mcp_respond(GString *out, McpServer *server, McpJob *job)
{
    JsonWriter writer = {.out = out};
    size_t start = out->len;
    bool is_due = true;
    if (json_is_array(job->message) && !job->fault.code)
        is_due = respond_to_batch(&writer, server, job);
    else
        respond_to(&writer, server, job, job->message, job->fault);
    if (!is_due || atomic_load(&job->withdrawn))
        g_string_truncate(out, start);
}

void mcp_cancel_all(McpServer *server)
{
    HOLD_LOCK(&server->lock);
    for (GList *link = server->running.head; link; link = link->next)
        atomic_store(((McpJob *)link->data)->cancelled, true);
}
