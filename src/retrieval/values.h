/* What a table's text and date columns hold, from a bounded sample: so that a model writes 'gold'
 * where the data does, and knows how dates are spelt. */
#pragma once

#include "query/request.h"

typedef struct {
    StringList usual; /* all the values seen, when they are few and repeat */
    bool may_have_more;
    const char *example;  /* of a date that is stored as text or a number */
    StringList mentioned; /* values that the question seems to name */
    bool only_in_part;    /* those merely share a word with it */
} ColumnValues;

/* One ColumnValues for each column of the relation. A sample that fails or is slow yields nothing,
 * and columns that look personal or secret (personal.h) yield nothing either. A warehouse is
 * not read here: only its samples that are known already are used (sample.h). */
const ColumnValues *values_sample(const Request *request, const Relation *relation,
                                  const char *question);

/* The same with no question, read afresh. Also gives the short values of the sample, up to a bound
 * for each column, and never people's names. */
const ColumnValues *values_for_index(StringList *all, const Request *request,
                                     const Relation *relation);
