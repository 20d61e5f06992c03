/* Embeddings of passages, kept in a file for each model. A vector is found by its passage's text,
 * so a change of schema costs only the passages that changed, and an interrupted build resumes. */
#pragma once

#include "query/request.h"

typedef struct {
    const char *text;
    int64_t key;     /* a digest of the text; negative for one that is in no index */
    size_t document; /* the number of what it describes */
} Passage;

typedef VEC(Passage) PassageList;

/* Of a relation, for the index. */
Passage passage_new(const char *text, size_t document);

/* Of a definition or an example. Its vector outlasts changes to the schema. */
Passage passage_apart(const char *text, size_t document);

/* Embeds the passages that have no vector yet. Needs an installed embedder, and an index folder. */
bool vectors_store(const Request *request, const PassageList *passages, Error *error);

/* Forgets every vector, unless the model still gives the one that is stored for `passage`. */
bool vectors_verify(const Request *request, const Passage *passage, Error *error);

/* Erases, for every model, the vectors of passages that the index at `index_path` no longer has. */
bool vectors_prune(const Request *request, const char *index_path, Error *error);

/* The greatest cosine between `question` and a passage of each of the `documents`, in the request's
 * arena. Stores any vectors that are missing. */
const float *vectors_compare(const Request *request, const Embeddings *question,
                             const PassageList *passages, size_t documents, Error *error);
