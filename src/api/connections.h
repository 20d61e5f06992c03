/* Which database a name means: the one given with --db or QUERENT_DB, or one of a project's. */
#pragma once

#include "account/caller.h"
#include "config/project.h"
#include "db/target.h"
#include "guard/scope.h"

/* The options that every face takes. Any may be NULL, empty or 0; all must outlive the runtime. */
typedef struct {
    const char *db, *project, *model, *second_model, *base_url, *now, *date_order;
    StringList semantic_files;
    ScopeRules scope;
    bool marks_only;           /* see ArtifactSources */
    const char *default_model; /* when neither an option nor the project names one */
    size_t max_rows;           /* these two take the place of the policy's */
    double timeout_seconds;
    bool keeps_trail;
} Settings;

typedef struct {
    const char *name; /* the project's for it, or else that of its file or database */
    bool is_saved;    /* in the project */
    DbTarget target;
} Connection;

/* The databases that can be named. */
typedef struct {
    StringList names;
    const char *given; /* the name of the one in --db or QUERENT_DB, or NULL */
} Roster;

/* Where a connection's settings lead, with its password from wherever that is kept. */
bool connection_target(DbTarget *out, Arena *arena, const Project *project,
                       const ConnectionSettings *connection, Error *error);

/* The project's connections that lead to `target`: its policy holds however a database is named. */
StringList connections_to(Arena *arena, const Project *project, const DbTarget *target);

/* The connection called `name`; for NULL, the one that is given or else the project's default. It
 * is in the project's arena. */
bool connection_choose(Connection *out, const Project *project, const Settings *settings,
                       const char *name, Error *error);

/* In the project's arena. */
Roster roster_of(const Project *project, const Settings *settings);

StringList roster_open_to(Arena *arena, const Roster *roster, const Caller *caller);

/* The name that stands when a caller to whom those are `open` gives none. It may not be among them.
 */
const char *roster_default(const Roster *roster, const StringList *open);

/* Turns the name that a caller gave, or NULL, into what connection_choose takes. A database that
 * they have no grant of reads the same as one that does not exist. */
bool roster_resolve(const char **name, Arena *arena, const Roster *roster, const Caller *caller,
                    Error *error);
