#include "analyst/standing.h"

#include "analyst/basis.h"
#include "analyst/fixed_dates.h"
#include "base/digest.h"
#include "base/json.h"
#include "base/text.h"
#include "sql/printer.h"

struct Judge {
    const Request *request;
    Arena *arena;
    const Definitions *definitions; /* NULL until needed */
    GHashTable *examples;           /* an ExampleList for each question_key */
};

Judge *judge_new(const Request *request)
{
    Arena *arena = request->task.arena;
    Judge *judge = ARENA_NEW(arena, Judge);
    *judge = (Judge){request, arena,
                     .examples = arena_defer(arena, (GDestroyNotify)g_hash_table_unref,
                                             g_hash_table_new(g_str_hash, g_str_equal))};
    VEC_EACH (example, request->artifact->semantics.examples) {
        const char *key = question_key(arena, example->question);
        ExampleList *same = g_hash_table_lookup(judge->examples, key);
        if (!same)
            g_hash_table_insert(judge->examples, (char *)key, same = ARENA_NEW(arena, ExampleList));
        VEC_PUSH(arena, same, example);
    }
    return judge;
}

static const Definitions *definitions_of(Judge *judge)
{
    if (!judge->definitions)
        judge->definitions = definitions_new(judge->arena, judge->request->artifact);
    return judge->definitions;
}

/* The same for queries that differ only in layout and comments. */
static const char *fingerprint(const Judge *judge, const char *sql)
{
    const Artifact *artifact = judge->request->artifact;
    g_autoptr(Arena) scratch = arena_new();
    const SqlQuery *query = guard_admit(scratch, &artifact->guard, sql, &(Error){0});
    return digest_text(judge->arena,
                       query ? sql_print(scratch, artifact->dialect, query, NULL) : sql);
}

ExampleList judge_examples_for(const Judge *judge, const char *question)
{
    const ExampleList *same =
        g_hash_table_lookup(judge->examples, question_key(judge->arena, question));
    return same ? *same : (ExampleList){0};
}

bool judge_differs(const Judge *judge, const char *sql, const Example *example)
{
    return !text_equal(fingerprint(judge, sql), fingerprint(judge, example->sql));
}

void judge_record(Correction *correction, Judge *judge, SqlQuery *query)
{
    Arena *arena = judge->arena;
    ExampleList examples = judge_examples_for(judge, correction->question);
    StringList overruled = {0};
    VEC_EACH (example, examples)
        if (judge_differs(judge, correction->sql, example))
            VEC_PUSH(arena, &overruled, fingerprint(judge, example->sql));
    correction->overruled = json_text(arena, json_adopt(arena, json_from_strings(&overruled)));
    correction->basis = basis_record(arena, definitions_of(judge), correction->question, query);
}

bool judge_overrules(const Judge *judge, const Correction *correction, const Example *example)
{
    StringList overruled =
        json_to_strings(judge->arena, json_parse(judge->arena, correction->overruled));
    return overruled.count && text_list_has(&overruled, fingerprint(judge, example->sql));
}

bool judge_is_stale(const Judge *judge, const Example *example)
{
    g_autoptr(Arena) scratch = arena_new();
    if (!fixed_dates_matter_to(scratch, example->question))
        return false;
    SqlQuery *query =
        guard_admit(scratch, &judge->request->artifact->guard, example->sql, &(Error){0});
    return !query || fixed_dates_may_be_stale(scratch, example->question, query);
}

static Verdict against_examples(const Judge *judge, const Correction *correction)
{
    Arena *arena = judge->arena;
    ExampleList examples = judge_examples_for(judge, correction->question);
    Verdict verdict = {STANDING_ACTIVE, NULL};
    VEC_EACH (example, examples) {
        const char *place = example_place(arena, example);
        if (judge_overrules(judge, correction, example))
            verdict.reason = arena_printf(arena, "in place of the example at %s", place);
        else if (judge_differs(judge, correction->sql, example) && !judge_is_stale(judge, example))
            return (Verdict){STANDING_SUSPENDED,
                             arena_printf(arena, "the example at %s is newer, and differs", place)};
    }
    return verdict;
}

Verdict judge_correction(Judge *judge, const Correction *correction)
{
    const Request *request = judge->request;
    g_autoptr(Arena) scratch = arena_new();
    Error refusal;
    if (!guard_admit(scratch, &request->artifact->guard, correction->sql, &refusal))
        return (Verdict){STANDING_BROKEN, arena_strdup(judge->arena, refusal.message)};
    const char *only_for =
        correction->period
            ? arena_printf(judge->arena, "its fixed dates fit only in %s", correction->period)
            : NULL;
    if (only_for && !fixed_dates_hold(scratch, correction->period, request->now))
        return (Verdict){STANDING_EXPIRED, only_for};
    const char *change =
        basis_change(scratch, definitions_of(judge), correction->question, correction->basis);
    if (change)
        return (Verdict){STANDING_SUSPENDED, arena_strdup(judge->arena, change)};
    Verdict verdict = against_examples(judge, correction);
    if (verdict.standing == STANDING_ACTIVE && *correction->proposer)
        return (Verdict){STANDING_PROPOSED, "it has not been accepted"};
    if (verdict.standing == STANDING_ACTIVE && only_for)
        verdict.reason = verdict.reason
                             ? arena_printf(judge->arena, "%s; %s", verdict.reason, only_for)
                             : only_for;
    return verdict;
}

const char *example_place(Arena *arena, const Example *example)
{
    g_autofree char *file = g_filename_display_basename(example->node->file);
    return arena_printf(arena, "%s:%u", file, example->node->line);
}

const char *standing_name(Standing standing)
{
    static const char *const names[] = {[STANDING_ACTIVE] = "active",
                                        [STANDING_PROPOSED] = "proposed",
                                        [STANDING_SUSPENDED] = "suspended",
                                        [STANDING_EXPIRED] = "expired",
                                        [STANDING_BROKEN] = "broken"};
    return names[standing];
}
