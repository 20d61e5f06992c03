/* The "chart" member of the answer document. */
#pragma once

#include "analyst/answer.h"
#include "base/json.h"

/* Writes null when the answer has no chart. */
void document_write_chart(JsonWriter *writer, const Answer *answer, bool is_brief);
