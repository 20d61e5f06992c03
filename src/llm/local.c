#include "llm/local.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"
#include "llm/download.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { START_TIMEOUT_S = 300, LONGEST_SOCKET_FOLDER = 70 };

/* Apache-2.0, 2.5 GB: the strongest writer of SQL among the models that suit a laptop with 8 GB. */
static const char DEFAULT_MODEL[] = "Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf";
static const char DEFAULT_REVISION[] = "bc640142c66e1fdd12af0bd68f40445458f3869b";
static const char DEFAULT_SHA256[] =
    "7485fe6f11af29433bc51cab58009521f205840f5b4ae3a32fa7f92e8534fdf5";

/* MIT, 37 MB, converted by llama.cpp's makers: the best at retrieval of the encoders that are small
 * enough to index a large schema on a CPU. */
static const char DEFAULT_EMBEDDING_MODEL[] =
    "ggml-org/bge-small-en-v1.5-Q8_0-GGUF/bge-small-en-v1.5-q8_0.gguf";

struct LocalModel {
    ModelPurpose purpose;
    ModelSource source; /* its url is NULL for a file that the user gave */
    const char *path;
    const char *folder; /* of the socket and locks */
    KeeperFiles files;
};

struct LocalLease {
    int file;
};

static bool locate_on_hub(LocalModel *model, Arena *arena, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", 3);
    if (!g_regex_match_simple("^\\w[\\w.-]*(/\\w[\\w.-]*){2,}\\.gguf$", name, 0, 0) ||
        g_file_test(parts[0], G_FILE_TEST_IS_DIR))
        return false;
    bool is_default = text_equal(name, DEFAULT_MODEL);
    model->source.url = arena_printf(
        arena, "%s/%s/%s/resolve/%s/%s", text_or(g_getenv("HF_ENDPOINT"), "https://huggingface.co"),
        parts[0], parts[1], is_default ? DEFAULT_REVISION : "main", parts[2]);
    model->source.sha256 = is_default ? DEFAULT_SHA256 : NULL;
    model->path = arena_printf(arena, "%s/models/%s", file_home(arena, FOLDER_CACHE), name);
    return true;
}

/* A socket's path must be short, which a home folder's may not be. */
static const char *socket_folder(Arena *arena)
{
    const char *base = text_or(g_getenv("XDG_RUNTIME_DIR"), g_get_tmp_dir());
    return arena_printf(arena, "%s/querent-%u",
                        strlen(base) <= LONGEST_SOCKET_FOLDER - 20 ? base : "/tmp",
                        (unsigned)getuid());
}

LocalModel *local_model_new(Arena *arena, const char *name, ModelPurpose purpose, Error *error)
{
    LocalModel *model = ARENA_NEW(arena, LocalModel);
    model->purpose = purpose;
    name = text_or(name, purpose == PURPOSE_CHAT ? DEFAULT_MODEL : DEFAULT_EMBEDDING_MODEL);
    if (g_file_test(name, G_FILE_TEST_IS_REGULAR)) {
        model->path = arena_adopt(arena, g_canonicalize_filename(name, NULL));
    } else if (!locate_on_hub(model, arena, name)) {
        error_set(error, ERROR_CONFIG, "there is no model file \"%s\"", name);
        error_hint(error,
                   "Give the path of a GGUF file, or OWNER/REPOSITORY/FILE.gguf on Hugging Face.");
        return NULL;
    }
    char *title = arena_adopt(arena, g_path_get_basename(name));
    if (g_str_has_suffix(title, ".gguf"))
        *strrchr(title, '.') = '\0';
    model->source.title = title;
    model->folder = socket_folder(arena);
    model->files = keeper_files(arena, arena_printf(arena, "%s/%.16s%s", model->folder,
                                                    digest_text(arena, model->path),
                                                    purpose == PURPOSE_CHAT ? "" : "e"));
    return model;
}

const char *local_model_title(const LocalModel *model)
{
    return model->source.title;
}

const char *local_model_socket(const LocalModel *model)
{
    return model->files.socket;
}

static const char *find_server(Arena *arena, Error *error)
{
    const char *named = text_or(g_getenv("QUERENT_LLAMA_SERVER"), NULL);
    char *path = g_find_program_in_path(text_or(named, "llama-server"));
    if (!path && !named)
        path = g_find_program_in_path(
            file_join(arena, g_get_user_data_dir(), "querent/llama/bin/llama-server"));
    if (!path) {
        error_set(error, ERROR_CONFIG, "the local model needs %s, which is not installed",
                  text_or(named, "llama-server"));
        error_hint(error, "Run \"make llama\" in Querent's folder, put llama.cpp's llama-server on "
                          "PATH, or name another model with --model.");
    }
    return arena_adopt(arena, path);
}

/* The folder may be under /tmp, where another user could have made it first. */
static bool make_private_folder(const char *folder, Error *error)
{
    struct stat status;
    if (!file_make_folder(folder, error))
        return false;
    if (lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == getuid() &&
        !(status.st_mode & 077))
        return true;
    error_set(error, ERROR_CONFIG, "\"%s\" is not a private folder of yours", folder);
    return error_hint(error, "Remove it, or set XDG_RUNTIME_DIR.");
}

static bool is_ready(const LocalModel *model, HttpClient *http, const Task *task)
{
    HttpRequest request = {.url = "http://localhost/health", .unix_socket = model->files.socket};
    HttpResponse response;
    return http_send(&response, http, &request, task, &(Error){0}) && response.status == 200;
}

static bool report_death(const LocalModel *model, Arena *arena, Error *error)
{
    g_autofree char *log = NULL;
    const char *cause = "it left no message";
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents(model->files.log, &log, NULL, NULL) ? log : "", "\n", -1);
    for (guint i = g_strv_length(lines); i-- > 0;)
        if (strstr(lines[i], "error") || strstr(lines[i], "failed"))
            cause = text_excerpt(arena, arena_adopt(arena, g_utf8_make_valid(lines[i], -1)), 200);
    error_set(error, ERROR_MODEL_UNAVAILABLE, "llama-server could not start with %s: %s",
              model->path, cause);
    return error_hint(
        error, "Check that the file is a whole GGUF model and that memory is free. The log is %s.",
        model->files.log);
}

static bool await_server(const LocalModel *model, HttpClient *http, const Task *task, Error *error)
{
    bool started = false;
    for (Task waiting = task_within(task, START_TIMEOUT_S); !is_ready(model, http, &waiting);) {
        if (!task_check(&waiting, "loading the model", error))
            return false;
        int lock = keeper_claim(&model->files);
        if (lock >= 0) {
            const char *server = started ? NULL : find_server(task->arena, error);
            bool spawned = server && keeper_spawn(&model->files, lock, server, model->path,
                                                  model->purpose, error);
            close(lock);
            if (!spawned)
                return started && report_death(model, task->arena, error);
            started = true;
        }
        task_report(task, (Progress){.text = "Loading the model"});
        task_sleep(&waiting, TASK_POLL_MS / 1000.0);
    }
    if (model->purpose == PURPOSE_CHAT)
        task_report(task, (Progress){.text = "Asking the model"});
    return true;
}

bool local_model_is_fetched(const LocalModel *model)
{
    return !model->source.url || file_exists(model->path);
}

bool local_model_fetch(const LocalModel *model, HttpClient *http, const Task *task, Error *error)
{
    if (local_model_is_fetched(model))
        return true;
    if (task->forbids_downloads) {
        error_set(error, ERROR_MODEL_UNAVAILABLE, "the local model has not been downloaded yet");
        return error_hint(error,
                          "A server fetches it on starting; its log says how that is going.");
    }
    return find_server(task->arena, error) &&
           download_model(model->path, &model->source, http, task, error);
}

LocalLease *local_model_lease(LocalModel *model, HttpClient *http, const Task *task, Error *error)
{
    if (!make_private_folder(model->folder, error))
        return NULL;
    g_autoptr(LocalLease) lease = g_new(LocalLease, 1);
    lease->file = open(model->files.use, O_CREAT | O_RDWR | O_CLOEXEC, FILE_PRIVATE);
    if (lease->file < 0 || flock(lease->file, LOCK_SH) != 0) {
        file_fail(error, "lock", model->files.use);
        return NULL;
    }
    return await_server(model, http, task, error) ? g_steal_pointer(&lease) : NULL;
}

void local_lease_end(LocalLease *lease)
{
    if (lease->file >= 0) {
        futimens(lease->file, NULL);
        close(lease->file);
    }
    g_free(lease);
}

const char *local_model_diagnose(const LocalModel *model, Arena *arena, Error *error)
{
    const char *server = find_server(arena, error);
    if (!server)
        return NULL;
    if (!file_exists(model->path))
        return arena_printf(arena, "%s will be downloaded by the first question, and run by %s",
                            model->source.title, server);
    return arena_printf(arena, "%s is %s by %s", model->path,
                        file_exists(model->files.socket) ? "being served" : "ready to be run",
                        server);
}
