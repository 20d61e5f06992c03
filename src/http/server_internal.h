/* What the files of the server share. */
#pragma once

#include "api/remote.h"
#include "base/crew.h"
#include "base/http.h"
#include "http/server.h"
#include "http/wire.h"
#include "mcp/server.h"

#define API_PREFIX "/api/v1"

typedef struct Exchange Exchange;

typedef struct {
    const char *method, *path;          /* in the path, {name} stands for one segment */
    void (*handle)(Exchange *exchange); /* on the connection's thread, once the body is in */
    Permission permission;
    const Operation *operation; /* NULL unless it is one's route */
} Endpoint;

typedef VEC(Endpoint) Endpoints;
typedef struct Meters Meters;

struct Server {
    Runtime *runtime;
    ServerSettings settings;
    Store *store;
    McpServer *mcp;
    Endpoints endpoints;
    Meters *meters;
    Crew *crew;
    atomic_uint exchanges;   /* that have begun and not finished */
    atomic_bool is_draining; /* no more work is taken */
    atomic_bool is_stopping; /* and what is left is cancelled */
};

/* While a worker has it, the arena is that worker's. */
struct Exchange {
    Wire wire;
    Server *server;
    int64_t start;
    const char *id, *path, *query;
    const Endpoint *endpoint; /* NULL if none matches */
    json_t *arguments;        /* at first, those in the path */
    Caller caller;
    GString *body;
    size_t bytes_received, bytes_streamed;
    const Operation *operation; /* that was called or meant, if any */
    Reply reply;
    void *state; /* the handler's own */
    void (*work)(Exchange *exchange);
    atomic_bool cancelled;
    bool outlives_client; /* hanging up does not cancel it */
    GMutex lock;
    GCond changed;
    bool is_working;
};

/* exchange.c */

static inline const char *exchange_header(const Exchange *exchange, const char *name)
{
    return http_header(&exchange->wire.headers, name);
}

void exchange_add_header(Exchange *exchange, const char *name, const char *value);
bool exchange_accepts_events(const Exchange *exchange);

/* Sets the status and type, and returns the body to append to. */
GString *exchange_respond(Exchange *exchange, unsigned status, const char *content_type);

/* Responds with exchange->reply as a document, under the status that its error implies. */
void exchange_send_reply(Exchange *exchange);

/* The same for a fault found before any operation ran. With a `status` of 0, the error's own. */
void exchange_refuse(Exchange *exchange, unsigned status, const Error *error);

/* Has a worker do `work`, and waits until that has responded or sent its first event. Responds with
 * 503 if there is no room for it. */
void exchange_defer(Exchange *exchange, void (*work)(Exchange *exchange));

/* What the crew does with an Exchange. */
void exchange_work(void *exchange);

/* Sends one server-sent event, whose data is on one line. The first makes the response a stream.
 * Safe from any thread. */
void exchange_send_event(Exchange *exchange, const char *name, const GString *data);

/* gate.c. Each responds with a refusal if it returns false. */

bool gate_check_settings(const ServerSettings *settings, Error *error);
bool gate_admit_site(Exchange *exchange);
bool gate_admit_caller(Exchange *exchange);

/* endpoints.c */

Endpoints endpoints_all(Arena *arena);

/* Sets the endpoint and the arguments in its path. Returns the methods that the path has. */
StringList endpoints_match(Exchange *exchange);

/* rest.c */

unsigned rest_status(Reply *reply);
bool rest_has_body(const Endpoint *endpoint);

/* Adds the fields of a query string or form to exchange->arguments. */
bool rest_add_fields(Exchange *exchange, const char *fields, Error *error);

/* The call of exchange->operation, for remote_call. */
Call rest_call(Exchange *exchange);

/* The handlers. */

void rest_handle(Exchange *exchange);
void events_work(Exchange *exchange);
void mcp_endpoint_handle(Exchange *exchange);
void openapi_handle(Exchange *exchange);
void setup_page_show(Exchange *exchange);
void setup_page_submit(Exchange *exchange);

/* meters.c */

Meters *meters_new(Arena *arena);
void meters_handle(Exchange *exchange);

/* Counts a finished exchange, and writes its line in the log. */
void meters_record(Exchange *exchange);

/* A line in the log that is about no request. Fits Task's on_progress, for what is lasting. */
void meters_log_notice(const Progress *progress, void *unused);
