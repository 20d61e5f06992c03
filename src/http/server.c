#include "http/server_internal.h"

#include "account/access.h"
#include "api/warm_up.h"
#include "base/module.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum { WORKERS = 64, QUEUE = 256, MOST_WORKERS = 4096, LONGEST_QUEUE = 65536 };

/* Beyond those that have work, so that there is one free on which to say 503. */
enum { SPARE_CONNECTIONS = 1024 };

/* Together, under the 10 s after which Docker kills a container. */
enum { GRACE_SECONDS = 7, CANCELLING_SECONDS = 2 };

static int listen_at(const struct addrinfo *address)
{
    int listener = socket(address->ai_family, address->ai_socktype, address->ai_protocol);
    if (listener < 0)
        return -1;
    if (fcntl(listener, F_SETFD, FD_CLOEXEC) == 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, address->ai_addr, address->ai_addrlen) == 0 &&
        listen(listener, SOMAXCONN) == 0)
        return listener;
    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

static int open_listener(const ServerSettings *settings, Error *error)
{
    g_autofree char *port = g_strdup_printf("%u", settings->port);
    struct addrinfo *addresses = NULL;
    int failure = getaddrinfo(settings->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM},
                              &addresses);
    int listener = -1;
    for (const struct addrinfo *address = addresses; address && listener < 0;
         address = address->ai_next)
        listener = listen_at(address);
    if (listener < 0) {
        error_set(error, ERROR_CONFIG, "could not listen on %s, port %s: %s", settings->host, port,
                  failure ? gai_strerror(failure) : g_strerror(errno));
        error_hint(error, "Choose another with --host or --port.");
    }
    if (addresses)
        freeaddrinfo(addresses);
    return listener;
}

static const char *url_of(Arena *arena, int listener, const char *host)
{
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    char port[sizeof "65535"] = "";
    getsockname(listener, (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, size, NULL, 0, port, sizeof port, NI_NUMERICSERV);
    host = text_in_words(host, "0.0.0.0 ::") ? "localhost" : host;
    return arena_printf(arena, strchr(host, ':') ? "http://[%s]:%s" : "http://%s:%s", host, port);
}

/* The usual soft limit, of 1,024 or even 256, is less than a full queue takes. */
static void allow_files(rlim_t wanted)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < wanted) {
        limit.rlim_cur = MIN(wanted, limit.rlim_max);
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static void announce(const char *url, const char *setup_token)
{
    if (setup_token)
        printf("There is no admin yet. Create one at this link, which works once, within an hour:\n"
               "  %s/setup?token=%s\n",
               url, setup_token);
    printf("Serving on %s (REST at " API_PREFIX ", MCP at /mcp)\n", url);
    fflush(stdout);
}

static void await_exchanges(Server *server, double seconds)
{
    Task patience = task_within(&(Task){0}, seconds);
    while (atomic_load(&server->exchanges) && !task_should_stop(&patience))
        task_sleep(&patience, 0.01);
}

static bool serve(Server *server, const WireBackend *backend, const Task *task, Error *error)
{
    const ServerSettings *settings = &server->settings;
    unsigned connections = settings->workers + settings->queue + SPARE_CONNECTIONS;
    const char *setup_token = NULL;
    allow_files(3 * (rlim_t)connections);
    int listener = open_listener(settings, error);
    if (listener < 0)
        return false;
    void *daemon = access_offer_setup(&setup_token, task, server->store, error)
                       ? backend->start(server, listener, connections, error)
                       : NULL;
    if (!daemon) {
        close(listener);
        return false;
    }
    announce(url_of(task->arena, listener, settings->host), setup_token);
    while (!task_is_cancelled(task))
        g_usleep(G_USEC_PER_SEC / 10);
    atomic_store(&server->is_draining, true);
    backend->stop_accepting(daemon);
    shutdown(listener, SHUT_RDWR);
    await_exchanges(server, GRACE_SECONDS);
    atomic_store(&server->is_stopping, true);
    await_exchanges(server, CANCELLING_SECONDS);
    backend->stop(daemon);
    close(listener);
    return true;
}

static ServerSettings with_defaults(ServerSettings settings)
{
    settings.host = text_or(settings.host, "127.0.0.1");
    settings.workers = settings.workers ? MIN(settings.workers, MOST_WORKERS) : WORKERS;
    settings.queue = settings.queue ? MIN(settings.queue, LONGEST_QUEUE) : QUEUE;
    return settings;
}

bool server_run(Runtime *runtime, const ServerSettings *settings, const Task *outer, Error *error)
{
    Server server = {runtime, .settings = with_defaults(*settings)};
    g_autoptr(Arena) arena = arena_new();
    Task task = {arena, outer->cancelled, .on_progress = meters_log_notice};
    const WireBackend *backend = NULL;
    if (!gate_check_settings(settings, error) ||
        !(server.mcp = mcp_server_new(arena, runtime, settings->tools, error)) ||
        !(backend = module_load("microhttpd", error)) || !warm_up(runtime, &task, error))
        return false;
    arena_keep_spare_memory();
    server.store = runtime_store(runtime, error);
    server.endpoints = endpoints_all(arena);
    server.meters = meters_new(arena);
    server.crew = crew_new(arena, server.settings.workers, server.settings.queue, exchange_work);
    return serve(&server, backend, &task, error);
}
