/* Reads what a model wrote: the JSON that it was asked for, or else SQL, bare or among other text.
 */
#pragma once

#include "semantic/request.h"

typedef enum {
    ACTION_ANSWER,
    ACTION_LOOK,
    ACTION_METRICS,
    ACTION_SEARCH,
    ACTION_CLARIFY,
    ACTION_DECLINE
} Action;

typedef struct {
    Action action;
    const char *sql;             /* for an answer or a look; not yet guarded */
    RequestWords request;        /* for metrics */
    const char *question, *plan; /* may be NULL */
    StringList notes;
} ModelReply;

/* Fails with ERROR_MODEL_REPLY, in words that can be sent back to the model. */
bool reply_read(ModelReply *out, Arena *arena, const SqlDialect *dialect, const char *text,
                Error *error);
