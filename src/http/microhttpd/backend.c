/* HTTP through libmicrohttpd, with a thread for each connection. */
#include "http/wire.h"

#include <microhttpd.h>
#include <netdb.h>
#include <string.h>

enum { IDLE_SECONDS = 60, STREAM_BLOCK = 16 << 10 };

static void *begin(void *server, const char *target,
                   G_GNUC_UNUSED struct MHD_Connection *connection)
{
    return wire_begin(server, target);
}

static void finish(G_GNUC_UNUSED void *server, G_GNUC_UNUSED struct MHD_Connection *connection,
                   void **wire, G_GNUC_UNUSED enum MHD_RequestTerminationCode how)
{
    if (*wire)
        wire_finish(g_steal_pointer(wire));
}

static enum MHD_Result add_header(void *opaque, G_GNUC_UNUSED enum MHD_ValueKind kind,
                                  const char *name, const char *value)
{
    Wire *wire = opaque;
    VEC_PUSH(wire->arena, &wire->headers,
             g_strchomp(arena_printf(wire->arena, "%s: %s", name, value ? value : "")));
    return MHD_YES;
}

static void describe(Wire *wire, struct MHD_Connection *connection, const char *method)
{
    const struct sockaddr *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    char address[INET6_ADDRSTRLEN * 2] = "";
    getnameinfo(
        peer, peer->sa_family == AF_INET ? sizeof(struct sockaddr_in) : sizeof(struct sockaddr_in6),
        address, sizeof address, NULL, 0, NI_NUMERICHOST);
    wire->method = arena_strdup(wire->arena, method);
    wire->address = arena_strdup(wire->arena, address);
    wire->socket =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    MHD_get_connection_values(connection, MHD_HEADER_KIND, add_header, wire);
}

static ssize_t read_stream(void *wire, G_GNUC_UNUSED uint64_t position, char *buffer, size_t size)
{
    size_t count = wire_read(wire, buffer, size);
    return count ? (ssize_t)count : MHD_CONTENT_READER_END_OF_STREAM;
}

static enum MHD_Result respond(struct MHD_Connection *connection, Wire *wire)
{
    struct MHD_Response *response =
        wire->is_streamed ? MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK,
                                                              read_stream, wire, NULL)
                          : MHD_create_response_from_buffer(wire->reply->len, wire->reply->str,
                                                            MHD_RESPMEM_PERSISTENT);
    if (wire->content_type)
        MHD_add_response_header(response, "Content-Type", wire->content_type);
    VEC_EACH (line, wire->reply_headers) {
        g_autofree char *name = g_strndup(line, strcspn(line, ":"));
        MHD_add_response_header(response, name, line + strlen(name) + strlen(": "));
    }
    enum MHD_Result result = MHD_queue_response(connection, wire->status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result advance(G_GNUC_UNUSED void *server, struct MHD_Connection *connection,
                               G_GNUC_UNUSED const char *path, const char *method,
                               G_GNUC_UNUSED const char *version, const char *data, size_t *size,
                               void **state)
{
    Wire *wire = *state;
    if (!wire->method) {
        describe(wire, connection, method);
        return wire_on_head(wire) ? MHD_YES : respond(connection, wire);
    }
    if (*size) {
        bool goes_on = wire_on_data(wire, data, *size);
        *size = 0;
        return goes_on ? MHD_YES : MHD_NO;
    }
    /* Time spent on the work must not count as the client's idleness. */
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    wire_on_end(wire);
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, (unsigned)IDLE_SECONDS);
    return respond(connection, wire);
}

static void *start(Server *server, int listener, unsigned most_connections, Error *error)
{
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        advance, server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
        most_connections, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_URI_LOG_CALLBACK, begin, server, MHD_OPTION_NOTIFY_COMPLETED, finish, server,
        MHD_OPTION_END);
    if (!daemon)
        error_set(error, ERROR_IO, "could not start the HTTP server");
    return daemon;
}

static void stop_accepting(void *daemon)
{
    MHD_quiesce_daemon(daemon);
}

static void stop(void *daemon)
{
    MHD_stop_daemon(daemon);
}

const WireBackend querent_microhttpd = {start, stop_accepting, stop};
