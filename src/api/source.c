#include "api/source.h"

#include "base/digest.h"
#include "base/file.h"
#include "retrieval/sample.h"

enum { DISCOVERY_SECONDS = 120 };

/* An artifact is kept for a multiple of what it took to build, so that building stays a small share
 * of the work however large the schema is. */
enum { LIFE_PER_BUILD = 200, SHORTEST_LIFE_SECONDS = 2, LONGEST_LIFE_SECONDS = 600 };

/* One artifact, held by the source while it is the newest, and by each request that uses it. */
typedef struct {
    Arena *arena;
    atomic_uint holders;
    const Artifact *artifact;
    SampleShelf *samples;
    int64_t stale_at;
} Edition;

struct Source {
    const Project *project;
    const Settings *settings;
    Connection connection;
    Database *database;
    const char *index_folder;
    Embedder *embedder;
    /* A model that is missing or empty for a moment, as while it is saved, must not reveal a
     * column. So a sensitive mark lasts as long as the process. */
    GHashTable *marks;
    GMutex lock;
    GCond built;
    bool is_building;
    Edition *newest; /* NULL before the first is built, and after a build that failed */
};

static void let_go(void *opaque)
{
    Edition *edition = opaque;
    if (edition && atomic_fetch_sub(&edition->holders, 1) == 1)
        arena_free(edition->arena);
}

static void close_source(void *opaque)
{
    Source *source = opaque;
    let_go(source->newest);
    g_hash_table_unref(source->marks);
    g_cond_clear(&source->built);
    g_mutex_clear(&source->lock);
}

/* Where a warehouse's URL names no user, it is the token that says who is asking. */
static const char *token_as_user(Arena *arena, const DbTarget *target)
{
    DbAddress address;
    return db_target_is_warehouse(target) &&
                   db_target_address(&address, arena, target, NULL, &(Error){0}) && !address.user
               ? text_or(target->password, "")
               : "";
}

/* One folder for each database, role and scope, so that using them in turn rebuilds nothing. What
 * a URL leaves out, libpq takes from the environment. */
static const char *index_folder(Arena *arena, const Source *source)
{
    static const char *const defaults[] = {"PGUSER",     "PGHOST",    "PGHOSTADDR", "PGPORT",
                                           "PGDATABASE", "PGSERVICE", "PGOPTIONS"};
    const DbTarget *target = &source->connection.target;
    const ScopeRules *scope = &source->settings->scope;
    GString *key = g_string_append(arena_string(arena), target->location);
    g_string_append(key, token_as_user(arena, target));
    for (size_t i = 0; target->engine == ENGINE_POSTGRES && i < G_N_ELEMENTS(defaults); i++)
        g_string_append_printf(key, "\n%s", text_or(g_getenv(defaults[i]), ""));
    g_string_append_printf(key, "\n%s\n%s", text_join(arena, &scope->exclude, "\t"),
                           text_join(arena, &scope->include, "\t"));
    return arena_printf(arena, "%s/index/%.24s", project_cache_folder(source->project),
                        digest_text(arena, key->str));
}

Source *source_new(Arena *arena, const Project *project, const Settings *settings,
                   const Connection *connection, Embedder *embedder, Error *error)
{
    Database *database = database_new(arena, &connection->target, error);
    if (!database)
        return NULL;
    Source *source = ARENA_NEW(arena, Source);
    *source = (Source){project, settings, *connection, database, .embedder = embedder};
    source->index_folder = index_folder(arena, source);
    source->marks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_mutex_init(&source->lock);
    g_cond_init(&source->built);
    return arena_defer(arena, close_source, source);
}

/* A project's semantic model is for the connection that its "database" names, or else for all. */
static bool add_project_models(ArtifactSources *sources, Arena *arena, const Source *source,
                               Error *error)
{
    Project project = project_in(source->project, arena);
    StringList same = connections_to(arena, &project, &source->connection.target);
    StringList names = project_connection_names(&project);
    StringList paths = file_list_yaml(arena, file_join(arena, project.folder, "semantic_models"));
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

static const Artifact *build_artifact(Arena *arena, const Source *source, const Task *task,
                                      Error *error)
{
    const Settings *settings = source->settings;
    ArtifactSources sources = {
        .scope = settings->scope, .marks = source->marks, .marks_only = settings->marks_only};
    if (source->connection.is_saved && !add_project_models(&sources, arena, source, error))
        return NULL;
    VEC_EACH (path, settings->semantic_files) {
        const YamlNode *file = yaml_file_load(arena, path, error);
        if (!file)
            return NULL;
        VEC_PUSH(arena, &sources.semantic_models, file);
    }
    Task discovery = task_within(task, DISCOVERY_SECONDS);
    task_report(task, (Progress){.text = "Connecting"});
    return artifact_over_database(arena, source->database, &sources, &discovery, error);
}

static Edition *build_edition(const Source *source, const Task *task, Error *error)
{
    int64_t start = g_get_monotonic_time();
    g_autoptr(Arena) arena = arena_new();
    const Artifact *artifact = build_artifact(arena, source, task, error);
    if (!artifact)
        return NULL;
    int64_t end = g_get_monotonic_time();
    Edition *edition = ARENA_NEW(arena, Edition);
    edition->artifact = artifact;
    edition->samples = sample_shelf_new(arena);
    edition->stale_at =
        end + CLAMP((end - start) * LIFE_PER_BUILD, SHORTEST_LIFE_SECONDS * G_TIME_SPAN_SECOND,
                    LONGEST_LIFE_SECONDS * G_TIME_SPAN_SECOND);
    atomic_init(&edition->holders, 1);
    edition->arena = g_steal_pointer(&arena);
    return edition;
}

/* Called under the lock, which it gives up meanwhile. A failure leaves no artifact, since the old
 * one may lack a mark that the broken file was adding. */
static bool renew(Source *source, const Task *task, Error *error)
{
    let_go(g_steal_pointer(&source->newest));
    source->is_building = true;
    g_mutex_unlock(&source->lock);
    Edition *edition = build_edition(source, task, error);
    g_mutex_lock(&source->lock);
    source->newest = edition;
    source->is_building = false;
    g_cond_broadcast(&source->built);
    return edition != NULL;
}

static const Edition *hold_edition(Source *source, const Task *task, Error *error)
{
    HOLD_LOCK(&source->lock);
    while (source->is_building)
        if (!task_wait(task, &source->built, &source->lock, "the wait for the schema", error))
            return NULL;
    bool is_fresh = source->newest && g_get_monotonic_time() < source->newest->stale_at;
    if (!is_fresh && !renew(source, task, error))
        return NULL;
    atomic_fetch_add(&source->newest->holders, 1);
    arena_defer(task->arena, let_go, source->newest);
    return source->newest;
}

bool source_begin(Request *request, Source *source, Error *error)
{
    request->database = source->database;
    request->database_name = source->connection.name;
    request->index_folder = source->index_folder;
    request->embedder = source->embedder;
    const Edition *edition = hold_edition(source, &request->task, error);
    request->artifact = edition ? edition->artifact : NULL;
    request->samples = edition ? edition->samples : NULL;
    return edition != NULL;
}
