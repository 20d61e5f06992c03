/* The readings offered with a clarification, kept for a week so that one can be chosen by its id.
 */
#pragma once

#include "analyst/answer.h"
#include "store/store.h"

/* Gives each of the answer's choices an id, and stores it. */
bool choices_offer(Answer *answer, const Request *request, Store *store, Error *error);

/* Only the caller who was offered a choice can take it, and only on the same artifact. Also gives
 * the question that it was offered for. */
bool choices_take(Choice *out, const char **question, const Request *request, Store *store,
                  const char *id, Error *error);
