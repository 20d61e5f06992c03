/* Between the server and the module that speaks HTTP for it. Each connection has a thread, so the
 * functions that the module calls may wait. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct Server Server;

/* One request and its response. */
typedef struct {
    Arena *arena;
    /* The module fills these in before wire_on_head. */
    const char *method, *address;
    StringList headers; /* "name: value" lines */
    int socket;
    /* The server fills these in. */
    unsigned status; /* 0 until it is decided */
    const char *content_type;
    StringList reply_headers;
    GString *reply;
    bool is_streamed; /* the reply comes from wire_read instead */
} Wire;

/* `target` is the path and query, as they were sent. */
Wire *wire_begin(Server *server, const char *target);

/* Returns whether to read the body. If not, the response is ready. */
bool wire_on_head(Wire *wire);

/* Returns false if the connection should be dropped. */
bool wire_on_data(Wire *wire, const char *data, size_t size);

/* Returns once the response is ready, or its stream has begun. */
void wire_on_end(Wire *wire);

/* Waits for more of a stream. Returns 0 at its end. */
size_t wire_read(Wire *wire, char *buffer, size_t size);

/* Frees it, whether or not it got as far as a response. */
void wire_finish(Wire *wire);

/* What the microhttpd module exports. */
typedef struct {
    void *(*start)(Server *server, int listener, unsigned most_connections, Error *error);
    void (*stop_accepting)(void *daemon); /* the listener is then the caller's to close */
    void (*stop)(void *daemon);
} WireBackend;
