/* From the evidence of words and of meaning to an order. */
#pragma once

#include "catalog/catalog.h"
#include "retrieval/keywords.h"
#include "semantic/model.h"

typedef struct {
    Matches matches;
    const float *nearness; /* each document's cosine with the question; NULL without vectors */
} Evidence;

/* A relation that something other than its own text speaks for, such as an example. */
typedef struct {
    const Relation *relation;
    double weight; /* 1 counts as much as the best match of words */
} Vote;

typedef VEC(Vote) VoteList;

/* Each document's relevance. It is 0 for one that shares no word with the question, and is no
 * nearer in meaning than is usual. */
double *rank_fuse(Arena *arena, const Evidence *evidence);

/* The numbers of the documents, by falling score. Equals keep their order. */
IndexList rank_order(Arena *arena, const double *scores, size_t count);

typedef struct {
    RelationList all;      /* each is followed by the tables that join it to those before it, so
                              that any head of the list is a schema that can be queried */
    RelationList matching; /* those that are relevant in themselves, in the same order */
} Ranking;

/* Orders `relations`, which are the evidence's documents. They are joined by their foreign keys,
 * by the model's joins, and failing keys by the names of their columns. */
Ranking rank_relations(Arena *arena, const Catalog *catalog, const SemanticModel *model,
                       const RelationList *relations, const Evidence *evidence,
                       const VoteList *votes);
