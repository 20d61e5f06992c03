/* What is searched for a relation: its names, its columns and the definitions on it. It holds
 * nothing that policy hides. */
#pragma once

#include "retrieval/keywords.h"
#include "retrieval/values.h"
#include "retrieval/vectors.h"

/* The relations that can be asked about: readable, and no partitions. A relation's place in this
 * list is its number in an index. */
RelationList documents_relations(Arena *arena, const Catalog *catalog);

/* A document for each of `relations`, with the values that definitions list but none sampled. */
Document *documents_of(Arena *arena, const Artifact *artifact, const RelationList *relations);

/* Adds the few short texts by which the relation's meaning is embedded. `values` is NULL, or what
 * values_for_index gave. */
void documents_add_passages(PassageList *passages, Arena *arena, const Artifact *artifact,
                            const Relation *relation, size_t number, const ColumnValues *values);
