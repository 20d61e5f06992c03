/* What the server says of its own work: Prometheus's figures, and the log. Neither holds a
 * question, a query, or anything from a URL but the route that it matched. */
#include "http/server_internal.h"

#include <stdio.h>

typedef enum {
    REQUESTS,
    DURATION,
    ANSWERS,
    MODEL_CALLS,
    MODEL_TOKENS,
    STATEMENTS,
    FAMILY_COUNT
} Family;

static const struct {
    const char *name, *type, *help;
} FAMILIES[] = {
    [REQUESTS] = {"querent_http_requests_total", "counter", "Requests that have ended."},
    [DURATION] = {"querent_http_request_duration_seconds", "histogram",
                  "From a request's first line to its end."},
    [ANSWERS] = {"querent_answers_total", "counter", "Answer documents, over REST and MCP."},
    [MODEL_CALLS] = {"querent_model_calls_total", "counter", "Calls to a model."},
    [MODEL_TOKENS] = {"querent_model_tokens_total", "counter", "Tokens sent to and from a model."},
    [STATEMENTS] = {"querent_statements_total", "counter",
                    "Statements run for answers, probes included."},
};

static const double BUCKETS[] = {0.001, 0.005, 0.025, 0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 300};

/* The observations under one set of labels. */
typedef struct {
    double sum;
    int64_t count, within[G_N_ELEMENTS(BUCKETS)];
} Series;

struct Meters {
    GMutex lock;
    GHashTable *series[FAMILY_COUNT]; /* by their labels */
};

static void close_meters(void *opaque)
{
    Meters *meters = opaque;
    for (Family family = 0; family < FAMILY_COUNT; family++)
        g_hash_table_unref(meters->series[family]);
    g_mutex_clear(&meters->lock);
}

Meters *meters_new(Arena *arena)
{
    Meters *meters = ARENA_NEW(arena, Meters);
    g_mutex_init(&meters->lock);
    for (Family family = 0; family < FAMILY_COUNT; family++)
        meters->series[family] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return arena_defer(arena, close_meters, meters);
}

static void observe(Meters *meters, Family family, const char *labels, double value)
{
    HOLD_LOCK(&meters->lock);
    Series *series = g_hash_table_lookup(meters->series[family], labels);
    if (!series)
        g_hash_table_insert(meters->series[family], g_strdup(labels), series = g_new0(Series, 1));
    series->sum += value;
    series->count++;
    for (size_t i = 0; i < G_N_ELEMENTS(BUCKETS); i++)
        series->within[i] += value <= BUCKETS[i];
}

static void write_series(GString *out, Family family, const char *labels, const Series *series)
{
    const char *name = FAMILIES[family].name;
    if (family != DURATION) {
        g_string_append_printf(out, *labels ? "%s{%s} %.0f\n" : "%s%s %.0f\n", name, labels,
                               series->sum);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(BUCKETS); i++)
        g_string_append_printf(out, "%s_bucket{%s,le=\"%g\"} %" G_GINT64_FORMAT "\n", name, labels,
                               BUCKETS[i], series->within[i]);
    g_string_append_printf(out, "%s_bucket{%s,le=\"+Inf\"} %" G_GINT64_FORMAT "\n", name, labels,
                           series->count);
    g_string_append_printf(out, "%s_sum{%s} %.6f\n", name, labels, series->sum);
    g_string_append_printf(out, "%s_count{%s} %" G_GINT64_FORMAT "\n", name, labels, series->count);
}

static void write_heading(GString *out, const char *name, const char *type, const char *help)
{
    g_string_append_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_gauge(GString *out, const char *name, const char *help, unsigned value)
{
    write_heading(out, name, "gauge", help);
    g_string_append_printf(out, "%s %u\n", name, value);
}

void meters_handle(Exchange *exchange)
{
    Meters *meters = exchange->server->meters;
    GString *out = exchange_respond(exchange, 200, "text/plain; version=0.0.4; charset=utf-8");
    CrewLoad load = crew_load(exchange->server->crew);
    write_gauge(out, "querent_requests_running", "Requests that a worker has.", load.running);
    write_gauge(out, "querent_requests_waiting", "Requests in the queue.", load.waiting);
    HOLD_LOCK(&meters->lock);
    for (Family family = 0; family < FAMILY_COUNT; family++) {
        write_heading(out, FAMILIES[family].name, FAMILIES[family].type, FAMILIES[family].help);
        GHashTableIter iterator;
        void *labels = NULL;
        void *series = NULL;
        for (g_hash_table_iter_init(&iterator, meters->series[family]);
             g_hash_table_iter_next(&iterator, &labels, &series);)
            write_series(out, family, labels, series);
    }
}

static void count_answer(Meters *meters, Arena *arena, const Answer *answer)
{
    const LlmUsage *usage = &answer->receipt.usage;
    observe(meters, ANSWERS,
            arena_printf(arena, "status=\"%s\",grade=\"%s\"", answer_status_name(answer->status),
                         answer_grade_name(answer->grade)),
            1);
    observe(meters, MODEL_CALLS, "", usage->calls);
    observe(meters, MODEL_TOKENS, "kind=\"input\"", (double)usage->input_tokens);
    observe(meters, MODEL_TOKENS, "kind=\"output\"", (double)usage->output_tokens);
    observe(meters, STATEMENTS, "", answer->receipt.statements);
}

static JsonWriter open_line(Arena *arena)
{
    JsonWriter writer = {.out = arena_string(arena)};
    json_open(&writer, NULL, '{');
    json_put_text(&writer, "time", store_timestamp(arena));
    return writer;
}

static void write_line(JsonWriter *writer)
{
    json_close(writer, '}');
    fputs(g_string_append_c(writer->out, '\n')->str, stderr);
}

void meters_log_notice(const Progress *progress, G_GNUC_UNUSED void *unused)
{
    if (!progress->lasting)
        return;
    g_autoptr(Arena) arena = arena_new();
    JsonWriter line = open_line(arena);
    json_put_text(&line, "notice", progress->text);
    write_line(&line);
}

static void log_request(Exchange *exchange, const char *method, const char *route, unsigned status,
                        double milliseconds)
{
    const Error *error = reply_error(&exchange->reply);
    JsonWriter line = open_line(exchange->wire.arena);
    json_put_text(&line, "id", exchange->id);
    json_put_text(&line, "method", method);
    json_put_text(&line, "route", route);
    json_put_integer(&line, "status", status);
    json_put_fixed(&line, "ms", milliseconds, 2);
    json_put_integer(&line, "bytes", (int64_t)exchange->wire.reply->len);
    json_put_text(&line, "user", exchange->caller.name);
    json_put_text(&line, "address", text_or(exchange->caller.address, exchange->wire.address));
    json_put_text(&line, "operation", exchange->operation ? exchange->operation->name : NULL);
    json_put_text(&line, "error", error->code ? error_code_name(error->code) : NULL);
    /* Other messages may quote the caller's text or the data. */
    if (exchange->reply.cause)
        json_put_text(&line, "message", exchange->reply.cause);
    write_line(&line);
}

void meters_record(Exchange *exchange)
{
    enum { CLIENT_LEFT = 499 };
    Arena *arena = exchange->wire.arena;
    Meters *meters = exchange->server->meters;
    const char *route = exchange->endpoint ? exchange->endpoint->path : "other";
    const char *sent = text_or(exchange->wire.method, "");
    const char *method =
        text_list_has(TEXTS("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"), sent)
            ? sent
            : "other";
    bool was_abandoned =
        atomic_load(&exchange->cancelled) && !atomic_load(&exchange->server->is_stopping);
    unsigned status = was_abandoned || !exchange->wire.status ? CLIENT_LEFT : exchange->wire.status;
    double milliseconds = milliseconds_since(exchange->start);
    observe(meters, REQUESTS,
            arena_printf(arena, "method=\"%s\",route=\"%s\",status=\"%u\"", method, route, status),
            1);
    observe(meters, DURATION, arena_printf(arena, "route=\"%s\"", route), milliseconds / 1000);
    if (exchange->reply.answer && exchange->work)
        count_answer(meters, arena, exchange->reply.answer);
    log_request(exchange, method, route, status, milliseconds);
}
