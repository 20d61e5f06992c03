/* Embeddings of passages, kept in a file for each model. A vector is found by its passage's text,
 * so a change of schema costs only the passages that changed, and an interrupted build resumes. */
#pragma once

#include "query/request.h"

typedef struct {
    const char *text;
    int64_t key;     /* a digest of the text */
    size_t document; /* the number of what it describes */
} Passage;

typedef VEC(Passage) PassageList;

Passage passage_new(const char *text, size_t document);

/* Embeds the passages that have no vector yet. Needs an installed embedder, and an index folder. */
bool vectors_store(const Request *request, const PassageList *passages, Error *error);

/* Forgets the vectors of every other passage; and all of them, if the model now gives others. */
bool vectors_prune(const Request *request, const PassageList *passages, Error *error);

/* The greatest cosine between `question` and a passage of each of the `documents`, in the request's
 * arena. Stores any vectors that are missing. */
const float *vectors_compare(const Request *request, const Embeddings *question,
                             const PassageList *passages, size_t documents, Error *error);
