/* The operations that show a server's settings. None contacts a model or a user's database. */
#include "api/handlers.h"

#include "llm/status.h"

static json_t *describe_model(const Llm *llm)
{
    return llm ? json_pack("{s:s, s:s?, s:b}", "name", llm_name(llm), "endpoint", llm_endpoint(llm),
                           "has_key", llm_has_key(llm))
               : json_null();
}

/* Settings that are at fault are shown as such: that is when an admin most needs to see them. */
static bool handle_show(Reply *reply, const Call *call, Error *error)
{
    Llm *first = NULL;
    Llm *second = NULL;
    Error fault;
    bool is_usable = runtime_models(&first, &second, call->runtime, &fault);
    const Store *store = runtime_store(call->runtime, error);
    if (!store)
        return false;
    reply->report =
        json_adopt(call->task.arena,
                   json_pack("{s:o, s:o, s:s?, s:s}", "model", describe_model(first),
                             "second_model", describe_model(second), "model_problem",
                             is_usable ? NULL : fault.message, "state", store_engine(store)));
    return true;
}

static bool check_database(const Call *call, const Roster *roster, const char *name, Error *error)
{
    Project project = project_in(runtime_project(call->runtime, error), call->task.arena);
    return connection_choose(&(Connection){0}, &project, runtime_settings(call->runtime),
                             text_equal(name, roster->given) ? NULL : name, error);
}

static bool check_models(const Call *call, Error *error)
{
    Llm *first = NULL;
    Llm *second = NULL;
    if (!runtime_models(&first, &second, call->runtime, error))
        return false;
    if (first)
        return llm_check_installed(first, call->task.arena, error) &&
               (!second || llm_check_installed(second, call->task.arena, error));
    error_set(error, ERROR_CONFIG, "no model is in use");
    return error_hint(error, "Only approved questions and those that the glossary reads are "
                             "answered. Name a model with --model.");
}

static bool check_state(const Call *call, Error *error)
{
    Store *store = runtime_store(call->runtime, error);
    return store && store_check(&call->task, store, error);
}

/* A fault's own words may name files, hosts and variables, and so are for admins alone. */
static void add_missing(json_t *missing, const Call *call, const char *setting,
                        const char *in_brief, const Error *fault)
{
    bool is_admin = call->caller->permission >= PERMISSION_ADMIN;
    json_array_append_new(missing, json_pack("{s:s, s:s, s:s}", "setting", setting, "message",
                                             is_admin ? fault->message : in_brief, "hint",
                                             is_admin ? fault->hint : "Ask an admin."));
}

static void add_missing_databases(json_t *missing, const Call *call, const Roster *roster)
{
    Arena *arena = call->task.arena;
    StringList open = roster_open_to(arena, roster, call->caller);
    Error fault;
    if (!open.count) {
        error_set(&fault, ERROR_CONFIG, "no database is given");
        error_hint(&fault, "Pass --db, or save a connection with: querent connect DATABASE");
        add_missing(missing, call, "database", "no database is open to you", &fault);
    }
    VEC_EACH (name, open)
        if (!check_database(call, roster, name, &fault))
            add_missing(missing, call, "database",
                        arena_printf(arena, "database \"%s\" is not set up", name), &fault);
}

static bool handle_validate(Reply *reply, const Call *call, Error *error)
{
    const Roster *roster = runtime_roster(call->runtime, error);
    if (!roster)
        return false;
    json_t *missing = json_array();
    Error fault;
    add_missing_databases(missing, call, roster);
    if (!check_models(call, &fault))
        add_missing(missing, call, "model", "no model is ready", &fault);
    if (!check_state(call, &fault))
        add_missing(missing, call, "state", "Querent's own state cannot be read", &fault);
    reply->report =
        json_adopt(call->task.arena,
                   json_pack("{s:b, s:o}", "valid", !json_array_size(missing), "missing", missing));
    return true;
}

static const Parameter NONE[] = {{0}};

const Operation SETTINGS_OPERATIONS[] = {
    {"settings", "Show the models and the kind of state in use", NONE, handle_show,
     .gives = "settings", .permission = PERMISSION_ADMIN, .has_no_command = true,
     .route = "GET /settings"},
    {"settings validate", "Say what is missing for your questions to be answered", NONE,
     handle_validate, .gives = "missing_settings", .has_no_command = true,
     .route = "GET /settings/validate"},
    {0},
};
