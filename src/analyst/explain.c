#include "analyst/explain.h"

#include "analyst/claim.h"
#include "analyst/summary_prompt.h"
#include "base/text.h"

enum { MOST_CLAIMS = 4, MOST_READ = 8, LONGEST_SENTENCE = 400, SUMMARY_SECONDS = 120 };

/* From the last object that has them, since reasoning or a code fence may surround it. */
static StringList read_sentences(Arena *arena, const char *reply)
{
    const char *key = g_strrstr(reply, "\"sentences\"");
    const char *open = key ? g_strrstr_len(reply, key - reply, "{") : NULL;
    const json_t *object =
        open ? json_adopt(arena, json_loads(open, JSON_DISABLE_EOF_CHECK, NULL)) : NULL;
    return json_to_strings(arena, json_object_get(object, "sentences"));
}

/* The sentence on one line, or NULL if it is empty or has not come to an end. */
static const char *tidy(Arena *arena, const char *written)
{
    enum { CUT_BY_GRAMMAR = 200 }; /* maxLength in prompts/summary.json */
    /* Small models copy the note of a fact's values that follows its sentence in the prompt. */
    const char *note = strstr(written, " [{");
    const char *text = text_excerpt(arena,
                                    note && g_str_has_suffix(written, "]")
                                        ? arena_strndup(arena, written, (size_t)(note - written))
                                        : written,
                                    LONGEST_SENTENCE);
    if (!*text)
        return NULL;
    if (strchr(".!?", text[strlen(text) - 1]))
        return text;
    return g_utf8_strlen(written, -1) < CUT_BY_GRAMMAR ? arena_printf(arena, "%s.", text) : NULL;
}

static void add_claim(Explanation *explanation, GString *summary, Arena *arena, const char *wording,
                      const Evidence *evidence)
{
    g_string_append(summary, summary->len ? " " : "");
    size_t offset = summary->len;
    Claim claim = {.start = (size_t)g_utf8_strlen(summary->str, -1), .evidence = *evidence};
    reference_fill(summary, &claim.values, arena, explanation->facts, wording);
    claim.end = (size_t)g_utf8_strlen(summary->str, -1);
    claim.text = arena_strdup(arena, summary->str + offset);
    VEC_PUSH(arena, &explanation->claims, claim);
}

static bool keep_sound_sentences(Explanation *explanation, Arena *arena, const char *question,
                                 const StringList *sentences, Error *error)
{
    Vocabulary vocabulary = vocabulary_new(arena, explanation->facts, question);
    GString *summary = arena_string(arena);
    StringList kept = {0};
    const char *first_fault = NULL;
    for (size_t i = 0; i < MIN(sentences->count, MOST_READ) && kept.count < MOST_CLAIMS; i++) {
        const char *wording = tidy(arena, sentences->items[i]);
        Sentence sentence = wording ? sentence_read(&vocabulary, wording) : (Sentence){0};
        const char *fault = wording ? claim_fault(&sentence) : "is empty or cut short";
        first_fault = first_fault ? first_fault : fault;
        if (fault || text_list_has(&kept, wording))
            continue;
        VEC_PUSH(arena, &kept, wording);
        add_claim(explanation, summary, arena, wording, &sentence.evidence);
    }
    explanation->summary = kept.count ? summary->str : NULL;
    return kept.count ||
           error_set(error, ERROR_MODEL_REPLY,
                     "none of the model's sentences could be verified; the first %s", first_fault);
}

static bool summarize(Explanation *explanation, Answer *answer, const Request *request, Llm *llm,
                      Error *error)
{
    Task task = task_within(&request->task, SUMMARY_SECONDS);
    const char *question = text_or(answer->question, "");
    task_report(&task, (Progress){.text = "Writing the summary"});
    LlmPrompt prompt =
        summary_prompt(task.arena, question, answer->statement.tree, explanation->facts);
    const char *reply = llm_complete(llm, &prompt, &answer->receipt.usage, &task, error);
    if (!reply)
        return false;
    StringList sentences = read_sentences(task.arena, reply);
    if (sentences.count == 0)
        return error_set(error, ERROR_MODEL_REPLY,
                         "the model's reply is not the list of sentences that was asked for");
    return keep_sound_sentences(explanation, task.arena, question, &sentences, error);
}

static bool is_cited(const Explanation *explanation, const Fact *fact)
{
    VEC_EACH (claim, explanation->claims)
        VEC_EACH (cited, claim.evidence)
            if (cited.fact == fact)
                return true;
    return false;
}

/* Its rows are of several kinds, so no fact is drawn across them. */
static void narrate(Explanation *explanation, Arena *arena, const StringList *sentences)
{
    GString *summary = arena_string(arena);
    VEC_EACH (wording, *sentences) {
        add_claim(explanation, summary, arena, wording, &(Evidence){0});
        Claim *claim = &explanation->claims.items[explanation->claims.count - 1];
        VEC_EACH (filling, claim->values)
            VEC_PUSH(arena, &claim->evidence, filling.reference);
    }
    explanation->summary = summary->str;
}

void analyst_explain(Answer *answer, const Request *request, Llm *llm, bool every_fact)
{
    if (answer->status != STATUS_ANSWERED || answer->result.rows.count == 0)
        return;
    Arena *arena = request->task.arena;
    Explanation *explanation = ARENA_NEW(arena, Explanation);
    explanation->facts = facts_of(arena, answer->statement.tree, &answer->result, request->now);
    answer->explanation = explanation;
    if (answer->narration.count) {
        narrate(explanation, arena, &answer->narration);
        return;
    }
    explanation->every_fact = every_fact;
    Error error;
    if (llm && !summarize(explanation, answer, request, llm, &error))
        VEC_PUSH(
            arena, &answer->findings,
            (Finding){.check = "summary",
                      .severity = SEVERITY_NOTE,
                      .message = arena_printf(arena, "there is no summary: %s", error.message),
                      .hint =
                          "The rows and facts stand without it. --no-summary skips the attempt."});
    VEC_EACH (fact, explanation->facts->list)
        if (every_fact || fact->headline || is_cited(explanation, fact))
            VEC_PUSH(arena, &explanation->listed, fact);
}
