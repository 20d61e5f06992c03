/* A model served on this machine by llama.cpp's llama-server, over a private socket.
 *
 * There is one server for each user, model file and purpose. The first command to need it starts a
 * keeper (keeper.h), which runs the server, outlives the command, and stops it once it has been
 * idle. */
#pragma once

#include "base/http.h"
#include "llm/keeper.h"

typedef struct LocalModel LocalModel;

/* `name` is "" for the default model, the path of a GGUF file, or OWNER/REPOSITORY/FILE.gguf on the
 * hub. Nothing is fetched or started yet. */
LocalModel *local_model_new(Arena *arena, const char *name, ModelPurpose purpose, Error *error);

const char *local_model_title(const LocalModel *model);
const char *local_model_socket(const LocalModel *model);

bool local_model_is_fetched(const LocalModel *model);

/* Downloads the model, if it comes from the hub and is not here yet. */
bool local_model_fetch(const LocalModel *model, HttpClient *http, const Task *task, Error *error);

/* While a lease is held, the server is up and is not stopped for being idle. */
typedef struct LocalLease LocalLease;

/* Starts the server if need be, and waits until it is ready. */
LocalLease *local_model_lease(LocalModel *model, HttpClient *http, const Task *task, Error *error);
void local_lease_end(LocalLease *lease);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LocalLease, local_lease_end)

/* Says in a line what is installed, or fails with what is missing. */
const char *local_model_diagnose(const LocalModel *model, Arena *arena, Error *error);
