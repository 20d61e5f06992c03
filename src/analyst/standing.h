/* Whether an approved query may still be used, under the request's scope, definitions and clock.
 *
 * A correction overrules the examples that its question had when it was made, since it was made to
 * mend their answer. An example that is written or edited afterwards suspends it. */
#pragma once

#include "analyst/corrections.h"

typedef enum {
    STANDING_ACTIVE,
    STANDING_PROPOSED,  /* sound, but only its proposer's example */
    STANDING_SUSPENDED, /* a definition under it has changed */
    STANDING_EXPIRED,   /* its fixed dates no longer fit its question */
    STANDING_BROKEN,    /* the guard refuses it */
} Standing;

typedef struct {
    Standing standing;
    const char *reason; /* a lowercase phrase; NULL for an active one with nothing to note */
} Verdict;

/* Judges any number of queries for one request, in its arena. */
typedef struct Judge Judge;

Judge *judge_new(const Request *request);

/* Notes in the correction what it now rests on. `query` is its bound SQL. */
void judge_record(Correction *correction, Judge *judge, SqlQuery *query);

Verdict judge_correction(Judge *judge, const Correction *correction);

/* The semantic models' examples for this very question. */
ExampleList judge_examples_for(const Judge *judge, const char *question);

/* Whether the two queries differ in more than layout and comments. */
bool judge_differs(const Judge *judge, const char *sql, const Example *example);

/* Whether the example differed from the correction when that was recorded, and is unchanged. */
bool judge_overrules(const Judge *judge, const Correction *correction, const Example *example);

/* Whether the example fixes dates that its question leaves to the clock. */
bool judge_is_stale(const Judge *judge, const Example *example);

/* Where it is written, as "file:line". */
const char *example_place(Arena *arena, const Example *example);

const char *standing_name(Standing standing);
