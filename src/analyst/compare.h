/* Whether two queries gave the same answer.
 *
 * Results are compared by value. The names and order of columns, an extra column, and the order of
 * rows that tie are not disagreement. Numbers agree within one part in a million and half a cent,
 * or when one is the other as its query rounded it; whole numbers must be equal. */
#pragma once

#include "query/query.h"

typedef enum { AGREEMENT_SAME, AGREEMENT_DIFFERENT, AGREEMENT_UNPROVEN } Agreement;

typedef struct {
    const Statement *statement;
    const ResultSet *result;
} Candidate;

/* Before it says that they differ, it runs both again on one snapshot, in case the data changed
 * between them or a cap hid the rest. Two results that are still capped prove nothing. */
Agreement compare_candidates(const Request *request, Candidate a, Candidate b,
                             bool order_was_asked);
