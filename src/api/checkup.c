/* The operations that report on a set-up, line by line: connect and doctor. */
#include "api/checkup.h"

#include "api/handlers.h"
#include "base/file.h"
#include "base/text.h"
#include "config/project_edit.h"

#include <unistd.h>

Checkup checkup_begin(Reply *reply, const Call *call)
{
    json_t *checks = json_array();
    reply->report = json_adopt(call->task.arena, json_pack("{so}", "checks", checks));
    return (Checkup){call->task.arena, reply, checks};
}

void checkup_report(Checkup *checkup, const char *name, const char *status, const char *message,
                    const char *hint)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    json_array_append_new(checkup->checks,
                          json_pack("{ss, ss, ss, ss?}", "name", name, "status", status, "message",
                                    valid, "hint", text_or(hint, NULL)));
}

void checkup_fail(Checkup *checkup, const char *name, const Error *error)
{
    checkup_report(checkup, name, "failed", error->message, error->hint);
    if (checkup->reply->error.code == ERROR_NONE)
        checkup->reply->error = *error;
}

static void report_catalog(Checkup *checkup, const char *name, const DbTarget *target,
                           const Catalog *catalog)
{
    Arena *arena = checkup->arena;
    checkup_report(
        checkup, name, "ok",
        arena_printf(arena, "%s: %s", target->location, summarize_catalog(arena, catalog)), NULL);
    if (catalog->privileged)
        checkup_report(
            checkup, name, "warning", "the role is a superuser",
            "Connect as a role that has only SELECT, so that the database enforces it too.");
    StringList opaque = {0};
    VEC_EACH (relation, catalog->relations)
        if (relation->opaque && !relation->forbidden)
            VEC_PUSH(arena, &opaque, relation_label(arena, relation));
    if (opaque.count)
        checkup_report(
            checkup, name, "warning",
            arena_printf(arena, "left out, because what they read cannot be seen: %s",
                         text_excerpt(arena, text_join(arena, &opaque, ", "), 300)),
            "If one reads nothing that is excluded or sensitive, admit it with --include NAME.");
}

static void check_database(Checkup *checkup, const Call *call, const char *name)
{
    Request request;
    Error error;
    if (runtime_request(&request, call->runtime, name, call->caller, &call->task, &error))
        report_catalog(checkup, text_or(name, "database"), database_target(request.database),
                       request.artifact->catalog);
    else
        checkup_fail(checkup, text_or(name, "database"), &error);
}

static void check_databases(Checkup *checkup, const Call *call, const Project *project,
                            const char *only)
{
    StringList names = project_connection_names(project);
    if (only || runtime_settings(call->runtime)->db || names.count == 0)
        check_database(checkup, call, only);
    else
        VEC_EACH (name, names)
            check_database(checkup, call, name);
}

static void check_model(Checkup *checkup, const Call *call, Llm *llm)
{
    Error error;
    task_report(&call->task, (Progress){.text = "Checking the model"});
    const char *state = llm ? llm_diagnose(llm, &call->task, &error) : "none is in use";
    if (state)
        checkup_report(checkup, "model", "ok", state, NULL);
    else
        checkup_fail(checkup, "model", &error);
}

static void check_models(Checkup *checkup, const Call *call)
{
    Llm *first = NULL;
    Llm *second = NULL;
    Error error;
    if (!runtime_models(&first, &second, call->runtime, &error)) {
        checkup_fail(checkup, "model", &error);
        return;
    }
    check_model(checkup, call, first);
    if (second)
        check_model(checkup, call, second);
}

static void check_state_folder(Checkup *checkup, const Project *project)
{
    const char *folder = project_state_folder(project);
    const char *nearest = folder;
    while (!file_exists(nearest))
        nearest = arena_adopt(checkup->arena, g_path_get_dirname(nearest));
    Error error;
    if (access(nearest, W_OK) == 0 || file_fail(&error, "write to", folder))
        checkup_report(checkup, "state", "ok", folder, NULL);
    else
        checkup_fail(checkup, "state", &error);
}

static bool handle_doctor(Reply *reply, const Call *call, Error *error)
{
    Checkup checkup = checkup_begin(reply, call);
    const Project *project = runtime_project(call->runtime, error);
    checkup_report(&checkup, "querent", "ok", "version " QUERENT_VERSION, NULL);
    if (!project) {
        checkup_fail(&checkup, "project", error);
        return true;
    }
    checkup_report(&checkup, "project", "ok", text_or(project->path, "none, and none is needed"),
                   NULL);
    if (runtime_has_database(call->runtime) || call_text(call, "database"))
        check_databases(&checkup, call, project, call_text(call, "database"));
    else
        checkup_report(&checkup, "database", "warning", "none is given",
                       "Pass --db, or save one with: querent connect DATABASE");
    check_models(&checkup, call);
    check_state_folder(&checkup, project);
    return true;
}

/* A file inside the project is saved by its path from there, so that the project can move. */
static const char *portable_location(const Project *project, const DbTarget *target)
{
    size_t length = strlen(project->folder);
    bool is_inside =
        strncmp(target->location, project->folder, length) == 0 && target->location[length] == '/';
    return is_inside ? target->location + length + 1 : target->location;
}

bool checkup_save(Checkup *checkup, const Project *project, const char *name,
                  const DbTarget *target, Error *error)
{
    ConnectionSettings saved;
    ConnectionSettings wanted = {.name = name,
                                 .url = portable_location(project, target),
                                 .password = target->password,
                                 .date_order = target->date_order};
    if (project_connection(&saved, project, name, error) && text_equal(saved.url, wanted.url) &&
        text_equal(saved.password, wanted.password)) {
        checkup_report(checkup, name, "ok",
                       arena_printf(checkup->arena, "already saved in %s", project->path), NULL);
        return true;
    }
    if (!project_add_connection(project, &wanted, error))
        return false;
    checkup_report(checkup, name, "ok",
                   arena_printf(checkup->arena, "saved in %s%s", project->path,
                                wanted.password ? ", with its password in .env" : ""),
                   NULL);
    return true;
}

const Catalog *checkup_test(Checkup *checkup, const Call *call, const char *name,
                            const DbTarget *target, Error *error)
{
    task_report(&call->task, (Progress){.text = "Connecting"});
    Database *database = database_new(checkup->arena, target, error);
    const Catalog *catalog =
        database ? database_discover(checkup->arena, database, &call->task, error) : NULL;
    if (catalog)
        report_catalog(checkup, name, target, catalog);
    return catalog;
}

static bool connect_to(Checkup *checkup, const Call *call, const Project *project, const char *name,
                       Error *error)
{
    DbTarget target;
    return connection_target(
               &target, checkup->arena, project,
               &(ConnectionSettings){.url = call_text(call, "target"),
                                     .date_order = runtime_settings(call->runtime)->date_order},
               error) &&
           checkup_test(checkup, call, name, &target, error) &&
           (call_flag(call, "test") || checkup_save(checkup, project, name, &target, error));
}

static bool handle_connect(Reply *reply, const Call *call, Error *error)
{
    const char *target = call_text(call, "target");
    const char *name = call_text(call, "name");
    Project project;
    if (!project_load(&project, call->task.arena, runtime_settings(call->runtime)->project, true,
                      error))
        return false;
    Checkup checkup = checkup_begin(reply, call);
    if (!target || yaml_find(yaml_get(project.root, "connections"), target))
        check_databases(&checkup, call, &project, text_or(target, name));
    else if (!connect_to(&checkup, call, &project, text_or(name, "default"), error))
        checkup_fail(&checkup, text_or(name, "default"), error);
    return true;
}

static const Parameter CONNECT[] = {
    {"target", PARAMETER_TEXT, "DATABASE",
     .help = "A file or a URL, as for --db; without it, test what is saved", .positional = true},
    {"name", PARAMETER_TEXT, "NAME", .help = "The name to save it under (default: default)"},
    {"test", PARAMETER_FLAG, NULL, .help = "Only test it; save nothing"},
    {0},
};

static const Parameter DOCTOR[] = {DATABASE_PARAMETER, {0}};

const Operation CHECKUP_OPERATIONS[] = {
    {"connect", "Test a connection, and save it in the project", CONNECT, handle_connect,
     .permission = PERMISSION_OWNER},
    {"doctor", "Check the project, the database and the model", DOCTOR, handle_doctor,
     .permission = PERMISSION_OWNER},
    {0},
};
