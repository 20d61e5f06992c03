/* The operations that give an answer document: ask, analyze, metrics query, sql and check. */
#include "api/handlers.h"

#include "analyst/analyst.h"
#include "analyst/explain.h"
#include "api/charting.h"
#include "api/export.h"
#include "base/digest.h"
#include "base/file.h"

/* Says what is wrong with a semantic model once, and not on every question after. */
static void warn_once(const Request *request)
{
    Arena *arena = request->task.arena;
    const char *folder = file_join(arena, file_home(arena, FOLDER_CACHE), "warned");
    VEC_EACH (warning, request->artifact->warnings) {
        const char *mark = file_join(arena, folder, digest_text(arena, warning));
        if (file_exists(mark))
            continue;
        task_report(&request->task, (Progress){.text = arena_printf(arena, "warning: %s", warning),
                                               .lasting = true});
        if (file_make_folder(folder, &(Error){0}))
            file_replace(mark, "", FILE_PRIVATE, &(Error){0});
    }
}

static bool begin(Request *request, Answer *answer, const Call *call, Error *error)
{
    const char *output = call_text(call, "output");
    if ((output && !export_check(output, call_text(call, "format"), error)) ||
        !charting_check(call, error) || !call_request(request, call, error))
        return false;
    warn_once(request);
    const json_t *max_rows = json_object_get(call->arguments, "max_rows");
    const json_t *timeout = json_object_get(call->arguments, "timeout");
    const json_t *min_confidence = json_object_get(call->arguments, "min_confidence");
    if (max_rows)
        request->policy.max_rows = (size_t)json_integer_value(max_rows);
    if (timeout)
        request->policy.timeout_seconds = json_number_value(timeout);
    if (min_confidence)
        request->policy.min_confidence = (int)json_integer_value(min_confidence);
    request->policy.accept_findings = call_flag(call, "accept_findings");
    answer->now = arena_adopt(call->task.arena, g_date_time_format_iso8601(request->now));
    answer->zone = request->artifact->zone;
    answer->receipt.artifact_digest = request->artifact->digest;
    return true;
}

/* Does with the rows whatever else was asked for. `llm`, if not NULL, writes a summary. */
static bool present(Answer *answer, const Request *request, const Call *call, Llm *llm,
                    bool in_depth, Error *error)
{
    const char *output = call_text(call, "output");
    if (output && !export_rows(answer, request, output, call_text(call, "format"), error))
        return false;
    /* A chart that cannot be drawn is an error, but the rows stand. */
    if (!charting_draw(answer, request, call, in_depth, error))
        answer->error = *error;
    if (llm && call->on_rows)
        call->on_rows(answer, call->viewer);
    analyst_explain(answer, request, llm, in_depth);
    return true;
}

static bool finish(Answer *answer, const Request *request, const Call *call, Llm *llm,
                   bool in_depth, Error *error)
{
    bool done =
        answer->status != STATUS_ANSWERED || present(answer, request, call, llm, in_depth, error);
    answer->receipt.statements = request->spending->statements;
    answer->receipt.query_milliseconds = (double)request->spending->query_microseconds / 1000;
    return done;
}

static bool ask(Answer *answer, const Call *call, bool in_depth, Error *error)
{
    Inquiry inquiry = {.question = call_text(call, "question"),
                       .choose = call_text(call, "choose"),
                       .conversation = call_text(call, "conversation"),
                       .single_path = call_flag(call, "single_path"),
                       .explains_change = in_depth};
    Request request;
    answer->question = inquiry.question;
    if (!analyst_check_inquiry(&inquiry, error) || !begin(&request, answer, call, error) ||
        !runtime_models(&inquiry.llm, &inquiry.second_llm, call->runtime, error) ||
        !(inquiry.store = runtime_store(call->runtime, error)))
        return false;
    analyst_ask(answer, &request, &inquiry);
    /* An answer that needed no model does not wait for one to be summarized. */
    bool summarizes = !call_flag(call, "no_summary") &&
                      (in_depth || answer->route <= ROUTE_METRICS) && !answer->narration.count;
    return finish(answer, &request, call, summarizes ? inquiry.llm : NULL, in_depth, error);
}

static bool handle_ask(Reply *reply, const Call *call, Error *error)
{
    return ask(reply->answer, call, false, error);
}

static bool handle_analyze(Reply *reply, const Call *call, Error *error)
{
    return ask(reply->answer, call, true, error);
}

static StringList call_texts(const Call *call, const char *name)
{
    return json_to_strings(call->task.arena, json_object_get(call->arguments, name));
}

static bool handle_metrics_query(Reply *reply, const Call *call, Error *error)
{
    Request request;
    if (!begin(&request, reply->answer, call, error))
        return false;
    RequestWords words = {call_texts(call, "metrics"),
                          call_texts(call, "by"),
                          call_texts(call, "where"),
                          call_texts(call, "order"),
                          call_text(call, "period"),
                          call_text(call, "grain"),
                          (size_t)json_get_integer(call->arguments, "limit")};
    analyst_query_metrics(reply->answer, &request, &words);
    return finish(reply->answer, &request, call, NULL, false, error);
}

static bool handle_sql(Reply *reply, const Call *call, Error *error)
{
    Request request;
    reply->answer->written = call_text(call, "sql");
    if (!begin(&request, reply->answer, call, error))
        return false;
    request.policy.accept_findings = !call_flag(call, "strict");
    analyst_run_sql(reply->answer, &request, call_text(call, "sql"));
    return finish(reply->answer, &request, call, NULL, false, error);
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
    if (!begin(&request, reply->answer, call, error))
        return false;
    if (dialect && dialect != request.artifact->dialect) {
        error_set(error, ERROR_USAGE, "the database is %s, not %s",
                  request.artifact->dialect->title, dialect->title);
        return error_hint(error, "Leave out either --dialect or the database.");
    }
    analyst_check_sql(reply->answer, &request, sql);
    return true;
}

static const Parameter ASK[] = {
    DATABASE_PARAMETER,
    {"question", PARAMETER_TEXT, "QUESTION", .help = "A question in plain language",
     .positional = true, .may_be_piped = true},
    {"choose", PARAMETER_TEXT, "ID",
     .help = "Take one of the readings that a clarification offered"},
    {"conversation", PARAMETER_TEXT, "ID",
     .help = "Continue the conversation of this name, or start it"},
    {"single_path", PARAMETER_FLAG, NULL,
     .help = "Ask the model once, with no second path to compare"},
    {"min_confidence", PARAMETER_SCORE, "N",
     .help = "Give no rows under this confidence (default 60)"},
    {"accept_findings", PARAMETER_FLAG, NULL,
     .help = "Give the rows even of a query with a confirmed fault"},
    {"no_summary", PARAMETER_FLAG, NULL, .help = "Do not ask the model for a summary"},
    RESULT_OPTIONS,
    CHART_OPTIONS,
    {0},
};

static const Parameter QUERY_METRICS[] = {
    DATABASE_PARAMETER,
    {"metrics", PARAMETER_TEXTS, "METRICS", .help = "Names of metrics, with commas between",
     .required = true, .positional = true},
    {"by", PARAMETER_TEXTS, "COLUMNS", .help = "Split by these columns"},
    {"where", PARAMETER_TEXTS, "FILTER", .help = "Such as \"tier = gold\"; may be repeated"},
    {"period", PARAMETER_TEXT, "PERIOD",
     .help = "Such as \"last quarter\" or \"2026-01 to 2026-03\""},
    {"grain", PARAMETER_TEXT, "UNIT", .help = "One row for each day, week, month, quarter or year"},
    {"order", PARAMETER_TEXTS, "NAME",
     .help = "Sort by a metric or column, with asc or desc after it"},
    {"limit", PARAMETER_COUNT, "N", .help = "Keep the first N rows"},
    {"accept_findings", PARAMETER_FLAG, NULL,
     .help = "Give the rows even of a query with a confirmed fault"},
    RESULT_OPTIONS,
    CHART_OPTIONS,
    {0},
};

static const Parameter RUN_SQL[] = {
    DATABASE_PARAMETER,
    SQL_PARAMETER,
    {"strict", PARAMETER_FLAG, NULL, .help = "Give no rows if the query has a confirmed fault"},
    RESULT_OPTIONS,
    CHART_OPTIONS,
    {0}};

static const Parameter CHECK[] = {
    DATABASE_PARAMETER,
    SQL_PARAMETER,
    {"dialect", PARAMETER_TEXT, "NAME",
     .help = "With no database, check only the syntax of sqlite or postgres"},
    {0},
};

const Operation ASKING_OPERATIONS[] = {
    {"ask", "Answer a question", ASK, handle_ask, .gives = "answer"},
    {"analyze", "Answer a question, with every fact and a chart", ASK, handle_analyze,
     .gives = "answer"},
    {0},
};

const Operation QUERY_OPERATIONS[] = {
    {"sql", "Guard and run a query of your own", RUN_SQL, handle_sql, .gives = "answer"},
    {"check", "Say whether a query would be allowed, without running it", CHECK, handle_check,
     .gives = "answer"},
    {"metrics query", "Compute metrics by name, with no model", QUERY_METRICS, handle_metrics_query,
     .gives = "answer"},
    {0},
};
