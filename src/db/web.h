/* What drivers share whose engines speak JSON over HTTP. */
#pragma once

#include "base/http.h"
#include "base/json.h"

typedef struct {
    HttpClient *client;
    const char *service; /* for errors: "Trino at example.com" */
    const char *url;
    StringList headers; /* "name: value" lines */
    const char *body;   /* sent with POST; NULL makes a GET */
    const char *method; /* in place of those, when not NULL */
    bool is_repeatable; /* may be sent again after a network fault, when it may have arrived */
} WebRequest;

/* All in the task's arena, so give each page of a long result an arena of its own. */
typedef struct {
    long status;
    StringList headers;
    const char *body; /* decompressed and terminated */
    json_t *json;     /* NULL when the body is not JSON. Its strings may hold NUL characters. */
} WebReply;

/* Sends the request, and sends it again for a few seconds while the status is 429, 502, 503 or 504,
 * waiting as long as Retry-After says. Follows no redirect. Succeeds when a reply arrived, whatever
 * its status; a network fault is ERROR_CONNECTION. */
bool web_fetch(WebReply *out, const WebRequest *request, const Task *task, Error *error);

/* Sends the request once and ignores the outcome. It has a brief time of its own, so that it can
 * cancel or tidy up after a task that has stopped. */
void web_notify(const WebRequest *request);

/* Reports a reply that the protocol does not provide for, without repeating its body. Returns
 * false.
 */
bool web_fail_reply(const WebRequest *request, const WebReply *reply, Error *error);

/* Whether the host is this machine, and so may be sent a secret without TLS. */
bool web_is_loopback(const char *host);

/* "https://host:port", with an IPv6 address in brackets. */
const char *web_origin(Arena *arena, bool is_secure, const char *host, int port);

/* Whether both URLs have one scheme, host and port, and so may be sent the same credentials. */
bool web_same_origin(const char *a, const char *b);

/* Bytes as a Value holds them: "\x" and hexadecimal. */
const char *web_bytes_from_base64(Arena *arena, const char *base64);
