/* The SQLite driver: connections and queries. */
#include "db/sqlite_internal.h"

#include "base/text.h"

#include <errno.h>
#include <unistd.h>

enum {
    STEPS_BETWEEN_CHECKS = 10000,
    LONGEST_VALUE = 256 << 20,
    LOCK_WAIT_MS = 5000,
    LOCK_POLL_MS = 10
};

typedef struct {
    sqlite3 *handle;
    const char *path;
    const Task *task;  /* of the call in progress */
    bool runs_own_sql; /* which the authorizer does not hold back */
} Connection;

/* SQLite's count of its memory, which nothing here reads, puts every allocation of every thread
 * behind one lock. It can be turned off only before SQLite is first used, by this file or another.
 */
__attribute__((constructor)) static void stop_counting_memory(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

/* A read-only connection still lets these through. Full-text tables ask for two pragmas themselves.
 */
static int authorize(void *payload, int action, const char *detail, G_GNUC_UNUSED const char *more,
                     G_GNUC_UNUSED const char *schema, G_GNUC_UNUSED const char *view)
{
    const Connection *connection = payload;
    if (action == SQLITE_PRAGMA)
        return connection->runs_own_sql || text_in_words(detail, "data_version page_size")
                   ? SQLITE_OK
                   : SQLITE_DENY;
    bool escapes = action == SQLITE_ATTACH || action == SQLITE_DETACH ||
                   action == SQLITE_TRANSACTION || action == SQLITE_SAVEPOINT;
    return escapes && !connection->runs_own_sql ? SQLITE_DENY : SQLITE_OK;
}

static int should_stop(void *payload)
{
    return task_should_stop(((Connection *)payload)->task);
}

static int wait_for_lock(void *payload, int attempts)
{
    g_usleep((gulong)LOCK_POLL_MS * 1000);
    return attempts < LOCK_WAIT_MS / LOCK_POLL_MS && !should_stop(payload);
}

static bool fail(const Connection *connection, Error *error)
{
    if (!task_check(connection->task, "the query", error))
        return false;
    const char *message = sqlite3_errmsg(connection->handle);
    switch (sqlite3_errcode(connection->handle)) {
    case SQLITE_NOTADB:
        error_set(error, ERROR_CONFIG, "\"%s\" is not a SQLite database", connection->path);
        return error_hint(error, "Give " DB_TARGET_FORMS ".");
    case SQLITE_BUSY:
        error_set(error, ERROR_CONNECTION, "\"%s\" is locked by another program", connection->path);
        return error_hint(error, "Try again once it has finished writing.");
    case SQLITE_TOOBIG:
        error_set(error, ERROR_LIMIT, "a value is larger than the limit of %d MB",
                  LONGEST_VALUE >> 20);
        return error_hint(error, "Select a part of it.");
    case SQLITE_ERROR:
    case SQLITE_MISMATCH:
    case SQLITE_AUTH: return error_set(error, ERROR_DATABASE, "%s", message);
    default:
        error_set(error, ERROR_IO, "could not read \"%s\": %s", connection->path, message);
        return error_hint(error, "Check the file with SQLite's PRAGMA integrity_check.");
    }
}

static void close_connection(void *opaque)
{
    Connection *connection = opaque;
    sqlite3_close(connection->handle);
    g_free(connection);
}

static void *open_connection(const DbTarget *target, const Task *task, Error *error)
{
    Connection *connection = g_new0(Connection, 1);
    *connection = (Connection){.path = target->location, .task = task};
    bool is_folder = g_file_test(target->location, G_FILE_TEST_IS_DIR);
    if (is_folder || access(target->location, R_OK) != 0 ||
        sqlite3_open_v2(target->location, &connection->handle,
                        SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL)) {
        error_set(error, ERROR_CONFIG, "could not open the database \"%s\": %s", target->location,
                  g_strerror(is_folder ? EISDIR : errno));
        error_hint(error, "Give " DB_TARGET_FORMS ".");
        close_connection(connection);
        return NULL;
    }
    sqlite3 *handle = connection->handle;
    sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_limit(handle, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
    sqlite3_set_authorizer(handle, authorize, connection);
    sqlite3_progress_handler(handle, STEPS_BETWEEN_CHECKS, should_stop, connection);
    sqlite3_busy_handler(handle, wait_for_lock, connection);
    return connection;
}

static bool is_usable(void *opaque)
{
    int replaced = 0;
    sqlite3_file_control(((Connection *)opaque)->handle, "main", SQLITE_FCNTL_HAS_MOVED, &replaced);
    return !replaced;
}

static bool discover(Catalog *catalog, void *opaque, const Task *task, Error *error)
{
    Connection *connection = opaque;
    connection->task = task;
    connection->runs_own_sql = true;
    /* One transaction gives one version of the schema, and takes the file's lock only once. */
    bool found = (sqlite3_exec(connection->handle, "BEGIN", NULL, NULL, NULL) == SQLITE_OK &&
                  sqlite_read_catalog(catalog, connection->handle)) ||
                 fail(connection, error);
    sqlite3_exec(connection->handle, "ROLLBACK", NULL, NULL, NULL);
    connection->runs_own_sql = false;
    return found && task_check(task, "reading the schema", error);
}

/* Holds the text of a cell that SQLite does not hold as UTF-8 itself. */
typedef struct {
    char number[VALUE_NUMBER_SIZE];
    char *converted;
} Cell;

static char *to_hexadecimal(const unsigned char *bytes, size_t size)
{
    char *text = g_malloc(2 * size + sizeof "\\x");
    char *out = g_stpcpy(text, "\\x");
    for (size_t i = 0; i < size; i++) {
        *out++ = "0123456789abcdef"[bytes[i] >> 4];
        *out++ = "0123456789abcdef"[bytes[i] & 15];
    }
    *out = '\0';
    return text;
}

static bool is_ascii(const char *text, size_t length)
{
    uint64_t seen = 0;
    size_t i = 0;
    for (uint64_t bytes = 0; i + sizeof bytes <= length; i += sizeof bytes) {
        memcpy(&bytes, text + i, sizeof bytes);
        seen |= bytes;
    }
    for (; i < length; i++)
        seen |= (unsigned char)text[i];
    return !(seen & 0x8080808080808080);
}

static bool is_valid_text(const char *text, size_t length)
{
    for (const char *end = text + length, *stop;
         !g_utf8_validate_len(text, (size_t)(end - text), &stop);) {
        if (*stop)
            return false;
        text = stop + 1;
    }
    return true;
}

static Value read_value(sqlite3_value *value, Cell *cell)
{
    g_clear_pointer(&cell->converted, g_free);
    switch (sqlite3_value_type(value)) {
    case SQLITE_NULL: return value_of_text(VALUE_NULL, "");
    case SQLITE_INTEGER: return value_of_integer(sqlite3_value_int64(value), cell->number);
    case SQLITE_FLOAT: return value_of_float(sqlite3_value_double(value), cell->number);
    case SQLITE_BLOB: {
        const unsigned char *bytes = sqlite3_value_blob(value);
        cell->converted = to_hexadecimal(bytes, (size_t)sqlite3_value_bytes(value));
        return value_of_text(VALUE_TEXT, cell->converted);
    }
    default: {
        const char *text = (const char *)sqlite3_value_text(value);
        uint32_t length = (uint32_t)sqlite3_value_bytes(value);
        if (is_ascii(text, length) || is_valid_text(text, length))
            return (Value){text, length, VALUE_TEXT};
        cell->converted = g_utf8_make_valid(text, length);
        return value_of_text(VALUE_TEXT, cell->converted);
    }
    }
}

static bool fetch(Connection *connection, sqlite3_stmt *statement, RowSink *sink, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    /* The first step prepares the statement again if the schema has changed. */
    int step = sqlite3_step(statement);
    if (step != SQLITE_ROW && step != SQLITE_DONE)
        return fail(connection, error);
    ResultColumns columns = {0};
    for (int i = 0; i < sqlite3_column_count(statement); i++)
        VEC_PUSH(arena, &columns, (ResultColumn){.name = sqlite3_column_name(statement, i)});
    Value *values = ARENA_ARRAY(arena, Value, columns.count);
    Cell *cells = ARENA_ARRAY(arena, Cell, columns.count);
    SinkVerdict verdict = sink->begin(sink, &columns, error) ? SINK_MORE : SINK_FAILED;
    while (verdict == SINK_MORE && step == SQLITE_ROW) {
        for (size_t i = 0; i < columns.count; i++)
            values[i] = read_value(sqlite3_column_value(statement, (int)i), &cells[i]);
        verdict = sink->row(sink, values, error);
        step = verdict == SINK_MORE ? sqlite3_step(statement) : SQLITE_DONE;
    }
    for (size_t i = 0; i < columns.count; i++)
        g_free(cells[i].converted);
    return verdict != SINK_FAILED && (step == SQLITE_DONE || fail(connection, error));
}

static bool run(void *opaque, const char *sql, RowSink *sink, const Task *task, Error *error)
{
    Connection *connection = opaque;
    connection->task = task;
    g_autoptr(sqlite3_stmt) statement = NULL;
    const char *rest = NULL;
    if (sqlite3_prepare_v2(connection->handle, sql, -1, &statement, &rest) != SQLITE_OK)
        return fail(connection, error);
    if (!statement || *rest || !sqlite3_stmt_readonly(statement))
        return error_set(error, ERROR_DATABASE, "only a single read-only statement can be run");
    return fetch(connection, statement, sink, error);
}

static void hold_snapshot(void *opaque)
{
    static const Task NO_LIMITS;
    Connection *connection = opaque;
    connection->task = &NO_LIMITS;
    connection->runs_own_sql = true;
    sqlite3_exec(connection->handle, "BEGIN", NULL, NULL, NULL);
    connection->runs_own_sql = false;
}

const DbDriver DB_SQLITE = {&SQL_SQLITE, open_connection, close_connection, is_usable, discover,
                            run,         hold_snapshot};
