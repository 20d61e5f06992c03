#include "analyst/approved.h"

#include "analyst/standing.h"
#include "base/calendar.h"
#include "base/text.h"

enum { MOST_CORRECTIONS_SHOWN = 4 };

typedef struct {
    const Request *request;
    Arena *arena;
    Judge *judge;
    const char *key;       /* of the question */
    ExampleList displaced; /* by a nearby correction */
} Search;

static const char *approver_of(Arena *arena, const Correction *correction, const char *note)
{
    GString *text = arena_string(arena);
    g_string_printf(text, "correction %s, by %s on %.*s", correction->id, correction->author,
                    CALENDAR_DATE_LENGTH, correction->made_at);
    if (correction->accepted_by)
        g_string_append_printf(text, ", accepted by %s", correction->accepted_by);
    if (note)
        g_string_append_printf(text, " (%s)", note);
    return text->str;
}

/* An accepted correction speaks for the examples that it overrules, and for exported copies of it,
 * whether or not it can still be used. */
static void note_displaced(Search *search, const Correction *correction)
{
    const Judge *judge = search->judge;
    ExampleList examples = judge_examples_for(judge, correction->question);
    VEC_EACH (example, examples)
        if (!*correction->proposer && (judge_overrules(judge, correction, example) ||
                                       !judge_differs(judge, correction->sql, example)))
            VEC_PUSH(search->arena, &search->displaced, example);
}

static void take_correction(Approvals *out, Search *search, const Correction *correction)
{
    Arena *arena = search->arena;
    Verdict verdict = judge_correction(search->judge, correction);
    if (verdict.standing == STANDING_ACTIVE &&
        text_equal(question_key(arena, correction->question), search->key)) {
        out->sql = correction->sql;
        out->approver = approver_of(arena, correction, verdict.reason);
    }
    if (verdict.standing > STANDING_PROPOSED ||
        scope_hides_part_of(&search->request->artifact->guard, correction->question))
        return;
    Example *example = ARENA_NEW(arena, Example);
    *example = (Example){.question = text_excerpt(arena, correction->question, SIZE_MAX),
                         .sql = correction->sql};
    VEC_PUSH(arena, &out->examples, example);
}

static bool is_usable(const Search *search, const Example *example)
{
    VEC_EACH (displaced, search->displaced)
        if (displaced == example)
            return false;
    return !judge_is_stale(search->judge, example);
}

static bool take_example(Approvals *out, const Search *search, const char *question, Error *error)
{
    ExampleList examples = judge_examples_for(search->judge, question);
    const Example *taken = NULL;
    VEC_EACH (example, examples) {
        if (!is_usable(search, example))
            continue;
        if (taken && judge_differs(search->judge, taken->sql, example)) {
            yaml_fail(example->node, error,
                      "this example and the one at %s differ for one question",
                      example_place(search->arena, taken));
            return error_hint(error, "Remove one of them, or settle it with: querent correct");
        }
        taken = taken ? taken : example;
    }
    if (taken) {
        out->sql = taken->sql;
        out->approver =
            arena_printf(search->arena, "the example at %s", example_place(search->arena, taken));
    }
    return true;
}

bool approvals_for(Approvals *out, const Request *request, Store *store, const char *question,
                   Error *error)
{
    Arena *arena = request->task.arena;
    Search search = {request, arena, judge_new(request), question_key(arena, question), {0}};
    Corrections near;
    *out = (Approvals){0};
    if (!corrections_near(&near, request, store, question, error))
        return false;
    VEC_EACH (correction, near) {
        note_displaced(&search, &correction);
        if (out->examples.count < MOST_CORRECTIONS_SHOWN)
            take_correction(out, &search, &correction);
    }
    VEC_EACH (example, request->artifact->semantics.examples)
        if (is_usable(&search, example))
            VEC_PUSH(arena, &out->examples, example);
    return out->sql || take_example(out, &search, question, error);
}
