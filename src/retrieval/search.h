/* The one way to rank anything against a question: BM25 and, when there is an embedder, vectors.
 *
 *   keywords.c, vectors.c    the two kinds of evidence
 *   documents.c              what is searched for a relation
 *   index.c, cache_file.c    keeping that for a large schema
 *   rank.c                   fusing the evidence, and following joins
 *
 * A search never fails. If the index or the embedder does, it says so and goes on without. */
#pragma once

#include "retrieval/index.h"
#include "retrieval/rank.h"

/* The bytes of a prompt that are for tables. */
enum { SCHEMA_BYTES = 9000, LARGEST_TABLE = SCHEMA_BYTES / 2 };

/* For one question, on one thread. Everything is in the request's arena. */
typedef struct {
    const Request *request;
    const char *question;
    RelationList relations; /* all that can be asked about */
    bool is_large;          /* they do not fit in SCHEMA_BYTES, and so have an index */
    bool uses_vectors;
    Embeddings embedding; /* of the question, once it has been needed */
    StringList warnings;  /* each was also reported as lasting progress */
} Search;

/* Without `may_download`, an embedding model that is not on this machine yet is done without. */
Search search_new(const Request *request, const char *question, bool may_download);

/* All of them, as in Ranking. */
RelationList search_relations(Search *search, const VoteList *votes);

/* Only those that match `words`, for a person who is looking for a table. Downloads nothing. */
RelationList search_matching(const Request *request, const char *words);

typedef struct {
    size_t number;
    double coverage; /* the share of the question's words that it has */
} Hit;

typedef VEC(Hit) HitList;

/* Those of the `texts` that bear on the question, the best first. */
HitList search_texts(Search *search, const StringList *texts);

typedef struct {
    size_t relations, passages;
    IndexSummary words;
    bool is_needed; /* by questions: the schema does not fit in a prompt */
} Indexed;

/* Builds the index afresh with every vector, however small the schema, and fails on any fault. */
bool search_build_index(Indexed *out, const Request *request, Error *error);
