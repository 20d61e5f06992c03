/* Ranges and ticks, of numbers and of time. */
#include "insight/cairo/canvas.h"

#include "base/calendar.h"

#include <math.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, WEEK = 7 * DAY, MONTH = 2629746 };

static Scale scale_of_steps(Arena *arena, double first, int count, double step)
{
    Scale scale = {.low = first * step, .high = (first + count) * step};
    double largest = fmax(fabs(scale.low), fabs(scale.high));
    for (int i = 0; i <= count; i++) {
        double at = (first + i) * step;
        VEC_PUSH(arena, &scale.ticks, (Tick){at, chart_tick_number(arena, at, step, largest)});
    }
    return scale;
}

Scale scale_of_numbers(Arena *arena, ChartRange range, bool from_zero, int steps)
{
    bool are_whole = range.low == floor(range.low) && range.high == floor(range.high);
    /* Values that a double barely tells apart are level. */
    if (from_zero || range.high - range.low <= fabs(range.high) * 1e-12)
        range = (ChartRange){fmin(range.low, 0), fmax(range.high, 0)};
    if (range.high == range.low)
        range.high = 1;
    double step = chart_round_step(fmax((range.high - range.low) / steps, are_whole));
    double first = floor(range.low / step + 1e-9);
    return scale_of_steps(arena, first, (int)fmax(ceil(range.high / step - 1e-9) - first, 1), step);
}

Scale scale_beside(Arena *arena, ChartRange range, Scale *other)
{
    double other_step = other->ticks.items[1].at - other->low;
    double below = fmax(round(-other->low / other_step), range.low < 0);
    double above = fmax(round(other->high / other_step), range.high > 0);
    double least =
        fmax(range.low < 0 ? -range.low / below : 0, range.high > 0 ? range.high / above : 0);
    *other = scale_of_steps(arena, -below, (int)(below + above), other_step);
    return scale_of_steps(arena, -below, (int)(below + above),
                          least > 0 ? chart_round_step(least) : 1);
}

static GDateTime *moment_at(Arena *arena, double time)
{
    return arena_defer(arena, (GDestroyNotify)g_date_time_unref,
                       g_date_time_new_from_unix_utc((int64_t)time));
}

static const char *time_label(Arena *arena, GDateTime *moment, double step, Grain grain)
{
    if (step >= 12.0 * MONTH)
        return calendar_format(arena, moment, "%Y");
    if (grain == GRAIN_QUARTER)
        return arena_printf(arena, "Q%d %d", (g_date_time_get_month(moment) + 2) / 3,
                            g_date_time_get_year(moment));
    return calendar_format(arena, moment,
                           step >= MONTH    ? "%b %Y"
                           : step >= DAY    ? "%-d %b %Y"
                           : step >= MINUTE ? "%-d %b %H:%M"
                                            : "%H:%M:%S");
}

static double time_step(double least)
{
    static const double steps[] = {1,          5,           15,          30,        MINUTE,
                                   5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR,      3 * HOUR,
                                   6 * HOUR,   12 * HOUR,   DAY,         2 * DAY,   WEEK,
                                   2 * WEEK,   MONTH,       2 * MONTH,   3 * MONTH, 6 * MONTH};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (steps[i] >= least)
            return steps[i];
    return 12.0 * MONTH * chart_round_step(fmax(least / (12.0 * MONTH), 1));
}

/* The start of a month that is counted from the year 0; NaN outside the calendar. */
static double month_start(int month)
{
    g_autoptr(GDateTime) start = month < 12 || month >= 12 * 10000
                                     ? NULL
                                     : g_date_time_new_utc(month / 12, month % 12 + 1, 1, 0, 0, 0);
    return start ? (double)g_date_time_to_unix(start) : NAN;
}

void scale_tick_times(Arena *arena, Scale *scale, const Chart *chart, int most)
{
    static const double grains[] = {[GRAIN_DAY] = DAY,
                                    [GRAIN_WEEK] = WEEK,
                                    [GRAIN_MONTH] = MONTH,
                                    [GRAIN_QUARTER] = 3 * MONTH,
                                    [GRAIN_YEAR] = 12 * MONTH};
    double first = chart->points.items[0].at;
    double last = chart->points.items[chart->points.count - 1].at;
    double step = time_step(fmax((scale->high - scale->low) / most, grains[chart->grain]));
    GDateTime *start = moment_at(arena, first);
    if (!start)
        return;
    int months = (int)(step / MONTH);
    int month = g_date_time_get_year(start) * 12 + g_date_time_get_month(start) - 1;
    double origin = chart->grain == GRAIN_MOMENT ? floor(first / step) * step : first;
    for (int i = 0; i <= most + 1; i++) {
        double at = months ? month_start((month / months + i) * months) : origin + i * step;
        GDateTime *moment = at >= first && at <= last ? moment_at(arena, at) : NULL;
        if (moment)
            VEC_PUSH(arena, &scale->ticks,
                     (Tick){at, time_label(arena, moment, step, chart->grain)});
    }
    if (scale->ticks.count == 0)
        VEC_PUSH(arena, &scale->ticks, (Tick){first, chart->points.items[0].label});
}
