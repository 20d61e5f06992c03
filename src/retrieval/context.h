/* What a model is told about the database. A small schema fits whole; a large one is ranked against
 * the question and cut to a fixed budget, so it never grows the prompt. */
#pragma once

#include "query/request.h"

typedef struct {
    const char
        *stable; /* tables and definitions: the same for every question, if all of them fit */
    const char *specific; /* values and examples that bear on this question */
    RelationList shown;
    MetricList metrics;  /* those whose definitions are shown */
    size_t left_out;     /* relations in scope that did not fit */
    StringList warnings; /* such as a failing embeddings endpoint; already reported as progress */
} Context;

/* Of the `examples`, only the few that are most like the question are shown. */
Context context_for_question(const Request *request, const char *question,
                             const ExampleList *examples);

/* The first of `relations` that fit the budget, with their usual values. `shown` receives them. */
const char *context_tables(RelationList *shown, const Request *request,
                           const RelationList *relations, const char *words);

/* The tables that best match `words`, for a model that asks to see more than `context` held. */
const char *context_search(const Request *request, const Context *context, const char *words);
