/* The HTTP backend, on libcurl. Built as a module. */
#include "base/http.h"

#include <curl/curl.h>
#include <string.h>

enum { CONNECT_TIMEOUT_S = 15, STALL_TIMEOUT_S = 600, MOST_REDIRECTS = 8 };

/* The multi handle owns the open connections, and lets a wait be cut short. */
typedef struct {
    CURLM *multi;
    CURL *easy;
} Session;

typedef struct {
    const HttpRequest *request;
    HttpResponse *response;
    Arena *arena;
    CURL *easy;
    bool ended_by_caller;
    char failure[CURL_ERROR_SIZE];
} Transfer;

static void *open_session(void)
{
    Session *session = g_new(Session, 1);
    session->easy = curl_easy_init();
    session->multi = curl_multi_init();
    return session;
}

static void close_session(void *opaque)
{
    Session *session = opaque;
    curl_easy_cleanup(session->easy);
    curl_multi_cleanup(session->multi);
    g_free(session);
}

static size_t on_header(char *data, size_t size, size_t count, void *payload)
{
    Transfer *transfer = payload;
    const char *line = g_strchomp(arena_strndup(transfer->arena, data, size * count));
    if (g_str_has_prefix(line, "HTTP/"))
        transfer->response->headers.count = 0;
    VEC_PUSH(transfer->arena, &transfer->response->headers, line);
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &transfer->response->status);
    return size * count;
}

static size_t on_body(char *data, size_t size, size_t count, void *payload)
{
    Transfer *transfer = payload;
    const HttpRequest *request = transfer->request;
    transfer->ended_by_caller =
        request->on_data &&
        !request->on_data(transfer->response, data, size * count, request->payload);
    return transfer->ended_by_caller ? 0 : size * count;
}

static struct curl_slist *header_list(const HttpRequest *request)
{
    struct curl_slist *list = curl_slist_append(NULL, "Expect:"); /* saves a round trip */
    VEC_EACH (line, request->headers)
        list = curl_slist_append(list, line);
    return list;
}

static void configure(Transfer *transfer, struct curl_slist *headers)
{
    const HttpRequest *request = transfer->request;
    CURL *easy = transfer->easy;
    curl_easy_reset(easy);
    curl_easy_setopt(easy, CURLOPT_URL, request->url);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_UNIX_SOCKET_PATH, request->unix_socket);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "querent/" QUERENT_VERSION);
    curl_easy_setopt(easy, CURLOPT_FOLLOWLOCATION, (long)request->follow_redirects);
    curl_easy_setopt(easy, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
    curl_easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, (long)STALL_TIMEOUT_S);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->failure);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    if (g_getenv("SSL_CERT_FILE"))
        curl_easy_setopt(easy, CURLOPT_CAINFO, g_getenv("SSL_CERT_FILE"));
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, request->accepts_compressed ? "" : NULL);
    if (request->body)
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->body);
    /* What is meant for this machine must not leave it through a proxy. */
    if (request->unix_socket)
        curl_easy_setopt(easy, CURLOPT_PROXY, "");
    else if (!g_getenv("no_proxy") && !g_getenv("NO_PROXY"))
        curl_easy_setopt(easy, CURLOPT_NOPROXY, "localhost,127.0.0.1,::1");
}

static CURLcode run_transfer(Session *session, const Task *task)
{
    CURLcode result = CURLE_ABORTED_BY_CALLBACK;
    curl_multi_add_handle(session->multi, session->easy);
    for (int running = 1; !task_should_stop(task);) {
        if (curl_multi_perform(session->multi, &running) != CURLM_OK)
            break;
        if (!running) {
            int queued = 0;
            result = curl_multi_info_read(session->multi, &queued)->data.result;
            break;
        }
        curl_multi_poll(session->multi, NULL, 0, task_remaining_ms(task, TASK_POLL_MS), NULL);
    }
    curl_multi_remove_handle(session->multi, session->easy);
    return result;
}

static bool send_request(HttpResponse *out, void *opaque, const HttpRequest *request,
                         const Task *task, Error *error)
{
    Session *session = opaque;
    VEC_EACH (line, request->headers)
        if (strpbrk(line, "\r\n"))
            return error_set(error, ERROR_CONFIG,
                             "the value for header \"%.*s\" holds a line break",
                             (int)strcspn(line, ":"), line);
    Transfer transfer = {
        .request = request, .response = out, .arena = task->arena, .easy = session->easy};
    struct curl_slist *headers = header_list(request);
    configure(&transfer, headers);
    CURLcode result = run_transfer(session, task);
    curl_easy_reset(session->easy);
    curl_slist_free_all(headers);
    if (result == CURLE_OK || transfer.ended_by_caller)
        return true;
    return task_check(task, "the request", error) &&
           error_set(error, ERROR_CONNECTION, "%s",
                     *transfer.failure ? transfer.failure : curl_easy_strerror(result));
}

const HttpBackend querent_curl = {open_session, close_session, send_request};
