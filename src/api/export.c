#include "api/export.h"

#include "api/document.h"
#include "api/formats.h"
#include "base/file.h"
#include "base/text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_ROWS = 100 * 1000 * 1000,
    MOST_GIGABYTES = 16,
    LEAST_SECONDS = 600,
    FLUSH_BYTES = 256 * 1024
};

typedef struct {
    RowSink sink;
    const Answer *answer;
    const char *path;
    Format format;
    FILE *file;
    JsonWriter writer; /* its buffer serves every format */
    size_t rows;
    uint64_t bytes;
} Export;

static bool choose_format(Format *out, const char *path, const char *format, Error *error)
{
    const char *extension = strrchr(path, '.');
    bool named = (extension && format_named(out, extension + 1, error)) ||
                 (format && format_named(out, format, error));
    if (named && *out != FORMAT_TABLE)
        return true;
    error_set(error, ERROR_USAGE, "cannot tell in which format to write \"%s\"", path);
    return error_hint(error, "End its name with .csv, .json or .md, or pass --format.");
}

bool export_check(const char *path, const char *format, Error *error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (file_exists(path) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        error_set(error, ERROR_USAGE, "cannot write to \"%s\", which is not a regular file", path);
        return error_hint(error, "Name a file. For standard output, use --format.");
    }
    return choose_format(&(Format){0}, path, format, error) &&
           (access(folder, W_OK) == 0 || file_fail(error, "write", path));
}

static bool flush(Export *export, Error *error)
{
    GString *buffer = export->writer.out;
    bool written = fwrite(buffer->str, 1, buffer->len, export->file) == buffer->len;
    export->bytes += buffer->len;
    g_string_truncate(buffer, 0);
    return written || file_fail(error, "write", export->path);
}

static bool write_header(RowSink *sink, G_GNUC_UNUSED const ResultColumns *columns,
                         G_GNUC_UNUSED Error *error)
{
    Export *export = (Export *)sink;
    const Answer *answer = export->answer;
    if (export->format != FORMAT_JSON) {
        format_header(export->writer.out, export->format, &answer->result.columns);
        return true;
    }
    json_open(&export->writer, NULL, '{');
    document_write_details(&export->writer, answer);
    format_json_columns(&export->writer, &answer->result.columns);
    json_open(&export->writer, "rows", '[');
    return true;
}

static SinkVerdict write_row(RowSink *sink, const Value *values, Error *error)
{
    Export *export = (Export *)sink;
    size_t count = export->answer->result.columns.count;
    if (++export->rows > MOST_ROWS || export->bytes >> 30 >= MOST_GIGABYTES) {
        error_set(error, ERROR_LIMIT,
                  "the export is larger than the limit of 100 million rows or %d GB",
                  MOST_GIGABYTES);
        error_hint(error, "No file was written. Filter the rows, or export them in parts.");
        return SINK_FAILED;
    }
    if (export->format == FORMAT_JSON)
        format_json_row(&export->writer, values, count);
    else
        format_row(export->writer.out, export->format, values, count);
    return export->writer.out->len < FLUSH_BYTES || flush(export, error) ? SINK_MORE : SINK_FAILED;
}

static bool write_rows(Export *export, const Request *request, Error *error)
{
    const Answer *answer = export->answer;
    if (answer->result.truncated) {
        Request longer = *request;
        longer.task =
            task_within(&request->task, MAX(request->policy.timeout_seconds, LEAST_SECONDS));
        return query_stream(&export->sink, &longer, &answer->statement, error);
    }
    write_header(&export->sink, &answer->result.columns, error);
    VEC_EACH (row, answer->result.rows)
        if (write_row(&export->sink, row, error) == SINK_FAILED)
            return false;
    return true;
}

static bool write_file(Export *export, const Request *request, Error *error)
{
    if (!write_rows(export, request, error))
        return false;
    if (export->format == FORMAT_JSON)
        g_string_append(export->writer.out, "],\"truncated\":false}\n");
    return flush(export, error) &&
           ((fflush(export->file) == 0 && fsync(fileno(export->file)) == 0) ||
            file_fail(error, "write", export->path));
}

bool export_rows(Answer *answer, const Request *request, const char *path, const char *format,
                 Error *error)
{
    Arena *arena = request->task.arena;
    Export export = {.sink = {write_header, .row = write_row},
                     .answer = answer,
                     .path = path,
                     .writer = {.out = arena_string(arena)}};
    struct stat old;
    bool replaces = stat(path, &old) == 0;
    if (db_target_holds(database_target(request->database), path)) {
        error_set(error, ERROR_USAGE, "cannot write to \"%s\", which is the database", path);
        return error_hint(error, "Name another file.");
    }
    if (!choose_format(&export.format, path, format, error))
        return false;
    task_report(&request->task, (Progress){.text = "Writing the rows"});
    char *unfinished = arena_printf(arena, "%s.XXXXXX.part", path);
    int descriptor = g_mkstemp_full(unfinished, O_WRONLY | O_CLOEXEC,
                                    replaces ? (int)old.st_mode & FILE_SHARED : FILE_SHARED);
    g_autoptr(FILE) file = export.file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file)
        return file_fail(error, "write", path);
    if (!write_file(&export, request, error) ||
        (rename(unfinished, path) != 0 && !file_fail(error, "write", path))) {
        unlink(unfinished);
        return false;
    }
    answer->export.path = path;
    answer->export.rows = export.rows;
    return true;
}
