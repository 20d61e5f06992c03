/* The operations that give an answer document with no question: sql, check and metrics query. */
#include "api/answering.h"

#include "analyst/analyst.h"

static StringList call_texts(const Call *call, const char *name)
{
    return json_to_strings(call->task.arena, json_object_get(call->arguments, name));
}

static bool handle_metrics_query(Reply *reply, const Call *call, Error *error)
{
    Request request;
    if (!answering_begin(&request, reply->answer, call, error))
        return false;
    RequestWords words = {call_texts(call, "metrics"),
                          call_texts(call, "by"),
                          call_texts(call, "where"),
                          call_texts(call, "order"),
                          call_text(call, "period"),
                          call_text(call, "grain"),
                          (size_t)json_get_integer(call->arguments, "limit")};
    analyst_query_metrics(reply->answer, &request, &words, call->face == FACE_MCP);
    return answering_finish(reply->answer, &request, call, &(Presentation){0}, error);
}

static bool handle_sql(Reply *reply, const Call *call, Error *error)
{
    Request request;
    const char *question = reply->answer->question = text_or(call_text(call, "question"), NULL);
    reply->answer->written = call_text(call, "sql");
    if ((question && !analyst_check_inquiry(&(Inquiry){.question = question}, error)) ||
        !answering_begin(&request, reply->answer, call, error))
        return false;
    if (call->face == FACE_COMMAND)
        request.policy.accept_findings = !call_flag(call, "strict");
    analyst_run_sql(reply->answer, &request, call_text(call, "sql"), call->face == FACE_MCP);
    return answering_finish(reply->answer, &request, call, &(Presentation){0}, error);
}

static bool handle_check(Reply *reply, const Call *call, Error *error)
{
    const char *sql = call_text(call, "sql");
    const char *dialect_name = call_text(call, "dialect");
    const SqlDialect *dialect = dialect_name ? sql_dialect_named(dialect_name, error) : NULL;
    reply->answer->written = sql;
    if (dialect_name && !dialect)
        return false;
    if (dialect && !call_text(call, "database") && !runtime_settings(call->runtime)->db) {
        analyst_check_syntax(reply->answer, call->task.arena, dialect, sql);
        return true;
    }
    Request request;
    if (!answering_begin(&request, reply->answer, call, error))
        return false;
    if (dialect && dialect != request.artifact->dialect) {
        error_set(error, ERROR_USAGE, "the database is %s, not %s",
                  request.artifact->dialect->title, dialect->title);
        return error_hint(error, "Leave out either --dialect or the database.");
    }
    analyst_check_sql(reply->answer, &request, sql);
    return true;
}

static const Parameter QUERY_METRICS[] = {
    DATABASE_PARAMETER,
    {"metrics", PARAMETER_TEXTS, "METRICS", .help = "Names of metrics", .required = true,
     .positional = true},
    {"by", PARAMETER_TEXTS, "COLUMNS", .help = "Split by these columns"},
    {"where", PARAMETER_TEXTS, "FILTER", .help = "Such as \"tier = gold\"; there may be several"},
    {"period", PARAMETER_TEXT, "PERIOD",
     .help = "Such as \"last quarter\" or \"2026-01 to 2026-03\""},
    {"grain", PARAMETER_TEXT, "UNIT", .help = "One row for each day, week, month, quarter or year"},
    {"order", PARAMETER_TEXTS, "NAME",
     .help = "Sort by a metric or column, with asc or desc after it"},
    {"limit", PARAMETER_COUNT, "N", .help = "Keep the first N rows"},
    ACCEPT_FINDINGS_OPTION(FACE_MCP),
    RESULT_OPTIONS(FACE_MCP),
    CHART_OPTIONS(0),
    {0},
};

static const Parameter RUN_SQL[] = {
    DATABASE_PARAMETER,
    SQL_PARAMETER,
    {"strict", PARAMETER_FLAG, NULL, .help = "Give no rows if the query has a confirmed fault",
     .hidden_from = FACES_REMOTE},
    {"question", PARAMETER_TEXT, .help = "What the user asked, to check the query against",
     .hidden_from = FACE_COMMAND},
    ACCEPT_FINDINGS_OPTION(FACE_COMMAND),
    RESULT_OPTIONS(0),
    CHART_OPTIONS(0),
    {0},
};

static const Parameter CHECK[] = {
    DATABASE_PARAMETER,
    SQL_PARAMETER,
    {"dialect", PARAMETER_TEXT, "NAME",
     .help = "With no database, check only the syntax of sqlite, duckdb, postgres, mysql, trino or "
             "snowflake",
     .hidden_from = FACES_REMOTE},
    {0},
};

const Operation QUERY_OPERATIONS[] = {
    {"sql", "Guard and run a query of your own", RUN_SQL, handle_sql, .gives = "answer",
     .route = "POST /sql",
     .tool =
         {"run_sql",
          .description =
              "Run one read-only SELECT, checked against the data for wrong-answer "
              "faults. With an error finding there are no rows: mend the query as its hint says. "
              "Tell the user of any warning."}},
    {"check", "Say whether a query would be allowed, without running it", CHECK, handle_check,
     .gives = "answer", .route = "POST /validate",
     .tool = {"validate_sql",
              .description = "Check a query's syntax, names and scope without running it."}},
    {"metrics query", "Compute metrics by name, with no model", QUERY_METRICS, handle_metrics_query,
     .gives = "answer", .route = "POST /metrics/query",
     .tool = {"query_metrics",
              .description = "Compute the team's defined metrics, which describe_database lists. "
                             "Prefer it to run_sql: it cannot get a definition or join wrong."}},
    {0},
};
