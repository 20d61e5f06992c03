/* Looks for the ways in which a query that runs can still be wrong.
 *
 * Each check proves a query safe from keys and types where it can. Otherwise it asks the data, with
 * a probe that goes through the guard like any other query, and only a fault that the data confirms
 * is an error. A probe that cannot finish is a warning: it is never counted as passed. */
#pragma once

#include "check/finding.h"
#include "query/query.h"

typedef struct {
    ResultSet result;
    Findings findings; /* the gravest first */
} CheckedResult;

/* Runs the statement, with its probes beside it. `question` is NULL for a query that a person
 * wrote. Fails only if the statement does. */
bool check_and_fetch(CheckedResult *out, const Request *request, const Statement *statement,
                     const char *question, Error *error);

/* The rows of a query that ends in ORDER BY and LIMIT, together with all that tie with its last
 * on the first `keys` of those that it sorts by.
 * False if the query is not of that kind, or they could not be had. */
bool check_fetch_with_ties(ResultSet *out, const Request *request, const Statement *statement,
                           size_t keys);
