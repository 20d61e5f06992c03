#include "api/connections.h"

#include "base/file.h"

bool connection_target(DbTarget *out, Arena *arena, const Project *project,
                       const ConnectionSettings *connection, Error *error)
{
    if (!db_target_parse(out, arena, connection->url, connection->name ? project->folder : NULL,
                         error))
        return false;
    out->date_order = connection->date_order;
    if (!db_target_is_local(out))
        out->password =
            environment_or(&project->environment, text_or(connection->password, out->password),
                           "QUERENT_DB_PASSWORD");
    return true;
}

typedef bool Kinship(const DbTarget *a, const DbTarget *b);

static StringList connections_that(Kinship *is_kin, Arena *arena, const Project *project,
                                   const DbTarget *target)
{
    Project own = project_in(project, arena);
    StringList all = project_connection_names(&own);
    StringList kin = {0};
    VEC_EACH (name, all) {
        ConnectionSettings known;
        DbTarget other;
        Error ignored;
        if (project_connection(&known, &own, name, &ignored) &&
            connection_target(&other, arena, &own, &known, &ignored) && is_kin(&other, target))
            VEC_PUSH(arena, &kin, name);
    }
    return kin;
}

StringList connections_to(Arena *arena, const Project *project, const DbTarget *target)
{
    return connections_that(db_target_same, arena, project, target);
}

static bool overlap(const DbTarget *a, const DbTarget *b)
{
    return db_target_is_within(a, b) || db_target_is_within(b, a);
}

/* A semantic model does not fit a part of its database, or more than it; but to go on without it
 * would drop its sensitive marks. */
static bool check_no_overlap(const Project *project, const DbTarget *target, Error *error)
{
    Arena *arena = project->arena;
    StringList names = connections_that(overlap, arena, project, target);
    if (!names.count ||
        !file_list_yaml(arena, file_join(arena, project->folder, "semantic_models")).count)
        return true;
    error_set(error, ERROR_CONFIG,
              "that database shares tables with the project's connection \"%s\", whose semantic "
              "model would not apply",
              names.items[0]);
    return error_hint(
        error, "Leave out --db to use that connection, or run the command outside the project.");
}

/* A grant of one of the project's connections must not open another database of the same name. */
static const char *unsaved_name(const Project *project, const DbTarget *target)
{
    StringList taken = project_connection_names(project);
    const char *name = db_target_title(project->arena, target);
    while (text_list_has(&taken, name))
        name = arena_printf(project->arena, "%s_", name);
    return name;
}

static bool check_direct(const Project *project, const ConnectionSettings *saved, Error *error)
{
    Arena *arena = project->arena;
    if (!saved->name || saved->direct ||
        file_list_yaml(arena, file_join(arena, project->folder, "agents")).count == 0)
        return true;
    error_set(error, ERROR_CONFIG,
              "the project has agent files, so connection \"%s\" is closed to direct use",
              saved->name);
    return error_hint(
        error,
        "This version cannot apply agents. To use the whole connection, give it \"direct: true\".");
}

static const char *given_url(const Project *project, const Settings *settings)
{
    return environment_or(&project->environment, settings->db, "QUERENT_DB");
}

bool connection_choose(Connection *out, const Project *project, const Settings *settings,
                       const char *name, Error *error)
{
    *out = (Connection){0};
    if (name && settings->db) {
        error_set(error, ERROR_USAGE, "both --db and the name \"%s\" are given", name);
        return error_hint(error, "Put a question or query of several words in quotes.");
    }
    ConnectionSettings saved = {.url = name ? NULL : given_url(project, settings)};
    if ((!saved.url && !project_connection(&saved, project, name, error)) ||
        !connection_target(&out->target, project->arena, project, &saved, error))
        return false;
    StringList same = connections_to(project->arena, project, &out->target);
    if (!saved.name && same.count && !project_connection(&saved, project, same.items[0], error))
        return false;
    out->target.date_order = text_or(settings->date_order, saved.date_order);
    out->is_saved = saved.name != NULL;
    out->name = saved.name ? saved.name : unsaved_name(project, &out->target);
    return saved.name ? check_direct(project, &saved, error)
                      : check_no_overlap(project, &out->target, error);
}

Roster roster_of(const Project *project, const Settings *settings)
{
    Roster roster = {.names = settings->db ? (StringList){0} : project_connection_names(project)};
    if (!given_url(project, settings))
        return roster;
    /* One that is at fault is listed all the same, so that using it reports the fault. */
    Connection given;
    connection_choose(&given, project, settings, NULL, &(Error){0});
    roster.given = text_or(given.name, "default");
    if (!text_list_has(&roster.names, roster.given))
        VEC_PUSH(project->arena, &roster.names, roster.given);
    return roster;
}

StringList roster_open_to(Arena *arena, const Roster *roster, const Caller *caller)
{
    StringList open = {0};
    VEC_EACH (name, roster->names)
        if (caller_may_use(caller, name))
            VEC_PUSH(arena, &open, name);
    return open;
}

const char *roster_default(const Roster *roster, const StringList *open)
{
    return open->count == 1 ? open->items[0] : text_or(roster->given, "default");
}

static bool refuse_name(Arena *arena, const char *name, const StringList *open, Error *error)
{
    if (name)
        error_set(error, ERROR_NOT_FOUND, "there is no database \"%s\"",
                  text_excerpt(arena, name, 100));
    else if (open->count)
        error_set(error, ERROR_USAGE, "there are several databases, and \"database\" names none");
    else
        error_set(error, ERROR_FORBIDDEN, "no database is open to you");
    return error_hint(error, "%s",
                      open->count ? text_suggest(arena, text_excerpt(arena, text_or(name, ""), 100),
                                                 open, "databases")
                                  : "Ask an admin for a grant.");
}

bool roster_resolve(const char **name, Arena *arena, const Roster *roster, const Caller *caller,
                    Error *error)
{
    const char *asked = text_or(*name, NULL);
    StringList open = roster_open_to(arena, roster, caller);
    const char *wanted = text_or(asked, roster_default(roster, &open));
    /* With no database at all, connection_choose says how to give one. */
    if (roster->names.count && !text_list_has(&open, wanted))
        return refuse_name(arena, asked, &open, error);
    *name = !roster->names.count || text_equal(wanted, roster->given) ? NULL : wanted;
    return true;
}
