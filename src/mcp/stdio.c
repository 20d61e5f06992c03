/* Handing a call to another thread takes longer than a small query does. So when nothing else is
 * running, the thread that reads the input works on the call itself; and if that lasts, a deputy
 * reads in its place, so that further calls and cancellations still get through. */
#include "mcp/stdio.h"

#include "api/remote.h"
#include "base/crew.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { WORKERS = 32, QUEUE = 1024, GRACE_SECONDS = 3, READ_SIZE = 64 << 10 };
enum { LOOK_AWAY_MS = 1000, DEPUTY_DELAY_MICROSECONDS = 1000 };

typedef struct {
    McpServer *server;
    const Task *task;
    Caller caller;
    Crew *crew;
    GMutex writing;
    atomic_bool is_closed; /* the output */

    GMutex reading; /* guards the input, and these three */
    char *bytes;
    GString *line;
    Task grace;            /* for the calls that are left */
    atomic_bool has_ended; /* the input; `grace` is set by then */

    GMutex duty;
    GCond duty_changed;
    atomic_bool reader_is_away;
    atomic_uint calls_kept;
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

static void tell_deputy(Channel *channel, bool reader_is_away)
{
    g_mutex_lock(&channel->duty);
    channel->reader_is_away = reader_is_away;
    g_mutex_unlock(&channel->duty);
    g_cond_signal(&channel->duty_changed);
}

/* What is quick is answered here, in order; so a cancellation never waits behind the work. What is
 * slow goes to the crew, or into `kept` if that is given and empty. */
static void receive(Errand **kept, Channel *channel)
{
    const GString *line = channel->line;
    if (strspn(line->str, " \t\r\n") == line->len)
        return;
    Arena *arena = arena_new();
    Errand *errand = ARENA_NEW(arena, Errand);
    errand->channel = channel;
    errand->job = (McpJob){arena, &channel->caller, .cancelled = &errand->cancelled,
                           .notify = notify, .peer = channel};
    mcp_receive(channel->server, &errand->job, line->str, line->len);
    if (!errand->job.is_slow) {
        finish(errand);
    } else if (kept && !*kept) {
        *kept = errand;
        channel->calls_kept++;
        tell_deputy(channel, true);
    } else if (!crew_take(channel->crew, errand)) {
        errand->job.fault =
            (McpFault){MCP_BUSY, .message = "Too many calls are waiting. Try again."};
        finish(errand);
    }
}

/* Keeps just enough of a line that is too long for it to be refused as that. */
static void split_lines(Errand **kept, Channel *channel, size_t size)
{
    for (const char *bytes = channel->bytes, *end = bytes + size; bytes < end;) {
        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
        if (channel->line->len <= REMOTE_LONGEST_REQUEST)
            g_string_append_len(channel->line, bytes, (newline ? newline : end) - bytes);
        if (!newline)
            return;
        receive(kept, channel);
        g_string_truncate(channel->line, 0);
        bytes = newline + 1;
    }
}

/* Returns whether there may be more. A signal ends a wait, but may go to another thread; so a quiet
 * input is looked away from at times. */
static bool read_once(Errand **kept, Channel *channel, int wait_ms)
{
    if (task_is_cancelled(channel->task) || atomic_load(&channel->is_closed))
        return false;
    if (poll(&(struct pollfd){STDIN_FILENO, .events = POLLIN}, 1, wait_ms) <= 0)
        return true;
    ssize_t size = read(STDIN_FILENO, channel->bytes, READ_SIZE);
    if (size < 0 && (errno == EINTR || errno == EAGAIN))
        return true;
    if (size > 0)
        split_lines(kept, channel, (size_t)size);
    else
        receive(NULL, channel);
    return size > 0;
}

static void take_turn_reading(Errand **kept, Channel *channel, int wait_ms)
{
    HOLD_LOCK(&channel->reading);
    if (channel->has_ended || read_once(kept, channel, wait_ms))
        return;
    channel->grace =
        task_within(channel->task, atomic_load(&channel->is_closed) ? 0 : GRACE_SECONDS);
    channel->has_ended = true;
}

/* Returns false once the input has ended. */
static bool await_absence(Channel *channel)
{
    HOLD_LOCK(&channel->duty);
    while (!channel->reader_is_away && !channel->has_ended)
        g_cond_wait(&channel->duty_changed, &channel->duty);
    return !channel->has_ended;
}

static void *deputize(void *opaque)
{
    Channel *channel = opaque;
    while (await_absence(channel)) {
        unsigned call = channel->calls_kept;
        g_usleep(DEPUTY_DELAY_MICROSECONDS);
        while (channel->reader_is_away && channel->calls_kept == call && !channel->has_ended)
            take_turn_reading(NULL, channel, TASK_POLL_MS);
    }
    HOLD_LOCK(&channel->duty);
    while (channel->reader_is_away &&
           task_wait(&channel->grace, &channel->duty_changed, &channel->duty, "", &(Error){0}))
        continue;
    if (channel->reader_is_away)
        mcp_cancel_all(channel->server);
    return NULL;
}

static void read_and_work(Channel *channel)
{
    while (!channel->has_ended) {
        Errand *kept = NULL;
        CrewLoad load = crew_load(channel->crew);
        take_turn_reading(load.running + load.waiting ? NULL : &kept, channel, LOOK_AWAY_MS);
        if (kept) {
            finish(kept);
            channel->reader_is_away = false;
        }
    }
    tell_deputy(channel, false);
}

void mcp_serve_stdio(McpServer *server, const Task *task)
{
    arena_keep_spare_memory();
    Arena *arena = arena_new();
    /* The client's model is not the owner: it may name no file, and raise no limit. */
    Channel channel = {server,
                       task,
                       caller_at_keyboard(PERMISSION_ADMIN),
                       .crew = crew_new(arena, WORKERS, QUEUE, finish),
                       .bytes = arena_adopt(arena, g_malloc(READ_SIZE)),
                       .line = arena_string(arena)};
    g_mutex_init(&channel.writing);
    g_mutex_init(&channel.reading);
    g_mutex_init(&channel.duty);
    g_cond_init(&channel.duty_changed);
    GThread *deputy = g_thread_new("deputy", deputize, &channel);
    read_and_work(&channel);
    g_thread_join(deputy);
    if (!crew_await(channel.crew, &channel.grace))
        mcp_cancel_all(server);
    arena_free(arena);
    g_cond_clear(&channel.duty_changed);
    g_mutex_clear(&channel.duty);
    g_mutex_clear(&channel.reading);
    g_mutex_clear(&channel.writing);
}
