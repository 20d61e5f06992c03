/* An HTTP client that streams responses and stops when its task does.
 *
 * libcurl and its TLS libraries take several milliseconds to load, so they live in a module that
 * the first request brings in. */
#pragma once

#include "base/task.h"

typedef struct {
    long status;
    StringList headers; /* "name: value" lines of the final response, in the task's arena */
} HttpResponse;

typedef struct {
    const char *url;
    const char *unix_socket; /* connect here in place of the URL's host, when not NULL */
    StringList headers;      /* "name: value" lines */
    const char *body;        /* sent with POST; NULL makes a GET */
    const char *method;      /* in place of those, when not NULL */
    bool follow_redirects;
    bool accepts_compressed; /* the body is then given as it was before compression */
    /* Receives the body piece by piece. Returning false ends the transfer, which is no failure. */
    bool (*on_data)(const HttpResponse *response, const char *data, size_t size, void *payload);
    void *payload;
} HttpRequest;

/* Keeps connections open between requests. Safe to share between threads. */
typedef struct HttpClient HttpClient;

HttpClient *http_client_new(void);
void http_client_free(HttpClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpClient, http_client_free)

/* Succeeds when a response arrived, whatever its status. A network fault is ERROR_CONNECTION. */
bool http_send(HttpResponse *out, HttpClient *client, const HttpRequest *request, const Task *task,
               Error *error);

/* The value of the first of the "name: value" lines that has that name, or NULL. */
const char *http_header(const StringList *headers, const char *name);

/* The seconds that Retry-After asks for, or -1. */
double http_retry_after(const StringList *headers);

/* What the curl module exports. A session serves one request at a time. */
typedef struct {
    void *(*open)(void);
    void (*close)(void *session);
    bool (*send)(HttpResponse *out, void *session, const HttpRequest *request, const Task *task,
                 Error *error);
} HttpBackend;
