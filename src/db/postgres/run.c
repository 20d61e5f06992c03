/* A query travels with its transaction in one pipeline, and so costs one round trip:
 *
 *   BEGIN READ ONLY | settings | the query | sync | ROLLBACK | sync
 *
 * The settings are local to the transaction, so they hold behind a connection pooler too.
 * Under a snapshot the transaction stays open, and each query gets a savepoint in its place. */
#include "db/postgres/postgres.h"

#include "base/calendar.h"
#include "base/text.h"

#include <stdlib.h>

enum { LOCK_TIMEOUT_MS = 5000, WIND_DOWN_S = 2, SYNCS = 2 };

static const char SETTINGS[] =
    "SELECT pg_catalog.set_config('statement_timeout', $1, true),"
    " pg_catalog.set_config('lock_timeout', $2, true), pg_catalog.set_config('TimeZone', $3, true),"
    " pg_catalog.set_config('DateStyle', 'ISO', true),"
    " pg_catalog.set_config('IntervalStyle', 'postgres', true),"
    " pg_catalog.set_config('extra_float_digits', '3', true),"
    " pg_catalog.set_config('bytea_output', 'hex', true), pg_catalog.set_config('jit', 'off', "
    "true),"
    " pg_catalog.set_config('standard_conforming_strings', 'on', true)";

static const struct {
    Oid oid;
    TypeKind kind;
} TYPES[] = {
    {16, TYPE_BOOLEAN},     {17, TYPE_BINARY},         {18, TYPE_TEXT},       {19, TYPE_TEXT},
    {20, TYPE_INTEGER},     {21, TYPE_INTEGER},        {23, TYPE_INTEGER},    {25, TYPE_TEXT},
    {26, TYPE_INTEGER},     {114, TYPE_JSON},          {700, TYPE_FLOAT},     {701, TYPE_FLOAT},
    {1042, TYPE_TEXT},      {1043, TYPE_TEXT},         {1082, TYPE_DATE},     {1083, TYPE_TIME},
    {1114, TYPE_TIMESTAMP}, {1184, TYPE_TIMESTAMP_TZ}, {1186, TYPE_INTERVAL}, {1266, TYPE_TIME},
    {1700, TYPE_DECIMAL},   {2950, TYPE_UUID},         {3802, TYPE_JSON},
};

typedef struct {
    char text[64];
} Cell;

typedef struct {
    PgConnection *connection;
    Arena *arena;
    RowSink *sink;
    ResultColumns columns;
    Value *values;
    Cell *cells;
    bool begun;
    unsigned syncs_left;
    int statements_before_query;
} Fetch;

static TypeKind kind_of(Oid oid)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (TYPES[i].oid == oid)
            return TYPES[i].kind;
    return TYPE_OTHER;
}

/* "2026-01-02 03:04:05+00" becomes "2026-01-02T03:04:05+00:00". Infinities and BC stay as they are.
 */
static Value iso_timestamp(Value value, Cell *cell)
{
    if (!calendar_starts_with_date(value.text) || g_str_has_suffix(value.text, "BC"))
        return value;
    bool zone_lacks_minutes = strchr("+-", value.text[value.length - 3]);
    g_snprintf(cell->text, sizeof cell->text, "%s%s", value.text, zone_lacks_minutes ? ":00" : "");
    cell->text[CALENDAR_DATE_LENGTH] = 'T';
    return value_of_text(VALUE_TEXT, cell->text);
}

static Value read_value(const PGresult *result, int column, TypeKind kind, Cell *cell)
{
    Value value = {PQgetvalue(result, 0, column), (uint32_t)PQgetlength(result, 0, column),
                   VALUE_TEXT};
    if (PQgetisnull(result, 0, column))
        return value_of_text(VALUE_NULL, "");
    switch (kind) {
    case TYPE_BOOLEAN: return value_of_text(VALUE_BOOLEAN, *value.text == 't' ? "true" : "false");
    case TYPE_TIMESTAMP:
    case TYPE_TIMESTAMP_TZ: return iso_timestamp(value, cell);
    case TYPE_INTEGER: value.kind = VALUE_INTEGER; break;
    case TYPE_DECIMAL: value.kind = VALUE_DECIMAL; break;
    case TYPE_FLOAT: value.kind = VALUE_FLOAT; break;
    default: break;
    }
    return value;
}

static bool begin_rows(Fetch *fetch, const PGresult *result, Error *error)
{
    for (int i = 0; i < PQnfields(result); i++)
        VEC_PUSH(fetch->arena, &fetch->columns,
                 (ResultColumn){PQfname(result, i), DATA_TYPE(kind_of(PQftype(result, i)))});
    fetch->values = ARENA_ARRAY(fetch->arena, Value, fetch->columns.count);
    fetch->cells = ARENA_ARRAY(fetch->arena, Cell, fetch->columns.count);
    fetch->begun = true;
    return fetch->sink->begin(fetch->sink, &fetch->columns, error);
}

static SinkVerdict deliver(Fetch *fetch, const PGresult *result, Error *error)
{
    if (!fetch->begun && !begin_rows(fetch, result, error))
        return SINK_FAILED;
    if (PQntuples(result) == 0)
        return SINK_MORE;
    for (size_t i = 0; i < fetch->columns.count; i++)
        fetch->values[i] =
            read_value(result, (int)i, fetch->columns.items[i].type.kind, &fetch->cells[i]);
    return fetch->sink->row(fetch->sink, fetch->values, error);
}

static bool fail_statement(Fetch *fetch, const PGresult *result, const Task *task, Error *error)
{
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (!task_check(task, "the query", error))
        return false;
    if (pg_state_is_disconnection(state)) {
        fetch->connection->spoilt = true;
        return pg_fail_connection(fetch->connection, "lost the connection to", error);
    }
    bool was_stopped = text_in_words(state, "57014 55P03");
    error_set(error, was_stopped ? ERROR_TIMEOUT : ERROR_DATABASE, "%s",
              PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
    return error_hint(error, "%s", text_or(PQresultErrorField(result, PG_DIAG_MESSAGE_HINT), ""));
}

/* Reads one statement's results, giving any rows to the sink if it is the query. */
static SinkVerdict read_statement(Fetch *fetch, bool is_query, const Task *task, Error *error)
{
    if (is_query)
        PQsetSingleRowMode(fetch->connection->link);
    while (pg_await_result(fetch->connection, task, error)) {
        g_autoptr(PGresult) result = PQgetResult(fetch->connection->link);
        if (!result)
            return SINK_MORE;
        if (PQresultStatus(result) == PGRES_FATAL_ERROR) {
            fail_statement(fetch, result, task, error);
            break;
        }
        SinkVerdict verdict = is_query ? deliver(fetch, result, error) : SINK_MORE;
        if (verdict != SINK_MORE)
            return verdict;
    }
    return SINK_FAILED;
}

/* Discards results up to the end of the pipeline, waiting for them no longer than `task` allows. */
static void discard(Fetch *fetch, const Task *task)
{
    Error ignored;
    while (fetch->syncs_left && pg_await_result(fetch->connection, task, &ignored)) {
        g_autoptr(PGresult) result = PQgetResult(fetch->connection->link);
        fetch->syncs_left -= result && PQresultStatus(result) == PGRES_PIPELINE_SYNC;
    }
}

static void cancel_on_server(PGconn *link)
{
    char ignored[256];
    PGcancel *cancel = PQgetCancel(link);
    if (cancel)
        PQcancel(cancel, ignored, sizeof ignored);
    PQfreeCancel(cancel);
}

static void wind_down(Fetch *fetch, bool may_be_running)
{
    /* Often all that is left has arrived already, and there is nothing to cancel. */
    discard(fetch, &(Task){.deadline = 1});
    if (may_be_running && fetch->syncs_left == SYNCS &&
        PQstatus(fetch->connection->link) == CONNECTION_OK)
        cancel_on_server(fetch->connection->link);
    Task grace = task_within(&(Task){0}, WIND_DOWN_S);
    discard(fetch, &grace);
    fetch->connection->spoilt |= fetch->syncs_left > 0;
}

static bool send_statement(PGconn *link, const char *sql, int count, const char *const *parameters)
{
    return PQsendQueryParams(link, sql, count, NULL, parameters, NULL, NULL, 0);
}

static bool send_pipeline(Fetch *fetch, const char *sql, const Task *task)
{
    PGconn *link = fetch->connection->link;
    /* The server's own timeout is the backstop for when this process dies. */
    int timeout = task_remaining_ms(task, INT_MAX - LOCK_TIMEOUT_MS) + TASK_POLL_MS;
    const char *settings[] = {arena_printf(fetch->arena, "%d", timeout),
                              arena_printf(fetch->arena, "%d", LOCK_TIMEOUT_MS),
                              fetch->connection->target->zone};
    bool holds = fetch->connection->holds_snapshot;
    bool begins = !holds || PQtransactionStatus(link) == PQTRANS_IDLE;
    fetch->statements_before_query = begins + holds + 1;
    return (!begins || send_statement(link,
                                      holds ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
                                            : "BEGIN READ ONLY",
                                      0, NULL)) &&
           (!holds || send_statement(link, "SAVEPOINT query", 0, NULL)) &&
           send_statement(link, SETTINGS, G_N_ELEMENTS(settings), settings) &&
           send_statement(link, sql, 0, NULL) && PQpipelineSync(link) &&
           send_statement(link, holds ? "ROLLBACK TO query" : "ROLLBACK", 0, NULL) &&
           PQpipelineSync(link);
}

bool pg_run(void *connection, const char *sql, RowSink *sink, const Task *task, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    Fetch fetch = {.connection = connection, .arena = arena, .sink = sink, .syncs_left = SYNCS};
    if (!send_pipeline(&fetch, sql, task)) {
        fetch.connection->spoilt = true;
        return pg_fail_connection(connection, "lost the connection to", error);
    }
    SinkVerdict verdict = SINK_MORE;
    for (int i = 0; i <= fetch.statements_before_query && verdict == SINK_MORE; i++)
        verdict = read_statement(&fetch, i == fetch.statements_before_query, task, error);
    bool has_ended =
        verdict == SINK_MORE || (verdict == SINK_FAILED && error->code == ERROR_DATABASE);
    wind_down(&fetch, !has_ended);
    return verdict != SINK_FAILED;
}
