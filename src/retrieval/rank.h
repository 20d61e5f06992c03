/* Orders the relations in scope by how much a question is about them. */
#pragma once

#include "catalog/catalog.h"

/* Every readable relation but partitions, the most relevant first. Each is followed by the tables
 * that join it to those before it, so that any head of the list is a schema that can be queried. */
RelationList rank_relations(Arena *arena, const Catalog *catalog, const StringList *terms);

/* Whether a column's name, aliases or description hold any of the terms. */
bool rank_column_matches(Arena *arena, const Column *column, const StringList *terms);

/* The same for a relation, or any of its readable columns. */
bool rank_relation_matches(Arena *arena, Relation *relation, const StringList *terms);
