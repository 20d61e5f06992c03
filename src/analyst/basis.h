/* The definitions under an approved query: the metrics over the tables that it reads or that its
 * question names, and the joins between those tables. */
#pragma once

#include "agent/artifact.h"

/* An artifact's definitions, ready to be compared with many queries. */
typedef struct Definitions Definitions;

Definitions *definitions_new(Arena *arena, const Artifact *artifact);

/* A record of what is under the bound query now, to be kept with it. */
const char *basis_record(Arena *arena, const Definitions *definitions, const char *question,
                         SqlQuery *query);

/* What has changed since `record` was made, as a lowercase phrase; or NULL. A new metric or alias
 * counts only if the question names it. */
const char *basis_change(Arena *arena, const Definitions *definitions, const char *question,
                         const char *record);
