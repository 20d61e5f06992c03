/* Facts about one series: changes, its trend and its gaps. Only finished periods take part. */
#include "insight/facts_internal.h"

#include "insight/number.h"
#include "insight/reference.h"

#include <math.h>

enum { FEWEST_FOR_TREND = 4 };

/* The correlation with time at which a line explains about half of the variation. */
static const double CLEAR_TREND = 0.7;

static int64_t steps_between(const Study *study, size_t earlier, size_t later)
{
    return study->layout->steps[later] - study->layout->steps[earlier];
}

/* "From A to B, the revenue for C". */
static const char *opening(const Study *study, const IndexList *span)
{
    size_t period = study->layout->period;
    return arena_printf(study->arena, "From %s to %s, the %s%s",
                        reference_to_cell(study->arena, span->items[0], period),
                        reference_to_cell(study->arena, span->items[1], period), study->name,
                        study_series(study, span->items[0]));
}

static void add_change(Study *study, FactKind kind, size_t earlier, size_t later)
{
    const Value *before = study_cell(study, earlier);
    const Value *after = study_cell(study, later);
    Fact fact = {.kind = kind,
                 .value = number_difference(study->arena, after, before),
                 .a = study_row(study, later),
                 .b = study_row(study, earlier),
                 .rows = study_pair(study, earlier, later),
                 .headline = kind == FACT_CHANGE};
    fact.direction = number_sign(&fact.value);
    const char *start = opening(study, &fact.rows);
    if (fact.direction == 0) {
        study_add(study, fact, "%s was unchanged.", start);
        return;
    }
    const char *verb = fact.direction > 0 ? "rose" : "fell";
    study_add(study, fact, "%s %s by {}.", start, verb);
    /* A percentage of nothing, or across zero, has no meaning. */
    double percent = 100 * value_to_double(&fact.value) / value_to_double(before);
    if (number_sign(before) <= 0 || number_sign(after) < 0 || !isfinite(percent))
        return;
    fact.kind = kind == FACT_CHANGE ? FACT_CHANGE_PERCENT : FACT_OVERALL_CHANGE_PERCENT;
    fact.value = number_of_double(study->arena, percent);
    study_add(study, fact, "%s %s by {}.", start, verb);
}

/* The least-squares slope against the periods' true places in time. */
static double fit_line(double *correlation, const Study *study, const IndexList *rows)
{
    double mean_x = 0;
    double mean_y = 0;
    VEC_EACH (row, *rows) {
        mean_x += (double)study->layout->steps[row];
        mean_y += study->numbers[row];
    }
    double xx = 0;
    double xy = 0;
    double yy = 0;
    VEC_EACH (row, *rows) {
        double x = (double)study->layout->steps[row] - mean_x / (double)rows->count;
        double y = study->numbers[row] - mean_y / (double)rows->count;
        xx += x * x;
        xy += x * y;
        yy += y * y;
    }
    *correlation = yy > 0 ? xy / sqrt(xx) / sqrt(yy) : 0;
    return xy / xx;
}

static void add_trend(Study *study, const IndexList *rows)
{
    static const char *const units[] = {[GRAIN_DAY] = "day",
                                        [GRAIN_WEEK] = "week",
                                        [GRAIN_MONTH] = "month",
                                        [GRAIN_QUARTER] = "quarter",
                                        [GRAIN_YEAR] = "year"};
    size_t first = rows->items[0];
    size_t last = rows->items[rows->count - 1];
    double correlation = 0;
    double slope = fit_line(&correlation, study, rows);
    int direction = number_compare(study_cell(study, last), study_cell(study, first));
    Fact fact = {.kind = FACT_TREND,
                 .value = number_of_double(study->arena, slope),
                 .a = *rows,
                 .rows = study_pair(study, first, last),
                 .direction = direction * correlation >= CLEAR_TREND ? direction : 0,
                 .headline = true};
    if (fact.direction)
        study_add(study, fact, "%s trended %s by about {} per %s.", opening(study, &fact.rows),
                  fact.direction > 0 ? "up" : "down",
                  units[study->layout->shape.columns[study->layout->period].grain]);
    else
        study_add(study, fact, "%s shows no clear trend.", opening(study, &fact.rows));
}

void study_time(Study *study, const IndexList *series)
{
    IndexList rows = {0};
    VEC_EACH (row, *series) {
        if (!layout_ranks(study->layout, row, study->column, -1))
            continue;
        /* A week that New Year splits in two is two rows of one period. */
        if (rows.count && steps_between(study, rows.items[rows.count - 1], row) == 0)
            return;
        VEC_PUSH(study->arena, &rows, row);
    }
    if (rows.count < 2)
        return;
    size_t first = rows.items[0];
    size_t previous = rows.items[rows.count - 2];
    size_t last = rows.items[rows.count - 1];
    size_t missing = (size_t)steps_between(study, first, last) + 1 - rows.count;
    if (missing && study->layout->shape.limited)
        return;
    if (steps_between(study, previous, last) == 1)
        add_change(study, FACT_CHANGE, previous, last);
    if (steps_between(study, first, last) > 1)
        add_change(study, FACT_OVERALL_CHANGE, first, last);
    if (rows.count >= FEWEST_FOR_TREND)
        add_trend(study, &rows);
    Fact gap = {.kind = FACT_GAP,
                .value = number_of_count(study->arena, missing),
                .a = rows,
                .rows = study_pair(study, first, last),
                .headline = true};
    if (missing)
        study_add(study, gap, "%s is missing for {} period%s.", opening(study, &gap.rows),
                  missing == 1 ? "" : "s");
}
