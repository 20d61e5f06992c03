#include "api/handlers.h"

#include "base/text.h"

const Operation *const OPERATIONS[] = {
    &OPERATION_ASK,
    &OPERATION_ANALYZE,
    &OPERATION_SQL,
    &OPERATION_CHECK,
    &OPERATION_METRICS_LIST,
    &OPERATION_METRICS_QUERY,
    &OPERATION_CORRECT,
    &OPERATION_CORRECT_LIST,
    &OPERATION_CORRECT_ACCEPT,
    &OPERATION_CORRECT_REMOVE,
    &OPERATION_CORRECT_EXPORT,
    &OPERATION_DESCRIBE,
    &OPERATION_INIT,
    &OPERATION_INDEX,
    &OPERATION_CONNECT,
    &OPERATION_DOCTOR,
    NULL,
};

const Operation *operation_named(const char *name)
{
    for (const Operation *const *operation = OPERATIONS; *operation; operation++)
        if (text_equal((*operation)->name, name))
            return *operation;
    return NULL;
}

static bool is_list_of_texts(const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!json_is_string(json_array_get(value, i)))
            return false;
    return json_is_array(value);
}

/* What a value of the type must be, if `value` is not that; otherwise NULL. */
static const char *unmet_expectation(ParameterType type, const json_t *value)
{
    enum { LONGEST_SECONDS = 7 * 24 * 60 * 60 };
    double number = json_number_value(value);
    switch (type) {
    case PARAMETER_TEXT: return json_is_string(value) ? NULL : "text";
    case PARAMETER_TEXTS: return is_list_of_texts(value) ? NULL : "a list of texts";
    case PARAMETER_COUNT:
        return json_is_integer(value) && number >= 1 ? NULL : "a whole number, 1 or more";
    case PARAMETER_SECONDS:
        return number > 0 && number <= LONGEST_SECONDS
                   ? NULL
                   : "a number of seconds, more than 0 and up to a week";
    case PARAMETER_SCORE:
        return json_is_integer(value) && number >= 0 && number <= 100
                   ? NULL
                   : "a whole number from 0 to 100";
    case PARAMETER_FLAG: break;
    }
    return json_is_boolean(value) ? NULL : "true or false";
}

static bool check_call(const Operation *operation, const Call *call, Error *error)
{
    size_t known = 0;
    Permission needed = operation->permission;
    for (const Parameter *parameter = operation->parameters; parameter->name; parameter++) {
        const json_t *value = json_object_get(call->arguments, parameter->name);
        const char *expected = value ? unmet_expectation(parameter->type, value) : NULL;
        if (expected || (!value && parameter->required)) {
            error_set(error, ERROR_USAGE, "\"%s\" must be %s", parameter->name,
                      text_or(expected, "given"));
            return error_hint(error, "See: querent %s --help", operation->name);
        }
        known += value != NULL;
        needed = value ? MAX(needed, parameter->permission) : needed;
    }
    if (known < json_object_size(call->arguments))
        return error_set(error, ERROR_USAGE, "%s was given an argument that it does not take",
                         operation->name);
    return call->permission >= needed ||
           error_set(error, ERROR_USAGE, "only the owner of this machine may do that");
}

static Reply new_reply(const Operation *operation, Arena *arena)
{
    return (Reply){.answer =
                       operation && operation->gives_answer ? ARENA_NEW(arena, Answer) : NULL};
}

static void fail(Reply *reply, const Error *error)
{
    if (reply->answer)
        answer_fail(reply->answer, error);
    else
        reply->error = *error;
}

Reply operation_failure(const Operation *operation, Arena *arena, const Error *error)
{
    Reply reply = new_reply(operation, arena);
    fail(&reply, error);
    return reply;
}

Reply operation_call(const Operation *operation, const Call *call)
{
    int64_t start = g_get_monotonic_time();
    Reply reply = new_reply(operation, call->task.arena);
    Error error;
    if (!check_call(operation, call, &error) || !operation->handle(&reply, call, &error))
        fail(&reply, &error);
    if (reply.answer)
        reply.answer->receipt.total_milliseconds = milliseconds_since(start);
    return reply;
}

ExitStatus reply_exit_status(const Reply *reply)
{
    return reply->answer ? answer_exit_status(reply->answer) : error_exit_status(reply->error.code);
}
