#include "mcp/stdio.h"

#include "api/remote.h"
#include "base/crew.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { WORKERS = 32, QUEUE = 1024, GRACE_SECONDS = 3, READ_SIZE = 64 << 10 };

typedef struct {
    McpServer *server;
    Caller caller;
    Crew *crew;
    GMutex writing;
    atomic_bool is_closed; /* the output */
} Channel;

typedef struct {
    McpJob job;
    Channel *channel;
    atomic_bool cancelled;
} Errand;

static void send_all(Channel *channel, const GString *line)
{
    HOLD_LOCK(&channel->writing);
    for (size_t sent = 0; sent < line->len && !atomic_load(&channel->is_closed);) {
        ssize_t count = write(STDOUT_FILENO, line->str + sent, line->len - sent);
        if (count >= 0)
            sent += (size_t)count;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            atomic_store(&channel->is_closed, true);
    }
}

static void notify(const GString *message, void *channel)
{
    g_autoptr(GString) line = g_string_new(message->str);
    send_all(channel, g_string_append_c(line, '\n'));
}

static void finish(void *opaque)
{
    Errand *errand = opaque;
    g_autoptr(Arena) arena = errand->job.arena;
    GString *line = arena_string(arena);
    mcp_respond(line, errand->channel->server, &errand->job);
    if (line->len)
        send_all(errand->channel, g_string_append_c(line, '\n'));
}

/* What is quick is answered here, in order; so a cancellation never waits behind the work. */
static void receive(Channel *channel, const GString *line)
{
    if (strspn(line->str, " \t\r\n") == line->len)
        return;
    Arena *arena = arena_new();
    Errand *errand = ARENA_NEW(arena, Errand);
    errand->channel = channel;
    errand->job = (McpJob){arena, &channel->caller, .cancelled = &errand->cancelled,
                           .notify = notify, .peer = channel};
    mcp_receive(channel->server, &errand->job, line->str, line->len);
    bool is_slow = errand->job.is_slow;
    if (is_slow && crew_take(channel->crew, errand))
        return;
    if (is_slow)
        errand->job.fault =
            (McpFault){MCP_BUSY, .message = "Too many calls are waiting. Try again."};
    finish(errand);
}

/* Keeps just enough of a line that is too long for it to be refused as that. */
static void split_lines(Channel *channel, GString *line, const char *bytes, size_t size)
{
    for (const char *end = bytes + size; bytes < end;) {
        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
        if (line->len <= REMOTE_LONGEST_REQUEST)
            g_string_append_len(line, bytes, (newline ? newline : end) - bytes);
        if (!newline)
            return;
        receive(channel, line);
        g_string_truncate(line, 0);
        bytes = newline + 1;
    }
}

/* A signal ends a read, but may go to another thread; so a quiet input is looked away from at
 * times. */
static void read_input(Channel *channel, const Task *task)
{
    enum { LOOK_AWAY_MS = 1000 };
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree char *bytes = g_malloc(READ_SIZE);
    while (!task_is_cancelled(task) && !atomic_load(&channel->is_closed)) {
        if (poll(&(struct pollfd){STDIN_FILENO, .events = POLLIN}, 1, LOOK_AWAY_MS) <= 0)
            continue;
        ssize_t size = read(STDIN_FILENO, bytes, READ_SIZE);
        if (size > 0) {
            split_lines(channel, line, bytes, (size_t)size);
        } else if (size == 0 || (errno != EINTR && errno != EAGAIN)) {
            receive(channel, line);
            return;
        }
    }
}

void mcp_serve_stdio(McpServer *server, const Task *task)
{
    Arena *arena = arena_new();
    /* The client's model is not the owner: it may name no file, and raise no limit. */
    Channel channel = {server, caller_at_keyboard(PERMISSION_ADMIN),
                       .crew = crew_new(arena, WORKERS, QUEUE, finish)};
    g_mutex_init(&channel.writing);
    read_input(&channel, task);
    Task grace = task_within(task, atomic_load(&channel.is_closed) ? 0 : GRACE_SECONDS);
    if (!crew_await(channel.crew, &grace))
        mcp_cancel_all(server);
    arena_free(arena);
    g_mutex_clear(&channel.writing);
}
