/* Writes every row of an answer to a file, however few the answer itself holds. The file appears
 * whole or not at all, and one that was there before is kept until then. */
#pragma once

#include "analyst/answer.h"

/* Whether an export could work, so that it can be refused before a question is asked. `format`,
 * which may be NULL, applies when the file's extension names none. */
bool export_check(const char *path, const char *format, Error *error);

/* Runs the query again if the answer's rows were cut, and records the export in the answer. */
bool export_rows(Answer *answer, const Request *request, const char *path, const char *format,
                 Error *error);
