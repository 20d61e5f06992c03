#include "api/runtime.h"

#include "base/calendar.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"

enum { STATEMENTS_PER_REQUEST = 200, DISCOVERY_SECONDS = 120 };

typedef struct {
    const char *name; /* as requests give it: NULL for the default */
    Database *database;
    const Artifact *artifact;
    const char *index_folder;
    Embedder *embedder;
} OpenDatabase;

struct Runtime {
    Arena *arena;
    Settings settings;
    GMutex lock;
    bool has_project, has_model;
    Project project;
    Llm *llm, *second_llm;
    Store *store;
    VEC(OpenDatabase) databases;
};

Runtime *runtime_new(const Settings *settings)
{
    Arena *arena = arena_new();
    Runtime *runtime = ARENA_NEW(arena, Runtime);
    runtime->arena = arena;
    runtime->settings = *settings;
    g_mutex_init(&runtime->lock);
    return runtime;
}

void runtime_free(Runtime *runtime)
{
    g_mutex_clear(&runtime->lock);
    arena_free(runtime->arena);
}

const Settings *runtime_settings(const Runtime *runtime)
{
    return &runtime->settings;
}

const Project *runtime_project(Runtime *runtime, Error *error)
{
    HOLD_LOCK(&runtime->lock);
    if (!runtime->has_project)
        runtime->has_project = project_load(&runtime->project, runtime->arena,
                                            runtime->settings.project, false, error);
    return runtime->has_project ? &runtime->project : NULL;
}

static const char *setting(const Project *project, const char *option, const char *variable)
{
    return text_or(option, environment_get(&project->environment, variable));
}

static bool first_model(ModelSettings *out, const Runtime *runtime, Error *error)
{
    const Project *project = &runtime->project;
    const Settings *settings = &runtime->settings;
    if (!project_model(out, project, setting(project, settings->model, "QUERENT_MODEL"), error))
        return false;
    out->base_url =
        text_or(setting(project, settings->base_url, "QUERENT_BASE_URL"), out->base_url);
    return true;
}

/* A fault in these settings is the embedder's to report, and only if it is ever needed. */
static Embedder *choose_embedder(const Runtime *runtime)
{
    const Project *project = &runtime->project;
    ModelSettings settings;
    Error fault;
    if (!project_embeddings(&settings, project, &fault))
        return embedder_new_faulty(runtime->arena, &fault);
    if (settings.provider)
        return text_equal_folded(settings.provider, "none")
                   ? NULL
                   : embedder_new(runtime->arena, &settings, &project->environment);
    bool runs_locally = first_model(&settings, runtime, &fault) &&
                        text_equal_folded(settings.provider, "local") && !settings.base_url;
    return runs_locally ? embedder_new(runtime->arena, NULL, &project->environment) : NULL;
}

static bool choose_models(Runtime *runtime, const Project *project, Error *error)
{
    const Settings *settings = &runtime->settings;
    ModelSettings first;
    ModelSettings second;
    return first_model(&first, runtime, error) &&
           llm_choose(&runtime->llm, runtime->arena, &first, &project->environment, error) &&
           project_second_model(&second, project, &first,
                                setting(project, settings->second_model, "QUERENT_SECOND_MODEL"),
                                error) &&
           (!second.provider || llm_choose(&runtime->second_llm, runtime->arena, &second,
                                           &project->environment, error));
}

bool runtime_models(Llm **first, Llm **second, Runtime *runtime, Error *error)
{
    const Project *project = runtime_project(runtime, error);
    HOLD_LOCK(&runtime->lock);
    runtime->has_model = runtime->has_model || (project && choose_models(runtime, project, error));
    *first = runtime->llm;
    *second = runtime->second_llm;
    return runtime->has_model;
}

Store *runtime_store(Runtime *runtime, Error *error)
{
    const Project *project = runtime_project(runtime, error);
    HOLD_LOCK(&runtime->lock);
    const char *url = NULL;
    if (project && !runtime->store && project_state_url(&url, project, error))
        runtime->store = store_new(runtime->arena, project_state_folder(project), url);
    return runtime->store;
}

bool runtime_has_database(Runtime *runtime)
{
    const Project *project = runtime_project(runtime, &(Error){0});
    return runtime->settings.db || (project && (setting(project, NULL, "QUERENT_DB") ||
                                                yaml_get(project->root, "connections")));
}

bool runtime_target(DbTarget *out, Arena *arena, const Project *project,
                    const ConnectionSettings *connection, Error *error)
{
    if (!db_target_parse(out, arena, connection->url, connection->name ? project->folder : NULL,
                         error))
        return false;
    if (out->engine != ENGINE_SQLITE)
        out->password =
            setting(project, text_or(connection->password, out->password), "QUERENT_DB_PASSWORD");
    return true;
}

StringList runtime_connections_to(Arena *arena, const Project *project, const DbTarget *target)
{
    StringList all = project_connection_names(project);
    StringList same = {0};
    VEC_EACH (name, all) {
        ConnectionSettings known;
        DbTarget other;
        Error ignored;
        if (project_connection(&known, project, name, &ignored) &&
            runtime_target(&other, arena, project, &known, &ignored) &&
            db_target_same(&other, target))
            VEC_PUSH(arena, &same, name);
    }
    return same;
}

static bool choose_connection(ConnectionSettings *connection, DbTarget *target, Runtime *runtime,
                              const char *name, Error *error)
{
    const Project *project = &runtime->project;
    if (name && runtime->settings.db) {
        error_set(error, ERROR_USAGE, "both --db and the name \"%s\" are given", name);
        return error_hint(error, "Put a question or query of several words in quotes.");
    }
    *connection = (ConnectionSettings){
        .url = name ? NULL : setting(project, runtime->settings.db, "QUERENT_DB")};
    if ((!connection->url && !project_connection(connection, project, name, error)) ||
        !runtime_target(target, runtime->arena, project, connection, error))
        return false;
    StringList same = runtime_connections_to(project->arena, project, target);
    if (!connection->name && same.count &&
        !project_connection(connection, project, same.items[0], error))
        return false;
    if (!connection->name || connection->direct ||
        file_list_yaml(runtime->arena, file_join(runtime->arena, project->folder, "agents"))
                .count == 0)
        return true;
    error_set(error, ERROR_CONFIG,
              "the project has agent files, so connection \"%s\" is closed to direct use",
              connection->name);
    return error_hint(
        error,
        "This version cannot apply agents. To use the whole connection, give it \"direct: true\".");
}

/* A project's semantic model is for the connection that its "database" names, or else for all. */
static bool add_project_models(ArtifactSources *sources, const Project *project,
                               const DbTarget *target, Error *error)
{
    Arena *arena = project->arena;
    StringList same = runtime_connections_to(project->arena, project, target);
    StringList names = project_connection_names(project);
    StringList paths = file_list_yaml(arena, file_join(arena, project->folder, "semantic_models"));
    VEC_EACH (path, paths) {
        const YamlNode *file = yaml_file_load(arena, path, error);
        if (!file)
            return false;
        const YamlNode *database = yaml_get(file, "database");
        bool names_one = database && text_list_has(&names, database->text);
        if (database && !names_one && !text_equal(database->text, "default")) {
            yaml_fail(database, error, "there is no connection \"%s\"",
                      text_or(database->text, ""));
            return error_hint(
                error, "%s",
                text_suggest(arena, text_or(database->text, ""), &names, "connections"));
        }
        if (!names_one || text_list_has(&same, database->text))
            VEC_PUSH(arena, &sources->semantic_models, file);
    }
    return true;
}

/* One folder for each database, role and scope, so that using them in turn rebuilds nothing. What
 * a URL leaves out, libpq takes from the environment. */
static const char *index_folder(const Runtime *runtime, const DbTarget *target)
{
    static const char *const defaults[] = {"PGUSER",     "PGHOST",    "PGHOSTADDR", "PGPORT",
                                           "PGDATABASE", "PGSERVICE", "PGOPTIONS"};
    Arena *arena = runtime->arena;
    const Settings *settings = &runtime->settings;
    GString *key = g_string_append(arena_string(arena), target->location);
    for (size_t i = 0; target->engine == ENGINE_POSTGRES && i < G_N_ELEMENTS(defaults); i++)
        g_string_append_printf(key, "\n%s", text_or(g_getenv(defaults[i]), ""));
    g_string_append_printf(key, "\n%s\n%s", text_join(arena, &settings->scope.exclude, "\t"),
                           text_join(arena, &settings->scope.include, "\t"));
    return arena_printf(arena, "%s/index/%.24s", project_cache_folder(&runtime->project),
                        digest_text(arena, key->str));
}

static bool open_database(OpenDatabase *out, Runtime *runtime, const char *name, const Task *task,
                          Error *error)
{
    Arena *arena = runtime->arena;
    ConnectionSettings connection = {0};
    DbTarget target = {0};
    ArtifactSources sources = {.scope = runtime->settings.scope,
                               .marks_only = runtime->settings.marks_only};
    if (!choose_connection(&connection, &target, runtime, name, error) ||
        (connection.name && !add_project_models(&sources, &runtime->project, &target, error)))
        return false;
    VEC_EACH (path, runtime->settings.semantic_files) {
        const YamlNode *file = yaml_file_load(arena, path, error);
        if (!file)
            return false;
        VEC_PUSH(arena, &sources.semantic_models, file);
    }
    Task discovery = task_within(task, DISCOVERY_SECONDS);
    task_report(task, (Progress){.text = "Connecting"});
    *out = (OpenDatabase){.name = arena_strdup(arena, name),
                          .database = database_new(arena, &target, error),
                          .index_folder = index_folder(runtime, &target),
                          .embedder = choose_embedder(runtime)};
    out->artifact = out->database
                        ? artifact_over_database(arena, out->database, &sources, &discovery, error)
                        : NULL;
    return out->artifact != NULL;
}

static bool find_database(OpenDatabase *out, Runtime *runtime, const char *name, const Task *task,
                          Error *error)
{
    HOLD_LOCK(&runtime->lock);
    VEC_EACH (open, runtime->databases) {
        if (text_equal(open.name, name)) {
            *out = open;
            return true;
        }
    }
    if (!open_database(out, runtime, name, task, error))
        return false;
    VEC_PUSH(runtime->arena, &runtime->databases, *out);
    return true;
}

bool runtime_request(Request *out, Runtime *runtime, const char *name, const Caller *caller,
                     const Task *task, Error *error)
{
    OpenDatabase open;
    if (!runtime_project(runtime, error) || !find_database(&open, runtime, name, task, error))
        return false;
    *out = (Request){
        .task = *task,
        .caller = caller->id,
        .artifact = open.artifact,
        .database = open.database,
        .now = calendar_moment(task->arena, runtime->settings.now, open.artifact->zone, error),
        .policy = open.artifact->policy,
        .max_statements = STATEMENTS_PER_REQUEST,
        .spending = ARENA_NEW(task->arena, Spending),
        .index_folder = open.index_folder,
        .embedder = open.embedder};
    return out->now != NULL;
}
