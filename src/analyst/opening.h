/* What a model is first told about a question. */
#pragma once

#include "analyst/attempt.h"
#include "analyst/reply_schema.h"

/* Also gives the form of reply that it asks for. */
LlmPrompt opening_prompt(ReplyForm *form, const Request *request, const Brief *brief);

/* What another program's model needs to answer the question itself: the ranked context, the clock
 * and the earlier turns. */
const char *opening_for_host(const Request *request, const char *question,
                             const StringList *earlier, const ExampleList *examples);
