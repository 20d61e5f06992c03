#include "query/audit_log.h"

#include "base/text.h"

#define COLUMNS                                                                        \
    "ran_at, id, caller, caller_name, face, database_name, kind, outcome, row_count, " \
    "microseconds, query"
#define PRUNED_AT_ONCE 2000

enum { COLUMN_COUNT = 11, ROWS_PER_INSERT = 8, PAGE_CHARACTERS = 4 << 20 };

static const double YIELD_SECONDS = 0.002;

/* A name from the system may be in any encoding, and one that the state refused would hold up every
 * entry after it. */
static const char *valid(Arena *arena, const char *name)
{
    return g_utf8_validate(name, -1, NULL) ? name : arena_adopt(arena, g_utf8_make_valid(name, -1));
}

static const char *insert_sql(Arena *arena, size_t rows)
{
    GString *sql = g_string_append(arena_string(arena), "INSERT INTO audit (" COLUMNS ") VALUES (");
    for (size_t i = 0; i < rows * COLUMN_COUNT; i++)
        g_string_append_printf(sql, "%s$%zu", i % COLUMN_COUNT ? ", " : i ? "), (" : "", i + 1);
    return g_string_append(sql, ") ON CONFLICT DO NOTHING")->str;
}

static void put_row(const char **row, Arena *arena, const AuditEntry *entry)
{
    const char *values[COLUMN_COUNT] = {store_integer(arena, entry->ran_at),
                                        store_integer(arena, entry->id),
                                        entry->caller,
                                        valid(arena, entry->caller_name),
                                        entry->face,
                                        valid(arena, entry->database),
                                        entry->kind,
                                        entry->outcome,
                                        store_integer(arena, entry->rows),
                                        store_integer(arena, entry->microseconds),
                                        valid(arena, entry->sql)};
    memcpy(row, values, sizeof values);
}

static AuditEntry entry_of(const char *const *row)
{
    return (AuditEntry){store_to_integer(row[0]),
                        store_to_integer(row[1]),
                        row[2],
                        row[3],
                        row[4],
                        row[5],
                        row[6],
                        row[7],
                        store_to_integer(row[8]),
                        store_to_integer(row[9]),
                        row[10]};
}

bool audit_log_append(const Task *task, Store *store, const AuditEntries *entries, Error *error)
{
    Arena *arena = task->arena;
    const char **values = ARENA_ARRAY(arena, const char *, entries->count *COLUMN_COUNT);
    for (size_t i = 0; i < entries->count; i++)
        put_row(values + i * COLUMN_COUNT, arena, &entries->items[i]);
    const char *many = insert_sql(arena, ROWS_PER_INSERT);
    const char *one = insert_sql(arena, 1);
    VEC(StateStatement) inserts = {0};
    for (size_t done = 0, rows = 0; done < entries->count; done += rows) {
        rows = entries->count - done >= ROWS_PER_INSERT ? ROWS_PER_INSERT : 1;
        VEC_PUSH(arena, &inserts,
                 (StateStatement){rows > 1 ? many : one, values + done * COLUMN_COUNT,
                                  rows * COLUMN_COUNT});
    }
    return store_write(NULL, task, store, inserts.items, inserts.count, error);
}

/* Only the conditions in use are written, so that both engines choose the index that suits. */
static StateStatement search_for(Arena *arena, const char *columns, const AuditSearch *search,
                                 size_t limit)
{
    StringList values = {0};
    GString *sql = arena_string(arena);
    g_string_printf(sql, "SELECT %s FROM audit WHERE ran_at >= $1 AND (ran_at, id) < ($2, $3)",
                    columns);
    VEC_PUSH(arena, &values, store_integer(arena, search->since));
    VEC_PUSH(arena, &values, store_integer(arena, search->before));
    VEC_PUSH(arena, &values, store_integer(arena, search->before_id));
    if (search->caller_name) {
        VEC_PUSH(arena, &values, search->caller_name);
        g_string_append_printf(sql, " AND caller_name = $%zu", values.count);
    }
    if (search->database) {
        VEC_PUSH(arena, &values, search->database);
        g_string_append_printf(sql, " AND database_name = $%zu", values.count);
    }
    VEC_PUSH(arena, &values, store_integer(arena, (int64_t)limit));
    g_string_append_printf(sql, " ORDER BY ran_at DESC, id DESC LIMIT $%zu", values.count);
    return (StateStatement){sql->str, values.items, values.count};
}

bool audit_log_read(AuditEntries *out, bool *has_more, const Task *task, Store *store,
                    const AuditSearch *search, Error *error)
{
    Arena *arena = task->arena;
    StateRows rows;
    if (!store_read(&rows, task, store,
                    search_for(arena, "LENGTH(query)", search, search->limit + 1), error))
        return false;
    size_t fitting = 0;
    for (int64_t length = 0; fitting < MIN(rows.count, search->limit) && length < PAGE_CHARACTERS;)
        length += store_to_integer(rows.items[fitting++][0]);
    if (!store_read(&rows, task, store, search_for(arena, COLUMNS, search, fitting + 1), error))
        return false;
    *out = (AuditEntries){0};
    *has_more = fitting && rows.count > fitting;
    for (size_t i = 0; i < MIN(rows.count, fitting); i++)
        VEC_PUSH(arena, out, entry_of(rows.items[i]));
    return true;
}

bool audit_log_prune(size_t *removed, const Task *task, Store *store, int64_t before, Error *error)
{
    StateStatement prune = STORE_SQL(
        "DELETE FROM audit WHERE (ran_at, id) IN (SELECT ran_at, id FROM audit WHERE ran_at < $1 "
        "ORDER BY ran_at, id LIMIT " G_STRINGIFY(PRUNED_AT_ONCE) ") RETURNING 1",
        store_integer(task->arena, before));
    for (*removed = 0;; task_sleep(task, YIELD_SECONDS)) {
        g_autoptr(Arena) arena = arena_new();
        Task step = *task;
        step.arena = arena;
        StateRows rows;
        if (!task_check(task, "pruning", error) ||
            !store_write(&rows, &step, store, &prune, 1, error))
            return false;
        *removed += rows.count;
        if (rows.count < PRUNED_AT_ONCE)
            return true;
    }
}
