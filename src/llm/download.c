#include "llm/download.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_ATTEMPTS = 4 };

typedef struct {
    const ModelSource *source;
    HttpClient *http;
    const Task *task;
    const char *path;    /* of the unfinished file */
    const char *refusal; /* the start of the body of an error */
    int file;
    int64_t size, done;
    bool resumed, write_failed;
} Download;

static bool fail(const Download *download, const char *reason, Error *error)
{
    error_set(error, ERROR_MODEL_UNAVAILABLE, "could not download the model %s: %s",
              download->source->title, reason);
    return error_hint(
        error, "Try again, which resumes. Or name another: --model local:FILE.gguf, "
               "--model local:OWNER/REPOSITORY/FILE.gguf, --model ollama:NAME, or a hosted model.");
}

static bool get(HttpResponse *response, Download *download, HttpRequest request, Error *error)
{
    Arena *arena = download->task->arena;
    request.url = download->source->url;
    request.follow_redirects = true;
    request.payload = download;
    if (!text_is_empty(g_getenv("HF_TOKEN")))
        VEC_PUSH(arena, &request.headers,
                 arena_printf(arena, "Authorization: Bearer %s", g_getenv("HF_TOKEN")));
    if (!http_send(response, download->http, &request, download->task, error))
        return error->code == ERROR_CONNECTION &&
               fail(download, arena_strdup(arena, error->message), error);
    return response->status == 200 || response->status == 206 ||
           fail(download,
                arena_printf(arena, "%s answered HTTP %ld (%s)", request.url, response->status,
                             text_or(download->refusal, "no reason")),
                error);
}

static bool note_refusal(const HttpResponse *response, const char *data, size_t size, void *payload)
{
    Download *download = payload;
    Arena *arena = download->task->arena;
    if (response->status >= 300)
        download->refusal =
            text_excerpt(arena, arena_adopt(arena, g_utf8_make_valid(data, (gssize)size)), 120);
    return false;
}

static bool write_data(const HttpResponse *response, const char *data, size_t size, void *payload)
{
    Download *download = payload;
    if (response->status >= 300)
        return note_refusal(response, data, size, payload);
    if (download->resumed && response->status == 200) /* the server ignored the range */
        download->done = 0;
    download->resumed = false;
    download->write_failed = pwrite(download->file, data, size, download->done) != (ssize_t)size;
    download->done += download->write_failed ? 0 : (int64_t)size;
    task_report(download->task, (Progress){.text = "Downloading the model",
                                           .done = download->done,
                                           .total = download->size});
    return !download->write_failed && download->done <= download->size;
}

static bool fetch_rest(Download *download, Error *error)
{
    Arena *arena = download->task->arena;
    for (int attempt = 1; download->done < download->size; attempt++) {
        HttpRequest request = {.on_data = write_data};
        HttpResponse response;
        download->resumed = download->done > 0;
        if (download->resumed)
            VEC_PUSH(arena, &request.headers,
                     arena_printf(arena, "Range: bytes=%" G_GINT64_FORMAT "-", download->done));
        bool got = get(&response, download, request, error);
        if (download->write_failed)
            return file_fail(error, "write", download->path);
        if (download->done < download->size &&
            (attempt == MOST_ATTEMPTS || task_should_stop(download->task)))
            return got && fail(download, "the transfer stopped early", error);
    }
    return true;
}

static bool verify(const Download *download, Error *error)
{
    char magic[4] = "";
    const char *expected = download->source->sha256;
    task_report(download->task, (Progress){.text = "Checking the download"});
    const char *digest = expected ? digest_file(download->task, download->path, error) : NULL;
    if (expected && !digest)
        return false;
    if (pread(download->file, magic, sizeof magic, 0) == sizeof magic &&
        memcmp(magic, "GGUF", sizeof magic) == 0 && download->done == download->size &&
        text_equal(digest, expected))
        return true;
    unlink(download->path);
    return fail(download, "the file that arrived is not the model, and was discarded", error);
}

static bool fetch_locked(Download *download, const char *path, Error *error)
{
    if (!file_lock(download->file, "another download of the model", download->task, error))
        return false;
    if (file_exists(path))
        return true;
    download->done = lseek(download->file, 0, SEEK_END);
    g_autofree char *size = g_format_size((guint64)download->size);
    task_report(
        download->task,
        (Progress){.text = arena_printf(download->task->arena, "%s the model %s (%s, once) to %s",
                                        download->done ? "Resuming the download of" : "Downloading",
                                        download->source->title, size, path),
                   .lasting = true});
    return fetch_rest(download, error) && verify(download, error) &&
           ((fsync(download->file) == 0 && rename(download->path, path) == 0) ||
            file_fail(error, "write", path));
}

bool download_model(const char *path, const ModelSource *source, HttpClient *http, const Task *task,
                    Error *error)
{
    Arena *arena = task->arena;
    Download download = {.source = source, .http = http, .task = task};
    HttpResponse headers;
    if (!get(&headers, &download, (HttpRequest){.on_data = note_refusal}, error) ||
        !file_make_folder(arena_adopt(arena, g_path_get_dirname(path)), error))
        return false;
    download.size =
        g_ascii_strtoll(text_or(http_header(&headers.headers, "Content-Length"), "0"), NULL, 10);
    if (download.size <= 0)
        return fail(&download, "the hub did not give its size", error);
    /* Named for the version, so that the halves of two versions are never joined. */
    const char *version = arena_printf(arena, "%" G_GINT64_FORMAT "%s", download.size,
                                       text_or(http_header(&headers.headers, "ETag"), ""));
    download.path = arena_printf(arena, "%s.%.12s.part", path, digest_text(arena, version));
    download.file = open(download.path, O_CREAT | O_RDWR | O_CLOEXEC, FILE_PRIVATE);
    if (download.file < 0)
        return file_fail(error, "write", download.path);
    bool fetched = fetch_locked(&download, path, error);
    close(download.file);
    return fetched;
}
