/* The OpenAPI document: openapi.json, with a path for each operation that has a route. */
#include "http/server_internal.h"

#include "base/embedded.h"

typedef struct {
    Arena *arena;
    json_t *schemas;
} Components;

/* Content that is the named document, whose schema joins the components on first use. */
static json_t *json_content(const Components *components, const char *name)
{
    if (!json_object_get(components->schemas, name))
        json_object_set(components->schemas, name, remote_output_schema(components->arena, name));
    json_object_del(json_object_get(components->schemas, name), "x-headline");
    return json_pack("{s{s{ss+}}}", "application/json", "schema", "$ref", "#/components/schemas/",
                     name);
}

static json_t *responses_of(const Components *components, const Operation *operation)
{
    bool gives_answer = operation_gives_answer(operation);
    json_t *success =
        operation->streams ? json_object() : json_content(components, operation->gives);
    if (gives_answer)
        json_object_set_new(success, "text/event-stream", json_object());
    return json_pack("{s{ss, so}, s{ss, so}}", "200", "description",
                     gives_answer ? "Rows, or a request to clarify. As events: status, result, "
                                    "chart, token, error and done."
                                  : "Done.",
                     "content", success, "default", "description",
                     "Refused (422) or failed. The error gives the cause and the next step.",
                     "content", json_content(components, gives_answer ? "answer" : "failure"));
}

/* Moves the members of `input` that belong in the URL into a list of parameters. */
static json_t *take_parameters(Arena *arena, json_t *input, const Endpoint *endpoint)
{
    json_t *parameters = json_array();
    json_t *properties = json_object_get(input, "properties");
    json_t *required = json_array();
    EACH_PARAMETER (parameter, endpoint->operation->parameters) {
        const char *name = parameter_remote_name(parameter);
        bool is_in_path = strstr(endpoint->path, arena_printf(arena, "{%s}", name)) != NULL;
        if (!parameter_is_on(parameter, FACE_REST))
            continue;
        if (is_in_path || !rest_has_body(endpoint)) {
            json_array_append_new(parameters, json_pack("{ss, ss, sb, sO}", "name", name, "in",
                                                        is_in_path ? "path" : "query", "required",
                                                        is_in_path || parameter->required, "schema",
                                                        json_object_get(properties, name)));
            json_object_del(properties, name);
        } else if (parameter->required) {
            json_array_append_new(required, json_string(name));
        }
    }
    json_object_set_new(input, "required", required);
    return parameters;
}

static json_t *describe(const Components *components, const Endpoint *endpoint)
{
    Arena *arena = components->arena;
    const Operation *operation = endpoint->operation;
    json_t *input = remote_input_schema(arena, operation, FACE_REST);
    json_object_set_new(input, "additionalProperties", json_false());
    json_t *entry = json_pack(
        "{ss, ss+, so, so}", "operationId",
        g_strdelimit(arena_strdup(arena, operation->name), " ", '_'), "summary", operation->summary,
        operation->permission == PERMISSION_ADMIN ? " (admins only)" : "", "parameters",
        take_parameters(arena, input, endpoint), "responses", responses_of(components, operation));
    if (json_object_size(json_object_get(input, "properties")))
        json_object_set_new(entry, "requestBody",
                            json_pack("{sb, s{s{sO}}}", "required",
                                      json_array_size(json_object_get(input, "required")) > 0,
                                      "content", "application/json", "schema", input));
    if (operation->permission == PERMISSION_NOBODY)
        json_object_set_new(entry, "security", json_array());
    return entry;
}

void openapi_handle(Exchange *exchange)
{
    Arena *arena = exchange->wire.arena;
    json_t *document = json_parse(arena, embedded_text("http/openapi.json"));
    json_t *paths = json_object_get(document, "paths");
    Components components = {arena,
                             json_object_get(json_object_get(document, "components"), "schemas")};
    json_object_set_new(json_object_get(document, "info"), "version", json_string(QUERENT_VERSION));
    VEC_EACH (endpoint, exchange->server->endpoints) {
        if (!endpoint.operation)
            continue;
        if (!json_object_get(paths, endpoint.path))
            json_object_set_new(paths, endpoint.path, json_object());
        json_object_set_new(json_object_get(paths, endpoint.path),
                            arena_adopt(arena, g_ascii_strdown(endpoint.method, -1)),
                            describe(&components, &endpoint));
    }
    g_string_append(exchange_respond(exchange, 200, "application/json"),
                    json_text(arena, document));
}
