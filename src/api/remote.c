#include "api/remote.h"

#include "base/embedded.h"

#include <math.h>

const Parameter *remote_parameter(const Operation *operation, Face face, const char *name)
{
    EACH_PARAMETER (parameter, operation->parameters)
        if (parameter_is_on(parameter, face) && text_equal(parameter_remote_name(parameter), name))
            return parameter;
    return NULL;
}

static bool refuse_argument(const Operation *operation, const Call *call, const char *name,
                            Error *error)
{
    Arena *arena = call->task.arena;
    StringList known = {0};
    EACH_PARAMETER (parameter, operation->parameters)
        if (parameter_is_on(parameter, call->face))
            VEC_PUSH(arena, &known, parameter_remote_name(parameter));
    name = text_excerpt(arena, name, 100);
    error_set(error, ERROR_USAGE, "there is no argument \"%s\"", name);
    return error_hint(error, "%s",
                      text_or(text_suggest(arena, name, &known, "arguments"), "Send none."));
}

/* A new reference. JSON does not tell 5.0 from 5; and models write "5" for 5, and one text for a
 * list of them. */
static json_t *value_meant(const Parameter *parameter, json_t *value, Face face)
{
    double number = json_real_value(value);
    if (json_is_real(value) && number == trunc(number) && fabs(number) < (double)INT64_MAX)
        return json_integer((json_int_t)number);
    if (face != FACE_MCP || !json_is_string(value))
        return json_incref(value);
    return parameter->type == PARAMETER_TEXTS
               ? json_pack("[O]", value)
               : parameter_value(parameter, json_string_value(value));
}

static json_t *own_arguments(const Operation *operation, const Call *call, Error *error)
{
    json_t *arguments = json_adopt(call->task.arena, json_object());
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)call->arguments, name, value) {
        const Parameter *parameter = remote_parameter(operation, call->face, name);
        if (!parameter) {
            refuse_argument(operation, call, name, error);
            return NULL;
        }
        if (!json_is_null(value))
            json_object_set_new(arguments, parameter->name,
                                value_meant(parameter, value, call->face));
    }
    return arguments;
}

static const char *reworded(Arena *arena, const char *hint, const Operation *called, Face face)
{
    if (!hint || (!strstr(hint, "--") && !strstr(hint, "querent ")))
        return hint;
    GString *text = g_string_append(arena_string(arena), hint);
    EACH_PARAMETER (parameter, called->parameters)
        if (parameter_is_on(parameter, face))
            g_string_replace(text, arena_printf(arena, "--%s", parameter_option(arena, parameter)),
                             parameter_remote_name(parameter), 0);
    /* The longer name first, so that "correct list" is not taken for "correct". */
    for (int words = 2; words > 0; words--) {
        EACH_OPERATION (operation) {
            const char *remote = face == FACE_MCP ? operation->tool.name : operation->route;
            if (remote && (strchr(operation->name, ' ') != NULL) == (words == 2))
                g_string_replace(text, arena_printf(arena, "querent %s", operation->name), remote,
                                 0);
        }
    }
    return text->str;
}

static void reword_hints(Reply *reply, Arena *arena, const Operation *operation, Face face)
{
    Error *error = reply_error(reply);
    if (*error->hint)
        error_hint(error, "%s", reworded(arena, error->hint, operation, face));
    for (size_t i = 0; reply->answer && i < reply->answer->findings.count; i++) {
        Finding *finding = &reply->answer->findings.items[i];
        finding->hint = reworded(arena, finding->hint, operation, face);
    }
}

Reply remote_call(const Operation *operation, const Call *call)
{
    Error error;
    Call own = *call;
    own.task.forbids_downloads = true;
    if (!(own.arguments = own_arguments(operation, call, &error)))
        return operation_failure(operation, call->task.arena, &error);
    Reply reply = operation_call(operation, &own);
    reword_hints(&reply, call->task.arena, operation, call->face);
    return reply;
}

json_t *remote_input_schema(Arena *arena, const Operation *operation, Face face)
{
    json_t *properties = json_object();
    json_t *required = json_adopt(arena, json_array());
    EACH_PARAMETER (parameter, operation->parameters) {
        if (!parameter_is_on(parameter, face))
            continue;
        json_t *schema = parameter_schema(parameter);
        if (parameter->help)
            json_object_set_new(schema, "description", json_string(parameter->help));
        json_object_set_new(properties, parameter_remote_name(parameter), schema);
        if (parameter->required)
            json_array_append_new(required, json_string(parameter_remote_name(parameter)));
    }
    return json_adopt(arena, json_pack("{ss, so, sO*}", "type", "object", "properties", properties,
                                       "required", json_array_size(required) ? required : NULL));
}

static json_t *schema_file(Arena *arena, const char *name)
{
    return json_parse(arena, embedded_text(arena_printf(arena, "api/schemas/%s.json", name)));
}

json_t *remote_output_schema(Arena *arena, const char *name)
{
    json_t *schema = schema_file(arena, name);
    json_t *envelope = schema_file(arena, "failure");
    json_object_update_missing(json_object_get(schema, "properties"),
                               json_object_get(envelope, "properties"));
    json_object_set_new(schema, "type", json_string("object"));
    return schema;
}
