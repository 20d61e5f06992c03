#include "api/handlers.h"

#include "base/text.h"

#define DATABASE                                                                              \
    {                                                                                         \
        "database", PARAMETER_TEXT, "CONNECTION",                                             \
            .help = "One of the project's connections, if it has several", .positional = true \
    }
#define SQL                                                                                      \
    {                                                                                            \
        "sql", PARAMETER_TEXT, "SQL", .help = "One query", .required = true, .positional = true, \
                                      .may_be_piped = true                                       \
    }
#define RESULT_OPTIONS                                                                             \
    {"max_rows", PARAMETER_COUNT, "N", .help = "Return at most this many rows (default 1000)"},    \
        {"timeout", PARAMETER_SECONDS, "S",                                                        \
         .help = "Stop a query after this many seconds (default 30)"},                             \
        {"output", PARAMETER_TEXT, "FILE", .help = "Write every row to a .csv, .json or .md file", \
         .permission = PERMISSION_OWNER},                                                          \
    {                                                                                              \
        "format", PARAMETER_TEXT, "FORMAT", .help = NULL, .permission = PERMISSION_OWNER           \
    }

#define CHART_OPTIONS                                                                \
    {"chart", PARAMETER_TEXT, "FILE", .help = "Draw a chart to a .png or .svg file", \
     .permission = PERMISSION_OWNER},                                                \
    {                                                                                \
        "chart_kind", PARAMETER_TEXT, "KIND",                                        \
            .help = "The kind of chart (default: what suits the result)"             \
    }

static const Parameter ASK[] = {
    DATABASE,
    {"question", PARAMETER_TEXT, "QUESTION", .help = "A question in plain language",
     .positional = true, .may_be_piped = true},
    {"choose", PARAMETER_TEXT, "ID",
     .help = "Take one of the readings that a clarification offered"},
    {"single_path", PARAMETER_FLAG, NULL,
     .help = "Ask the model once, with no second path to compare"},
    {"min_confidence", PARAMETER_SCORE, "N",
     .help = "Give no rows under this confidence (default 60)"},
    {"accept_findings", PARAMETER_FLAG, NULL,
     .help = "Give the rows even of a query with a confirmed fault"},
    {"no_summary", PARAMETER_FLAG, NULL, .help = "Do not ask the model for a summary"},
    RESULT_OPTIONS,
    CHART_OPTIONS,
    {0},
};

static const Parameter RUN_SQL[] = {
    DATABASE,
    SQL,
    {"strict", PARAMETER_FLAG, NULL, .help = "Give no rows if the query has a confirmed fault"},
    RESULT_OPTIONS,
    CHART_OPTIONS,
    {0}};

static const Parameter CHECK[] = {
    DATABASE,
    SQL,
    {"dialect", PARAMETER_TEXT, "NAME",
     .help = "With no database, check only the syntax of sqlite or postgres"},
    {0},
};

static const Parameter DESCRIBE[] = {
    DATABASE,
    {"search", PARAMETER_TEXT, "SEARCH", .help = "A table's name, or words to look for",
     .positional = true},
    {0},
};

static const Parameter CONNECT[] = {
    {"target", PARAMETER_TEXT, "DATABASE",
     .help = "A SQLite file or a postgres:// URL; without it, test what is saved",
     .positional = true},
    {"name", PARAMETER_TEXT, "NAME", .help = "The name to save it under (default: default)"},
    {"test", PARAMETER_FLAG, NULL, .help = "Only test it; save nothing"},
    {0},
};

static const Parameter DOCTOR[] = {DATABASE, {0}};

const Operation OPERATIONS[] = {
    {"ask", "Answer a question", ASK, PERMISSION_READ, true, handle_ask},
    {"analyze", "Answer a question, with every fact and a chart", ASK, PERMISSION_READ, true,
     handle_analyze},
    {"sql", "Guard and run a query of your own", RUN_SQL, PERMISSION_READ, true, handle_sql},
    {"check", "Say whether a query would be allowed, without running it", CHECK, PERMISSION_READ,
     true, handle_check},
    {"describe", "Show the tables, columns and keys in scope", DESCRIBE, PERMISSION_READ, false,
     handle_describe},
    {"connect", "Test a connection, and save it in the project", CONNECT, PERMISSION_OWNER, false,
     handle_connect},
    {"doctor", "Check the project, the database and the model", DOCTOR, PERMISSION_OWNER, false,
     handle_doctor},
    {0},
};

const Operation *operation_named(const char *name)
{
    for (const Operation *operation = OPERATIONS; operation->name; operation++)
        if (text_equal(operation->name, name))
            return operation;
    return NULL;
}

/* What a value of the type must be, if `value` is not that; otherwise NULL. */
static const char *unmet_expectation(ParameterType type, const json_t *value)
{
    enum { LONGEST_SECONDS = 7 * 24 * 60 * 60 };
    double number = json_number_value(value);
    switch (type) {
    case PARAMETER_TEXT: return json_is_string(value) ? NULL : "text";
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
