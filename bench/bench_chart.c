/* Times each kind of chart, from rows to the bytes of a picture, in a process that is warm. */
#include "insight/picture.h"

#include <stdio.h>
#include <stdlib.h>

enum { RUNS = 41, ROWS = 12, COLUMNS = 3 };

/* Two measures for each month of a year. */
static ResultSet sample(Arena *arena, size_t rows)
{
    ResultSet result = {0};
    VEC_PUSH(arena, &result.columns, (ResultColumn){.name = "month"});
    VEC_PUSH(arena, &result.columns, (ResultColumn){.name = "revenue"});
    VEC_PUSH(arena, &result.columns, (ResultColumn){.name = "cost"});
    for (size_t i = 1; i <= rows; i++) {
        Value *row = ARENA_ARRAY(arena, Value, COLUMNS);
        row[0] = value_of_text(VALUE_TEXT, arena_printf(arena, "2025-%02zu", i));
        row[1] = value_of_text(VALUE_INTEGER, arena_printf(arena, "%zu", 9000 + i * 7919 % 8000));
        row[2] = value_of_text(VALUE_INTEGER, arena_printf(arena, "%zu", 4000 + i * 3571 % 5000));
        VEC_PUSH(arena, &result.rows, row);
    }
    return result;
}

static int compare_times(const void *a, const void *b)
{
    return (int)(*(const int64_t *)a - *(const int64_t *)b);
}

static void report(const Shape *shape, GDateTime *now, ChartKind kind, PictureFormat format)
{
    int64_t times[RUNS];
    size_t size = 0;
    for (size_t i = 0; i < RUNS; i++) {
        g_autoptr(Arena) arena = arena_new();
        Error error;
        int64_t start = g_get_monotonic_time();
        const Chart *chart = chart_new(arena, shape, now, kind, &error);
        const GString *bytes = chart ? picture_render(arena, chart, format, &error) : NULL;
        if (!bytes)
            g_error("%s", error.message);
        times[i] = g_get_monotonic_time() - start;
        size = bytes->len;
    }
    qsort(times, RUNS, sizeof *times, compare_times);
    int64_t median = times[RUNS / 2];
    printf("  %s %5.1f ms %4zu KB", format == PICTURE_PNG ? "PNG" : "SVG", (double)median / 1000,
           size >> 10);
}

int main(void)
{
    static const ColumnShape columns[COLUMNS] = {{.role = COLUMN_PERIOD, .grain = GRAIN_MONTH},
                                                 {.role = COLUMN_MEASURE, .additive = true},
                                                 {.role = COLUMN_MEASURE, .additive = true}};
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    for (ChartKind kind = 0; kind < CHART_AUTOMATIC; kind++) {
        ResultSet result = sample(arena, kind == CHART_NUMBER ? 1 : ROWS);
        Shape shape = {.result = &result,
                       .columns = columns,
                       .periods = {.items = (size_t[]){0}, .count = 1},
                       .measures = {.items = (size_t[]){1, 2}, .count = 2}};
        printf("%-12s", chart_kind_name(kind));
        report(&shape, now, kind, PICTURE_PNG);
        report(&shape, now, kind, PICTURE_SVG);
        printf("\n");
    }
    return 0;
}
