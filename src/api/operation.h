/* Every operation, declared once. A face builds its commands, tools or routes from this table,
 * turns what it receives into arguments, and renders the Reply. */
#pragma once

#include "analyst/answer.h"
#include "api/parameter.h"
#include "api/runtime.h"

typedef struct {
    Runtime *runtime;
    Task task;
    const Caller *caller;
    Face face;
    const json_t *arguments; /* by each parameter's own name */
    /* When not NULL, is shown an answer's rows before its summary is waited for. */
    void (*on_rows)(const Answer *answer, void *viewer);
    void *viewer;
} Call;

/* An operation gives the answer document, or else a report. Either lives in the call's arena. The
 * command line can show a report that is a schema ("tables"), a list of "checks", or any of "items"
 * (flat objects with the same keys), "text" (the contents of a file) and a closing "message". */
typedef struct {
    Answer *answer;
    json_t *report;
    Error error;          /* of an operation that gives a report; there may be a report as well */
    const char *cause;    /* of a fault that is the operator's to mend, for a server's log */
    unsigned retry_after; /* seconds, with an error that will pass */
} Reply;

typedef enum { EFFECT_READS, EFFECT_ADDS, EFFECT_DESTROYS } Effect;

typedef struct {
    const char *name;
    const char *description; /* for a model; every byte is in each of its prompts */
    const char *gives;       /* if that differs from the route's */
    bool is_extra;           /* offered only under --tools all */
} Tool;

typedef struct {
    const char *name; /* a command, or a command and its subcommand: "metrics list" */
    const char *summary;
    const Parameter *parameters; /* ends with a NULL name */
    bool (*handle)(Reply *reply, const Call *call, Error *error);
    /* Its reply's JSON Schema in api/schemas, less "status" and "error": "answer" for the answer
     * document. May be NULL for an operation that is only a command. */
    const char *gives;
    Permission permission;
    Effect effect;
    bool has_no_command;
    const char *route; /* under /api/v1, as "GET /sessions/{session_id}"; or NULL */
    bool streams;      /* the route always sends events */
    Tool tool;         /* with a NULL name, there is none */
} Operation;

/* Each group ends with a NULL name, and the list with NULL. */
extern const Operation *const OPERATION_GROUPS[];

/* Runs the statement that follows for each operation. Leave it with `return`, not `break`. */
#define EACH_OPERATION(operation)                                              \
    for (const Operation *const *group_ = OPERATION_GROUPS; *group_; group_++) \
        for (const Operation *operation = *group_; (operation)->name; (operation)++)

const Operation *operation_named(const char *name);
bool operation_gives_answer(const Operation *operation);

/* Checks the caller's permission and the arguments, then runs the operation. */
Reply operation_call(const Operation *operation, const Call *call);

/* The reply that an operation gives for a fault found before it could be called. */
Reply operation_failure(const Operation *operation, Arena *arena, const Error *error);

static inline Error *reply_error(Reply *reply)
{
    return reply->answer ? &reply->answer->error : &reply->error;
}

ExitStatus reply_exit_status(const Reply *reply);
