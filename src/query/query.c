#include "query/query.h"

#include "query/audit.h"
#include "query/present.h"
#include "query/redact.h"
#include "sql/build.h"
#include "sql/habits.h"
#include "sql/printer.h"
#include "sql/walk.h"

#include <string.h>

enum { PEEK_BYTES = 8 << 20, PROBE_SECONDS = 10, WAREHOUSE_PROBE_SECONDS = 60 };

/* What a statement is run for, and how the audit trail keeps it. */
typedef struct {
    const char *kind;
    bool hides_values;
} Purpose;

static const Purpose FOR_A_READER = {"query", false};
static const Purpose FOR_A_MODEL = {"look", false};
static const Purpose FOR_QUERENT = {"probe", true};

static void record_refusal(const Request *request, const char *sql, Error *error)
{
    ErrorCode code = error->code;
    if (!request->audit || !audit_make_room(request->audit, &request->task, error))
        return;
    sql = redact_refused(request->task.arena, request->artifact->dialect, sql, code);
    audit_record(request->audit, request, &(AuditEvent){"refused", sql, .outcome = code});
}

bool query_prepare_own(Statement *out, const Request *request, const char *sql, Error *error)
{
    Arena *arena = request->task.arena;
    *out = (Statement){.tree = guard_admit(arena, &request->artifact->guard, sql, error)};
    if (out->tree)
        out->sql = sql_print(arena, request->artifact->dialect, out->tree, request->now);
    return out->tree != NULL;
}

bool query_prepare(Statement *out, const Request *request, const char *sql, Error *error)
{
    if (query_prepare_own(out, request, sql, error))
        return true;
    record_refusal(request, sql, error);
    return false;
}

SqlExpr *query_as_double(const Request *request, SqlExpr *number)
{
    Arena *arena = request->task.arena;
    SqlExpr *cast = sql_new_expr(arena, EXPR_CAST, number->offset);
    cast->target = ARENA_NEW(arena, SqlTypeName);
    *cast->target = (SqlTypeName){.name.text = "double", .modifiers = " PRECISION"};
    cast->type = DATA_TYPE(TYPE_FLOAT);
    cast->nullable = number->nullable;
    VEC_PUSH(arena, &cast->args, number);
    return cast;
}

static SqlWalk widen_sum(SqlExpr *expr, void *request)
{
    if (sql_is_call(expr, "sum") && expr->args.count == 1 &&
        expr->args.items[0]->type.single_precision) {
        expr->args.items[0] = query_as_double(request, expr->args.items[0]);
        expr->type = DATA_TYPE(TYPE_FLOAT);
    }
    return WALK_CONTINUE;
}

void query_widen_sums(Statement *statement, const Request *request)
{
    if (sql_habits(request->artifact->dialect)->sums_reals_as_reals)
        sql_walk_query(statement->tree, &(SqlVisitor){widen_sum, NULL, (Request *)request});
    statement->sql =
        sql_print(request->task.arena, request->artifact->dialect, statement->tree, request->now);
}

/* Passes rows on, and counts those that its reader takes. */
typedef struct {
    RowSink sink;
    RowSink *reader;
    size_t rows;
} Counter;

static bool pass_columns(RowSink *sink, const ResultColumns *columns, Error *error)
{
    RowSink *reader = ((Counter *)sink)->reader;
    return reader->begin(reader, columns, error);
}

static SinkVerdict count_row(RowSink *sink, const Value *values, Error *error)
{
    Counter *counter = (Counter *)sink;
    SinkVerdict verdict = counter->reader->row(counter->reader, values, error);
    counter->rows += verdict == SINK_MORE;
    return verdict;
}

static bool run_and_record(RowSink *sink, const Request *request, const char *sql, Purpose purpose,
                           Error *error)
{
    Counter counter = {{pass_columns, count_row, sink->most_rows}, .reader = sink};
    int64_t start = g_get_monotonic_time();
    bool ran = database_run(request->database, sql, &counter.sink, &request->task, error);
    int64_t microseconds = g_get_monotonic_time() - start;
    atomic_fetch_add(&request->spending->query_microseconds, microseconds);
    if (!request->audit)
        return ran;
    if (purpose.hides_values)
        sql = redact_values(request->task.arena, request->artifact->dialect, sql);
    audit_record(request->audit, request,
                 &(AuditEvent){purpose.kind, sql, ran ? ERROR_NONE : error->code, counter.rows,
                               microseconds});
    return ran;
}

static bool run(RowSink *sink, const Request *request, const Statement *statement, Purpose purpose,
                Error *error)
{
    if (!task_check(&request->task, "the query", error) ||
        (request->audit && !audit_make_room(request->audit, &request->task, error)))
        return false;
    if (atomic_fetch_add(&request->spending->statements, 1) >= request->max_statements) {
        atomic_fetch_sub(&request->spending->statements, 1);
        error_set(error, ERROR_BUDGET, "the request has used its budget of %u statements",
                  request->max_statements);
        return error_hint(error, "Ask a narrower question.");
    }
    bool ran = run_and_record(sink, request, statement->sql, purpose, error);
    if (!ran && error->code == ERROR_DATABASE && !*error->hint)
        error_hint(error, "%s rejected the query. %s", request->artifact->dialect->title,
                   strstr(error->message, "aggregate")
                       ? "A condition on an aggregate goes in HAVING, after GROUP BY."
                       : "Correct it, and try again.");
    return ran;
}

static Request within(const Request *request, double seconds)
{
    Request bounded = *request;
    bounded.task = task_within(&request->task, seconds);
    return bounded;
}

bool query_stream(RowSink *sink, const Request *request, const Statement *statement, Error *error)
{
    Presenter presenter = presenter_new(request->task.arena, statement->tree, sink);
    return run(&presenter.sink, request, statement, FOR_A_READER, error);
}

bool query_fetch(ResultSet *out, const Request *request, const Statement *statement, Error *error)
{
    const Policy *policy = &request->policy;
    Request bounded = within(request, policy->timeout_seconds);
    ResultCollector collector =
        result_collector(request->task.arena, policy->max_rows, policy->max_bytes);
    if (query_stream(&collector.sink, &bounded, statement, error)) {
        *out = collector.result;
        present_settle_types(out);
        return true;
    }
    if (error->code == ERROR_TIMEOUT && task_should_stop(&bounded.task) &&
        !task_should_stop(&request->task)) {
        error_set(error, ERROR_TIMEOUT, "the query was stopped at its limit of %g s",
                  policy->timeout_seconds);
        error_hint(error, "Narrow it. To allow more time, use --timeout.");
    }
    return false;
}

double query_patience(const Request *request)
{
    return request_is_on_warehouse(request) ? WAREHOUSE_PROBE_SECONDS : PROBE_SECONDS;
}

static bool peek(ResultSet *out, const Request *request, const Statement *statement,
                 size_t max_rows, double seconds, Purpose purpose, Error *error)
{
    Request bounded = within(request, MIN(seconds, request->policy.timeout_seconds));
    ResultCollector collector = result_collector(request->task.arena, max_rows, PEEK_BYTES);
    bool ran = run(&collector.sink, &bounded, statement, purpose, error);
    *out = collector.result;
    return ran;
}

bool query_peek(ResultSet *out, const Request *request, const Statement *statement, size_t max_rows,
                double seconds, Error *error)
{
    return peek(out, request, statement, max_rows, seconds, FOR_QUERENT, error);
}

bool query_look(ResultSet *out, const Request *request, const Statement *statement, size_t max_rows,
                double seconds, Error *error)
{
    return peek(out, request, statement, max_rows, seconds, FOR_A_MODEL, error);
}
