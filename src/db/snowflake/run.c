/* Runs a query, and fetches the partitions of its result one at a time while the sink wants more.
 */
#include "db/snowflake/snowflake.h"

#include "base/text.h"
#include "sql/lexer.h"

static const char RESULT_TOO_LARGE[] = "391908";

typedef struct {
    const SfStatement *statement;
    RowSink *sink;
    ResultColumns columns;
    Value *values;
    GString **buffers;
    int64_t rows_given;
} Fetch;

static bool fail_result(const Fetch *fetch, const char *fault, Error *error)
{
    error_set(error, ERROR_DATABASE, "%s sent %s", fetch->statement->connection->service, fault);
    return error_hint(error, "Run the query again, or select less.");
}

static bool begin_rows(Fetch *fetch, Arena *arena, const json_t *row_type, Error *error)
{
    size_t count = json_array_size(row_type);
    if (count == 0)
        return fail_result(fetch, "a result without columns", error);
    fetch->values = ARENA_ARRAY(arena, Value, count);
    fetch->buffers = ARENA_ARRAY(arena, GString *, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *column = json_array_get(row_type, i);
        VEC_PUSH(
            arena, &fetch->columns,
            (ResultColumn){text_or(json_get_text(column, "name"), ""), sf_column_type(column)});
        fetch->buffers[i] = arena_string(arena);
    }
    return fetch->sink->begin(fetch->sink, &fetch->columns, error);
}

static bool decode_row(Fetch *fetch, const json_t *row, Error *error)
{
    for (size_t i = 0; i < fetch->columns.count; i++) {
        const ResultColumn *column = &fetch->columns.items[i];
        if (!sf_decode(&fetch->values[i], fetch->buffers[i], json_array_get(row, i),
                       column->type.kind, fetch->statement->connection->zone)) {
            error_set(error, ERROR_DATABASE, "cannot read a %s value of column \"%s\"",
                      type_name(column->type.kind), column->name);
            return error_hint(error, "Select it as text, with TO_VARCHAR.");
        }
    }
    return true;
}

static SinkVerdict deliver(Fetch *fetch, const json_t *partition, Error *error)
{
    const json_t *rows = json_object_get(partition, "data");
    SinkVerdict verdict = SINK_MORE;
    for (size_t i = 0; i < json_array_size(rows) && verdict == SINK_MORE; i++) {
        if (!decode_row(fetch, json_array_get(rows, i), error))
            return SINK_FAILED;
        fetch->rows_given++;
        verdict = fetch->sink->row(fetch->sink, fetch->values, error);
    }
    return verdict;
}

static SinkVerdict deliver_later(Fetch *fetch, size_t number, const Task *task, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    Task step = *task;
    step.arena = arena;
    const json_t *partition = sf_fetch_partition(fetch->statement, number, &step, error);
    return partition ? deliver(fetch, partition, error) : SINK_FAILED;
}

bool sf_read(SfStatement *statement, RowSink *sink, const Task *task, Error *error)
{
    if (!sf_await(statement, task, error))
        return false;
    const json_t *description = json_object_get(statement->head, "resultSetMetaData");
    size_t partitions = json_array_size(json_object_get(description, "partitionInfo"));
    Fetch fetch = {.statement = statement, .sink = sink};
    if (!begin_rows(&fetch, task->arena, json_object_get(description, "rowType"), error))
        return false;
    SinkVerdict verdict = deliver(&fetch, statement->head, error);
    for (size_t i = 1; i < partitions && verdict == SINK_MORE; i++)
        verdict = deliver_later(&fetch, i, task, error);
    bool is_whole = fetch.rows_given == json_get_integer(description, "numRows") &&
                    !text_equal(json_get_text(statement->head, "code"), RESULT_TOO_LARGE);
    if (verdict == SINK_MORE && !is_whole)
        return fail_result(&fetch, "only a part of the result", error);
    return verdict != SINK_FAILED;
}

/* Whether the token lets what starts as a query do more than read: the pipe, which chains
 * statements of any kind, or a system function. */
static bool may_act(const char *sql, const SqlToken *token)
{
    if (token->kind == TOKEN_SYMBOL)
        return g_str_has_prefix(sql + token->offset, "->>");
    bool is_name = token->kind == TOKEN_WORD || token->kind == TOKEN_QUOTED_NAME;
    return token->kind == TOKEN_INVALID ||
           (is_name && g_str_has_prefix(token->text, "SYSTEM$") && sql_token_is(token + 1, "("));
}

/* Snowflake has no read-only transaction, so the driver itself sends nothing but queries. */
static bool is_query(Arena *arena, const char *sql)
{
    enum { AFTER_WITH_NAME_AS = 3 };
    SqlTokens tokens = sql_tokenize(arena, &SQL_SNOWFLAKE, sql);
    for (size_t i = 0; i < tokens.count; i++)
        if (may_act(sql, &tokens.items[i]))
            return false;
    size_t first = 0;
    while (sql_token_is(&tokens.items[first], "("))
        first++;
    if (!sql_token_is(&tokens.items[first], "WITH"))
        return sql_token_is(&tokens.items[first], "SELECT");
    size_t body = first + AFTER_WITH_NAME_AS;
    return body < tokens.count && !sql_token_is(&tokens.items[body], "PROCEDURE");
}

bool sf_run(void *connection, const char *sql, RowSink *sink, const Task *task, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    if (!is_query(arena, sql))
        return error_set(error, ERROR_DATABASE, "only a query may be sent to Snowflake");
    Task own = *task;
    own.arena = arena;
    SfStatement statement;
    bool ran = sf_submit(&statement, connection, sql, sink->most_rows, &own, error) &&
               sf_read(&statement, sink, &own, error);
    sf_stop(&statement);
    return ran;
}
