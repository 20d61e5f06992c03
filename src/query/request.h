/* The context of one operation, passed to everything that works for it. Copy it, with another arena
 * in its task, for work on another thread. */
#pragma once

#include "agent/artifact.h"
#include "llm/embedder.h"

/* What the request has used of its budget. Shared by its threads. */
typedef struct {
    atomic_uint statements;
    atomic_llong query_microseconds;
} Spending;

typedef struct {
    Task task;
    const char *caller;        /* the id under which their state is kept */
    const char *caller_name;   /* as people know them */
    const char *face;          /* "command", "rest" or "mcp" */
    const char *database_name; /* as callers know it */
    struct Audit *audit;       /* NULL to keep no trail */
    const Artifact *artifact;
    Database *database;
    GDateTime *now;
    Policy policy; /* the artifact's, with the caller's own limits */
    unsigned max_statements;
    Spending *spending;
    const char *index_folder;    /* of this database, role and scope */
    Embedder *embedder;          /* NULL to search by words alone */
    struct SampleShelf *samples; /* of this artifact */
} Request;

static inline bool request_is_on_warehouse(const Request *request)
{
    return db_target_is_warehouse(database_target(request->database));
}
