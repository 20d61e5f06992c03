/* The first rows of a table, boiled down to the values of its text columns. A sample does not
 * depend on the question, so it is read once and shared: on the artifact's shelf, and between
 * processes where query/remembered.h allows. */
#pragma once

#include "query/request.h"

enum { SAMPLE_LONGEST_VALUE = 60 };

typedef struct {
    Column *column;
    StringList values; /* the short ones, each once; or one example of a date */
    StringList folded; /* the same, by sample_fold */
    bool is_date;
    bool is_name; /* they are people's */
    bool has_long, repeats;
} SampledColumn;

/* Immutable. Columns that look secret, by name or by any value, are not in it. */
typedef struct {
    VEC(SampledColumn) columns;
    bool truncated; /* the table has more rows */
} Sample;

/* The samples of one artifact's tables. Safe to share between threads. The arena owns it. */
typedef struct SampleShelf SampleShelf;
SampleShelf *sample_shelf_new(Arena *arena);

typedef enum { SAMPLE_IF_KNOWN, SAMPLE_IF_NEEDED, SAMPLE_AFRESH } SampleEffort;

/* Lasts as long as the request's arena. Empty if it was not to be read, or that failed or was slow.
 * One that is read afresh is not shelved. */
const Sample *sample_of(const Request *request, const Relation *relation, SampleEffort effort);

/* Shelves the samples of the first `count` relations, reading them all at once. */
void sample_side_by_side(const Request *request, const RelationList *relations, size_t count);

/* The text without its case. */
const char *sample_fold(Arena *arena, const char *text);

/* SQL for the column's values as text. */
const char *sample_as_text(const Request *request, const Column *column);

/* How long one of these reads may take. */
double sample_seconds(const Request *request);
