#include "api/warm_up.h"

#include "retrieval/search.h"

typedef struct {
    Runtime *runtime;
    Llm *models[2];
    Task task;
    atomic_bool is_over;
    GThread *thread;
} Fetcher;

static void report(const Task *task, const char *outcome, const Error *error)
{
    if (!task_is_cancelled(task))
        task_report(task, (Progress){.text = arena_printf(task->arena, "warning: %s: %s. %s",
                                                          outcome, error->message, error->hint),
                                     .lasting = true});
}

/* Only a large schema needs it. */
static void fetch_embedder(const Fetcher *fetcher, const char *database)
{
    g_autoptr(Arena) arena = arena_new();
    Task task = fetcher->task;
    task.arena = arena;
    Caller caller = caller_at_keyboard(PERMISSION_ADMIN);
    Request request;
    Error error;
    if (runtime_request(&request, fetcher->runtime, database, &caller, &task, &error) &&
        search_new(&request, "", true).uses_vectors &&
        !embedder_install(request.embedder, &task, &error))
        report(&task, "tables will be searched by words alone", &error);
}

static void *fetch(void *opaque)
{
    Fetcher *fetcher = opaque;
    Error error;
    for (size_t i = 0; i < G_N_ELEMENTS(fetcher->models); i++)
        if (fetcher->models[i] && !llm_install(fetcher->models[i], &fetcher->task, &error))
            report(&fetcher->task, "questions that need the model will fail", &error);
    const Roster *roster = runtime_roster(fetcher->runtime, &error);
    Embedder *embedder = runtime_embedder(fetcher->runtime);
    VEC_EACH (name, roster->names)
        if (embedder && !embedder_is_installed(embedder))
            fetch_embedder(fetcher, name);
    return NULL;
}

static void stop(void *opaque)
{
    Fetcher *fetcher = opaque;
    atomic_store(&fetcher->is_over, true);
    g_thread_join(fetcher->thread);
}

bool warm_up(Runtime *runtime, const Task *task, Error *error)
{
    Fetcher *fetcher = ARENA_NEW(task->arena, Fetcher);
    if (!runtime_models(&fetcher->models[0], &fetcher->models[1], runtime, error) ||
        !runtime_store(runtime, error))
        return false;
    if (!runtime_has_database(runtime)) {
        Project project = project_in(runtime_project(runtime, error), task->arena);
        return project_connection(&(ConnectionSettings){0}, &project, NULL, error);
    }
    if (!fetcher->models[0] && !runtime_embedder(runtime))
        return true;
    fetcher->runtime = runtime;
    fetcher->task = *task;
    fetcher->task.arena = arena_new_child(task->arena);
    fetcher->task.cancelled = &fetcher->is_over;
    fetcher->thread = g_thread_new("warm up", fetch, fetcher);
    arena_defer(task->arena, stop, fetcher);
    return true;
}
