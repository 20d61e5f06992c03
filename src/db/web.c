#include "db/web.h"

#include "base/text.h"

#include <sodium.h>

enum { MOST_ATTEMPTS = 7, MOST_FAULTS = 2, MOST_BODY_MB = 256, NOTIFY_S = 2, LONGEST_WAIT_S = 60 };

static const double FIRST_WAIT_S = 0.05;

static bool body_is_too_large(const GString *body)
{
    return body->len > (size_t)MOST_BODY_MB << 20;
}

static bool collect(G_GNUC_UNUSED const HttpResponse *response, const char *data, size_t size,
                    void *body)
{
    return !body_is_too_large(g_string_append_len(body, data, (gssize)size));
}

static bool send_once(WebReply *out, const WebRequest *request, const Task *task, Error *error)
{
    GString *body = arena_string(task->arena);
    HttpRequest http = {.url = request->url,
                        .headers = request->headers,
                        .body = request->body,
                        .method = request->method,
                        .accepts_compressed = true,
                        .on_data = collect,
                        .payload = body};
    HttpResponse response;
    if (!http_send(&response, request->client, &http, task, error))
        return false;
    if (body_is_too_large(body)) {
        error_set(error, ERROR_DATABASE, "%s sent a reply of more than %d MB", request->service,
                  MOST_BODY_MB);
        return error_hint(error, "Select fewer or smaller values.");
    }
    *out =
        (WebReply){response.status, response.headers, body->str,
                   json_adopt(task->arena, json_loadb(body->str, body->len, JSON_ALLOW_NUL, NULL))};
    return true;
}

static bool asks_for_retry(const WebReply *reply)
{
    return reply->status == 429 || (reply->status >= 502 && reply->status <= 504);
}

static bool fail_network(const WebRequest *request, Error *error)
{
    error_set(error, ERROR_CONNECTION, "could not reach %s: %s", request->service, error->message);
    return error_hint(error, "Check the URL, and that the server is running.");
}

bool web_fetch(WebReply *out, const WebRequest *request, const Task *task, Error *error)
{
    for (int attempt = 1, faults = 0;; attempt++) {
        double wait = FIRST_WAIT_S * (1 << (attempt - 1)) * g_random_double_range(1, 2);
        bool is_last = attempt == MOST_ATTEMPTS;
        if (send_once(out, request, task, error)) {
            wait = MAX(wait, http_retry_after(&out->headers));
            if (!asks_for_retry(out) || is_last ||
                wait * 1000 >= task_remaining_ms(task, LONGEST_WAIT_S * 1000))
                return true;
        } else if (error->code != ERROR_CONNECTION) {
            return false;
        } else if (!request->is_repeatable || is_last || ++faults > MOST_FAULTS) {
            return fail_network(request, error);
        }
        task_sleep(task, wait);
    }
}

void web_notify(const WebRequest *request)
{
    g_autoptr(Arena) arena = arena_new();
    Task brief = task_within(&(Task){.arena = arena}, NOTIFY_S);
    send_once(&(WebReply){0}, request, &brief, &(Error){0});
}

bool web_fail_reply(const WebRequest *request, const WebReply *reply, Error *error)
{
    if (asks_for_retry(reply)) {
        error_set(error, ERROR_BUSY, "%s is busy or unavailable (HTTP %ld)", request->service,
                  reply->status);
        return error_hint(error, "Try again later.");
    }
    error_set(error, ERROR_CONNECTION, "could not understand the reply of %s (HTTP %ld)",
              request->service, reply->status);
    return error_hint(error, "Check the host and port in the URL.");
}

bool web_is_loopback(const char *host)
{
    /* Only these names are kept from a proxy; see base/curl. */
    return text_in_words(host, "localhost 127.0.0.1 ::1");
}

const char *web_origin(Arena *arena, bool is_secure, const char *host, int port)
{
    return arena_adopt(arena, g_uri_join(G_URI_FLAGS_NONE, is_secure ? "https" : "http", NULL, host,
                                         port, "", NULL, NULL));
}

bool web_same_origin(const char *a, const char *b)
{
    GUriFlags flags = G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE;
    g_autoptr(GUri) first = g_uri_parse(a, flags, NULL);
    g_autoptr(GUri) second = g_uri_parse(b, flags, NULL);
    /* Parsers differ over where a user's name ends, and so over the host that follows one. */
    return first && second && !g_uri_get_userinfo(first) && !g_uri_get_userinfo(second) &&
           text_equal(g_uri_get_scheme(first), g_uri_get_scheme(second)) &&
           text_equal_folded(g_uri_get_host(first), g_uri_get_host(second)) &&
           g_uri_get_port(first) == g_uri_get_port(second);
}

const char *web_bytes_from_base64(Arena *arena, const char *base64)
{
    gsize size = 0;
    g_autofree guchar *bytes = g_base64_decode(base64, &size);
    char *text = arena_alloc(arena, sizeof "\\x" + 2 * size);
    sodium_bin2hex(g_stpcpy(text, "\\x"), 2 * size + 1, bytes, size);
    return text;
}
