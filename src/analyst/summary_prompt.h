/* The request for a summary. */
#pragma once

#include "insight/facts.h"
#include "llm/llm.h"

/* Its size is bounded whatever the result's, and it holds no value that looks personal or secret.
 * `query` gave the result that the facts are about. */
LlmPrompt summary_prompt(Arena *arena, const char *question, const SqlQuery *query,
                         const Facts *facts);
