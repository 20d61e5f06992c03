/* How far an answer can be trusted, and why. */
#pragma once

#include "analyst/answer.h"

/* What stands behind the query, apart from its checks. */
typedef enum {
    SUPPORT_APPROVED,        /* a person approved it for this question */
    SUPPORT_COMPILED,        /* it was compiled from a request that no model had a hand in */
    SUPPORT_REQUESTED,       /* the same, but another program's model made the request */
    SUPPORT_WRITTEN,         /* a person wrote it */
    SUPPORT_CHOSEN,          /* a person picked it from two readings */
    SUPPORT_TWO_MODELS,      /* two paths agreed, with different models */
    SUPPORT_ONE_MODEL,       /* two paths agreed, with the same model */
    SUPPORT_SINGLE_PATH,     /* only one path was asked for */
    SUPPORT_NO_SECOND,       /* the other path could not run */
    SUPPORT_UNCOMPARED,      /* both ran, but their results were too large to compare */
    SUPPORT_PARTLY_COMPARED, /* they agreed, but only this one has all the figures */
    SUPPORT_CONTESTED,       /* the other path declined, or wrote no query that stood */
} Support;

/* Sets the grade, the confidence and its reasons, from the support and the answer's findings. */
void grade_answer(Answer *answer, Arena *arena, Support support, unsigned repairs);

/* Whether the rows may be given: no error finding, unless those are accepted, and enough
 * confidence. */
bool grade_permits_rows(const Answer *answer, const Policy *policy, Arena *arena, Error *error);
