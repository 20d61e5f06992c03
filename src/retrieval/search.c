#include "retrieval/search.h"

#include "base/text.h"
#include "retrieval/table_text.h"

/* A question waits this long for vectors. Those made meanwhile are kept for the next one. */
static const double EMBEDDING_SECONDS = 30, FULL_SAMPLING_SECONDS = 600;

static bool outgrows_budget(const Artifact *artifact, const RelationList *relations)
{
    g_autoptr(Arena) scratch = arena_new();
    size_t size = 0;
    for (size_t i = 0; i < relations->count && size <= SCHEMA_BYTES; i++)
        size += strlen(table_text(scratch, artifact, relations->items[i], NULL, &(StringList){0},
                                  LARGEST_TABLE));
    return size > SCHEMA_BYTES;
}

Search search_new(const Request *request, const char *question, bool may_download)
{
    Search search = {.request = request, .question = question};
    search.relations = documents_relations(request->task.arena, request->artifact->catalog);
    search.is_large = outgrows_budget(request->artifact, &search.relations);
    Embedder *embedder = request->embedder;
    search.uses_vectors =
        embedder && (search.is_large || embedder_is_chosen(embedder)) &&
        ((may_download && !request->task.forbids_downloads) || embedder_is_installed(embedder));
    return search;
}

static void warn(Search *search, const char *outcome, const Error *error)
{
    const Task *task = &search->request->task;
    if (task_is_cancelled(task))
        return;
    const char *text =
        arena_printf(task->arena, "%s: %s. %s", outcome, error->message, error->hint);
    VEC_PUSH(task->arena, &search->warnings, text);
    task_report(task, (Progress){.text = text, .lasting = true});
}

/* A provider's own hints are about the chat model and its options. */
static bool advise(Error *error)
{
    bool is_ours = strstr(error->hint, "querent index") || error->code == ERROR_CANCELLED;
    return !is_ours &&
           error_hint(error, "Check \"embeddings\" in querent.yaml, or set it to \"none\".");
}

static const float *compare(Search *search, const PassageList *passages, size_t documents,
                            Error *error)
{
    Request bounded = *search->request;
    if (!embedder_install(bounded.embedder, &bounded.task, error))
        return NULL;
    bounded.task = task_within(&bounded.task, EMBEDDING_SECONDS);
    if (!search->embedding.numbers &&
        !embedder_embed(&search->embedding, bounded.embedder,
                        &(StringList){&search->question, 1, 1}, &bounded.task, error))
        return NULL;
    const float *nearness =
        vectors_compare(&bounded, &search->embedding, passages, documents, error);
    if (!nearness && error->code == ERROR_TIMEOUT) {
        error_set(error, ERROR_TIMEOUT, "not everything has been embedded yet");
        error_hint(error, "To finish that, run: querent index");
    }
    return nearness;
}

static const float *nearness_of(Search *search, const PassageList *passages, size_t documents)
{
    Error error;
    const float *nearness =
        search->uses_vectors ? compare(search, passages, documents, &error) : NULL;
    if (search->uses_vectors && !nearness) {
        search->uses_vectors = false;
        search->embedding.numbers = NULL;
        advise(&error);
        warn(search, "Searching by words alone, without embeddings", &error);
    }
    return nearness;
}

static Matches match_in_memory(Search *search, const Document *documents, size_t count)
{
    Arena *arena = search->request->task.arena;
    Matches matches;
    Error error;
    if (keywords_match_in_memory(&matches, arena, documents, count, search->question, &error))
        return matches;
    error_hint(&error, "Querent needs an SQLite with FTS5.");
    warn(search, "Nothing can be ranked", &error);
    return (Matches){count, 0, ARENA_NEW(arena, float)};
}

static bool consult_index(Evidence *out, Search *search)
{
    PassageList passages = {0};
    Error error;
    if (!index_match(&out->matches, search->uses_vectors ? &passages : NULL, search->request,
                     &search->relations, search->question, &error)) {
        warn(search, "Searching without the index", &error);
        search->uses_vectors = false;
        return false;
    }
    out->nearness = nearness_of(search, &passages, search->relations.count);
    return true;
}

static Ranking rank(Search *search, const VoteList *votes, bool uses_index)
{
    Arena *arena = search->request->task.arena;
    const Artifact *artifact = search->request->artifact;
    Evidence evidence = {0};
    if (!uses_index || !consult_index(&evidence, search)) {
        g_autoptr(Arena) scratch = arena_new();
        evidence.matches = match_in_memory(
            search, documents_of(scratch, artifact, &search->relations), search->relations.count);
    }
    return rank_relations(arena, artifact->catalog, &artifact->semantics, &search->relations,
                          &evidence, votes);
}

RelationList search_relations(Search *search, const VoteList *votes)
{
    return rank(search, votes, search->is_large).all;
}

RelationList search_matching(const Request *request, const char *words)
{
    Search search = search_new(request, words, false);
    return rank(&search, &(VoteList){0}, search.is_large || search.uses_vectors).matching;
}

static double coverage_of(const Matches *matches, size_t document)
{
    double found = 0;
    for (size_t i = 0; i < matches->words; i++)
        found += matches_of(matches, document)[i] > 0;
    return found / (double)MAX(matches->words, 1);
}

HitList search_texts(Search *search, const StringList *texts)
{
    g_autoptr(Arena) scratch = arena_new();
    Document *documents = ARENA_ARRAY(scratch, Document, texts->count);
    PassageList passages = {0};
    for (size_t i = 0; i < texts->count; i++) {
        documents[i] = (Document){.body = {&texts->items[i], 1, 1}, .is_prose = true};
        VEC_PUSH(scratch, &passages, passage_apart(texts->items[i], i));
    }
    Evidence evidence = {match_in_memory(search, documents, texts->count),
                         nearness_of(search, &passages, texts->count)};
    const double *scores = rank_fuse(scratch, &evidence);
    IndexList order = rank_order(scratch, scores, texts->count);
    HitList hits = {0};
    VEC_EACH (number, order)
        if (scores[number] > 0)
            VEC_PUSH(search->request->task.arena, &hits,
                     (Hit){number, coverage_of(&evidence.matches, number)});
    return hits;
}

bool search_build_index(Indexed *out, const Request *request, Error *error)
{
    Search search = search_new(request, "", true);
    *out = (Indexed){.relations = search.relations.count, .is_needed = search.is_large};
    if (!index_build(&out->words, request, &search.relations, FULL_SAMPLING_SECONDS, error))
        return false;
    if (!search.uses_vectors)
        return true;
    Matches none;
    PassageList passages;
    if (!index_match(&none, &passages, request, &search.relations, "", error))
        return false;
    out->passages = passages.count;
    task_report(&request->task, (Progress){.text = "The words are indexed. Embedding the schema.",
                                           .lasting = true});
    return (embedder_install(request->embedder, &request->task, error) &&
            (!passages.count || vectors_verify(request, passages.items, error)) &&
            vectors_store(request, &passages, error)) ||
           advise(error);
}
