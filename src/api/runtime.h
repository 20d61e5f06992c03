/* What outlives a request: the project, its databases and their artifacts, the model and the store.
 * Each is opened when first needed. Safe to share between threads. */
#pragma once

#include "account/caller.h"
#include "llm/llm.h"
#include "query/request.h"
#include "store/store.h"

/* The options that every face takes. Any may be NULL or empty; all must outlive the runtime. */
typedef struct {
    const char *db, *project, *model, *second_model, *base_url, *now;
    StringList semantic_files;
    ScopeRules scope;
    bool marks_only; /* see ArtifactSources */
} Settings;

typedef struct Runtime Runtime;

Runtime *runtime_new(const Settings *settings);
void runtime_free(Runtime *runtime);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runtime, runtime_free)

const Settings *runtime_settings(const Runtime *runtime);
const Project *runtime_project(Runtime *runtime, Error *error);

/* `first` is NULL under --model none, and `second` when no other model is named for the second
 * path. */
bool runtime_models(Llm **first, Llm **second, Runtime *runtime, Error *error);
Store *runtime_store(Runtime *runtime, Error *error);

/* Whether a request that names no database has one to fall back on. */
bool runtime_has_database(Runtime *runtime);

/* Starts a request on the database called `name`, or on the only one when that is NULL. */
bool runtime_request(Request *out, Runtime *runtime, const char *name, const Caller *caller,
                     const Task *task, Error *error);

/* Where a connection's settings lead, with its password from wherever that is kept. */
bool runtime_target(DbTarget *out, Arena *arena, const Project *project,
                    const ConnectionSettings *connection, Error *error);

/* The project's connections that lead to `target`: its policy holds however a database is named. */
StringList runtime_connections_to(Arena *arena, const Project *project, const DbTarget *target);
