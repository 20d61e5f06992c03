#include "mcp/tools.h"

#include "api/document.h"
#include "api/remote.h"
#include "insight/picture.h"

/* Of rows in one result, unless the operator has set a limit of their own: a host gives all of it
 * to its model. */
enum { ROW_BYTES = 128 << 10 };

static bool is_offered(const Operation *operation, bool with_extras)
{
    return operation->tool.name && (with_extras || !operation->tool.is_extra);
}

const Operation *tools_find(const char *name, bool with_extras)
{
    EACH_OPERATION (operation)
        if (is_offered(operation, with_extras) && text_equal(operation->tool.name, name))
            return operation;
    return NULL;
}

/* Only the types of the chief members, since some hosts put this in their model's prompt. A failure
 * may lack any but "status". */
static json_t *headline_schema(Arena *arena, const char *name)
{
    const json_t *whole = remote_output_schema(arena, name);
    const json_t *chief = json_object_get(whole, "x-headline");
    StringList members = json_to_strings(arena, chief ? chief : json_object_get(whole, "required"));
    json_t *properties = json_object();
    VEC_EACH (member, members) {
        json_t *schema = json_object_get(json_object_get(whole, "properties"), member);
        json_object_set_new(properties, member,
                            json_pack("{sO}", "type", json_object_get(schema, "type")));
    }
    return json_pack("{ss, so}", "type", "object", "properties", properties);
}

static json_t *annotations_of(Effect effect)
{
    return effect == EFFECT_READS
               ? json_pack("{sb, sb}", "readOnlyHint", true, "openWorldHint", false)
               : json_pack("{sb, sb, sb}", "readOnlyHint", false, "destructiveHint",
                           effect == EFFECT_DESTROYS, "openWorldHint", false);
}

void tools_list(JsonWriter *writer, Arena *arena, const Caller *caller, bool with_extras)
{
    json_t *tools = json_adopt(arena, json_array());
    json_t *outputs = json_adopt(arena, json_object());
    EACH_OPERATION (operation) {
        const Tool *tool = &operation->tool;
        const char *gives = text_or(tool->gives, operation->gives);
        if (!is_offered(operation, with_extras) || caller->permission < operation->permission)
            continue;
        if (!json_object_get(outputs, gives))
            json_object_set_new(outputs, gives, headline_schema(arena, gives));
        json_array_append_new(tools, json_pack("{ss, ss, sO, sO, so}", "name", tool->name,
                                               "description", tool->description, "inputSchema",
                                               remote_input_schema(arena, operation, FACE_MCP),
                                               "outputSchema", json_object_get(outputs, gives),
                                               "annotations", annotations_of(operation->effect)));
    }
    json_put_literal(writer, "tools", json_text(arena, tools));
}

const json_t *tools_progress_token(const json_t *params)
{
    const json_t *token = json_object_get(json_object_get(params, "_meta"), "progressToken");
    return json_is_string(token) || json_is_integer(token) ? token : NULL;
}

typedef struct {
    const McpJob *job;
    const char *token; /* as JSON */
    GMutex lock;       /* so that the count only ever rises on the wire */
    int64_t count;
} Reporter;

static void report(const Progress *progress, void *listener)
{
    Reporter *reporter = listener;
    g_autoptr(GString) message = g_string_new(NULL);
    JsonWriter writer = {.out = message};
    HOLD_LOCK(&reporter->lock);
    json_open(&writer, NULL, '{');
    json_put_text(&writer, "jsonrpc", "2.0");
    json_put_text(&writer, "method", "notifications/progress");
    json_open(&writer, "params", '{');
    json_put_literal(&writer, "progressToken", reporter->token);
    json_put_integer(&writer, "progress", ++reporter->count);
    json_put_text(&writer, "message", progress->text);
    json_close(&writer, '}');
    json_close(&writer, '}');
    if (!atomic_load(reporter->job->cancelled))
        reporter->job->notify(message, reporter->job->peer);
}

static Reply run(Runtime *runtime, const McpJob *job, const json_t *params)
{
    const json_t *token = job->notify ? tools_progress_token(params) : NULL;
    Reporter reporter = {job, .token = token ? json_text(job->arena, token) : NULL};
    g_mutex_init(&reporter.lock);
    Reply reply =
        remote_call(job->operation, &(Call){.runtime = runtime,
                                            .task = {.arena = job->arena,
                                                     .cancelled = job->cancelled,
                                                     .on_progress = token ? report : NULL,
                                                     .listener = &reporter},
                                            .caller = job->caller,
                                            .face = FACE_MCP,
                                            .arguments = json_object_get(params, "arguments")});
    g_mutex_clear(&reporter.lock);
    return reply;
}

/* A chart that cannot be drawn becomes a note, and the rows stand. */
static const char *picture_of(Answer *answer, Arena *arena)
{
    Error error;
    if (!answer || !answer->chart)
        return NULL;
    const GString *png = picture_render(arena, answer->chart, PICTURE_PNG, &error);
    if (png)
        return arena_adopt(arena, g_base64_encode((const guchar *)png->str, png->len));
    answer_add_note(answer, arena, "chart", &error);
    return NULL;
}

/* Context in place of rows is what was asked for, when there is no model. */
static bool is_error(Reply *reply)
{
    const Answer *answer = reply->answer;
    return reply_error(reply)->code != ERROR_NONE &&
           !(answer && (answer->context || answer->status == STATUS_ANSWERED));
}

void tools_call(JsonWriter *writer, Runtime *runtime, McpJob *job, const json_t *params)
{
    job->reply = run(runtime, job, params);
    const char *picture = picture_of(job->reply.answer, job->arena);
    GString *document = arena_string(job->arena);
    document_write_brief(document, &job->reply,
                         runtime_settings(runtime)->max_rows ? SIZE_MAX : ROW_BYTES);
    json_open(writer, "content", '[');
    json_open(writer, NULL, '{');
    json_put_text(writer, "type", "text");
    json_put_bytes(writer, "text", document->str, document->len);
    json_close(writer, '}');
    if (picture) {
        json_open(writer, NULL, '{');
        json_put_text(writer, "type", "image");
        json_put_text(writer, "mimeType", "image/png");
        json_put_text(writer, "data", picture);
        json_close(writer, '}');
    }
    json_close(writer, ']');
    json_put_literal(writer, "structuredContent", document->str);
    json_put_bool(writer, "isError", is_error(&job->reply));
}
