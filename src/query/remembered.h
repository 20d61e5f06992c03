/* Small results that take a scan to find, kept in the cache folder for later processes.
 *
 * A database in files is remembered only while they are untouched. A warehouse gives no such sign,
 * but charges for each scan, so it is remembered until a set time. Other servers are asked anew.
 * Each entry is for one database, role, scope and zone, and holds no value that looks personal. */
#pragma once

#include "query/query.h"

#include <jansson.h>

/* How long an entry lasts. Using it does not renew it. */
enum {
    REMEMBER_VERDICT_SECONDS = 5 * 60,      /* what an answer's grade rests on */
    REMEMBER_SAMPLE_SECONDS = 24 * 60 * 60, /* what only informs a prompt */
};

/* The place of one statement's result, as of the moment before it runs. */
typedef struct {
    const Request *request;
    const char *path; /* NULL when nothing can be remembered */
    const char *stamp;
    int64_t opened_at; /* in microseconds since 1970 */
} Memory;

Memory memory_open(const Request *request, const Statement *statement);

/* What was kept, in the request's arena; NULL if there is nothing, or it has expired. */
const json_t *memory_recall(const Memory *memory);

/* Takes the reference to `value`, which the caller must have cleared of personal values. It is
 * dropped if it was quick to find, or cannot be written: that only costs time. */
void memory_keep(const Memory *memory, json_t *value, int seconds);

/* query_peek with the patience of a probe; or the rows of its result as a recent verdict. */
bool query_probe(ResultSet *out, const Request *request, const Statement *statement,
                 size_t max_rows, Error *error);

/* The same for `sql`, with all the time of a query. Of files, it lasts as long as a sample. */
bool query_peek_remembered(ResultSet *out, const Request *request, const char *sql, size_t max_rows,
                           Error *error);
