#include "llm/keeper.h"

#include "base/file.h"
#include "base/text.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/prctl.h>
#endif

enum { LOCK_DESCRIPTOR = 3, DEFAULT_IDLE_S = 600, POLL_US = 200 * 1000, FEW_CORES = 4 };

static const char EMBEDDING_OPTION[] = "--embeddings";

KeeperFiles keeper_files(Arena *arena, const char *stem)
{
    return (KeeperFiles){stem, arena_printf(arena, "%s.sock", stem),
                         arena_printf(arena, "%s.alive", stem), arena_printf(arena, "%s.use", stem),
                         arena_printf(arena, "%s.log", stem)};
}

int keeper_claim(const KeeperFiles *files)
{
    int lock = open(files->alive, O_CREAT | O_RDWR | O_CLOEXEC, FILE_PRIVATE);
    if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    close(lock);
    return -1;
}

static void leave_terminal(G_GNUC_UNUSED void *payload)
{
    setsid();
}

bool keeper_spawn(const KeeperFiles *files, int lock, const char *server, const char *model,
                  ModelPurpose purpose, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) failure = NULL;
    const char *arguments[] = {text_or(file_program_path(arena), "querent"),
                               KEEPER_ARGUMENT,
                               files->stem,
                               server,
                               model,
                               purpose == PURPOSE_EMBEDDING ? EMBEDDING_OPTION : NULL,
                               NULL};
    int log = open(files->log, O_CREAT | O_WRONLY | O_TRUNC | O_APPEND | O_CLOEXEC, FILE_PRIVATE);
    if (log < 0)
        return file_fail(error, "write", files->log);
    bool spawned = g_spawn_async_with_pipes_and_fds(
        "/", arguments, NULL, G_SPAWN_SEARCH_PATH, leave_terminal, NULL, -1, log, log, &lock,
        &(int){LOCK_DESCRIPTOR}, 1, NULL, NULL, NULL, NULL, &failure);
    close(log);
    return spawned || error_set(error, ERROR_MODEL_UNAVAILABLE,
                                "could not start the local model: %s", failure->message);
}

/* Given as variables, so that a user's own values win and an older server ignores what it lacks. */
static void set_server_defaults(void)
{
    g_setenv("LLAMA_ARG_CTX_SIZE", "8192", FALSE);
    g_setenv("LLAMA_ARG_N_PARALLEL", "1",
             FALSE); /* one slot keeps one prefix warm for every call */
    g_setenv("LLAMA_ARG_CACHE_RAM", "1024", FALSE);
    g_setenv("LLAMA_ARG_JINJA", "1", FALSE);
    /* The server counts physical cores only, which leaves a small machine half idle. */
    g_autofree char *cores = g_strdup_printf("%u", g_get_num_processors());
    if (g_get_num_processors() <= FEW_CORES)
        g_setenv("LLAMA_ARG_THREADS", cores, FALSE);
}

/* These replace a user's own values, which are meant for the chat model. Each of the slots takes a
 * text of up to 512 tokens, which must fit in one batch. */
static void set_embedding_shape(void)
{
    g_setenv("LLAMA_ARG_CTX_SIZE", "4096", TRUE);
    g_setenv("LLAMA_ARG_N_PARALLEL", "8", TRUE);
    g_setenv("LLAMA_ARG_BATCH", "512", TRUE);
    g_setenv("LLAMA_ARG_UBATCH", "512", TRUE);
    g_setenv("LLAMA_ARG_CACHE_RAM", "0", TRUE);
}

static void die_with_keeper(G_GNUC_UNUSED void *payload)
{
#if defined(__linux__)
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

/* If so, `use` is left locked, and no one can begin a call that the stop would cut short. */
static bool has_been_idle(int use, int64_t idle_seconds)
{
    struct stat status;
    if (flock(use, LOCK_EX | LOCK_NB) != 0)
        return false;
    if (fstat(use, &status) != 0 || status.st_nlink == 0 ||
        g_get_real_time() / G_USEC_PER_SEC - status.st_mtime > idle_seconds)
        return true;
    flock(use, LOCK_UN);
    return false;
}

int keeper_main(int count, char **arguments)
{
    enum { STEM, SERVER, MODEL, ARGUMENTS };
    bool embeds = count == ARGUMENTS + 1 && text_equal(arguments[ARGUMENTS], EMBEDDING_OPTION);
    if (count != ARGUMENTS && !embeds)
        return EXIT_USAGE;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) failure = NULL;
    KeeperFiles files = keeper_files(arena, arguments[STEM]);
    const char *idle = text_or(g_getenv("QUERENT_MODEL_IDLE"), NULL);
    int64_t idle_seconds = idle ? g_ascii_strtoll(idle, NULL, 10) : DEFAULT_IDLE_S;
    int use = open(files.use, O_RDWR | O_CLOEXEC);
    const char *command[] = {arguments[SERVER],
                             "--model",
                             arguments[MODEL],
                             "--host",
                             files.socket,
                             embeds ? EMBEDDING_OPTION : NULL,
                             NULL};
    GPid server = 0;
    unlink(files.socket);
    set_server_defaults();
    if (embeds)
        set_embedding_shape();
    if (use < 0 || !g_spawn_async(NULL, (char **)command, NULL,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                                  die_with_keeper, NULL, &server, &failure)) {
        g_printerr("error: %s\n", failure ? failure->message : "the lock file is gone");
        return EXIT_FAILED;
    }
    while (waitpid(server, NULL, WNOHANG) == 0) {
        if (has_been_idle(use, idle_seconds))
            kill(server, SIGKILL); /* it has nothing to save */
        g_usleep(POLL_US);
    }
    unlink(files.socket);
    return EXIT_DONE;
}
