/* The turns of a conversation, kept so that a later question can lean on them. */
#pragma once

#include "analyst/answer.h"
#include "store/store.h"

/* The standalone questions of its last few answered turns, oldest first. An id that is new has
 * none. */
bool conversation_recall(StringList *out, const Request *request, Store *store, const char *id,
                         Error *error);

/* Adds the answer, whatever its status, as the next turn of `answer->conversation`. */
bool conversation_record(const Answer *answer, const Request *request, Store *store, Error *error);
