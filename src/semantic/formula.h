/* What every metric comes down to: measures, each one aggregate at the grain of one table, and
 * arithmetic over them. */
#pragma once

#include "semantic/joins.h"

typedef enum { WINDOW_NONE, WINDOW_ROLLING, WINDOW_SINCE_START, WINDOW_ALL } WindowKind;

typedef struct {
    const char *label;    /* a name for it in SQL */
    Snippet call;         /* the aggregate, without a FILTER */
    const char *function; /* in capitals */
    Snippet argument;     /* "*" for COUNT(*); none unless the call has just one */
    bool distinct;
    TypeKind type;
    Snippets conditions;
    Relation *base;      /* each of its rows is counted once */
    VEC(JoinPath) paths; /* from there to each other table that it reads */
    Column *time;        /* may be NULL */

    /* Which days count toward a period's value, if not the period's own. */
    int months_back, days_back;
    WindowKind window;
    Span span;    /* the length of a rolling window, or the unit at whose start one begins */
    Period fixed; /* when it has an end, these days and no others */
} Measure;

typedef VEC(Measure) Measures;

typedef struct Formula {
    const char *written; /* with a slot for each measure */
    const char *text;    /* the same, where a division keeps its fraction and survives a zero */
    Measures measures;
    bool is_additive; /* its values for the parts of a whole add up to its value for the whole */
    const char *numerator, *denominator; /* if it is a ratio of two such; written likewise */
} Formula;

const Formula *formula_new(Arena *arena, const SqlDialect *dialect, const char *written,
                           Measures measures);

/* The formula as an operand of another, whose `measures` it adds its own to. A sum of no rows is 0
 * there, so that revenue less refunds is revenue when there were no refunds. */
const char *formula_as_operand(Arena *arena, Measures *measures, const Formula *formula);

/* The additive formulas of which this is the ratio, as an average is; false if it is no such thing.
 */
bool formula_split(const Formula *parts[2], Arena *arena, const SqlDialect *dialect,
                   const Formula *formula);

/* Whether the formula is one call of one of the space-separated functions. */
bool formula_is_call(const Formula *formula, const char *functions);

/* Whether it answers "how many": a count, or a sum of quantities. */
bool formula_is_a_count(Arena *arena, const Formula *formula);

bool measure_is_additive(const Measure *measure);
bool measure_is_shifted(const Measure *measure);

/* The days that count toward the measure's value for `period`. */
Period measure_days(const Measure *measure, Period period, const Calendar *calendar);
