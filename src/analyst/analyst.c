#include "analyst/analyst.h"

#include "analyst/approved.h"
#include "analyst/change.h"
#include "analyst/choices.h"
#include "analyst/conversation.h"
#include "analyst/grade.h"
#include "analyst/metrics.h"
#include "analyst/opening.h"
#include "analyst/paths.h"
#include "base/text.h"
#include "check/check.h"
#include "semantic/glossary.h"
#include "sql/parser.h"
#include "sql/printer.h"

#include <string.h>

enum { LONGEST_QUESTION = 8 * 1024, QUESTION_SECONDS = 15 * 60 };

bool analyst_check_inquiry(const Inquiry *inquiry, Error *error)
{
    const char *question = inquiry->question;
    if (inquiry->choose)
        return true;
    if (!question || !question[strspn(question, " \t\r\n")]) {
        error_set(error, ERROR_USAGE, "there is no question");
        return error_hint(error, "Give one, such as \"How many orders were placed last month?\"");
    }
    if (strlen(question) > LONGEST_QUESTION) {
        error_set(error, ERROR_LIMIT, "the question is longer than the limit of 8 KB");
        return error_hint(error, "Ask one thing at a time.");
    }
    return true;
}

/* `passed_over` is why the glossary's reading could not be used, if it had one. */
static bool check_model(const Inquiry *inquiry, const Task *task, const Error *passed_over,
                        Error *error)
{
    if (inquiry->llm)
        return llm_install(inquiry->llm, task, error) &&
               (!inquiry->second_llm || llm_install(inquiry->second_llm, task, error));
    error_set(error, ERROR_NEEDS_MODEL, "this question needs a model, and none is in use%s%s",
              *passed_over->message ? ": " : "", passed_over->message);
    if (inquiry->offers_context)
        return error_hint(error, "Answer it from \"context\": with querent metrics query if a "
                                 "defined metric fits, or else with querent sql.");
    return error_hint(
        error, "%s",
        text_or(passed_over->hint,
                "Name one with --model, or write the query and run it with: querent sql"));
}

/* Runs the answer's statement. What a person has vouched for is not held to the words of the
 * question. */
static bool run_checked(Answer *answer, const Request *request, Support support, Error *error)
{
    CheckedResult checked;
    task_report(&request->task, (Progress){.text = "Running and checking the query"});
    if (!check_and_fetch(&checked, request, &answer->statement,
                         support >= SUPPORT_WRITTEN ? answer->question : NULL, error))
        return false;
    answer->status = STATUS_ANSWERED;
    answer->result = checked.result;
    answer->findings = checked.findings;
    grade_answer(answer, request->task.arena, support, 0);
    return true;
}

static bool run_sql(Answer *answer, const Request *request, const char *sql, Support support,
                    Error *error)
{
    return query_prepare(&answer->statement, request, sql, error) &&
           run_checked(answer, request, support, error);
}

static bool run_request(Answer *answer, const Request *request, const MetricRequest *wanted,
                        Support support, Error *error)
{
    answer->compiled = metrics_prepare(&answer->statement, request, wanted, error);
    answer->statement.label_count = answer->compiled ? answer->compiled->request.by.count : 0;
    return answer->compiled && run_checked(answer, request, support, error);
}

/* An answer that a model had a hand in keeps the grade that it has. */
static bool explain_change(Answer *answer, const Request *request, const GlossaryReading *reading,
                           Error *error)
{
    Change *change = ARENA_NEW(request->task.arena, Change);
    if (!change_prepare(change, request, &reading->request, error))
        return false;
    answer->statement = change->statement;
    answer->statement.label_count = 2; /* the dimension and its value */
    answer->compiled = &change->compiled;
    answer->compared_with = change->before;
    if (answer->route == ROUTE_GLOSSARY
            ? !run_checked(answer, request, SUPPORT_COMPILED, error)
            : !query_fetch(&answer->result, request, &answer->statement, error))
        return false;
    change_narrate(answer, request->task.arena, change, reading->presumed);
    return true;
}

/* An earlier turn could change what a question means, unless it leaves nothing for this one to take
 * over. */
static bool read_by_glossary(GlossaryReading *out, const Request *request, const char *question,
                             const StringList *earlier)
{
    Arena *arena = request->task.arena;
    const SemanticModel *model = &request->artifact->semantics;
    Calendar calendar = semantic_calendar(model, request->now);
    GlossaryReading last;
    return glossary_read(out, arena, model, &calendar, question) &&
           (!earlier->count ||
            (glossary_read(&last, arena, model, &calendar, earlier->items[earlier->count - 1]) &&
             glossary_supersedes(&out->request, &last.request)));
}

typedef enum { TRY_ANSWERED, TRY_FAILED, TRY_PASSED } Try;

/* When it passes, `error` may say why. */
static Try try_glossary(Answer *answer, const Request *request, const Inquiry *inquiry,
                        const Background *background, Error *error)
{
    GlossaryReading reading;
    *error = (Error){0};
    if (!read_by_glossary(&reading, request, answer->question, &background->earlier))
        return TRY_PASSED;
    if (reading.asks_why && !inquiry->explains_change) {
        error_hint(error, "To see where a metric changed, with no model, use: querent analyze");
        return TRY_PASSED;
    }
    answer->route = ROUTE_GLOSSARY;
    if (reading.asks_why ? explain_change(answer, request, &reading, error)
                         : run_request(answer, request, &reading.request, SUPPORT_COMPILED, error))
        return TRY_ANSWERED;
    if (error->code != ERROR_JOIN)
        return TRY_FAILED;
    answer->route = ROUTE_SQL;
    return TRY_PASSED;
}

static bool is_about_a_change(const Answer *answer, Arena *arena)
{
    const MetricRequest *request = answer->compiled ? &answer->compiled->request : NULL;
    return answer->status == STATUS_ANSWERED && request && request->metrics.count == 1 &&
           request->period.start &&
           text_has_word(arena, answer->question, "why drove driving caused explain explains");
}

static bool ask_model(Answer *answer, const Request *unbounded, const Inquiry *inquiry,
                      const Background *background, Error *error)
{
    const char *asked = answer->question;
    Request request = *unbounded;
    request.task = task_within(&request.task, QUESTION_SECONDS + request.policy.timeout_seconds);
    bool answered = paths_answer(answer, &request, inquiry, background, error);
    answer->asked = text_equal(asked, answer->question) ? NULL : asked;
    if (answered && answer->status == STATUS_CLARIFY)
        return choices_offer(answer, &request, inquiry->store, error);
    if (!answered || !inquiry->explains_change || !is_about_a_change(answer, request.task.arena))
        return answered;
    const MetricRequest *wanted = &answer->compiled->request;
    GlossaryReading reading = {.request = {.metrics = wanted->metrics, .period = wanted->period}};
    VEC_EACH (filter, wanted->filters)
        if (!filter.metric)
            VEC_PUSH(request.task.arena, &reading.request.filters, filter);
    return explain_change(answer, unbounded, &reading, error);
}

static bool route_question(Answer *answer, const Request *request, const Inquiry *inquiry,
                           Error *error)
{
    Background background = {0};
    Approvals approvals;
    if ((inquiry->conversation && !inquiry->choose &&
         !conversation_recall(&background.earlier, request, inquiry->store, inquiry->conversation,
                              error)) ||
        !approvals_for(&approvals, request, inquiry->store, answer->question, error))
        return false;
    background.examples = approvals.examples;
    /* A reading that was chosen is in a model's words, and so can never be verified. Nor can a
     * follow-up to something that was never understood. */
    bool needs_model = inquiry->choose || (inquiry->is_follow_up && !background.earlier.count);
    if (approvals.sql && !background.earlier.count && !needs_model) {
        answer->route = ROUTE_APPROVED;
        bool ran = run_sql(answer, request, approvals.sql, SUPPORT_APPROVED, error);
        VEC_PUSH(request->task.arena, &answer->reasons, approvals.approver);
        return ran;
    }
    Error passed_over = {0};
    Try glossary = needs_model ? TRY_PASSED
                               : try_glossary(answer, request, inquiry, &background, &passed_over);
    if (glossary == TRY_FAILED)
        *error = passed_over;
    if (glossary != TRY_PASSED)
        return glossary == TRY_ANSWERED;
    if (!inquiry->llm && inquiry->offers_context)
        answer->context =
            opening_for_host(request, answer->question, &background.earlier, &background.examples);
    return check_model(inquiry, &request->task, &passed_over, error) &&
           ask_model(answer, request, inquiry, &background, error);
}

static bool ask(Answer *answer, const Request *request, const Inquiry *inquiry, Error *error)
{
    Choice choice = {.reading = inquiry->question};
    if (inquiry->choose &&
        !choices_take(&choice, &answer->question, request, inquiry->store, inquiry->choose, error))
        return false;
    answer->receipt.model = inquiry->llm ? llm_name(inquiry->llm) : "none";
    if (choice.sql) {
        VEC_PUSH(request->task.arena, &answer->assumptions, choice.reading);
        return run_sql(answer, request, choice.sql, SUPPORT_CHOSEN, error);
    }
    answer->question = choice.reading;
    return route_question(answer, request, inquiry, error);
}

void analyst_ask(Answer *answer, const Request *request, const Inquiry *inquiry)
{
    Error error;
    if (!ask(answer, request, inquiry, &error) ||
        (answer->status == STATUS_ANSWERED &&
         !grade_permits_rows(answer, &request->policy, request->task.arena, &error)))
        answer_fail(answer, &error);
    answer->conversation = inquiry->conversation;
    if (answer->conversation && answer->question &&
        !conversation_record(answer, request, inquiry->store, &error) &&
        answer->error.code == ERROR_NONE)
        answer_fail(answer, &error);
}

/* What a query or a request means is its writer's own business, so only a confirmed fault stops it.
 */
static bool permits_rows(const Answer *answer, const Request *request, Error *error)
{
    Policy policy = request->policy;
    policy.min_confidence = 0;
    return grade_permits_rows(answer, &policy, request->task.arena, error);
}

void analyst_query_metrics(Answer *answer, const Request *request, const RequestWords *words,
                           bool is_from_model)
{
    Error error;
    MetricRequest wanted;
    answer->route = ROUTE_METRICS;
    if (!metrics_read_request(&wanted, request, words, &error) ||
        !run_request(answer, request, &wanted, is_from_model ? SUPPORT_REQUESTED : SUPPORT_COMPILED,
                     &error) ||
        !permits_rows(answer, request, &error))
        answer_fail(answer, &error);
}

void analyst_run_sql(Answer *answer, const Request *request, const char *sql, bool is_from_model)
{
    Error error;
    bool is_admitted = query_prepare(&answer->statement, request, sql, &error);
    if (is_admitted && is_from_model)
        query_widen_sums(&answer->statement, request);
    if (!is_admitted || !run_checked(answer, request, SUPPORT_WRITTEN, &error) ||
        !permits_rows(answer, request, &error))
        answer_fail(answer, &error);
}

void analyst_check_sql(Answer *answer, const Request *request, const char *sql)
{
    Error error;
    answer->status = STATUS_VALID;
    if (!query_prepare(&answer->statement, request, sql, &error)) {
        answer_fail(answer, &error);
        return;
    }
    VEC_EACH (field, answer->statement.tree->fields)
        VEC_PUSH(request->task.arena, &answer->result.columns,
                 (ResultColumn){field->name, field->type});
}

void analyst_check_syntax(Answer *answer, Arena *arena, const SqlDialect *dialect, const char *sql)
{
    Error error;
    const SqlQuery *query = sql_parse(arena, dialect, sql, &error);
    answer->status = STATUS_VALID;
    if (query)
        answer->statement.sql = sql_print(arena, dialect, query, NULL);
    else
        answer_fail(answer, &error);
}
