#include "db/duckdb/duckdb.h"

#include "base/text.h"
#include "db/duckdb/values.h"
#include "sql/lexer.h"

/* A SELECT can call these to change settings that are locked, to write a log, or to run SQL that is
 * given as text. Some act as soon as the statement is prepared. */
static const char IMPURE_FUNCTIONS[] =
    "enable_logging disable_logging truncate_duckdb_logs write_log enable_profiling "
    "disable_profiling checkpoint force_checkpoint query json_execute_serialized_sql "
    "json_serialize_plan";

/* The engine's calls block, so another thread has to interrupt them. */
typedef struct {
    const DuckSession *session;
    const Task *task;
    GThread *thread;
    GMutex lock;
    GCond ended;
    bool has_ended;
} Watch;

typedef struct {
    DuckSession *session;
    Arena *arena;
    const Task *task;
    DuckStatement *statement;
    ResultColumns shown;
    DuckColumn *columns;
} Fetch;

/* Interrupts again and again, since the engine forgets an interruption between two of its calls. */
static void *watch_task(void *opaque)
{
    Watch *watch = opaque;
    HOLD_LOCK(&watch->lock);
    while (!watch->has_ended) {
        if (task_should_stop(watch->task))
            watch->session->library->interrupt(watch->session->link);
        g_cond_wait_until(&watch->ended, &watch->lock,
                          g_get_monotonic_time() + TASK_POLL_MS * G_TIME_SPAN_MILLISECOND);
    }
    return NULL;
}

static void start_watch(Watch *watch, const DuckSession *session, const Task *task)
{
    *watch = (Watch){.session = session, .task = task};
    g_mutex_init(&watch->lock);
    g_cond_init(&watch->ended);
    if (task->cancelled || task->deadline)
        watch->thread = g_thread_new("duckdb watch", watch_task, watch);
}

static void end_watch(Watch *watch)
{
    {
        HOLD_LOCK(&watch->lock);
        watch->has_ended = true;
        g_cond_signal(&watch->ended);
    }
    if (watch->thread)
        g_thread_join(watch->thread);
    g_cond_clear(&watch->ended);
    g_mutex_clear(&watch->lock);
}

/* A fault in the midst of a result may come inside a complaint about fetching from it. */
static const char *innermost_fault(const char *text)
{
    static const char WRAPPER[] = "pending query result\nError: ";
    const char *wrapper = text ? strstr(text, WRAPPER) : NULL;
    return wrapper ? wrapper + strlen(WRAPPER) : text_or(text, "DuckDB gave no reason");
}

/* The engine's text is "KIND Error: CAUSE", then any advice, then an excerpt of the SQL. */
static bool fail(DuckSession *session, const char *text, const Task *task, Error *error)
{
    if (!task_check(task, "the query", error))
        return false;
    g_autofree char *copy = g_utf8_make_valid(innermost_fault(text), -1);
    char *excerpt = strstr(copy, "\nLINE ");
    if (excerpt)
        *excerpt = '\0';
    g_auto(GStrv) lines = g_strsplit(copy, "\n", 2);
    const char *kind_end = strstr(lines[0], " Error: ");
    const char *advice = lines[1] ? g_strstrip(g_strdelimit(lines[1], "\n\t", ' ')) : "";
    if (g_str_has_prefix(copy, "FATAL") || g_str_has_prefix(copy, "INTERNAL"))
        session->spoilt_instance = true;
    if (g_str_has_prefix(copy, "Catalog") || strstr(advice, "Candidate bindings"))
        advice = ""; /* it offers names, which may be out of scope */
    else if (g_str_has_prefix(copy, "Permission"))
        advice = "Queries cannot reach other files, even through a view. Make it a table.";
    else if (g_str_has_prefix(copy, "Out of Memory"))
        advice = "Narrow the query, or set QUERENT_DUCKDB_MEMORY to a larger amount, such as 16GB.";
    error_set(error, ERROR_DATABASE, "%s", kind_end ? kind_end + strlen(" Error: ") : lines[0]);
    return error_hint(error, "%s", advice);
}

bool duck_execute(DuckSession *session, const char *sql, const Task *task, Error *error)
{
    if (!task_check(task, "the query", error))
        return false;
    const DuckLibrary *library = session->library;
    Watch watch;
    start_watch(&watch, session, task);
    DuckResult result = {0};
    bool ran = library->query(session->link, sql, &result) == DUCK_SUCCESS ||
               fail(session, library->result_error(&result), task, error);
    library->destroy_result(&result);
    end_watch(&watch);
    return ran;
}

static bool refuse_statement(Error *error)
{
    return error_set(error, ERROR_DATABASE, "only one SELECT can run on a read-only connection");
}

/* The text without any closing semicolon, if it is safe to prepare. The statement's type cannot
 * tell: by then a PRAGMA has been expanded, and any call bound. */
static const char *screen(Arena *arena, const char *sql, Error *error)
{
    const SqlToken *token = sql_tokenize(arena, &SQL_DUCKDB, sql).items;
    bool is_query = text_in_words(token->key, "SELECT WITH FROM VALUES (");
    for (; is_query && token->kind != TOKEN_END && !sql_token_is(token, ";"); token++) {
        bool is_name = token->kind == TOKEN_WORD || token->kind == TOKEN_QUOTED_NAME;
        is_query = token->kind != TOKEN_INVALID && !(is_name && sql_token_is(token + 1, "(") &&
                                                     text_in_words(token->text, IMPURE_FUNCTIONS));
    }
    if (is_query && token->kind == TOKEN_END)
        return sql;
    if (is_query && token[1].kind == TOKEN_END)
        return arena_strndup(arena, sql, token->offset);
    refuse_statement(error);
    return NULL;
}

static bool prepare(Fetch *fetch, const char *sql, Error *error)
{
    const DuckLibrary *library = fetch->session->library;
    library->destroy_prepare(&fetch->statement);
    if (library->prepare(fetch->session->link, sql, &fetch->statement) != DUCK_SUCCESS)
        return fail(fetch->session, library->prepare_error(fetch->statement), fetch->task, error);
    return library->prepared_statement_type(fetch->statement) == DUCK_STATEMENT_SELECT ||
           refuse_statement(error);
}

static void read_columns(Fetch *fetch)
{
    const DuckLibrary *library = fetch->session->library;
    size_t count = library->prepared_statement_column_count(fetch->statement);
    fetch->columns = ARENA_ARRAY(fetch->arena, DuckColumn, count);
    for (size_t i = 0; i < count; i++) {
        DuckLogicalType *type =
            library->prepared_statement_column_logical_type(fetch->statement, i);
        fetch->columns[i] = duck_column_of(fetch->arena, library, type);
        library->destroy_logical_type(&type);
        const char *name =
            arena_defer(fetch->arena, library->free,
                        (char *)library->prepared_statement_column_name(fetch->statement, i));
        VEC_PUSH(fetch->arena, &fetch->shown,
                 (ResultColumn){name, DATA_TYPE(fetch->columns[i].kind)});
    }
}

/* The engine keeps the order of a subquery's rows through a projection. */
static bool prepare_casts(Fetch *fetch, const char *sql, Error *error)
{
    GString *outer = arena_string(fetch->arena);
    bool is_needed = false;
    for (size_t i = 0; i < fetch->shown.count; i++) {
        is_needed |= fetch->columns[i].needs_cast;
        g_string_append_printf(outer, "%s #%zu%s", i ? "," : "SELECT", i + 1,
                               fetch->columns[i].needs_cast ? "::VARCHAR" : "");
    }
    g_string_append_printf(outer, " FROM (%s\n)", sql);
    return !is_needed || prepare(fetch, outer->str, error);
}

/* The engine may bind a statement again as it runs it, and a file behind a view may have changed.
 */
static bool check_layout(const Fetch *fetch, DuckResult *result, Error *error)
{
    const DuckLibrary *library = fetch->session->library;
    bool is_same = library->column_count(result) == fetch->shown.count;
    for (size_t i = 0; i < fetch->shown.count && is_same; i++) {
        DuckLogicalType *type = library->column_logical_type(result, i);
        DuckColumn column = duck_column_of(fetch->arena, library, type);
        library->destroy_logical_type(&type);
        is_same = !column.needs_cast && column.stored == fetch->columns[i].stored &&
                  column.scale == fetch->columns[i].scale;
    }
    return is_same || error_set(error, ERROR_CONNECTION, "the data changed as the query began");
}

static SinkVerdict deliver(const Fetch *fetch, DuckChunk *chunk, RowSink *sink, Error *error)
{
    const DuckLibrary *library = fetch->session->library;
    size_t width = fetch->shown.count;
    g_autofree Value *values = g_new(Value, width);
    g_autofree const void **data = g_new(const void *, width);
    g_autofree const uint64_t **validity = g_new(const uint64_t *, width);
    for (size_t i = 0; i < width; i++) {
        DuckVector *vector = library->data_chunk_get_vector(chunk, i);
        data[i] = library->vector_get_data(vector);
        validity[i] = library->vector_get_validity(vector);
    }
    SinkVerdict verdict = SINK_MORE;
    size_t rows = library->data_chunk_get_size(chunk);
    for (size_t row = 0; row < rows && verdict == SINK_MORE; row++) {
        for (size_t i = 0; i < width; i++)
            values[i] = duck_read_value(&fetch->columns[i], data[i], validity[i], row);
        verdict = sink->row(sink, values, error);
    }
    return verdict;
}

static bool stream(const Fetch *fetch, DuckResult *result, RowSink *sink, Error *error)
{
    const DuckLibrary *library = fetch->session->library;
    for (DuckChunk *chunk; (chunk = library->fetch_chunk(*result));) {
        SinkVerdict verdict = deliver(fetch, chunk, sink, error);
        library->destroy_data_chunk(&chunk);
        if (verdict != SINK_MORE) {
            library->interrupt(fetch->session->link);
            return verdict == SINK_ENOUGH;
        }
    }
    /* A fault ends the chunks just as the last row does. */
    const char *fault = library->result_error(result);
    return fault ? fail(fetch->session, fault, fetch->task, error)
                 : task_check(fetch->task, "the query", error);
}

static bool execute(const Fetch *fetch, RowSink *sink, Error *error)
{
    const DuckLibrary *library = fetch->session->library;
    DuckResult result = {0};
    bool ran = (library->execute_prepared_streaming(fetch->statement, &result) == DUCK_SUCCESS ||
                fail(fetch->session, library->result_error(&result), fetch->task, error)) &&
               check_layout(fetch, &result, error) && sink->begin(sink, &fetch->shown, error) &&
               stream(fetch, &result, sink, error);
    library->destroy_result(&result);
    return ran;
}

bool duck_select(void *session, const char *sql, RowSink *sink, const Task *task, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *query = screen(arena, sql, error);
    if (!query || !task_check(task, "the query", error))
        return false;
    Fetch fetch = {.session = session, .arena = arena, .task = task};
    Watch watch;
    start_watch(&watch, session, task);
    bool ran = prepare(&fetch, query, error);
    if (ran)
        read_columns(&fetch);
    ran = ran && prepare_casts(&fetch, query, error) && execute(&fetch, sink, error);
    fetch.session->library->destroy_prepare(&fetch.statement);
    end_watch(&watch);
    return ran;
}
