#include "analyst/opening.h"

#include "analyst/offer.h"
#include "base/calendar.h"
#include "base/embedded.h"
#include "base/text.h"

enum { LONGEST_RECALLED = 1000 };

/* A model that is told the date tends to filter by it, so it is told only when that may be meant. A
 * question with no common English word may be in any language, and is taken to mean it. */
static const char *clock_advice(const Request *request, const char *question)
{
    static const char time_words[] =
        "today yesterday tomorrow now current currently recent recently latest ago past since "
        "until due overdue upcoming next this "
        "ytd mtd qtd day days week weeks weekend month months quarter quarters year years hour "
        "hours daily weekly monthly quarterly "
        "yearly annual age old q1 q2 q3 q4 january february march april may june july august "
        "september october november december "
        "jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday "
        "saturday sunday";
    Arena *arena = request->task.arena;
    if (text_has_word(arena, question,
                      "the of how what which who by for and with from are list show") &&
        !text_has_word(arena, question, time_words))
        return "";
    const char *path =
        arena_printf(arena, "analyst/prompts/%s_clock.txt", request->artifact->dialect->name);
    return arena_printf(
        arena, "%s\n",
        embedded_fill(arena, path, "today", calendar_format(arena, request->now, "%A %F"), NULL));
}

static const char *history(Arena *arena, const StringList *earlier)
{
    if (!earlier->count)
        return "";
    GString *older = arena_string(arena);
    for (size_t i = 0; i + 1 < earlier->count; i++)
        g_string_append_printf(older, "Earlier: %s\n",
                               text_excerpt(arena, earlier->items[i], LONGEST_RECALLED));
    return arena_printf(
        arena, "%s\n",
        embedded_fill(arena, "analyst/prompts/follow_up.txt", "earlier", older->str, "last",
                      text_excerpt(arena, earlier->items[earlier->count - 1], LONGEST_RECALLED),
                      NULL));
}

static const char *dialect_rules(Arena *arena, const SqlDialect *dialect)
{
    return embedded_fill(arena, arena_printf(arena, "analyst/prompts/%s.txt", dialect->name), NULL);
}

LlmPrompt opening_prompt(ReplyForm *form, const Request *request, const Brief *brief)
{
    Arena *arena = request->task.arena;
    const SqlDialect *dialect = request->artifact->dialect;
    const char *subject = attempt_in_context(arena, &brief->earlier, brief->question);
    const char *rules = dialect_rules(arena, dialect);
    const char *clock = clock_advice(request, subject);
    bool is_small = llm_uses_grammars(brief->llm);
    Offer offer = offer_metrics(request, &brief->context->metrics, is_small ? subject : NULL);
    *form = (ReplyForm){.restates = brief->earlier.count > 0,
                        .plans = brief->method == METHOD_DECOMPOSE,
                        .metrics = offer.metrics,
                        .may_have_period = *clock || strpbrk(subject, G_CSET_DIGITS),
                        .is_for_a_grammar = is_small};
    LlmPrompt prompt = {.schema = reply_schema(arena, form),
                        .system = embedded_fill(arena, "analyst/prompts/system.txt", "dialect",
                                                dialect->title, "dialect_rules", rules, "schema",
                                                brief->context->stable, NULL)};
    /* The methods differ only after the question, so that both share a cached prefix. */
    const char *text = embedded_fill(
        arena, "analyst/prompts/question.txt", "clock", clock, "context", brief->context->specific,
        "offer", offer.text, "history", history(arena, &brief->earlier), "question",
        brief->question, "reminder",
        offer.metrics.count ? embedded_text("analyst/prompts/prefer_metrics.txt") : "", "method",
        form->plans ? embedded_text("analyst/prompts/decompose.txt") : "", NULL);
    VEC_PUSH(arena, &prompt.messages, (LlmMessage){ROLE_USER, text});
    return prompt;
}

const char *opening_for_host(const Request *request, const char *question,
                             const StringList *earlier, const ExampleList *examples)
{
    Arena *arena = request->task.arena;
    const SqlDialect *dialect = request->artifact->dialect;
    const char *subject = attempt_in_context(arena, earlier, question);
    Context context = context_for_question(request, subject, examples);
    GString *turns = arena_string(arena);
    VEC_EACH (turn, *earlier)
        g_string_append_printf(turns, "Asked earlier: %s\n",
                               text_excerpt(arena, turn, LONGEST_RECALLED));
    return g_strchomp(arena_printf(arena, "-- %s. %s\n%s\n%s%s%s", dialect->title,
                                   dialect_rules(arena, dialect), context.stable, context.specific,
                                   clock_advice(request, subject), turns->str));
}
