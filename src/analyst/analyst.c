#include "analyst/analyst.h"

#include "analyst/approved.h"
#include "analyst/choices.h"
#include "analyst/conversation.h"
#include "analyst/grade.h"
#include "analyst/paths.h"
#include "check/check.h"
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
        return error_hint(error,
                          "For example: querent ask \"How many orders were placed last month?\"");
    }
    if (strlen(question) > LONGEST_QUESTION) {
        error_set(error, ERROR_LIMIT, "the question is longer than the limit of 8 KB");
        return error_hint(error, "Ask one thing at a time.");
    }
    return true;
}

static bool check_model(const Inquiry *inquiry, const Task *task, Error *error)
{
    if (inquiry->llm)
        return llm_install(inquiry->llm, task, error) &&
               (!inquiry->second_llm || llm_install(inquiry->second_llm, task, error));
    error_set(error, ERROR_NEEDS_MODEL, "this question needs a model, and none is in use");
    return error_hint(error,
                      "Name one with --model, or write the query and run it with: querent sql");
}

static bool run_checked(Answer *answer, const Request *request, const char *sql, Support support,
                        Error *error)
{
    CheckedResult checked;
    task_report(&request->task, (Progress){.text = "Running and checking the query"});
    if (!query_prepare(&answer->statement, request, sql, error) ||
        !check_and_fetch(&checked, request, &answer->statement, answer->question, error))
        return false;
    answer->status = STATUS_ANSWERED;
    answer->result = checked.result;
    answer->findings = checked.findings;
    grade_answer(answer, request->task.arena, support, 0);
    return true;
}

static bool ask(Answer *answer, const Request *unbounded, const Inquiry *inquiry, Error *error)
{
    Choice choice = {.reading = inquiry->question};
    if (inquiry->choose && !choices_take(&choice, &answer->question, unbounded, inquiry->store,
                                         inquiry->choose, error))
        return false;
    answer->receipt.model = inquiry->llm ? llm_name(inquiry->llm) : "none";
    if (choice.sql) {
        VEC_PUSH(unbounded->task.arena, &answer->assumptions, choice.reading);
        return run_checked(answer, unbounded, choice.sql, SUPPORT_CHOSEN, error);
    }
    answer->question = choice.reading;
    Background background = {0};
    Approvals approvals;
    if ((inquiry->conversation &&
         !conversation_recall(&background.earlier, unbounded, inquiry->store, inquiry->conversation,
                              error)) ||
        !approvals_for(&approvals, unbounded, inquiry->store, answer->question, error))
        return false;
    background.examples = approvals.examples;
    if (approvals.sql && !background.earlier.count) {
        answer->route = ROUTE_APPROVED;
        bool ran = run_checked(answer, unbounded, approvals.sql, SUPPORT_APPROVED, error);
        VEC_PUSH(unbounded->task.arena, &answer->reasons, approvals.approver);
        return ran;
    }
    if (!check_model(inquiry, &unbounded->task, error))
        return false;
    Request request = *unbounded;
    request.task = task_within(&request.task, QUESTION_SECONDS + request.policy.timeout_seconds);
    return paths_answer(answer, &request, inquiry, &background, error) &&
           (answer->status != STATUS_CLARIFY ||
            choices_offer(answer, &request, inquiry->store, error));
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

void analyst_run_sql(Answer *answer, const Request *request, const char *sql)
{
    Error error;
    Policy policy = request->policy;
    policy.min_confidence = 0; /* what the query means is the writer's own business */
    if (!run_checked(answer, request, sql, SUPPORT_WRITTEN, &error) ||
        !grade_permits_rows(answer, &policy, request->task.arena, &error))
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
