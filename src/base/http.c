#include "base/http.h"

#include "base/module.h"

#include <string.h>

struct HttpClient {
    GMutex lock;
    const HttpBackend *backend; /* NULL until the first request */
    GQueue idle_sessions;
};

HttpClient *http_client_new(void)
{
    HttpClient *client = g_new0(HttpClient, 1);
    g_mutex_init(&client->lock);
    return client;
}

void http_client_free(HttpClient *client)
{
    if (!client)
        return;
    if (client->backend)
        g_queue_clear_full(&client->idle_sessions, client->backend->close);
    g_mutex_clear(&client->lock);
    g_free(client);
}

static void *take_session(HttpClient *client, Error *error)
{
    HOLD_LOCK(&client->lock);
    if (!client->backend && !(client->backend = module_load("curl", error)))
        return NULL;
    void *session = g_queue_pop_head(&client->idle_sessions);
    return session ? session : client->backend->open();
}

bool http_send(HttpResponse *out, HttpClient *client, const HttpRequest *request, const Task *task,
               Error *error)
{
    *out = (HttpResponse){0};
    void *session = take_session(client, error);
    if (!session)
        return false;
    bool sent = client->backend->send(out, session, request, task, error);
    HOLD_LOCK(&client->lock);
    g_queue_push_head(&client->idle_sessions, session);
    return sent;
}

const char *http_header(const StringList *headers, const char *name)
{
    size_t length = strlen(name);
    VEC_EACH (line, *headers)
        if (g_ascii_strncasecmp(line, name, length) == 0 && line[length] == ':')
            return line + length + 1 + strspn(line + length + 1, " \t");
    return NULL;
}

static double seconds_until(const char *http_date)
{
    static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    g_auto(GStrv) parts = g_strsplit(http_date, " ", -1);
    const char *month = g_strv_length(parts) == 6 ? strstr(months, parts[2]) : NULL;
    if (!month)
        return -1;
    g_autofree char *iso = g_strdup_printf("%s-%02d-%sT%sZ", parts[3],
                                           (int)(month - months) / 3 + 1, parts[1], parts[4]);
    g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(iso, NULL);
    return moment ? MAX((double)g_date_time_to_unix(moment) -
                            (double)g_get_real_time() / G_USEC_PER_SEC,
                        0)
                  : -1;
}

double http_retry_after(const StringList *headers)
{
    const char *after = http_header(headers, "Retry-After");
    if (!after)
        return -1;
    return g_ascii_isdigit(*after) ? g_ascii_strtod(after, NULL) : seconds_until(after);
}
