/* Rows as CSV, JSON or Markdown. In each of them, text from the data stays text. */
#pragma once

#include "base/json.h"
#include "catalog/result.h"

typedef enum { FORMAT_TABLE, FORMAT_JSON, FORMAT_CSV, FORMAT_MARKDOWN } Format;

bool format_named(Format *out, const char *name, Error *error);

/* Appends the header, or one row, of CSV or Markdown. */
void format_header(GString *out, Format format, const ResultColumns *columns);
void format_row(GString *out, Format format, const Value *row, size_t count);

/* Text that Markdown will show as it is, on one line. */
void format_markdown_text(GString *out, const char *text, size_t length);

/* The "columns" member, and one element of "rows", of an answer document. */
void format_json_columns(JsonWriter *writer, const ResultColumns *columns);
void format_json_row(JsonWriter *writer, const Value *row, size_t count);
void format_json_value(JsonWriter *writer, const char *key, const Value *value);
