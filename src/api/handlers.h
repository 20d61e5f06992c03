/* The operations, each declared beside its handler. A handler's arguments have been checked, and
 * one that returns false has its error put into the reply for it. */
#pragma once

#include "api/operation.h"

extern const Operation ASKING_OPERATIONS[], QUERY_OPERATIONS[], METRIC_OPERATIONS[],
    CORRECTION_OPERATIONS[], SESSION_OPERATIONS[], SCHEMA_OPERATIONS[], INIT_OPERATIONS[],
    INDEX_OPERATIONS[], CHECKUP_OPERATIONS[], SETTINGS_OPERATIONS[], ACCOUNT_OPERATIONS[],
    AUDIT_OPERATIONS[];

/* Parameters that several operations take. */
#define DATABASE_PARAMETER                                                                    \
    {                                                                                         \
        "database", PARAMETER_TEXT, "CONNECTION",                                             \
            .help = "One of the project's connections, if it has several", .positional = true \
    }
#define SQL_PARAMETER                                                                            \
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

static inline const char *call_text(const Call *call, const char *name)
{
    return json_get_text(call->arguments, name);
}

static inline bool call_flag(const Call *call, const char *name)
{
    return json_is_true(json_object_get(call->arguments, name));
}

/* Starts a request on the database that the call names. */
static inline bool call_request(Request *out, const Call *call, Error *error)
{
    return runtime_request(out, call->runtime, call_text(call, "database"), call->caller,
                           &call->task, error);
}

/* A line such as "SQLite 3.40.1, 9 tables and 2 views". */
const char *summarize_catalog(Arena *arena, const Catalog *catalog);
