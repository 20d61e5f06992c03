#include "analyst/attempt.h"

#include "analyst/look.h"
#include "analyst/metrics.h"
#include "analyst/offer.h"
#include "analyst/opening.h"
#include "analyst/reply.h"
#include "base/embedded.h"
#include "base/terms.h"
#include "base/text.h"

#include <stdlib.h>

enum { MOST_LOOKS = 4, MOST_REPEATS = 3, LONGEST_ECHO = 4000, LONGEST_RESTATEMENT = 1000 };

typedef struct {
    Attempt *attempt;
    const Request *request;
    Arena *arena;
    const Brief *brief;
    LlmPrompt prompt;
    ReplyForm form;
    StringList looks;
    const char *last_sql; /* of the answer before this one */
    bool is_stuck;        /* a repair gave the same query again */
} Dialogue;

static void say(Dialogue *dialogue, LlmRole role, const char *text)
{
    VEC_PUSH(dialogue->arena, &dialogue->prompt.messages, (LlmMessage){role, text});
}

/* Each of the following returns whether the dialogue goes on. */

static bool ask_for_repair(Dialogue *dialogue)
{
    Attempt *attempt = dialogue->attempt;
    ErrorCode code = attempt->error.code;
    bool is_the_models_fault = error_exit_status(code) == EXIT_REFUSED || code == ERROR_DATABASE ||
                               code == ERROR_MODEL_REPLY;
    if (!is_the_models_fault || dialogue->is_stuck ||
        attempt->repairs == dialogue->request->policy.max_repairs)
        return false;
    attempt->repairs++;
    say(dialogue, ROLE_USER,
        embedded_fill(dialogue->arena, "analyst/prompts/repair.txt", "problem",
                      look_describe_error(dialogue->arena, &attempt->error), "question",
                      dialogue->attempt->question, NULL));
    return true;
}

/* A model has not seen the result, so a note with a number that is in neither the question nor the
 * query holds a number that it made up. */
static StringList without_invented_numbers(const Dialogue *dialogue, const StringList *notes,
                                           const char *sql)
{
    StringList known = text_words(
        dialogue->arena, arena_printf(dialogue->arena, "%s %s", dialogue->attempt->question, sql));
    StringList kept = {0};
    VEC_EACH (note, *notes) {
        StringList words = text_words(dialogue->arena, note);
        bool is_grounded = true;
        VEC_EACH (word, words)
            is_grounded &= !strpbrk(word, G_CSET_DIGITS) || text_list_has(&known, word);
        if (is_grounded)
            VEC_PUSH(dialogue->arena, &kept, note);
    }
    return kept;
}

static bool prepare_request(Dialogue *dialogue, const RequestWords *words)
{
    Attempt *attempt = dialogue->attempt;
    const Request *request = dialogue->request;
    MetricRequest wanted;
    if (metrics_read_request(&wanted, request, words, &attempt->error) &&
        offer_fits(request, &wanted, attempt->question, &attempt->error) &&
        offer_fits(request, &wanted, dialogue->brief->question, &attempt->error) &&
        (attempt->compiled =
             metrics_prepare(&attempt->statement, request, &wanted, &attempt->error)))
        return true;
    /* A small model would only ask for the same again, so its repair is in SQL. */
    if (dialogue->form.is_for_a_grammar) {
        dialogue->form.metrics.count = 0;
        dialogue->prompt.schema = reply_schema(dialogue->arena, &dialogue->form);
    }
    return false;
}

static bool prepare(Dialogue *dialogue, const ModelReply *reply)
{
    Attempt *attempt = dialogue->attempt;
    const Request *request = dialogue->request;
    if (reply->action == ACTION_METRICS)
        return prepare_request(dialogue, &reply->request);
    if (!query_prepare(&attempt->statement, request, reply->sql, &attempt->error))
        return false;
    query_widen_sums(&attempt->statement, request);
    return true;
}

static bool run_answer(Dialogue *dialogue, const ModelReply *reply)
{
    Attempt *attempt = dialogue->attempt;
    const Request *request = dialogue->request;
    task_report(&request->task, (Progress){.text = "Running and checking the query"});
    if (!prepare(dialogue, reply))
        return ask_for_repair(dialogue);
    if (!runs_fetch(&attempt->checked, dialogue->brief->runs, request, &attempt->statement,
                    dialogue->attempt->question, &attempt->error))
        return ask_for_repair(dialogue);
    const Finding *fault = findings_first(&attempt->checked.findings, SEVERITY_ERROR);
    if (fault) {
        error_set(&attempt->error, ERROR_FINDING, "%s", fault->message);
        error_hint(&attempt->error, "%s", fault->hint);
        if (ask_for_repair(dialogue))
            return true;
    }
    StringList plan = {0};
    if (reply->plan)
        VEC_PUSH(dialogue->arena, &plan, reply->plan);
    plan = without_invented_numbers(dialogue, &plan, attempt->statement.sql);
    attempt->outcome = ATTEMPT_RAN;
    attempt->plan = plan.count ? plan.items[0] : NULL;
    attempt->notes = without_invented_numbers(dialogue, &reply->notes, attempt->statement.sql);
    return false;
}

static bool show(Dialogue *dialogue, const ModelReply *reply)
{
    Attempt *attempt = dialogue->attempt;
    const char *wanted =
        reply->action == ACTION_LOOK ? reply->sql : text_join(dialogue->arena, &reply->notes, " ");
    size_t times = 1;
    VEC_EACH (earlier, dialogue->looks)
        times += text_equal(earlier, wanted);
    if (times == MOST_REPEATS || attempt->looks == MOST_LOOKS) {
        error_set(&attempt->error, ERROR_MODEL_REPLY,
                  "the model kept looking at %s and never answered",
                  times == MOST_REPEATS ? "the same thing" : "the data");
        return false;
    }
    VEC_PUSH(dialogue->arena, &dialogue->looks, wanted);
    task_report(&dialogue->request->task, (Progress){.text = "Looking at the data"});
    const char *seen = reply->action == ACTION_LOOK
                           ? look_at(dialogue->request, wanted, &attempt->error)
                           : context_search(dialogue->request, dialogue->brief->context, wanted);
    if (!seen)
        return false;
    const char *advice = ++attempt->looks == MOST_LOOKS || times > 1
                             ? "Do not look again. Answer, clarify or decline."
                             : "Go on, in the same JSON form.";
    say(dialogue, ROLE_USER,
        embedded_fill(dialogue->arena, "analyst/prompts/seen.txt", "seen", seen, "advice", advice,
                      "question", dialogue->attempt->question, NULL));
    return true;
}

/* A restatement that shares no word with the conversation, or brings in a far-off year, is of some
 * other question. */
static bool take_restatement(Dialogue *dialogue, const char *restated)
{
    Arena *arena = dialogue->arena;
    int year = g_date_time_get_year(dialogue->request->now);
    const char *conversation =
        arena_printf(arena, "%s %s", text_join(arena, &dialogue->brief->earlier, " "),
                     dialogue->brief->question);
    StringList said = terms_of(arena, conversation);
    /* A small model that keeps none of the follow-up's own words has lost it, not reworded it. */
    StringList own = terms_of(arena, dialogue->brief->question);
    const StringList *needed = dialogue->form.is_for_a_grammar && own.count > 1 ? &own : &said;
    StringList terms = terms_of(arena, restated);
    bool is_related = !terms.count || !g_str_is_ascii(conversation);
    bool adds_a_year = false;
    VEC_EACH (term, terms) {
        is_related |= text_list_has(needed, term);
        adds_a_year |= strlen(term) == 4 && terms_number(term) > 0 &&
                       llabs(terms_number(term) - year) > 1 && !text_list_has(&said, term);
    }
    if (!is_related || adds_a_year)
        return error_set(&dialogue->attempt->error, ERROR_MODEL_REPLY,
                         "the model restated the question as something that was not asked: \"%s\"",
                         text_excerpt(arena, restated, 160));
    dialogue->attempt->question =
        text_or(text_excerpt(arena, restated, LONGEST_RESTATEMENT), dialogue->attempt->question);
    return true;
}

static bool act(Dialogue *dialogue, const ModelReply *reply, const char *text)
{
    Attempt *attempt = dialogue->attempt;
    const char *query = reply->action == ACTION_METRICS ? text : reply->sql;
    if (dialogue->brief->earlier.count && !text_is_empty(reply->question) &&
        !take_restatement(dialogue, reply->question))
        return ask_for_repair(dialogue);
    switch (reply->action) {
    case ACTION_ANSWER:
    case ACTION_METRICS:
        dialogue->is_stuck = text_equal(dialogue->last_sql, query);
        dialogue->last_sql = query;
        return run_answer(dialogue, reply);
    case ACTION_LOOK:
    case ACTION_SEARCH: return show(dialogue, reply);
    case ACTION_CLARIFY:
        attempt->outcome = ATTEMPT_UNCLEAR;
        attempt->notes = reply->notes;
        return false;
    case ACTION_DECLINE: break;
    }
    StringList reasons = without_invented_numbers(dialogue, &reply->notes, "");
    error_set(&attempt->error, ERROR_DECLINED, "the model could not answer from this data%s%s",
              reasons.count ? ": " : "", text_join(dialogue->arena, &reasons, " "));
    return error_hint(&attempt->error, "See what the data holds with: querent describe");
}

static bool take_turn(Dialogue *dialogue)
{
    Attempt *attempt = dialogue->attempt;
    const Task *task = &dialogue->request->task;
    task_report(task,
                (Progress){.text = attempt->repairs ? "Repairing the query" : "Asking the model"});
    const char *text = llm_complete(dialogue->brief->llm, &dialogue->prompt, &attempt->usage, task,
                                    &attempt->error);
    if (!text)
        return false;
    bool is_echoable = strlen(text) <= LONGEST_ECHO && text[strspn(text, " \t\r\n")];
    say(dialogue, ROLE_ASSISTANT,
        is_echoable ? text
                    : text_or(text_excerpt(dialogue->arena, text, LONGEST_ECHO), "(nothing)"));
    ModelReply reply;
    attempt->statement = (Statement){0};
    attempt->compiled = NULL;
    if (!reply_read(&reply, dialogue->arena, dialogue->request->artifact->dialect, text,
                    &attempt->error))
        return ask_for_repair(dialogue);
    return act(dialogue, &reply, text);
}

const char *attempt_in_context(Arena *arena, const StringList *earlier, const char *question)
{
    return earlier->count ? arena_printf(arena, "%s; %s",
                                         text_excerpt(arena, earlier->items[earlier->count - 1],
                                                      LONGEST_RESTATEMENT),
                                         question)
                          : question;
}

void attempt_question(Attempt *out, const Request *request, const Brief *brief)
{
    *out = (Attempt){.outcome = ATTEMPT_ENDED,
                     .question =
                         attempt_in_context(request->task.arena, &brief->earlier, brief->question)};
    Dialogue dialogue = {
        .attempt = out, .request = request, .arena = request->task.arena, .brief = brief};
    dialogue.prompt = opening_prompt(&dialogue.form, request, brief);
    while (take_turn(&dialogue)) {
    }
    if (out->outcome != ATTEMPT_ENDED)
        out->error = (Error){0};
    else if (out->error.code == ERROR_MODEL_REPLY)
        error_hint(&out->error, "Reword the question, or use a stronger model.");
}
