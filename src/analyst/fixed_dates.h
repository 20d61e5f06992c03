/* Notices a query that has frozen what its question leaves to the clock, as '2026-11-01' does
 * "last month". It errs towards finding one, since that only costs a query its approval. */
#pragma once

#include "sql/tree.h"

/* The period of `now`, such as "2026-12", outside which the bound query no longer answers the
 * question; or NULL if it always will. For a query that is written at `now`. */
const char *fixed_dates_period(Arena *arena, const char *question, SqlQuery *query, GDateTime *now);

/* Whether `now` is in a period that fixed_dates_period gave. */
bool fixed_dates_hold(Arena *arena, const char *period, GDateTime *now);

/* For a query of unknown age: whether the question's words depend on the clock and it does not. */
bool fixed_dates_may_be_stale(Arena *arena, const char *question, SqlQuery *query);

/* False if fixed_dates_may_be_stale is false for every query, which saves binding one. */
bool fixed_dates_matter_to(Arena *arena, const char *question);
