/* A query runs between START TRANSACTION READ ONLY and ROLLBACK. Under a snapshot the transaction
 * stays open, until a query fails or is cancelled, which on Trino aborts it.
 *
 * Such a transaction stops writes, DDL and CALL. It does not stop statements about the session, or
 * table functions, which can hand any text to another database. Those are never sent. */
#include "db/trino/trino.h"

#include "base/text.h"
#include "sql/lexer.h"

enum { WIND_DOWN_S = 2 };

typedef struct {
    Arena *arena;
    RowSink *sink;
    TrinoZones zones;
    ResultColumns columns;
    VEC(const TrinoType *) types;
    bool begun;
} Fetch;

static bool is_plain_query(Arena *arena, const char *sql)
{
    if (!g_utf8_validate(sql, -1, NULL))
        return false;
    SqlTokens tokens = sql_tokenize(arena, &SQL_TRINO, sql);
    for (const SqlToken *token = tokens.items; token->kind != TOKEN_END; token++)
        if (token->kind == TOKEN_INVALID ||
            (sql_token_is(token, "TABLE") && sql_token_is(token + 1, "(")))
            return false;
    const SqlToken *first = tokens.items;
    if (sql_token_is(first, "WITH") && text_in_words(first[1].key, "SESSION FUNCTION"))
        return text_in_words(first[2].key, "AS ("); /* then it is only the name of a CTE */
    return text_in_words(first->key, "SELECT WITH VALUES TABLE (");
}

static bool begin_rows(Fetch *fetch, const json_t *columns, Error *error)
{
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const json_t *column = json_array_get(columns, i);
        const TrinoType *type = trino_type(fetch->arena, json_object_get(column, "typeSignature"));
        const char *name = arena_strdup(fetch->arena, text_or(json_get_text(column, "name"), ""));
        VEC_PUSH(fetch->arena, &fetch->types, type);
        VEC_PUSH(fetch->arena, &fetch->columns,
                 (ResultColumn){name, DATA_TYPE(trino_type_kind(type))});
    }
    fetch->begun = true;
    return fetch->sink->begin(fetch->sink, &fetch->columns, error);
}

static SinkVerdict fail_shape(Error *error)
{
    error_set(error, ERROR_CONNECTION, "Trino sent rows in a form that was not asked for");
    error_hint(error, "Check any proxy that stands before it.");
    return SINK_FAILED;
}

static SinkVerdict deliver(Fetch *fetch, const json_t *rows, Error *error)
{
    g_autoptr(Arena) page_arena = arena_new();
    Value *values = ARENA_ARRAY(page_arena, Value, fetch->types.count);
    SinkVerdict verdict = SINK_MORE;
    for (size_t at = 0; at < json_array_size(rows) && verdict == SINK_MORE; at++) {
        const json_t *row = json_array_get(rows, at);
        if (json_array_size(row) != fetch->types.count)
            return fail_shape(error);
        for (size_t i = 0; i < fetch->types.count; i++)
            values[i] = trino_value(page_arena, fetch->types.items[i], json_array_get(row, i),
                                    &fetch->zones);
        verdict = fetch->sink->row(fetch->sink, values, error);
    }
    return verdict;
}

/* The sink is begun as late as can be, since until then a lost query can be run again. */
static SinkVerdict read_page(void *opaque, const json_t *page, Error *error)
{
    Fetch *fetch = opaque;
    const json_t *rows = json_object_get(page, "data");
    const json_t *columns = json_object_get(page, "columns");
    if (!json_array_size(rows) && !json_is_object(rows) && json_get_text(page, "nextUri"))
        return SINK_MORE;
    if (json_is_object(rows) || (!fetch->begun && !json_array_size(columns)))
        return fail_shape(error);
    if (!fetch->begun && !begin_rows(fetch, columns, error))
        return SINK_FAILED;
    return deliver(fetch, rows, error);
}

static bool begin_transaction(TrinoConnection *connection, const Task *task, Error *error)
{
    if (connection->transaction)
        return true;
    if (trino_execute(connection, "START TRANSACTION READ ONLY", NULL, NULL, task, error) ==
        SINK_FAILED)
        return false;
    if (connection->transaction)
        return true;
    error_set(error, ERROR_CONFIG, "%s did not start a read-only transaction", connection->service);
    return error_hint(error, "Let any proxy before it pass on the X-Trino headers.");
}

/* If this fails, the server ends the transaction once it has been idle for some minutes. */
void trino_end_transaction(TrinoConnection *connection)
{
    if (!connection->transaction)
        return;
    Task grace = task_within(&(Task){0}, WIND_DOWN_S);
    trino_execute(connection, "ROLLBACK", NULL, NULL, &grace, &(Error){0});
    g_clear_pointer(&connection->transaction, g_free);
}

bool trino_run(void *opaque, const char *sql, RowSink *sink, const Task *task, Error *error)
{
    TrinoConnection *connection = opaque;
    g_autoptr(Arena) arena = arena_new();
    if (!is_plain_query(arena, sql)) {
        error_set(error, ERROR_DATABASE, "cannot run anything but a query on Trino");
        return error_hint(error, "Write a SELECT that calls no table function.");
    }
    Fetch fetch = {.arena = arena, .sink = sink, .zones = trino_zones(arena, connection->zone)};
    SinkVerdict verdict = begin_transaction(connection, task, error)
                              ? trino_execute(connection, sql, read_page, &fetch, task, error)
                              : SINK_FAILED;
    if (verdict != SINK_MORE || !connection->holds_snapshot)
        trino_end_transaction(connection);
    return verdict != SINK_FAILED;
}
