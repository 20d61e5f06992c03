/* One conversation with a model about one question: it may look first, its query is guarded, run
 * and checked, and what goes wrong is sent back for repair. */
#pragma once

#include "analyst/runs.h"
#include "llm/llm.h"
#include "retrieval/context.h"
#include "semantic/compile.h"

typedef enum { ATTEMPT_RAN, ATTEMPT_UNCLEAR, ATTEMPT_ENDED } AttemptOutcome;

typedef struct {
    AttemptOutcome outcome;
    Statement statement;      /* the last that the guard admitted */
    CheckedResult checked;    /* when it ran; a fault that survived repair is among its findings */
    const Compiled *compiled; /* when the statement is of a request for metrics */
    const char *question;     /* in a form that stands alone */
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
    StringList earlier; /* the questions that it may build on, oldest first */
    Runs *runs;
} Brief;

void attempt_question(Attempt *out, const Request *request, const Brief *brief);

/* A follow-up together with the question before it: what it stands for until a model has reworded
 * it. */
const char *attempt_in_context(Arena *arena, const StringList *earlier, const char *question);
