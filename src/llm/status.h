/* What can be said of a model without contacting it, and without giving away a secret. */
#pragma once

#include "llm/llm.h"

/* Its address without credentials or a query; NULL when Querent runs the model itself. */
const char *llm_endpoint(const Llm *llm);

bool llm_has_key(const Llm *llm);

/* Fails with what a model that Querent runs itself still lacks: its server, or its file. */
bool llm_check_installed(const Llm *llm, Arena *arena, Error *error);
