/* Queries that a person has vouched for: a semantic model's examples, and corrections. */
#pragma once

#include "query/request.h"
#include "store/store.h"

typedef struct {
    const char *sql;      /* approved for this very question, and still sound; or NULL */
    const char *approver; /* who approved it and when, as a reason for the confidence */
    ExampleList examples; /* those that a model may be shown for it, in no order */
} Approvals;

/* Fails if the state cannot be read, or if two examples give this question different queries and no
 * correction settles it. */
bool approvals_for(Approvals *out, const Request *request, Store *store, const char *question,
                   Error *error);
