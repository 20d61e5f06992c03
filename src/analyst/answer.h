/* The answer document: what `ask`, `sql` and `check` give on every face, on failure too. */
#pragma once

#include "check/finding.h"
#include "insight/shape.h"
#include "llm/llm.h"
#include "query/query.h"
#include "semantic/compile.h"

typedef enum {
    STATUS_FAILED,
    STATUS_REFUSED,
    STATUS_CLARIFY,
    STATUS_ANSWERED,
    STATUS_VALID
} AnswerStatus;

typedef enum { GRADE_UNCHECKED, GRADE_CHECKED, GRADE_GROUNDED, GRADE_VERIFIED } Grade;

typedef enum { ROUTE_SQL, ROUTE_METRICS, ROUTE_GLOSSARY, ROUTE_APPROVED } Route;

typedef struct {
    const char *id;
    const char *reading; /* in plain words */
    const char *sql;     /* NULL if it has yet to be written */
} Choice;

typedef struct {
    const char *model, *second_model;
    LlmUsage usage;
    unsigned looks, repairs, statements;
    double query_milliseconds, total_milliseconds;
    const char *artifact_digest;
} Receipt;

typedef struct {
    AnswerStatus status;
    Route route;
    Grade grade;
    int confidence;           /* from 0 to 100: a ranking, not a probability */
    StringList reasons;       /* for the confidence */
    const char *question;     /* in a form that stands alone */
    const char *asked;        /* the follow-up that it was rewritten from, or NULL */
    const char *conversation; /* the id of the one that it is part of, or NULL */
    const char *plan;         /* the steps that the second path set out; may be NULL */
    const char *context;      /* for the caller's own model, when Querent has none; or NULL */
    StringList assumptions;
    const Compiled *compiled; /* the request for metrics that it answers, or NULL */
    Period compared_with;     /* of a change; otherwise all zeroes */
    StringList narration;     /* a summary of Querent's own, with references (reference.h) */
    const char *now, *zone;   /* the clock that the answer was given by */
    const char *written;      /* the caller's own SQL, to which an error's position refers */
    Statement statement;
    ResultSet result; /* without rows unless answered */
    Findings findings;
    VEC(Choice) choices;
    const struct Explanation *explanation; /* facts, summary and claims; may be NULL */
    const Shape *charted;                  /* the part of the result to draw, if not all */
    const struct Chart *chart;             /* may be NULL */
    struct {
        const char *path; /* NULL unless the rows were written to a file */
        size_t rows;
    } export;
    Error error;
    Receipt receipt;
} Answer;

/* Makes the answer a refusal or a failure, as the error's code implies, and takes its rows away. */
void answer_fail(Answer *answer, const Error *error);

/* Adds a finding that only says why something is missing. */
void answer_add_note(Answer *answer, Arena *arena, const char *check, const Error *reason);

/* The model's own, and then the compiler's. */
StringList answer_assumptions(Arena *arena, const Answer *answer);

ExitStatus answer_exit_status(const Answer *answer);
const char *answer_status_name(AnswerStatus status);
const char *answer_route_name(Route route);
const char *answer_grade_name(Grade grade);
