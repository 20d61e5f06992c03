#include "analyst/analyst.h"

#include "analyst/attempt.h"
#include "analyst/choices.h"
#include "base/text.h"
#include "sql/parser.h"
#include "sql/printer.h"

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
        return llm_install(inquiry->llm, task, error);
    error_set(error, ERROR_NEEDS_MODEL, "this question needs a model, and none is in use");
    return error_hint(error,
                      "Name one with --model, or write the query and run it with: querent sql");
}

static bool take_attempt(Answer *answer, const Request *request, const Inquiry *inquiry,
                         const Attempt *attempt, Error *error)
{
    answer->statement = attempt->statement;
    answer->receipt.usage = attempt->usage;
    answer->receipt.looks = attempt->looks;
    answer->receipt.repairs = attempt->repairs;
    switch (attempt->outcome) {
    case ATTEMPT_RAN:
        answer->status = STATUS_ANSWERED;
        answer->result = attempt->result;
        answer->assumptions = attempt->notes;
        return true;
    case ATTEMPT_UNCLEAR:
        answer->status = STATUS_CLARIFY;
        VEC_EACH (reading, attempt->notes)
            VEC_PUSH(request->task.arena, &answer->choices, (Choice){.reading = reading});
        return choices_offer(answer, request, inquiry->store, error);
    case ATTEMPT_ENDED: break;
    }
    *error = attempt->error;
    return false;
}

static bool ask(Answer *answer, const Request *unbounded, const Inquiry *inquiry, Error *error)
{
    Choice choice = {.reading = inquiry->question};
    if (inquiry->choose &&
        !choices_take(&choice, unbounded, inquiry->store, inquiry->choose, error))
        return false;
    answer->question = choice.reading;
    answer->receipt.model = inquiry->llm ? llm_name(inquiry->llm) : "none";
    if (!check_model(inquiry, &unbounded->task, error))
        return false;
    Request request = *unbounded;
    request.task = task_within(&request.task, QUESTION_SECONDS + request.policy.timeout_seconds);
    task_report(&request.task, (Progress){.text = "Reading the schema"});
    Context context = context_for_question(&request, answer->question);
    if (context.shown.count == 0) {
        error_set(error, ERROR_SCOPE, "there is no table in scope to answer from");
        return error_hint(error, "Check the database, the role's privileges and --exclude.");
    }
    Attempt attempt;
    attempt_question(&attempt, &request, inquiry->llm, &context, answer->question);
    return take_attempt(answer, &request, inquiry, &attempt, error);
}

void analyst_ask(Answer *answer, const Request *request, const Inquiry *inquiry)
{
    Error error;
    if (!ask(answer, request, inquiry, &error))
        answer_fail(answer, &error);
}

void analyst_run_sql(Answer *answer, const Request *request, const char *sql)
{
    Error error;
    task_report(&request->task, (Progress){.text = "Running the query"});
    answer->status = STATUS_ANSWERED;
    if (!query_prepare(&answer->statement, request, sql, &error) ||
        !query_fetch(&answer->result, request, &answer->statement, &error))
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
