/* A running, rolling or earlier value for each period. The input is widened to every day that any
 * period needs and summed up by day; each period, listed with its own days, then gathers those. So
 * a period with no rows of its own still has a value, and a distinct count stays exact. */
#include "semantic/compile_internal.h"

enum { MOST_PERIODS = 4000 };

static const char *period_row(const Compiler *compiler, Day start, Period days)
{
    return WRITE(compiler,
                 compiler->phrases->rows ? "(%s, %s, %s)"
                                         : "SELECT %s AS begins, %s AS first_day, %s AS day_after",
                 date_literal(compiler, start), date_literal(compiler, MAX(days.start, 1)),
                 date_literal(compiler, days.end));
}

/* A query with a row for each period; and in `needed`, all the days that they take in. */
static const char *list_periods(Period *needed, Compiler *compiler, const Measure *measure)
{
    Period whole = compiler->request.period;
    StringList rows = {0};
    for (Day at = whole.start; at < whole.end;) {
        Period period = period_around(at, compiler->grain, &compiler->calendar);
        Period days =
            measure_days(measure, (Period){at, MIN(period.end, whole.end)}, &compiler->calendar);
        *needed = (Period){rows.count ? needed->start : days.start, days.end};
        VEC_PUSH(compiler->arena, &rows, period_row(compiler, period.start, days));
        if (rows.count > MOST_PERIODS || period.end <= at)
            return compiler_refuse(
                compiler, ERROR_LIMIT, "Ask for a shorter period or a coarser grain.",
                "%s is computed for at most %d periods", measure->label, MOST_PERIODS);
        at = period.end;
    }
    return compiler->phrases->rows ? PHRASE(compiler, rows, text_join(compiler->arena, &rows, ", "))
                                   : text_join(compiler->arena, &rows, " UNION ALL ");
}

typedef struct {
    StringList kept;      /* for each day */
    const char *gathered; /* from those, for a period */
    bool keeps_values;
} Staging;

static Staging stage(Compiler *compiler, Scan *scan, const char *amount)
{
    const Measure *measure = scan->parts.items[0]->measure;
    const char *function = measure->function;
    Staging staging = {.keeps_values = measure->distinct};
    if (!measure->argument.text ||
        !(measure->distinct || text_in_words(function, "SUM TOTAL COUNT AVG MIN MAX"))) {
        staging.gathered = compiler_refuse(
            compiler, ERROR_METRIC, "Ask for one period at a time, with no grain.",
            "%s uses %s, which cannot be put together from days", measure->label, function);
        return staging;
    }
    const char *value = scan_snippet(compiler, scan, measure, &measure->argument);
    bool is_mean = text_equal(function, "AVG") && !measure->distinct;
    VEC_PUSH(compiler->arena, &staging.kept,
             measure->distinct
                 ? WRITE(compiler, "%s AS %s", value, amount)
                 : WRITE(compiler, "%s(%s) AS %s", is_mean ? "SUM" : function, value, amount));
    const char *daily = WRITE(compiler, "days.%s", amount);
    if (is_mean) {
        const char *count = compiler_name(compiler, "how_many");
        VEC_PUSH(compiler->arena, &staging.kept, WRITE(compiler, "COUNT(%s) AS %s", value, count));
        staging.gathered =
            WRITE(compiler, "%s / NULLIF(SUM(days.%s), 0)",
                  PHRASE(compiler, as_fraction, WRITE(compiler, "SUM(%s)", daily)), count);
    } else if (measure->distinct || text_in_words(function, "MIN MAX")) {
        staging.gathered =
            WRITE(compiler, "%s(%s%s)", function, measure->distinct ? "DISTINCT " : "", daily);
    } else {
        staging.gathered = compiler_total(compiler, measure, daily);
    }
    return staging;
}

static const char *positions(const Compiler *compiler, size_t count)
{
    StringList numbers = {0};
    for (size_t i = 1; i <= count; i++)
        VEC_PUSH(compiler->arena, &numbers, WRITE(compiler, "%zu", i));
    return text_join(compiler->arena, &numbers, ", ");
}

const char *window_ctes(Compiler *compiler, Scan *scan)
{
    Arena *arena = compiler->arena;
    const Part *part = scan->parts.items[0];
    const char *days = compiler_cte_name(compiler, part->measure->label, "days");
    const char *periods = compiler_cte_name(compiler, part->measure->label, "periods");
    const char *day = compiler_name(compiler, "on_day");
    Period needed = {0};
    const char *values = list_periods(&needed, compiler, part->measure);
    StringList daily = {0};
    StringList gathered = {0};
    VEC_EACH (key, compiler->keys) {
        bool is_time = !key.dimension.column;
        VEC_PUSH(arena, &daily,
                 WRITE(compiler, "%s AS %s",
                       is_time ? scan_day(compiler, scan, part->measure)
                               : scan_key(compiler, scan, &key),
                       is_time ? day : key.name));
        VEC_PUSH(arena, &gathered,
                 WRITE(compiler, is_time ? "periods.begins AS %s" : "days.%s", key.name));
    }
    Staging staging = stage(compiler, scan, compiler_name(compiler, "amount"));
    return WRITE(compiler,
                 "%s AS (SELECT %s, %s %s GROUP BY %s), %s (begins, first_day, day_after) AS (%s), "
                 "%s AS (SELECT %s, %s AS %s FROM %s AS periods JOIN %s AS days ON days.%s >= "
                 "periods.first_day AND days.%s < periods.day_after GROUP BY %s)",
                 days, text_join(arena, &daily, ", "), text_join(arena, &staging.kept, ", "),
                 scan_rows(compiler, scan, scan_conditions(compiler, scan, part->measure, needed)),
                 positions(compiler, daily.count + staging.keeps_values), periods, values,
                 scan->name, text_join(arena, &gathered, ", "), staging.gathered, part->name,
                 periods, days, day, day, positions(compiler, gathered.count));
}
