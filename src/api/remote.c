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

/* Whether the sentence asks for an option that only a command line has. One that gives a whole
 * command is for whoever runs the server, and says so. */
static bool names_an_option(const char *sentence)
{
    const char *dashes = strstr(sentence, " --");
    return dashes && g_ascii_islower(dashes[strlen(" --")]) && !strstr(sentence, "querent ");
}

static const char *without_options(Arena *arena, const char *hint)
{
    g_auto(GStrv) sentences = g_regex_split_simple("(?<=\\.) (?=[A-Z-])", hint, 0, 0);
    StringList kept = {0};
    for (char **sentence = sentences; *sentence; sentence++)
        if (!names_an_option(arena_printf(arena, " %s", *sentence)))
            VEC_PUSH(arena, &kept, *sentence);
    return text_join(arena, &kept, " ");
}

/* Only a command that stands alone: not one that is the start of a longer, or has its arguments. */
static void name_operation(GString *text, Arena *arena, const Operation *operation,
                           const char *remote)
{
    const char *command = arena_printf(arena, "querent %s", operation->name);
    const char *found = strstr(text->str, command);
    const char *after = found ? found + strlen(command) : NULL;
    if (remote && after && (*after != ' ' || g_str_has_prefix(after, " if ")))
        g_string_replace(text, command, remote, 1);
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
    EACH_OPERATION (operation)
        name_operation(text, arena, operation,
                       face == FACE_MCP ? operation->tool.name : operation->route);
    return without_options(arena, text->str);
}

/* Such a fault names this machine's files and hosts, and may be of a database that is not theirs.
 */
static void withhold_cause(Reply *reply, Arena *arena, const Caller *caller)
{
    Error *error = reply_error(reply);
    if (error->code != ERROR_CONFIG && error->code != ERROR_IO && error->code != ERROR_CONNECTION)
        return;
    reply->cause = arena_strdup(arena, error->message);
    if (caller->permission >= PERMISSION_ADMIN)
        return;
    error_set(error, error->code,
              error->code == ERROR_CONNECTION ? "the server could not reach what it needed"
                                              : "the server's settings or files are at fault");
    error_hint(error, "Tell an admin. The cause is in the server's log.");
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

Reply remote_failure(const Operation *operation, Arena *arena, const Caller *caller,
                     const Error *error)
{
    Reply reply = operation_failure(operation, arena, error);
    withhold_cause(&reply, arena, caller);
    return reply;
}

Reply remote_call(const Operation *operation, const Call *call)
{
    Error error;
    Call own = *call;
    own.task.forbids_downloads = true;
    if (!(own.arguments = own_arguments(operation, call, &error)))
        return operation_failure(operation, call->task.arena, &error);
    Reply reply = operation_call(operation, &own);
    withhold_cause(&reply, call->task.arena, call->caller);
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
