/* The init operation: a project, and the skeleton of a semantic model for one of its connections.
 */
#include "api/handlers.h"

#include "api/checkup.h"
#include "base/file.h"
#include "base/text.h"
#include "propose/skeleton.h"

enum { USUAL_SECONDS = 120, LARGEST_MODEL = 16 << 20, LONGEST_LIST = 300 };

typedef struct {
    const Call *call;
    Arena *arena;
    Project project;
    const char *name; /* of the connection */
    DbTarget target;
    bool is_new; /* the connection has yet to be saved */
    const char *folder, *path;
} Plan;

static bool leads_to_target(const Plan *plan, const char *name)
{
    ConnectionSettings saved;
    DbTarget target;
    Error ignored;
    return project_connection(&saved, &plan->project, name, &ignored) &&
           connection_target(&target, plan->arena, &plan->project, &saved, &ignored) &&
           db_target_same(&target, &plan->target);
}

static bool name_target(Plan *plan, const char *url, Error *error)
{
    StringList names = project_connection_names(&plan->project);
    if (!connection_target(
            &plan->target, plan->arena, &plan->project,
            &(ConnectionSettings){.url = url,
                                  .date_order = runtime_settings(plan->call->runtime)->date_order},
            error))
        return false;
    VEC_EACH (name, names)
        if (!plan->name && leads_to_target(plan, name))
            plan->name = name;
    plan->name = text_or(plan->name, "default");
    plan->is_new = !text_list_has(&names, plan->name);
    if (plan->is_new || leads_to_target(plan, plan->name))
        return true;
    error_set(error, ERROR_CONFIG, "the project's connection \"%s\" is to another database",
              plan->name);
    return error_hint(error, "Name this one with --database NAME.");
}

static bool choose_connection(Plan *plan, Error *error)
{
    const Project *project = &plan->project;
    const char *url = runtime_settings(plan->call->runtime)->db;
    plan->name = call_text(plan->call, "database");
    if (!url && !(plan->name && yaml_find(yaml_get(project->root, "connections"), plan->name)))
        url = environment_get(&project->environment, "QUERENT_DB");
    if (url)
        return name_target(plan, url, error);
    ConnectionSettings saved;
    if (!project_connection(&saved, project, plan->name, error))
        return project_connection_names(project).count == 0 &&
               error_hint(error, "Give one with: querent init --db FILE, or --db URL");
    plan->name = saved.name;
    return true;
}

static bool check_vacant(const char *path, Error *error)
{
    if (!file_exists(path) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return true;
    error_set(error, ERROR_USAGE, "\"%s\" already exists", path);
    return error_hint(error, "Remove it, or write elsewhere with --output FILE. To compare, print "
                             "a fresh skeleton with --output -");
}

static bool choose_path(Plan *plan, Error *error)
{
    Arena *arena = plan->arena;
    const char *output = call_text(plan->call, "output");
    char *file = g_strdelimit(arena_printf(arena, "%s.yaml", plan->name), "/", '_');
    plan->folder = file_join(arena, plan->project.folder, "semantic_models");
    plan->path = output ? arena_adopt(arena, g_canonicalize_filename(output, NULL))
                        : file_join(arena, plan->folder, file);
    return check_vacant(plan->path, error);
}

static bool refuse_empty(Error *error)
{
    error_set(error, ERROR_CONFIG, "the database has no table that can be read");
    return error_hint(error, "Check that it is the right one, and that the role has SELECT.");
}

static bool save_connection(Checkup *checkup, const Plan *plan, Error *error)
{
    const Catalog *catalog = checkup_test(checkup, plan->call, plan->name, &plan->target, error);
    if (!catalog)
        return false;
    VEC_EACH (relation, catalog->relations)
        if (relation_is_readable(relation))
            return checkup_save(checkup, &plan->project, plan->name, &plan->target, error);
    return refuse_empty(error);
}

/* The call's own runtime knows nothing of a project that has only just been written. */
static bool survey(Skeleton *out, const Plan *plan, bool is_saved, Error *error)
{
    const Call *call = plan->call;
    const json_t *timeout = json_object_get(call->arguments, "timeout");
    Settings settings = *runtime_settings(call->runtime);
    settings.marks_only = true;
    if (is_saved) {
        settings.project = plan->project.folder;
        settings.db = NULL;
    }
    Runtime *runtime =
        arena_defer(plan->arena, (GDestroyNotify)runtime_free, runtime_new(&settings));
    Request request;
    if (!runtime_request(&request, runtime, is_saved ? plan->name : NULL, call->caller, &call->task,
                         error) ||
        !skeleton_survey(out, &request, timeout ? json_number_value(timeout) : USUAL_SECONDS,
                         error))
        return false;
    return out->tables.count || refuse_empty(error);
}

static bool write_model(const Plan *plan, const Skeleton *skeleton, Error *error)
{
    const GString *text = skeleton_text(plan->arena, skeleton, plan->name);
    g_autofree char *folder = g_path_get_dirname(plan->path);
    if (text->len > LARGEST_MODEL) {
        error_set(error, ERROR_LIMIT, "the model would be larger than the limit of 16 MB");
        return error_hint(error, "Leave some tables out with --exclude GLOB.");
    }
    return (g_mkdir_with_parents(folder, 0777) == 0 ||
            file_fail(error, "create the folder", folder)) &&
           check_vacant(plan->path, error) &&
           file_replace(plan->path, text->str, FILE_SHARED, error);
}

static void report_joins(Checkup *checkup, const Skeleton *skeleton)
{
    size_t declared = 0;
    size_t inferred = 0;
    VEC_EACH (join, skeleton->joins)
        if (skeleton_join_is_written(&join))
            ++*(join.evidence == EVIDENCE_DECLARED ? &declared : &inferred);
    checkup_report(checkup, "joins", inferred ? "warning" : "ok",
                   arena_printf(checkup->arena, "%zu declared, %zu inferred from names and data",
                                declared, inferred),
                   inferred ? "Metrics will not use an inferred join until you change its "
                              "\"status: inferred\" to \"status: confirmed\"."
                            : NULL);
}

typedef struct {
    size_t tables, keys, inferred_keys, dimensions, value_sets;
    StringList sensitive, personal_keys, unfinished;
} Totals;

static void add_to_totals(Totals *totals, Arena *arena, const SkeletonTable *table)
{
    const char *label = relation_label(arena, table->relation);
    totals->tables += table->is_studied;
    totals->keys += table->key.count > 0;
    totals->inferred_keys += table->key_is_inferred;
    if (table->is_unfinished)
        VEC_PUSH(arena, &totals->unfinished, label);
    VEC_EACH (column, table->relation->columns) {
        const SkeletonColumn *notes = &table->columns[column->index];
        StringList *list = notes->is_sensitive ? &totals->sensitive : &totals->personal_keys;
        totals->dimensions += notes->is_dimension;
        totals->value_sets += notes->values.count > 0;
        if (notes->is_sensitive || notes->is_secret)
            VEC_PUSH(arena, list, arena_printf(arena, "%s.%s", label, column->name));
    }
}

static void warn_of(Checkup *checkup, const char *name, const StringList *list, const char *noun,
                    const char *state, const char *hint)
{
    Arena *arena = checkup->arena;
    if (list->count)
        checkup_report(
            checkup, name, "warning",
            arena_printf(arena, "%s %s: %s", text_count(arena, list->count, noun), state,
                         text_excerpt(arena, text_join(arena, list, ", "), LONGEST_LIST)),
            hint);
}

static void report_skeleton(Checkup *checkup, const Skeleton *skeleton)
{
    Arena *arena = checkup->arena;
    Totals totals = {0};
    VEC_EACH (table, skeleton->tables)
        add_to_totals(&totals, arena, table);
    checkup_report(checkup, "keys", "ok",
                   arena_printf(arena, "%zu declared, %zu found in the data, for %s",
                                totals.keys - totals.inferred_keys, totals.inferred_keys,
                                text_count(arena, totals.tables, "table")),
                   NULL);
    report_joins(checkup, skeleton);
    checkup_report(checkup, "columns", "ok",
                   arena_printf(arena, "%zu to group by, %zu of them with their values",
                                totals.dimensions, totals.value_sets),
                   NULL);
    warn_of(checkup, "sensitive", &totals.sensitive, "column", "marked",
            "No query can read these. They are guesses: check them, and mark any others.");
    warn_of(checkup, "sensitive", &totals.personal_keys, "key", "left readable for joins",
            "These look personal. Mark any that is, and do without its joins.");
    VEC_EACH (warning, skeleton->warnings)
        checkup_report(checkup, "sensitive", "warning", warning, NULL);
    warn_of(checkup, "data", &totals.unfinished, "table", "not fully read",
            arena_printf(arena, "Keys, joins or values may be missing, because %s.%s",
                         skeleton->setback.message,
                         skeleton->setback.code == ERROR_TIMEOUT
                             ? " Add them by hand, or allow more time with --timeout."
                             : ""));
}

static bool write_project(Checkup *checkup, const Plan *plan, Error *error)
{
    Skeleton skeleton;
    if ((plan->is_new && !save_connection(checkup, plan, error)) ||
        !survey(&skeleton, plan, true, error) || !write_model(plan, &skeleton, error))
        return false;
    report_skeleton(checkup, &skeleton);
    StringList loaded = file_list_yaml(plan->arena, plan->folder);
    bool is_loaded = text_list_has(&loaded, plan->path);
    checkup_report(checkup, "model", is_loaded ? "ok" : "warning",
                   arena_printf(plan->arena, "written to %s", plan->path),
                   is_loaded
                       ? "Next, define your metrics there, starting from its examples."
                       : "It has no effect until it is a .yaml file in semantic_models, or is "
                         "passed with --semantic.");
    return true;
}

static bool print_model(Reply *reply, const Plan *plan, Error *error)
{
    Skeleton skeleton;
    if (!survey(&skeleton, plan, !plan->is_new, error))
        return false;
    const GString *text = skeleton_text(plan->arena, &skeleton, plan->is_new ? NULL : plan->name);
    reply->report = json_adopt(plan->arena, json_pack("{ss}", "text", text->str));
    return true;
}

static bool handle_init(Reply *reply, const Call *call, Error *error)
{
    Plan plan = {.call = call, .arena = call->task.arena};
    if (!project_load(&plan.project, plan.arena, runtime_settings(call->runtime)->project, true,
                      error) ||
        !choose_connection(&plan, error))
        return false;
    if (text_equal(call_text(call, "output"), "-"))
        return print_model(reply, &plan, error);
    if (!choose_path(&plan, error))
        return false;
    Checkup checkup = checkup_begin(reply, call);
    if (!write_project(&checkup, &plan, error))
        checkup_fail(&checkup, plan.name, error);
    return true;
}

static const Parameter INIT[] = {
    {"database", PARAMETER_TEXT, "CONNECTION",
     .help = "One of the project's connections, or a name for --db (also --database NAME)",
     .positional = true},
    {"output", PARAMETER_TEXT, "FILE",
     .help =
         "Where to write the model (default: semantic_models/CONNECTION.yaml; \"-\" prints it)"},
    {"timeout", PARAMETER_SECONDS, "S", .help = "Read data for at most this long (default 120)"},
    {0},
};

const Operation INIT_OPERATIONS[] = {
    {"init", "Start a project, with a semantic model drawn from the database", INIT, handle_init,
     .permission = PERMISSION_OWNER},
    {0},
};
