/* One conversation with a model about one question: it may look first, its query is guarded, run
 * and checked, and what goes wrong is sent back for repair. */
#pragma once

#include "analyst/runs.h"
#include "llm/llm.h"
#include "retrieval/context.h"

typedef enum { ATTEMPT_RAN, ATTEMPT_UNCLEAR, ATTEMPT_ENDED } AttemptOutcome;

typedef struct {
    AttemptOutcome outcome;
    Statement statement;   /* the last that the guard admitted */
    CheckedResult checked; /* when it ran; a fault that survived repair is among its findings */
    const char *plan;
    StringList notes; /* the model's assumptions; or, when unclear, its readings */
    Error error;      /* when it ended without a result */
    unsigned looks, repairs;
    LlmUsage usage;
} Attempt;

typedef enum { METHOD_DIRECT, METHOD_DECOMPOSE } Method;

typedef struct {
    Llm *llm;
    Method method;
    const Context *context;
    const char *question;
    Runs *runs;
} Brief;

void attempt_question(Attempt *out, const Request *request, const Brief *brief);
