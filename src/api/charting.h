/* The chart of an answer, as the arguments `chart` and `chart_kind` and the question ask for it. */
#pragma once

#include "api/operation.h"

/* Refuses a file that cannot be written or a kind that does not exist, before any work is done. */
bool charting_check(const Call *call, Error *error);

/* Gives an answered answer its chart, if it is `always` to have one or one was asked for, and
 * writes the file. What the question or `always` asked for in vain is only a note among the
 * findings; what an argument asked for is an error. The rows still stand after an error, so put it
 * in answer->error rather than through answer_fail. */
bool charting_draw(Answer *answer, const Request *request, const Call *call, bool always,
                   Error *error);
