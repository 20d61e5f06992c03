/* Every operation, declared once. A face builds its commands, tools or routes from this table,
 * turns what it receives into arguments, and renders the Reply. */
#pragma once

#include "analyst/answer.h"
#include "api/runtime.h"

typedef enum {
    PARAMETER_TEXT,
    PARAMETER_TEXTS,   /* a list; on a command line, an option that may be repeated */
    PARAMETER_COUNT,   /* a whole number from 1 */
    PARAMETER_SECONDS, /* more than 0 */
    PARAMETER_SCORE,   /* a whole number from 0 to 100 */
    PARAMETER_FLAG,
} ParameterType;

/* From least to most. A caller has one, and may do whatever needs no more. */
typedef enum {
    PERMISSION_READ,
    PERMISSION_OWNER, /* touches this machine's files or settings */
} Permission;

typedef struct {
    const char *name;
    ParameterType type;
    const char *placeholder; /* for its value, in help */
    const char *help;        /* NULL for one that a face fills in from an option of its own */
    bool required;
    bool positional;   /* on a command line; the last ones are filled first */
    bool may_be_piped; /* "-" on a command line reads it from standard input */
    Permission permission;
} Parameter;

typedef struct {
    Runtime *runtime;
    Task task;
    const char *caller;
    Permission permission;
    const json_t *arguments;
    /* When not NULL, is shown an answer's rows before its summary is waited for. */
    void (*on_rows)(const Answer *answer, void *viewer);
    void *viewer;
} Call;

/* An operation gives the answer document, or else a report. Either lives in the call's arena. A
 * report is a schema ("tables"), a list of "checks", or any of "items" (flat objects with the same
 * keys), "text" (the contents of a file) and a closing "message". */
typedef struct {
    Answer *answer;
    json_t *report;
    Error error; /* of an operation that gives a report; there may be a report as well */
} Reply;

typedef struct {
    const char *name; /* a command, or a command and its subcommand: "metrics list" */
    const char *summary;
    const Parameter *parameters; /* ends with a NULL name */
    Permission permission;
    bool gives_answer;
    bool (*handle)(Reply *reply, const Call *call, Error *error);
} Operation;

/* Ends with NULL. */
extern const Operation *const OPERATIONS[];

const Operation *operation_named(const char *name);

/* Checks the caller's permission and the arguments, then runs the operation. */
Reply operation_call(const Operation *operation, const Call *call);

/* The reply that an operation gives for a fault found before it could be called. */
Reply operation_failure(const Operation *operation, Arena *arena, const Error *error);

ExitStatus reply_exit_status(const Reply *reply);
