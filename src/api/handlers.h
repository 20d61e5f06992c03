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
        "database", PARAMETER_TEXT, "CONNECTION", .help = "Needed only if there are several", \
                                                  .positional = true                          \
    }
#define SQL_PARAMETER                                                                            \
    {                                                                                            \
        "sql", PARAMETER_TEXT, "SQL", .help = "One query", .required = true, .positional = true, \
                                      .may_be_piped = true                                       \
    }

static inline const char *call_text(const Call *call, const char *name)
{
    return json_get_text(call->arguments, name);
}

static inline bool call_flag(const Call *call, const char *name)
{
    return json_is_true(json_object_get(call->arguments, name));
}

bool call_request_on(Request *out, const Call *call, const char *database, Error *error);

/* Starts a request on the database that the call names. */
static inline bool call_request(Request *out, const Call *call, Error *error)
{
    return call_request_on(out, call, call_text(call, "database"), error);
}

/* A line such as "SQLite 3.40.1, 9 tables and 2 views". */
const char *summarize_catalog(Arena *arena, const Catalog *catalog);

/* An item of api/schemas/metrics.json, as a new reference. */
json_t *describe_metric(const Request *request, const Metric *metric);
