#include "analyst/paths.h"

#include "analyst/attempt.h"
#include "analyst/compare.h"
#include "analyst/grade.h"
#include "analyst/reading.h"
#include "base/terms.h"
#include "base/text.h"
#include "sql/printer.h"

typedef struct {
    Request request;
    Brief brief;
    Attempt attempt;
} Path;

static void *follow_path(void *payload)
{
    Path *path = payload;
    attempt_question(&path->attempt, &path->request, &path->brief);
    return NULL;
}

static bool stands(const Attempt *attempt)
{
    return attempt->outcome == ATTEMPT_RAN &&
           !findings_first(&attempt->checked.findings, SEVERITY_ERROR);
}

static void take(Answer *answer, Arena *arena, const Attempt *attempt, Support support)
{
    answer->status = STATUS_ANSWERED;
    answer->question = attempt->question;
    answer->route = attempt->compiled ? ROUTE_METRICS : ROUTE_SQL;
    answer->compiled = attempt->compiled;
    answer->statement = attempt->statement;
    answer->result = attempt->checked.result;
    answer->assumptions = attempt->notes;
    VEC_EACH (finding, attempt->checked.findings)
        VEC_PUSH(arena, &answer->findings, finding);
    grade_answer(answer, arena, support, attempt->repairs);
}

static void offer_query(Answer *answer, const Request *request, const Attempt *attempt)
{
    Arena *arena = request->task.arena;
    const SqlDialect *dialect = request->artifact->dialect;
    /* Kept relative to the clock, so that "today" is the day on which it is chosen. */
    Choice choice = {.reading = attempt->compiled
                                    ? request_text(arena, &attempt->compiled->request)
                                    : reading_of(arena, dialect, attempt->statement.tree),
                     .sql = sql_print(arena, dialect, attempt->statement.tree, NULL)};
    if (answer->choices.count && text_equal(answer->choices.items[0].reading, choice.reading)) {
        Choice *first = &answer->choices.items[0];
        first->reading =
            arena_printf(arena, "%s, as: %s", first->reading, text_excerpt(arena, first->sql, 400));
        choice.reading =
            arena_printf(arena, "%s, as: %s", choice.reading, text_excerpt(arena, choice.sql, 400));
    }
    VEC_PUSH(arena, &answer->choices, choice);
}

static void offer_readings(Answer *answer, const Request *request, const Attempt *attempt)
{
    answer->status = STATUS_CLARIFY;
    VEC_EACH (reading, attempt->notes)
        VEC_PUSH(request->task.arena, &answer->choices, (Choice){.reading = reading});
}

static bool asks_for_order(Arena *arena, const char *question)
{
    return text_has_word(arena, question,
                         "rank ranked ranking sort sorted alphabetical alphabetically ascending "
                         "descending") ||
           terms_contain(question, "ordered by") || terms_contain(question, "order of");
}

static size_t doubts_about(const Attempt *attempt, bool order_was_asked)
{
    size_t doubts =
        attempt->repairs + (order_was_asked && !attempt->statement.tree->order_by.count);
    VEC_EACH (finding, attempt->checked.findings)
        doubts += finding.severity == SEVERITY_WARNING;
    return doubts;
}

static size_t aggregates_shown(const Attempt *attempt)
{
    size_t count = 0;
    VEC_EACH (field, attempt->statement.tree->fields)
        count += field->expr && field->expr->call && field->expr->call->aggregates;
    return count;
}

/* Whether what only the wider result has is likely to be part of what was asked. */
static bool lacks_a_figure(const Attempt *narrow, const Attempt *wide, const char *question)
{
    bool wants_figures = aggregates_shown(narrow) > 0 && terms_contain(question, "and");
    VEC_EACH (finding, narrow->checked.findings)
        wants_figures |= text_equal(finding.check, "result_shape");
    return wants_figures && aggregates_shown(wide) > aggregates_shown(narrow);
}

/* Only the columns that both have were compared, so the narrower result is the one to give. */
static void take_agreed(Answer *answer, Arena *arena, const Attempt *first, const Attempt *second,
                        Support support)
{
    bool ordered = asks_for_order(arena, answer->question);
    size_t widths[] = {first->checked.result.columns.count, second->checked.result.columns.count};
    bool second_is_better = widths[0] == widths[1]
                                ? doubts_about(second, ordered) < doubts_about(first, ordered)
                                : widths[1] < widths[0];
    if (!first->compiled != !second->compiled && widths[0] == widths[1])
        second_is_better = second->compiled;
    const Attempt *better = second_is_better ? second : first;
    const Attempt *other = second_is_better ? first : second;
    if (widths[0] != widths[1] && lacks_a_figure(better, other, answer->question))
        take(answer, arena, other, SUPPORT_PARTLY_COMPARED);
    else
        take(answer, arena, better, support);
}

static void reconcile(Answer *answer, const Request *request, const Inquiry *inquiry,
                      const Attempt *first, const Attempt *second)
{
    Arena *arena = request->task.arena;
    task_report(&request->task, (Progress){.text = "Comparing the two paths"});
    Agreement agreement =
        compare_candidates(request, (Candidate){&first->statement, &first->checked.result},
                           (Candidate){&second->statement, &second->checked.result},
                           asks_for_order(arena, answer->question));
    bool has_two_models =
        inquiry->second_llm && !text_equal(llm_name(inquiry->llm), llm_name(inquiry->second_llm));
    switch (agreement) {
    case AGREEMENT_SAME:
        take_agreed(answer, arena, first, second,
                    has_two_models ? SUPPORT_TWO_MODELS : SUPPORT_ONE_MODEL);
        break;
    case AGREEMENT_UNPROVEN: take(answer, arena, first, SUPPORT_UNCOMPARED); break;
    case AGREEMENT_DIFFERENT:
        answer->status = STATUS_CLARIFY;
        VEC_PUSH(arena, &answer->reasons, "the two paths gave different results");
        offer_query(answer, request, first);
        offer_query(answer, request, second);
        break;
    }
}

/* As opposed to a model that took the question up, and declined or wrote no query that stood. */
static bool could_not_run(const Attempt *attempt)
{
    ErrorCode code = attempt->error.code;
    return attempt->outcome == ATTEMPT_ENDED && error_exit_status(code) != EXIT_REFUSED &&
           code != ERROR_DATABASE;
}

static void take_alone(Answer *answer, Arena *arena, const Attempt *standing, const Attempt *other)
{
    const Finding *fault = findings_first(&other->checked.findings, SEVERITY_ERROR);
    Finding note = {.check = "second_path",
                    .severity = SEVERITY_NOTE,
                    .message = arena_printf(arena, "the other path gave no answer: %s",
                                            other->outcome == ATTEMPT_RAN ? fault->message
                                                                          : other->error.message),
                    .hint = "Read the SQL before relying on this."};
    take(answer, arena, standing, could_not_run(other) ? SUPPORT_NO_SECOND : SUPPORT_CONTESTED);
    VEC_PUSH(arena, &answer->findings, note);
    VEC_PUSH(arena, &answer->reasons, note.message);
}

static bool settle(Answer *answer, const Request *request, const Inquiry *inquiry,
                   const Attempt *first, const Attempt *second, Error *error)
{
    Arena *arena = request->task.arena;
    /* Another model is there to check the first, never to stand in for it. */
    bool first_is_missed = could_not_run(first) && inquiry->second_llm;
    if (first->outcome == ATTEMPT_UNCLEAR ||
        (second && second->outcome == ATTEMPT_UNCLEAR && !first_is_missed)) {
        offer_readings(answer, request, first->outcome == ATTEMPT_UNCLEAR ? first : second);
    } else if (second && stands(first) && stands(second)) {
        reconcile(answer, request, inquiry, first, second);
    } else if (second && (stands(first) || (stands(second) && !first_is_missed))) {
        take_alone(answer, arena, stands(first) ? first : second, stands(first) ? second : first);
    } else if (first->outcome == ATTEMPT_RAN) {
        take(answer, arena, first, second ? SUPPORT_CONTESTED : SUPPORT_SINGLE_PATH);
    } else {
        answer->statement = first->statement;
        *error = first->error;
        return false;
    }
    return !task_is_cancelled(&request->task) || task_check(&request->task, "the question", error);
}

bool paths_answer(Answer *answer, const Request *request, const Inquiry *inquiry,
                  const Background *background, Error *error)
{
    Arena *arena = request->task.arena;
    task_report(&request->task, (Progress){.text = "Reading the schema"});
    Context context = context_for_question(
        request, attempt_in_context(arena, &background->earlier, answer->question),
        &background->examples);
    if (context.shown.count == 0) {
        error_set(error, ERROR_SCOPE, "there is no table in scope to answer from");
        return error_hint(error, "Check the database, the role's privileges and --exclude.");
    }
    Path direct = {.request = *request,
                   .brief = {inquiry->llm, METHOD_DIRECT, &context, answer->question,
                             background->earlier, runs_new(arena)}};
    Path planned = direct;
    planned.request.task.arena = arena_new_child(arena);
    planned.brief.method = METHOD_DECOMPOSE;
    planned.brief.llm = inquiry->second_llm ? inquiry->second_llm : inquiry->llm;
    GThread *thread =
        inquiry->single_path ? NULL : g_thread_new("second path", follow_path, &planned);
    follow_path(&direct);
    if (thread)
        g_thread_join(thread);
    VEC_EACH (warning, context.warnings)
        VEC_PUSH(arena, &answer->findings,
                 (Finding){.check = "retrieval",
                           .severity = SEVERITY_NOTE,
                           .message = warning,
                           .hint = "The model may not have been shown the best tables."});
    Receipt *receipt = &answer->receipt;
    receipt->second_model = thread ? llm_name(planned.brief.llm) : NULL;
    receipt->looks = direct.attempt.looks + planned.attempt.looks;
    receipt->repairs = direct.attempt.repairs + planned.attempt.repairs;
    llm_add_usage(&receipt->usage, &direct.attempt.usage);
    llm_add_usage(&receipt->usage, &planned.attempt.usage);
    answer->plan = planned.attempt.plan;
    answer->question = direct.attempt.question;
    return settle(answer, request, inquiry, &direct.attempt, thread ? &planned.attempt : NULL,
                  error);
}
