#include "api/handlers.h"

#include "base/text.h"

const Operation *const OPERATION_GROUPS[] = {
    ASKING_OPERATIONS,
    QUERY_OPERATIONS,
    METRIC_OPERATIONS,
    CORRECTION_OPERATIONS,
    SESSION_OPERATIONS,
    SCHEMA_OPERATIONS,
    INIT_OPERATIONS,
    INDEX_OPERATIONS,
    CHECKUP_OPERATIONS,
    SETTINGS_OPERATIONS,
    ACCOUNT_OPERATIONS,
    AUDIT_OPERATIONS,
    NULL,
};

const Operation *operation_named(const char *name)
{
    EACH_OPERATION (operation)
        if (text_equal(operation->name, name))
            return operation;
    return NULL;
}

bool operation_gives_answer(const Operation *operation)
{
    return text_equal(operation->gives, "answer");
}

static bool check_call(const Operation *operation, const Call *call, Error *error)
{
    size_t known = 0;
    if (!caller_has(call->caller, operation->permission, error))
        return false;
    EACH_PARAMETER (parameter, operation->parameters) {
        const json_t *value = json_object_get(call->arguments, parameter->name);
        if (!parameter_is_on(parameter, call->face))
            continue;
        if (!parameter_check(parameter, value, call->face, error))
            return call->face == FACE_COMMAND &&
                   error_hint(error, "See: querent %s --help", operation->name);
        if (value && parameter->permission > PERMISSION_USER &&
            !caller_has(call->caller, parameter->permission, error))
            return false;
        known += value != NULL;
    }
    return known == json_object_size(call->arguments) ||
           error_set(error, ERROR_USAGE, "%s was given an argument that it does not take",
                     operation->name);
}

bool call_request_on(Request *out, const Call *call, const char *database, Error *error)
{
    if (!runtime_request(out, call->runtime, database, call->caller, &call->task, error))
        return false;
    out->face = call->face == FACE_MCP ? "mcp" : call->face == FACE_REST ? "rest" : "command";
    return true;
}

static Reply new_reply(const Operation *operation, Arena *arena)
{
    return (Reply){
        .answer = operation && operation_gives_answer(operation) ? ARENA_NEW(arena, Answer) : NULL};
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
