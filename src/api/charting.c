#include "api/charting.h"

#include "api/export.h"
#include "api/handlers.h"
#include "base/file.h"
#include "base/text.h"
#include "insight/picture.h"

static bool choose_format(PictureFormat *out, const char *path, Error *error)
{
    const char *extension = strrchr(path, '.');
    *out = text_equal_folded(extension, ".svg") ? PICTURE_SVG : PICTURE_PNG;
    if (*out == PICTURE_SVG || text_equal_folded(extension, ".png"))
        return true;
    error_set(error, ERROR_USAGE, "cannot tell in which format to draw \"%s\"", path);
    return error_hint(error, "End its name with .png or .svg.");
}

bool charting_check(const Call *call, Error *error)
{
    const char *path = call_text(call, "chart");
    const char *kind = call_text(call, "chart_kind");
    if (kind && !chart_kind_named(&(ChartKind){0}, kind, error))
        return false;
    if (path && text_equal(path, call_text(call, "output"))) {
        error_set(error, ERROR_USAGE, "cannot write both the chart and the rows to \"%s\"", path);
        return error_hint(error, "Name two files.");
    }
    /* Given a format, export_check judges only the place. */
    return !path ||
           (choose_format(&(PictureFormat){0}, path, error) && export_check(path, "csv", error));
}

static bool write_file(Chart *chart, const Request *request, const char *path, Error *error)
{
    PictureFormat format;
    if (file_is_same(path, database_target(request->database)->location)) {
        error_set(error, ERROR_USAGE, "cannot draw to \"%s\", which is the database", path);
        return error_hint(error, "Name another file.");
    }
    const GString *bytes = choose_format(&format, path, error)
                               ? picture_render(request->task.arena, chart, format, error)
                               : NULL;
    if (!bytes || !file_replace_bytes(path, bytes->str, bytes->len, FILE_SHARED, error))
        return false;
    chart->path = path;
    return true;
}

bool charting_draw(Answer *answer, const Request *request, const Call *call, bool always,
                   Error *error)
{
    Arena *arena = request->task.arena;
    const char *path = call_text(call, "chart");
    const char *name = call_text(call, "chart_kind");
    ChartKind kind = CHART_AUTOMATIC;
    if (name && !chart_kind_named(&kind, name, error))
        return false;
    bool in_words = !name && answer->question && chart_kind_in_question(&kind, answer->question);
    if (answer->status != STATUS_ANSWERED || !(always || path || name || in_words))
        return true;
    Shape shape = answer->charted ? *answer->charted
                                  : shape_of(arena, answer->statement.tree, &answer->result);
    Chart *chart = chart_new(arena, &shape, request->now, kind, error);
    if (!chart && in_words) {
        answer_add_note(answer, arena, "chart", error);
        chart = chart_new(arena, &shape, request->now, CHART_AUTOMATIC, error);
    }
    answer->chart = chart;
    return chart ? !path || write_file(chart, request, path, error) : !path && !name;
}
