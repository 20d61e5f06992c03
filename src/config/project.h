/* A project: the folder that holds querent.yaml, and the settings in that file.
 *
 * Every key is checked on loading. ${VAR} is expanded only in the part that a command uses, so one
 * connection's missing secret does not stop work on another. */
#pragma once

#include "config/environment.h"

typedef struct {
    const YamlNode *node;
    const char *provider, *model, *base_url, *api_key;
    double temperature;     /* negative when not set */
    double max_tokens;      /* 0 when not set */
    const YamlNode *second; /* the second path's: "provider:name", or settings like these */
} ModelSettings;

typedef struct {
    const char *name;
    const char *url; /* or a path, relative to the project */
    const char *password;
    bool direct; /* open to questions even when the project has agents */
    const char *date_order;
} ConnectionSettings;

typedef struct {
    Arena *arena;
    const char *folder; /* NULL when there is no project */
    const char *path;   /* of querent.yaml */
    Environment environment;
    const YamlNode *root;
} Project;

/* Loads the project in `folder`, or when that is NULL, the nearest one at or above the working
 * folder, if any. A `folder` without querent.yaml is an error unless `may_be_new`. */
bool project_load(Project *out, Arena *arena, const char *folder, bool may_be_new, Error *error);

/* The same project, but what is read through it goes into `arena`. */
static inline Project project_in(const Project *project, Arena *arena)
{
    Project copy = *project;
    copy.arena = copy.environment.arena = arena;
    return copy;
}

/* The project's model settings under `spec`, a "provider:name" that overrides them, or NULL. An
 * endpoint and key belong to their provider, and do not follow a switch to another. */
bool project_model(ModelSettings *out, const Project *project, const char *spec, Error *error);

/* The same for the second path, starting from the `first` path's. Its provider is NULL if neither
 * `spec` nor the project names one. */
bool project_second_model(ModelSettings *out, const Project *project, const ModelSettings *first,
                          const char *spec, Error *error);

/* The project's `embeddings`. Its provider is NULL when the project names none. */
bool project_embeddings(ModelSettings *out, const Project *project, Error *error);

StringList project_connection_names(const Project *project);

/* The connection called `name`; for NULL, the only one or the one called "default". */
bool project_connection(ConnectionSettings *out, const Project *project, const char *name,
                        Error *error);

/* Where Querent keeps its state: .querent in a project, and otherwise the user's own folder. */
const char *project_state_folder(const Project *project);

/* The same for what can be made again, such as indexes. */
const char *project_cache_folder(const Project *project);

/* The URL of the PostgreSQL database that holds the state in place of that folder, or NULL. */
bool project_state_url(const char **out, const Project *project, Error *error);
