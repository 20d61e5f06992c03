/* What each column of a result is for, judged from the bound query and from its values. Facts and
 * charts both start from here, so they agree on what may be added up and what is only a label. */
#pragma once

#include "catalog/result.h"
#include "sql/tree.h"

typedef enum {
    COLUMN_LABEL,      /* names a row or a group */
    COLUMN_IDENTIFIER, /* a key or a code: a label, even when it is a number */
    COLUMN_PERIOD,     /* a moment or a period of the calendar, such as 2026, '2026-03' or a date */
    COLUMN_MEASURE,
    COLUMN_OTHER, /* JSON, bytes, or nothing but NULLs */
} ColumnRole;

typedef enum {
    GRAIN_NONE,
    GRAIN_MOMENT,
    GRAIN_DAY,
    GRAIN_WEEK,
    GRAIN_MONTH,
    GRAIN_QUARTER,
    GRAIN_YEAR
} Grain;

/* Which day of its period a date is. */
typedef enum { ANCHOR_FIRST, ANCHOR_LAST, ANCHOR_ANY } Anchor;

typedef struct {
    ColumnRole role;
    bool additive; /* a measure whose rows add up: a sum or count, but no average, ratio or extreme
                    */
    Grain grain;   /* of a period */
    bool counts_mondays; /* week 1 starts on the year's first Monday, and not as ISO 8601 has it */
    Anchor anchor;
    int doubtful_days; /* if not 0, each date may stand for a period up to this long */
} ColumnShape;

typedef struct {
    const ResultSet *result;
    const ColumnShape *columns; /* one for each of the result's */
    IndexList labels;           /* the positions of labels, and then of identifiers */
    IndexList periods, measures;
    bool has_totals;     /* some rows sum up others, as with ROLLUP */
    bool limited;        /* a LIMIT or OFFSET may have left rows out */
    bool limited_within; /* so may one in a subquery, or HAVING; the order of the rest proves
                            nothing */
} Shape;

/* `query` is the bound query that gave `result`; the shape borrows the result. */
Shape shape_of(Arena *arena, const SqlQuery *query, const ResultSet *result);

/* When the period that `value` names in a period column starts and ends (exclusive), as Unix times
 * in UTC, taking its wall-clock time for UTC. False for NULL, or for a value that is not one. */
bool shape_period(int64_t *start, int64_t *end, const Shape *shape, size_t column,
                  const Value *value);

/* `text` from the column, with a W before the number of a week that would read as a month. */
const char *shape_mark_week(Arena *arena, const ColumnShape *column, const char *text);
