/* What a model is first told about a question. */
#pragma once

#include "analyst/attempt.h"
#include "analyst/reply_schema.h"

/* Also gives the form of reply that it asks for. */
LlmPrompt opening_prompt(ReplyForm *form, const Request *request, const Brief *brief);
