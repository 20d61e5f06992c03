/* One conversation with a model about one question: it may look first, its query is guarded and
 * run, and what goes wrong is sent back for repair. */
#pragma once

#include "llm/llm.h"
#include "query/query.h"
#include "retrieval/context.h"

typedef enum { ATTEMPT_RAN, ATTEMPT_UNCLEAR, ATTEMPT_ENDED } AttemptOutcome;

typedef struct {
    AttemptOutcome outcome;
    Statement statement; /* the last that the guard admitted */
    ResultSet result;    /* when it ran */
    StringList notes;    /* the model's assumptions; or, when unclear, its readings */
    Error error;         /* when it ended without a result */
    unsigned looks, repairs;
    LlmUsage usage;
} Attempt;

/* Everything in `out` lives in the request's arena. */
void attempt_question(Attempt *out, const Request *request, Llm *llm, const Context *context,
                      const char *question);
