#include "cli/relaunch.h"

#include "base/file.h"

typedef struct {
    Arena *arena;
    Launch launch;
    const Project *project;
    const Settings *settings;
} Builder;

static const char *absolute(Arena *arena, const char *path)
{
    return path ? arena_adopt(arena, g_canonicalize_filename(path, NULL)) : NULL;
}

static void add_option(Builder *builder, const char *option, const char *value)
{
    if (!value)
        return;
    VEC_PUSH(builder->arena, &builder->launch.words, arena_printf(builder->arena, "--%s", option));
    VEC_PUSH(builder->arena, &builder->launch.words, value);
}

static void add_variable(Builder *builder, const char *name, const char *value)
{
    if (value)
        json_object_set_new(builder->launch.environment, name, json_string(value));
}

/* What the project's .env holds will be found again. */
static const char *from_shell(const char *option, const char *variable)
{
    return text_or(option, text_or(g_getenv(variable), NULL));
}

static bool add_database(Builder *builder, Error *error)
{
    const char *url = from_shell(builder->settings->db, "QUERENT_DB");
    DbTarget target = {0};
    if (url && !db_target_parse(&target, builder->arena, url, NULL, error))
        return false;
    add_option(builder, "project", builder->project->folder);
    add_option(builder, "db", target.location);
    if (from_shell(target.password, "QUERENT_DB_PASSWORD"))
        add_variable(builder, "QUERENT_DB_PASSWORD", "YOUR-PASSWORD");
    return true;
}

static void add_scope(Builder *builder)
{
    const Settings *settings = builder->settings;
    VEC_EACH (path, settings->semantic_files)
        add_option(builder, "semantic", absolute(builder->arena, path));
    VEC_EACH (glob, settings->scope.exclude)
        add_option(builder, "exclude", glob);
    VEC_EACH (name, settings->scope.include)
        add_option(builder, "include", name);
    VEC_EACH (name, settings->scope.allowed_functions)
        add_option(builder, "allow-function", name);
}

static void add_model(Builder *builder, const char *option, const char *spec)
{
    ModelSettings model = {0};
    project_model(&model, builder->project, spec, &(Error){0});
    bool is_file = spec && text_equal_folded(model.provider, "local") && model.model &&
                   file_exists(model.model);
    add_option(builder, option,
               is_file
                   ? arena_printf(builder->arena, "local:%s", absolute(builder->arena, model.model))
                   : spec);
    const char *key = llm_key_variable(model.provider);
    if (key && !text_list_has(&builder->project->environment.names, key) &&
        (g_getenv(key) || !model.api_key))
        add_variable(builder, key, "YOUR-KEY");
}

static void add_own_options(Builder *builder, const Command *command)
{
    EACH_PARAMETER (parameter, command->operation->parameters) {
        const json_t *value = json_object_get(command->arguments, parameter->name);
        if (value && !text_equal(parameter->name, "print_config"))
            add_option(builder, parameter_option(builder->arena, parameter),
                       text_or(json_string_value(value), json_text(builder->arena, value)));
    }
}

static bool check_databases(Runtime *runtime, const Task *task, Error *error)
{
    const Roster *roster = runtime_roster(runtime, error);
    Caller caller = caller_at_keyboard(PERMISSION_ADMIN);
    return roster && (roster->names.count > 1 ||
                      runtime_request(&(Request){0}, runtime, NULL, &caller, task, error));
}

bool relaunch_anywhere(Launch *out, Runtime *runtime, const Command *command, const Task *task,
                       Error *error)
{
    Arena *arena = task->arena;
    const Settings *settings = runtime_settings(runtime);
    if (!check_databases(runtime, task, error))
        return false;
    Builder builder = {arena,
                       {.environment = json_adopt(arena, json_object())},
                       runtime_project(runtime, error),
                       settings};
    VEC_PUSH(arena, &builder.launch.words, text_or(file_program_path(arena), "querent"));
    VEC_PUSH(arena, &builder.launch.words, command->operation->name);
    if (!add_database(&builder, error))
        return false;
    add_scope(&builder);
    add_model(&builder, "model", from_shell(settings->model, "QUERENT_MODEL"));
    add_model(&builder, "second-model", from_shell(settings->second_model, "QUERENT_SECOND_MODEL"));
    add_option(&builder, "base-url", from_shell(settings->base_url, "QUERENT_BASE_URL"));
    add_option(&builder, "now", settings->now);
    add_option(&builder, "date-order", settings->date_order);
    add_own_options(&builder, command);
    add_variable(&builder, "QUERENT_HOME", absolute(arena, from_shell(NULL, "QUERENT_HOME")));
    *out = builder.launch;
    VEC_EACH (word, out->words)
        if (!g_utf8_validate(word, -1, NULL))
            return error_set(error, ERROR_USAGE,
                             "\"%s\" is not UTF-8, which a client's settings must be", word);
    return true;
}
