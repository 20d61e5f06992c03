/* The facts, summary and claims of an answer document. */
#pragma once

#include "analyst/answer.h"

/* Writes all three members, as [], null and [] when the answer has no explanation or no rows. */
void document_write_explanation(JsonWriter *writer, const Answer *answer, bool is_brief);
