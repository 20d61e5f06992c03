#include "api/document_chart.h"

#include "api/formats.h"
#include "insight/chart.h"

static void write_positions(JsonWriter *writer, const char *key, const IndexList *columns)
{
    json_open(writer, key, '[');
    VEC_EACH (column, *columns)
        json_put_integer(writer, NULL, (int64_t)column);
    json_close(writer, ']');
}

static void write_number(JsonWriter *writer, const char *key, double number)
{
    char buffer[VALUE_NUMBER_SIZE];
    json_put_literal(writer, key, value_of_float(number, buffer).text);
}

static void write_points(JsonWriter *writer, const Chart *chart)
{
    json_open(writer, "points", '[');
    VEC_EACH (point, chart->points) {
        json_open(writer, NULL, '{');
        json_put_text(writer, "label", point.label);
        if (chart->axis != AXIS_CATEGORY)
            write_number(writer, "at", point.at);
        if (chart->axis != AXIS_CATEGORY && point.until > point.at)
            write_number(writer, "until", point.until);
        if (point.unfinished)
            json_put_bool(writer, "unfinished", true);
        if (point.after_gap)
            json_put_bool(writer, "after_gap", true);
        if (point.is_other)
            json_put_bool(writer, "other", true);
        json_close(writer, '}');
    }
    json_close(writer, ']');
}

static void write_absences(JsonWriter *writer, const Chart *chart, const ChartSeries *series)
{
    json_open(writer, "absent", '[');
    for (size_t i = 0; i < chart->points.count; i++)
        if (series->absent[i])
            json_put_integer(writer, NULL, (int64_t)i);
    json_close(writer, ']');
}

static void write_series(JsonWriter *writer, const Chart *chart)
{
    json_open(writer, "series", '[');
    VEC_EACH (series, chart->series) {
        json_open(writer, NULL, '{');
        json_put_text(writer, "name", series.name);
        if (series.is_other)
            json_put_bool(writer, "other", true);
        json_open(writer, "values", '[');
        for (size_t i = 0; i < chart->points.count; i++)
            format_json_value(writer, NULL, &series.values[i]);
        json_close(writer, ']');
        if (chart->split_columns.count)
            write_absences(writer, chart, &series);
        json_close(writer, '}');
    }
    json_close(writer, ']');
}

static void write_plot(JsonWriter *writer, const Chart *chart)
{
    static const char *const axes[] = {
        [AXIS_CATEGORY] = "category", [AXIS_TIME] = "time", [AXIS_NUMBER] = "number"};
    json_open(writer, "columns", '{');
    write_positions(writer, "x", &chart->x_columns);
    write_positions(writer, "split", &chart->split_columns);
    write_positions(writer, "y", &chart->y_columns);
    json_close(writer, '}');
    json_put_text(writer, "axis", axes[chart->axis]);
    json_put_text(writer, "x_title", chart->x_title);
    json_put_text(writer, "y_title", chart->y_title);
    json_put_bool(writer, "stacked", chart->stacked);
    write_points(writer, chart);
    write_series(writer, chart);
    json_put_text(writer, "path", chart->path);
}

void document_write_chart(JsonWriter *writer, const Answer *answer, bool is_brief)
{
    const Chart *chart = answer->status == STATUS_ANSWERED ? answer->chart : NULL;
    if (!chart) {
        json_put_literal(writer, "chart", "null");
        return;
    }
    json_open(writer, "chart", '{');
    json_put_text(writer, "kind", chart_kind_name(chart->kind));
    json_put_text(writer, "title", chart->title);
    json_put_strings(writer, "notes", &chart->notes);
    if (!is_brief)
        write_plot(writer, chart);
    json_close(writer, '}');
}
