/* The glossary's words: every stretch of a question that could be something, and what. */
#pragma once

#include "semantic/request.h"

/* Each is a letter, so that the grammar can be a regular expression over them. */
typedef enum {
    TERM_METRIC = 'M',
    TERM_DIMENSION = 'D',
    TERM_VALUE = 'V',
    TERM_TABLE = 'N',
    TERM_PERIOD = 'P',
    TERM_GRAIN = 'G',     /* month */
    TERM_RECURRING = 'J', /* monthly */
    TERM_NUMBER = '9',
    TERM_ASKING = 'L',  /* what was */
    TERM_SHOWING = 'S', /* show me */
    TERM_HOW_MANY = 'H',
    TERM_HOW_MUCH = 'U',
    TERM_NUMBER_OF = 'Q',
    TERM_THE = 'E',
    TERM_TOTAL = 'T',
    TERM_AND = 'A',
    TERM_BY = 'B',
    TERM_IN = 'I',   /* before a period or a value */
    TERM_FROM = 'F', /* before a value only */
    TERM_HAD = 'X',  /* did we have */
    TERM_ARE = 'Y',
    TERM_TOP = 'K',
    TERM_BOTTOM = 'O',
    TERM_WHY = 'W',
    TERM_ROSE = 'R',
    TERM_FELL = 'Z',
    TERM_CHANGED = 'C',
} TermKind;

typedef struct {
    TermKind kind;
    size_t start, end;  /* in words */
    const char *phrase; /* folded */
    const Metric *metric;
    Period period;
    TimeUnit unit;
} Term;

typedef struct {
    size_t word_count;
    VEC(Term) terms;
} Terms;

enum { GLOSSARY_MOST_WORDS = 32 };

/* Has no terms if the question is too long, or names no metric. */
Terms glossary_terms(Arena *arena, const SemanticModel *model, const Calendar *calendar,
                     const char *question);

/* The column's listed value that the folded `phrase` is, or NULL. */
const char *glossary_value(Arena *arena, const Column *column, const char *phrase);
