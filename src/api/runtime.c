#include "api/runtime.h"

#include "api/source.h"
#include "base/calendar.h"

enum { STATEMENTS_PER_REQUEST = 200 };

typedef struct {
    const char *name; /* as connection_choose takes it */
    Source *source;
} OpenSource;

struct Runtime {
    Arena *arena;
    Settings settings;
    GMutex lock;
    bool has_project, has_model, has_embedder;
    Project project;
    Roster roster;
    Llm *llm, *second_llm;
    Embedder *embedder;
    Store *store;
    Audit *audit;
    PasswordGate *password_gate;
    VEC(OpenSource) sources;
};

Runtime *runtime_new(const Settings *settings)
{
    Arena *arena = arena_new();
    Runtime *runtime = ARENA_NEW(arena, Runtime);
    runtime->arena = arena;
    runtime->settings = *settings;
    runtime->password_gate = password_gate_new(arena);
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

PasswordGate *runtime_password_gate(const Runtime *runtime)
{
    return runtime->password_gate;
}

const Project *runtime_project(Runtime *runtime, Error *error)
{
    HOLD_LOCK(&runtime->lock);
    if (!runtime->has_project &&
        project_load(&runtime->project, runtime->arena, runtime->settings.project, false, error)) {
        runtime->roster = roster_of(&runtime->project, &runtime->settings);
        runtime->has_project = true;
    }
    return runtime->has_project ? &runtime->project : NULL;
}

static const char *setting(const Project *project, const char *option, const char *variable)
{
    return environment_or(&project->environment, option, variable);
}

static bool first_model(ModelSettings *out, const Runtime *runtime, Error *error)
{
    const Project *project = &runtime->project;
    const Settings *settings = &runtime->settings;
    const char *spec = text_or(setting(project, settings->model, "QUERENT_MODEL"),
                               yaml_get(project->root, "llm") ? NULL : settings->default_model);
    if (!project_model(out, project, spec, error))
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

Embedder *runtime_embedder(Runtime *runtime)
{
    HOLD_LOCK(&runtime->lock);
    if (!runtime->has_embedder)
        runtime->embedder = choose_embedder(runtime);
    runtime->has_embedder = true;
    return runtime->embedder;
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
    if (!project || runtime->store || !project_state_url(&url, project, error))
        return runtime->store;
    runtime->store = store_new(runtime->arena, project_state_folder(project), url);
    if (runtime->settings.keeps_trail)
        runtime->audit = audit_new(runtime->arena, runtime->store);
    return runtime->store;
}

Audit *runtime_audit(Runtime *runtime)
{
    HOLD_LOCK(&runtime->lock);
    return runtime->audit;
}

const Roster *runtime_roster(Runtime *runtime, Error *error)
{
    return runtime_project(runtime, error) ? &runtime->roster : NULL;
}

bool runtime_has_database(Runtime *runtime)
{
    const Roster *roster = runtime_roster(runtime, &(Error){0});
    return runtime->settings.db || (roster && roster->names.count);
}

static Source *find_source(Runtime *runtime, const char *name, Error *error)
{
    Embedder *embedder = runtime_embedder(runtime);
    HOLD_LOCK(&runtime->lock);
    VEC_EACH (open, runtime->sources)
        if (text_equal(open.name, name))
            return open.source;
    /* A connection that is at fault may be asked for again and again, so it is tried aside first.
     */
    g_autoptr(Arena) scratch = arena_new();
    Project aside = project_in(&runtime->project, scratch);
    Connection connection;
    if (!connection_choose(&connection, &aside, &runtime->settings, name, error))
        return NULL;
    arena_defer(runtime->arena, (GDestroyNotify)arena_free, g_steal_pointer(&scratch));
    Source *source = source_new(runtime->arena, &runtime->project, &runtime->settings, &connection,
                                embedder, error);
    if (source)
        VEC_PUSH(runtime->arena, &runtime->sources,
                 (OpenSource){arena_strdup(runtime->arena, name), source});
    return source;
}

static Policy policy_of(const Artifact *artifact, const Settings *settings)
{
    Policy policy = artifact->policy;
    if (settings->max_rows)
        policy.max_rows = settings->max_rows;
    if (settings->timeout_seconds)
        policy.timeout_seconds = settings->timeout_seconds;
    return policy;
}

bool runtime_request(Request *out, Runtime *runtime, const char *name, const Caller *caller,
                     const Task *task, Error *error)
{
    const Settings *settings = &runtime->settings;
    const Roster *roster = runtime_roster(runtime, error);
    if (!roster || (settings->keeps_trail && !runtime_store(runtime, error)) ||
        (caller->permission < PERMISSION_OWNER &&
         !roster_resolve(&name, task->arena, roster, caller, error)))
        return false;
    Source *source = find_source(runtime, name, error);
    *out = (Request){.task = *task,
                     .caller = caller->id,
                     .caller_name = caller->name,
                     .face = "command",
                     .audit = runtime_audit(runtime),
                     .max_statements = STATEMENTS_PER_REQUEST,
                     .spending = ARENA_NEW(task->arena, Spending)};
    if (!source || !source_begin(out, source, error))
        return false;
    out->policy = policy_of(out->artifact, settings);
    out->now = calendar_moment(task->arena, settings->now, out->artifact->zone, error);
    return out->now != NULL;
}
