/* Something that a check has to say about a query or its result. */
#pragma once

#include "base/arena.h"

typedef enum {
    SEVERITY_NOTE,    /* may well be intended */
    SEVERITY_WARNING, /* likely wrong, or could not be checked */
    SEVERITY_ERROR,   /* confirmed wrong */
} Severity;

typedef struct {
    const char *check;
    Severity severity;
    const char *message; /* the evidence: one lowercase line */
    const char *hint;    /* the mend: full sentences */
    bool is_unfinished;  /* says only that a check could not be made */
} Finding;

typedef VEC(Finding) Findings;

const char *severity_name(Severity severity);

/* The first finding of that severity, or NULL. */
const Finding *findings_first(const Findings *findings, Severity severity);
