/* What outlives a request: the project, its databases and their artifacts, the model, the store and
 * the audit trail. Each is opened when first needed. Safe to share between threads. */
#pragma once

#include "account/password.h"
#include "api/connections.h"
#include "llm/llm.h"
#include "query/audit.h"
#include "query/request.h"
#include "store/store.h"

typedef struct Runtime Runtime;

Runtime *runtime_new(const Settings *settings);
void runtime_free(Runtime *runtime);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runtime, runtime_free)

const Settings *runtime_settings(const Runtime *runtime);

/* Its arena is the runtime's own. Where other threads may be at work, read it through project_in.
 */
const Project *runtime_project(Runtime *runtime, Error *error);

/* `first` is NULL under --model none, and `second` when no other model is named for the second
 * path. */
bool runtime_models(Llm **first, Llm **second, Runtime *runtime, Error *error);
Store *runtime_store(Runtime *runtime, Error *error);

/* NULL to search by words alone. The project must have been loaded. */
Embedder *runtime_embedder(Runtime *runtime);

/* NULL unless the settings keep a trail, and the store has been opened. */
Audit *runtime_audit(Runtime *runtime);

PasswordGate *runtime_password_gate(const Runtime *runtime);
const Roster *runtime_roster(Runtime *runtime, Error *error);

/* Whether a request that names no database has one to fall back on. */
bool runtime_has_database(Runtime *runtime);

/* Starts a request on the database called `name`, or on the caller's default when that is NULL. */
bool runtime_request(Request *out, Runtime *runtime, const char *name, const Caller *caller,
                     const Task *task, Error *error);
