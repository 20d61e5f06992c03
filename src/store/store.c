#include "store/store.h"

#include "base/calendar.h"
#include "base/digest.h"
#include "base/embedded.h"
#include "base/file.h"
#include "base/module.h"
#include "base/text.h"
#include "store/identity.h"
#include "store/state_file.h"

/* Longer than a wait for a lock, so that only a server that has gone silent reaches it. */
enum { LONGEST_SECONDS = 3 * STATE_LOCK_SECONDS, KEY_LENGTH = 20 };

struct Store {
    DbTarget target;
    const char *root; /* the folder that moves with a state file; NULL for a server */
    bool has_bad_url;
    GMutex lock;
    const StateDriver *driver;
    void *connection; /* NULL until first used, and after a failure */
    bool is_current;  /* it is known to have had every migration */
};

/* One use of the store, under its lock. */
typedef struct {
    Store *store;
    Task task;
    Error *error;
    StateRows rows;
    bool may_have_committed;
} Visit;

static void disconnect(Store *store)
{
    if (store->connection)
        store->driver->close(g_steal_pointer(&store->connection));
    store->is_current = false;
}

static void close_store(void *opaque)
{
    Store *store = opaque;
    disconnect(store);
    g_mutex_clear(&store->lock);
}

Store *store_new(Arena *arena, const char *folder, const char *url)
{
    Store *store = ARENA_NEW(arena, Store);
    if (url) {
        store->has_bad_url = !db_target_parse(&store->target, arena, url, NULL, &(Error){0}) ||
                             store->target.engine != ENGINE_POSTGRES;
    } else {
        store->driver = &STATE_FILE;
        store->target.location = file_join(arena, folder, "state.db");
        store->root = arena_adopt(arena, g_path_get_dirname(folder));
    }
    g_mutex_init(&store->lock);
    return arena_defer(arena, close_store, store);
}

Store *store_twin(Arena *arena, const Store *store)
{
    Store *twin = ARENA_NEW(arena, Store);
    *twin = (Store){store->target, store->root, store->has_bad_url,
                    .driver = store->root ? &STATE_FILE : NULL};
    g_mutex_init(&twin->lock);
    return arena_defer(arena, close_store, twin);
}

static bool load_driver(Store *store, Error *error)
{
    if (store->has_bad_url) {
        error_set(error, ERROR_CONFIG, "\"state\" in querent.yaml must be a postgres:// URL");
        return error_hint(error, "Leave it out to keep the state in the project's own folder.");
    }
    const ServerDrivers *module = store->driver ? NULL : module_load("postgres", error);
    if (module)
        store->driver = module->state;
    return store->driver != NULL;
}

static StateOutcome run(StateRows *rows, Visit *visit, StateStatement statement)
{
    const Store *store = visit->store;
    return store->driver->run(rows ? rows : &(StateRows){0}, store->connection, statement,
                              &visit->task, visit->error);
}

static StateOutcome run_script(Visit *visit, const char *script)
{
    return run(NULL, visit, (StateStatement){.sql = script});
}

/* Commits after success. Otherwise rolls back if the connection is of further use, keeping the
 * first error. */
static StateOutcome end_transaction(Visit *visit, StateOutcome outcome)
{
    if (outcome == STATE_DONE)
        return run_script(visit, "COMMIT");
    if (outcome == STATE_ABSENT || outcome == STATE_READ_ONLY)
        run_script(&(Visit){visit->store, visit->task, .error = &(Error){0}}, "ROLLBACK");
    return outcome;
}

static StateOutcome read_rows(StateRows *rows, Visit *visit, StateStatement query)
{
    StateOutcome outcome = run_script(visit, visit->store->driver->begin_reading);
    return end_transaction(visit, outcome == STATE_DONE ? run(rows, visit, query) : outcome);
}

static const StateStatement APPLIED = {.sql = "SELECT name FROM migrations"};

static bool is_migration(const EmbeddedFile *file)
{
    return g_str_has_prefix(file->path, "store/migrations/");
}

static size_t count_migrations(void)
{
    size_t count = 0;
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++)
        count += is_migration(file);
    return count;
}

/* Applies, in one transaction, each numbered migration that the state has not had. */
static StateOutcome migrate(Visit *visit)
{
    const StateDriver *driver = visit->store->driver;
    const char *opening = arena_printf(
        visit->task.arena, "%s; %s; CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)",
        driver->begin_writing, driver->create_namespace);
    StateRows applied = {0};
    StateOutcome outcome = run_script(visit, opening);
    if (outcome == STATE_DONE)
        outcome = run(&applied, visit, APPLIED);
    size_t number = 0;
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path && outcome == STATE_DONE; file++)
        if (is_migration(file) && ++number > applied.count &&
            (outcome = run_script(visit, file->text)) == STATE_DONE)
            outcome = run(NULL, visit, STORE_SQL("INSERT INTO migrations VALUES ($1)", file->path));
    return end_transaction(visit, outcome);
}

/* Connects and migrates. Takes no lock for writing unless there is a migration to apply. */
static StateOutcome make_current(Visit *visit, bool may_create)
{
    Store *store = visit->store;
    StateOutcome outcome = store->connection
                               ? STATE_DONE
                               : store->driver->open(&store->connection, &store->target, may_create,
                                                     &visit->task, visit->error);
    if (outcome != STATE_DONE || store->is_current)
        return outcome;
    StateRows applied = {0};
    outcome = read_rows(&applied, visit, APPLIED);
    if (applied.count > count_migrations()) {
        error_set(visit->error, ERROR_CONFIG, "\"%s\" was written by a newer version of Querent",
                  store->target.location);
        error_hint(visit->error, "Upgrade Querent.");
        return STATE_FAILED;
    }
    if (outcome == STATE_DONE ? applied.count < count_migrations()
                              : outcome == STATE_ABSENT && may_create)
        outcome = migrate(visit);
    store->is_current = outcome == STATE_DONE;
    return outcome;
}

/* State that cannot be migrated is read as it stands: a table that it lacks has no rows. */
static StateOutcome try_reading(Visit *visit, const StateStatement *query,
                                G_GNUC_UNUSED size_t count)
{
    StateOutcome outcome = make_current(visit, false);
    if (outcome == STATE_DONE || outcome == STATE_READ_ONLY)
        outcome = read_rows(&visit->rows, visit, *query);
    return outcome == STATE_ABSENT && !visit->store->is_current ? STATE_DONE : outcome;
}

static StateOutcome begin_writing(Visit *visit, bool must_sync)
{
    const Store *store = visit->store;
    const char *script = store->driver->begin_writing;
    if (store->driver == &STATE_FILE)
        state_file_prepare_write(store->connection, must_sync);
    else if (!must_sync)
        script = arena_printf(visit->task.arena, "%s; SET LOCAL synchronous_commit = off", script);
    return run_script(visit, script);
}

static StateOutcome transact(Visit *visit, const StateStatement *statements, size_t count,
                             bool must_sync)
{
    StateOutcome outcome = make_current(visit, true);
    if (outcome == STATE_DONE)
        outcome = begin_writing(visit, must_sync);
    for (size_t i = 0; i < count && outcome == STATE_DONE; i++)
        outcome = run(&visit->rows, visit, statements[i]);
    visit->may_have_committed = outcome == STATE_DONE;
    return outcome == STATE_DONE ? run_script(visit, "COMMIT") : outcome;
}

static StateOutcome try_writing(Visit *visit, const StateStatement *statements, size_t count)
{
    return transact(visit, statements, count, true);
}

static StateOutcome try_jotting(Visit *visit, const StateStatement *statements, size_t count)
{
    return transact(visit, statements, count, false);
}

typedef StateOutcome Attempt(Visit *visit, const StateStatement *statements, size_t count);

/* Tries once more on a new connection if the old one was lost, unless that could write twice. */
static bool use(StateRows *out, const Task *task, Store *store, Attempt *attempt,
                const StateStatement *statements, size_t count, Error *error)
{
    HOLD_LOCK(&store->lock);
    if (!load_driver(store, error))
        return false;
    for (bool may_retry = true;; may_retry = false) {
        Visit visit = {store, task_within(task, LONGEST_SECONDS), .error = error};
        StateOutcome outcome = attempt(&visit, statements, count);
        if (outcome == STATE_DONE) {
            *out = visit.rows;
            return true;
        }
        disconnect(store);
        if (outcome == STATE_LOST && visit.may_have_committed)
            return error_hint(error, "The change may have been saved. Look before you repeat it.");
        if (outcome != STATE_LOST || !may_retry)
            return false;
    }
}

StateStatement store_keep(Arena *arena, StateStatement statement)
{
    size_t size = statement.count * sizeof *statement.parameters;
    statement.parameters = memcpy(arena_alloc(arena, size), statement.parameters, size);
    return statement;
}

bool store_read(StateRows *out, const Task *task, Store *store, StateStatement query, Error *error)
{
    return use(out, task, store, try_reading, &query, 1, error);
}

bool store_write(StateRows *out, const Task *task, Store *store, const StateStatement *statements,
                 size_t count, Error *error)
{
    return use(out ? out : &(StateRows){0}, task, store, try_writing, statements, count, error);
}

bool store_jot(const Task *task, Store *store, const StateStatement *statements, size_t count,
               Error *error)
{
    return use(&(StateRows){0}, task, store, try_jotting, statements, count, error);
}

const char *store_database_key(Arena *arena, const Store *store, const DbTarget *target,
                               const Catalog *catalog)
{
    const char *identity = identity_of(arena, target, catalog, store->root);
    return arena_strndup(arena, digest_text(arena, identity), KEY_LENGTH);
}

const char *store_timestamp_of(Arena *arena, int64_t microseconds)
{
    g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
    g_autoptr(GDateTime) moment = g_date_time_add(epoch, microseconds);
    return calendar_format(arena, moment, "%Y-%m-%dT%H:%M:%S.%fZ");
}

const char *store_timestamp(Arena *arena)
{
    return store_timestamp_of(arena, g_get_real_time());
}

const char *store_engine(const Store *store)
{
    return store->root ? "sqlite" : "postgres";
}

bool store_check(const Task *task, Store *store, Error *error)
{
    return store_read(&(StateRows){0}, task, store, APPLIED, error);
}

const char *store_integer(Arena *arena, int64_t number)
{
    char digits[VALUE_NUMBER_SIZE];
    return arena_strdup(arena, value_of_integer(number, digits).text);
}

int64_t store_to_integer(const char *column)
{
    return column ? g_ascii_strtoll(column, NULL, 10) : 0;
}
