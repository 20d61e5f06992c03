#include "api/parameter.h"

#include <math.h>

enum { WEEK_SECONDS = 7 * 24 * 60 * 60 };

static const struct {
    const char *json_type, *expectation;
    double least, most; /* of a number; one that need not be whole must be above the least */
} TYPES[] = {
    [PARAMETER_TEXT] = {"string", "text", 0, 0},
    [PARAMETER_SECRET] = {"string", "text", 0, 0},
    [PARAMETER_TEXTS] = {"array", "a list of texts", 0, 0},
    [PARAMETER_COUNT] = {"integer", "a whole number, 1 or more", 1, INFINITY},
    [PARAMETER_SECONDS] = {"number", "a number of seconds, more than 0 and up to a week", 0,
                           WEEK_SECONDS},
    [PARAMETER_SCORE] = {"integer", "a whole number from 0 to 100", 0, 100},
    [PARAMETER_PORT] = {"integer", "a whole number from 0 to 65535", 0, UINT16_MAX},
    [PARAMETER_FLAG] = {"boolean", "true or false", 0, 0},
};

bool parameter_is_on(const Parameter *parameter, Face face)
{
    return !(parameter->hidden_from & face) &&
           (face == FACE_COMMAND || parameter->permission < PERMISSION_OWNER);
}

const char *parameter_remote_name(const Parameter *parameter)
{
    return text_or(parameter->remote_name, parameter->name);
}

const char *parameter_option(Arena *arena, const Parameter *parameter)
{
    return g_strdelimit(arena_strdup(arena, parameter->name), "_", '-');
}

static bool is_list_of_texts(const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!json_is_string(json_array_get(value, i)))
            return false;
    return json_is_array(value);
}

static bool has_type(const json_t *value, ParameterType type)
{
    double number = json_number_value(value);
    switch (type) {
    case PARAMETER_TEXT:
    case PARAMETER_SECRET: return json_is_string(value);
    case PARAMETER_TEXTS: return is_list_of_texts(value);
    case PARAMETER_FLAG: return json_is_boolean(value);
    case PARAMETER_SECONDS: return number > TYPES[type].least && number <= TYPES[type].most;
    default:
        return json_is_integer(value) && number >= TYPES[type].least && number <= TYPES[type].most;
    }
}

bool parameter_check(const Parameter *parameter, const json_t *value, Face face, Error *error)
{
    if (value ? has_type(value, parameter->type) : !parameter->required)
        return true;
    g_autoptr(Arena) arena = arena_new();
    const char *spelling = face != FACE_COMMAND
                               ? arena_printf(arena, "\"%s\"", parameter_remote_name(parameter))
                           : parameter->positional || parameter->type == PARAMETER_SECRET
                               ? parameter->placeholder
                               : arena_printf(arena, "--%s", parameter_option(arena, parameter));
    return error_set(error, ERROR_USAGE, "%s must be %s", spelling,
                     value ? TYPES[parameter->type].expectation : "given");
}

json_t *parameter_value(const Parameter *parameter, const char *text)
{
    bool is_text = parameter->type <= PARAMETER_TEXTS;
    json_t *literal = is_text ? NULL : json_loads(text, JSON_DECODE_ANY, NULL);
    return literal ? literal : json_string(text);
}

json_t *parameter_schema(const Parameter *parameter)
{
    ParameterType type = parameter->type;
    json_t *schema = json_pack("{ss}", "type", TYPES[type].json_type);
    if (type == PARAMETER_TEXTS)
        json_object_set_new(schema, "items", json_pack("{ss}", "type", "string"));
    if (type == PARAMETER_SECRET)
        json_object_set_new(schema, "format", json_string("password"));
    if (TYPES[type].most > 0)
        json_object_set_new(schema, type == PARAMETER_SECONDS ? "exclusiveMinimum" : "minimum",
                            json_integer((json_int_t)TYPES[type].least));
    if (TYPES[type].most > 0 && isfinite(TYPES[type].most))
        json_object_set_new(schema, "maximum", json_integer((json_int_t)TYPES[type].most));
    return schema;
}
