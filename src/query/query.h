/* The one door to a database. All SQL, whether a person's, a model's or Querent's own, is guarded,
 * printed afresh, counted against the request's budget and recorded in its audit trail here.
 * Results are in the request's arena. */
#pragma once

#include "query/request.h"

typedef struct {
    SqlQuery *tree;   /* bound */
    const char *sql;  /* what the engine is sent */
    bool is_compiled; /* from definitions, so that its joins and groups are right by construction */
    size_t label_count; /* of a compiled one: how many of its first columns say what a row is for */
} Statement;

/* The only ways to a Statement. The second is for SQL that Querent made up to learn about the data,
 * whose refusal is not the caller's doing, and so stays out of the audit trail. */
bool query_prepare(Statement *out, const Request *request, const char *sql, Error *error);
bool query_prepare_own(Statement *out, const Request *request, const char *sql, Error *error);

/* Rewrites each sum of four-byte floats to add them as doubles, since it would otherwise keep only
 * six digits. For SQL that Querent answers for; a person's own runs as written. */
void query_widen_sums(Statement *statement, const Request *request);

/* A bound cast of `number` to an eight-byte float. */
SqlExpr *query_as_double(const Request *request, SqlExpr *number);

/* Runs a statement for a reader, within the policy's limits of rows, bytes and time. */
bool query_fetch(ResultSet *out, const Request *request, const Statement *statement, Error *error);

/* Like query_fetch, but gives every row to `sink`, and sets no limit on time but the task's. */
bool query_stream(RowSink *sink, const Request *request, const Statement *statement, Error *error);

/* The seconds that a probe or a look gets: more on a warehouse, where each is slow to start. */
double query_patience(const Request *request);

/* Runs a small query of Querent's own, such as a sample. Values come just as they are stored.
 * Its text may hold values that were read from the data, so the audit trail keeps none of them. */
bool query_peek(ResultSet *out, const Request *request, const Statement *statement, size_t max_rows,
                double seconds, Error *error);

/* The same for a query that a model wrote, which the trail keeps whole. */
bool query_look(ResultSet *out, const Request *request, const Statement *statement, size_t max_rows,
                double seconds, Error *error);
