/* A reply as JSON: the answer document of the contract, or a report. */
#pragma once

#include "api/operation.h"

void document_write(GString *out, const Reply *reply);

/* The members of an answer document other than "columns", "rows" and "truncated". */
void document_write_details(JsonWriter *writer, const Answer *answer);

/* Those three. Rows past `most_bytes` are left out, as "truncated" then says. */
void document_write_rows(JsonWriter *writer, const ResultSet *result, size_t most_bytes);

/* For a model to read: rows up to `row_bytes`, facts without their workings, no claims, and a chart
 * without its points. */
void document_write_brief(GString *out, const Reply *reply, size_t row_bytes);

/* The member "error". */
void document_write_error(JsonWriter *writer, const Error *error);
