/* "Why did it change?": a metric in a period against the one before, split by each of the semantic
 * model's dimensions into parts that add up to the change. It says where, never why. */
#pragma once

#include "analyst/answer.h"

typedef struct {
    Statement statement; /* dimension, value, before, after, change; the whole comes first */
    Compiled compiled;
    Period before, after;
    bool adds_up;
} Change;

/* `wanted` has one metric and a period; its dimensions, if any, are the only ones tried. */
bool change_prepare(Change *out, const Request *request, const MetricRequest *wanted, Error *error);

/* Gives the answer, which has the statement's rows, its summary and what to chart. `presumed` is as
 * in a GlossaryReading. */
void change_narrate(Answer *answer, Arena *arena, const Change *change, int presumed);
