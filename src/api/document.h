/* A reply as JSON: the answer document of the contract, or a report. */
#pragma once

#include "api/operation.h"

void document_write(GString *out, const Reply *reply);

/* The members of an answer document other than "columns", "rows" and "truncated". */
void document_write_details(JsonWriter *writer, const Answer *answer);
