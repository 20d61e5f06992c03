/* Numbers as a chart shows them, and the ranges that they span. */
#include "insight/chart_internal.h"

#include "base/text.h"

#include <float.h>
#include <math.h>

/* Past these, the differences and sums that drawing needs would overflow or vanish. */
static const double LARGEST_DRAWN = 1e290, SMALLEST_DRAWN = 1e-290;

double chart_drawable(const Value *value)
{
    double number = value_to_double(value);
    if (fabs(number) < SMALLEST_DRAWN)
        return 0;
    return fabs(number) <= LARGEST_DRAWN ? number : NAN;
}

static int magnitude(double number)
{
    return (int)floor(log10(fabs(number)) + 1e-9);
}

static const char *with_places(Arena *arena, double number, int places)
{
    char *digits = arena_printf(arena, "%.*f", MAX(places, 0), number);
    for (char *last = digits + strlen(digits) - 1; strchr(digits, '.') && strchr("0.", *last);)
        *last-- = '\0';
    return text_group_digits(arena, digits);
}

const char *chart_tick_number(Arena *arena, double number, double step, double largest)
{
    static const char *const suffixes[] = {"", "K", "M", "B", "T"};
    if (fabs(number) < step / 2)
        return "0";
    int size = magnitude(largest);
    if (size >= 15 || size < -5)
        return arena_printf(arena, "%.*g", CLAMP(size - magnitude(step) + 1, 1, DBL_DIG), number);
    /* "1.00002M" is harder to read than the number in full. */
    int thousands = size < 4 || size / 3 * 3 - magnitude(step) > 2 ? 0 : size / 3;
    double scaled = number / pow(1000, thousands);
    return arena_printf(arena, "%s%s", with_places(arena, scaled, thousands * 3 - magnitude(step)),
                        suffixes[thousands]);
}

const char *chart_short_number(Arena *arena, double number)
{
    if (isnan(number) || number == 0)
        return number == 0 ? "0" : "no value";
    int size = magnitude(number);
    double step = pow(10, size - (size >= 0 && size < 4 ? 3 : 2));
    double rounded = round(number / step) * step;
    return chart_tick_number(arena, rounded, step, rounded);
}

const char *chart_full_number(Arena *arena, const Value *value)
{
    enum { LONGEST_FRACTION = 4 };
    double number = chart_drawable(value);
    const char *point = strchr(value->text, '.');
    if (value->kind == VALUE_NULL)
        return "no value";
    if (isnan(number) || !point || strlen(point + 1) <= LONGEST_FRACTION)
        return text_group_digits(arena, text_excerpt(arena, value->text, 60));
    if (fabs(number) >= 1e15 || fabs(number) < 1)
        return arena_printf(arena, "%.*g", LONGEST_FRACTION, value_to_double(value));
    return with_places(arena, number, fabs(number) < 100 ? LONGEST_FRACTION : 2);
}

double chart_round_step(double least)
{
    double power = pow(10, magnitude(least));
    double ratio = least / power - 1e-9;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

ChartRange chart_range(const Chart *chart, size_t first, size_t count)
{
    ChartRange range = {NAN, NAN};
    for (size_t point = 0; point < chart->points.count; point++) {
        double top = 0;
        for (size_t i = first; i < first + count; i++) {
            double number = chart->series.items[i].numbers[point];
            if (isnan(number))
                continue;
            top = chart->stacked ? top + number : number;
            range = (ChartRange){fmin(range.low, top), fmax(range.high, top)};
        }
    }
    return isnan(range.low) ? (ChartRange){0} : range;
}

double chart_spacing(const Chart *chart)
{
    const ChartPoint *points = chart->points.items;
    double least = points[0].until > points[0].at ? points[0].until - points[0].at : INFINITY;
    for (size_t i = 1; i < chart->points.count; i++)
        if (points[i].at > points[i - 1].at)
            least = fmin(least, points[i].at - points[i - 1].at);
    return isinf(least) ? 1 : least;
}
