/* A chart in a few lines of a terminal: sparklines for a sequence, and bars for the rest. */
#include "cli/render.h"

#include "base/text.h"
#include "insight/chart.h"

#include <math.h>

enum { WIDEST = 80, LONGEST_BAR = 40, WIDEST_LABEL = 24, EIGHTHS = 8, MOST_PERIOD_BARS = 12 };

static size_t room_of(const Screen *screen)
{
    return MIN(screen->out.width, WIDEST);
}

static const char *fitted(Screen *screen, const char *label)
{
    return terminal_fit(screen->arena, terminal_line(screen->arena, label, strlen(label)),
                        CLAMP(room_of(screen) / 3, 1, WIDEST_LABEL));
}

static void put_padded(Screen *screen, const char *text, size_t cells)
{
    terminal_put(&screen->out, STYLE_PLAIN, text);
    terminal_repeat(&screen->out, STYLE_PLAIN, " ", cells - terminal_cells(text) + 2);
}

/* `length` is in cells, and negative for a bar that runs left from the axis at `zero`. */
static void put_bar(Terminal *out, double length, size_t zero)
{
    static const char *const ends[EIGHTHS] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    size_t left = length < 0 ? MIN((size_t)fmax(round(-length), 1), zero) : 0;
    size_t eighths = length > 0 ? (size_t)fmax(round(length * EIGHTHS), 1) : 0;
    terminal_repeat(out, STYLE_PLAIN, " ", zero - left);
    terminal_repeat(out, STYLE_WARNING, "█", left);
    terminal_put(out, STYLE_DIM, zero ? "│" : "");
    terminal_repeat(out, STYLE_ACCENT, "█", eighths / EIGHTHS);
    terminal_put(out, STYLE_ACCENT, ends[eighths % EIGHTHS]);
}

static void render_bars(Screen *screen, const Chart *chart, const ChartSeries *series,
                        ChartRange range)
{
    enum { NUMBER_ROOM = 14 };
    size_t labels = 0;
    VEC_EACH (point, chart->points)
        labels = MAX(labels, terminal_cells(fitted(screen, point.label)));
    double cells = CLAMP((double)room_of(screen) - (double)labels - NUMBER_ROOM, 1, LONGEST_BAR);
    double span = fmax(range.high, 0) - fmin(range.low, 0);
    size_t zero = range.low < 0 ? (size_t)ceil(-range.low / span * cells) : 0;
    for (size_t i = 0; i < chart->points.count; i++) {
        put_padded(screen, fitted(screen, chart->points.items[i].label), labels);
        put_bar(&screen->out, span > 0 ? series->numbers[i] / span * cells : 0, zero);
        terminal_format(&screen->out, STYLE_DIM, " %s\n",
                        chart_short_number(screen->arena, series->numbers[i]));
    }
}

static double place_of(const Chart *chart, size_t point)
{
    return chart->axis == AXIS_CATEGORY ? (double)point : chart->points.items[point].at;
}

/* Months differ in length, so periods step by their mean. */
static double step_of(const Chart *chart)
{
    if (chart->axis == AXIS_CATEGORY)
        return 1;
    double total = 0;
    VEC_EACH (point, chart->points)
        total += point.until - point.at;
    return total > 0 ? total / (double)chart->points.count : chart_spacing(chart);
}

/* Groups share a scale, since they share a unit. Measures each have their own. */
static ChartRange scale_for(const Chart *chart, size_t series)
{
    bool shares = chart->split_columns.count > 0;
    return chart_range(chart, shares ? 0 : series, shares ? chart->series.count : 1);
}

/* Each cell is an equal stretch of the axis, and shows the mean of its points or a blank. */
static void put_sparkline(Screen *screen, const Chart *chart, const double *numbers,
                          ChartRange range, size_t most)
{
    static const char *const levels[EIGHTHS] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    double first = place_of(chart, 0);
    double length = place_of(chart, chart->points.count - 1) - first;
    size_t cells = (size_t)fmin(round(length / step_of(chart)) + 1, (double)most);
    double low = fmin(range.low, 0);
    double span = fmax(range.high, 0) - low;
    for (size_t cell = 0, i = 0; cell < cells; cell++) {
        double sum = 0;
        double count = 0;
        double end = cell + 1 == cells
                         ? INFINITY
                         : first + length * ((double)cell + 0.5) / (double)(cells - 1);
        for (; i < chart->points.count && place_of(chart, i) < end; i++) {
            sum += isnan(numbers[i]) ? 0 : numbers[i];
            count += !isnan(numbers[i]);
        }
        double height = count > 0 && span > 0 ? (sum / count - low) / span : 0;
        terminal_repeat(&screen->out, STYLE_ACCENT,
                        count > 0 ? levels[lround(height * (EIGHTHS - 1))] : " ",
                        MIN(most / cells, 2));
    }
}

static void render_sparklines(Screen *screen, const Chart *chart)
{
    enum { RANGE_ROOM = 22 };
    Arena *arena = screen->arena;
    size_t names = 0;
    VEC_EACH (series, chart->series)
        names = MAX(names, terminal_cells(fitted(screen, series.name)));
    size_t most = MAX(room_of(screen), names + RANGE_ROOM + 4) - names - RANGE_ROOM;
    for (size_t i = 0; i < chart->series.count; i++) {
        ChartRange own = chart_range(chart, i, 1);
        put_padded(screen, fitted(screen, chart->series.items[i].name), names);
        put_sparkline(screen, chart, chart->series.items[i].numbers, scale_for(chart, i), most);
        terminal_format(&screen->out, STYLE_DIM, "  %s to %s\n", chart_short_number(arena, own.low),
                        chart_short_number(arena, own.high));
    }
    terminal_paragraph(&screen->out, STYLE_DIM, names + 2,
                       arena_printf(arena, "%s → %s", chart->points.items[0].label,
                                    chart->points.items[chart->points.count - 1].label));
}

static void render_series_of_bars(Screen *screen, const Chart *chart)
{
    for (size_t i = 0; i < chart->series.count; i++) {
        const ChartSeries *series = &chart->series.items[i];
        if (chart->series.count > 1)
            terminal_paragraph(&screen->out, STYLE_DIM, 0, series->name);
        render_bars(screen, chart, series, scale_for(chart, i));
    }
}

void render_chart(Screen *screen, const Answer *answer)
{
    const Chart *chart = answer->chart;
    if (!chart || screen->format != FORMAT_TABLE)
        return;
    /* The table itself shows a lone row, and dots need more room than there is. */
    if (chart->kind != CHART_NUMBER && chart->kind != CHART_SCATTER) {
        Chart apart = *chart;
        apart.stacked = false;
        terminal_paragraph(&screen->out, STYLE_BOLD, 0, chart->title);
        if (chart->kind == CHART_LINE || chart->kind == CHART_AREA ||
            (chart->axis == AXIS_TIME &&
             chart->points.count * chart->series.count > MOST_PERIOD_BARS))
            render_sparklines(screen, &apart);
        else
            render_series_of_bars(screen, &apart);
        if (chart->notes.count)
            terminal_paragraph(&screen->out, STYLE_WARNING, 0,
                               text_join(screen->arena, &chart->notes, " "));
        terminal_put(&screen->out, STYLE_PLAIN, "\n");
    }
    if (chart->path)
        terminal_paragraph(&screen->out, STYLE_PLAIN, 0,
                           arena_printf(screen->arena, "Drew %s in %s.",
                                        chart_kind_title(chart->kind), chart->path));
}
