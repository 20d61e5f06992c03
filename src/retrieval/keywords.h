/* BM25 over numbered documents, in SQLite's FTS5. Each field is a table of its own, so that a long
 * list of columns does not dilute a match in a short name. */
#pragma once

#include "retrieval/cache_file.h"

typedef enum {
    FIELD_NAME,
    FIELD_BODY,
    FIELD_NAME_PARTS, /* found inside words that are run together, as in "orderdate" */
    FIELD_BODY_PARTS,
    FIELD_VALUES, /* found only whole */
    FIELD_COUNT
} Field;

typedef struct {
    StringList names, body, values; /* texts as they are written; any may be NULL */
    bool is_prose; /* only the whole words of its body are searched, which costs far less */
} Document;

typedef struct KeywordWriter KeywordWriter;

/* Makes the fields' tables. `arena` owns the writer, and must be freed before `file` is closed. */
KeywordWriter *keywords_create(Arena *arena, sqlite3 *file, Error *error);
bool keywords_add(KeywordWriter *writer, size_t number, const Document *document, Error *error);

/* How well each document matches each of a question's words. */
typedef struct {
    size_t documents, words;
    float *scores; /* the words of document 0, then those of document 1, and so on */
} Matches;

bool keywords_match(Matches *out, Arena *arena, sqlite3 *file, size_t documents,
                    const char *question, Error *error);

/* The same for documents that are in no file. */
bool keywords_match_in_memory(Matches *out, Arena *arena, const Document *documents, size_t count,
                              const char *question, Error *error);

static inline const float *matches_of(const Matches *matches, size_t document)
{
    return matches->scores + document * matches->words;
}

double matches_total(const Matches *matches, size_t document);
