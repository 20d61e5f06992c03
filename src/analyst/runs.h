/* The queries that have been run for one question, so that the same SQL runs and is checked once,
 * however many paths or repairs arrive at it. Safe to share between the question's threads. */
#pragma once

#include "check/check.h"

typedef struct Runs Runs;

Runs *runs_new(Arena *arena);

/* check_and_fetch, or its earlier outcome. That may live in another thread's arena. */
bool runs_fetch(CheckedResult *out, Runs *runs, const Request *request, const Statement *statement,
                const char *question, Error *error);
