/* The index of a large schema: one file of keywords and passages, in the request's index folder.
 *
 * It is written beside its place and then renamed, so a reader or a kill never meets half of one.
 * It names the artifact that it was made from, and is made again for any other. */
#pragma once

#include "retrieval/documents.h"

typedef struct {
    size_t sampled; /* relations whose values there was time and room to read */
    size_t values;
} IndexSummary;

/* Builds the index afresh, giving at most `seconds` to sampling values. `relations` is what
 * documents_relations gave, here and below. */
bool index_build(IndexSummary *out, const Request *request, const RelationList *relations,
                 double seconds, Error *error);

/* Matches `question` against the index, which is built first if it is missing, stale or damaged.
 * `passages` may be NULL. The results are in the request's arena. */
bool index_match(Matches *matches, PassageList *passages, const Request *request,
                 const RelationList *relations, const char *question, Error *error);
