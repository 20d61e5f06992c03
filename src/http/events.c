/* An answer as server-sent events: status, then result and chart, then token, then error if there
 * is one, and always done. */
#include "http/server_internal.h"

#include "analyst/explain.h"
#include "api/document.h"
#include "api/document_chart.h"

typedef struct {
    Exchange *exchange;
    bool has_sent_rows;
} Stream;

/* An event's data is an object that repeats its name as "type". */
typedef struct {
    const char *name;
    JsonWriter writer;
} Event;

static Event open_event(const char *name)
{
    Event event = {name, {.out = g_string_new(NULL)}};
    json_open(&event.writer, NULL, '{');
    json_put_text(&event.writer, "type", name);
    return event;
}

static void send_event(Exchange *exchange, Event *event)
{
    json_close(&event->writer, '}');
    exchange_send_event(exchange, event->name, event->writer.out);
    g_string_free(event->writer.out, TRUE);
}

static void send_status(const Progress *progress, void *exchange)
{
    Event event = open_event("status");
    json_put_text(&event.writer, "message", progress->text);
    send_event(exchange, &event);
}

static void send_rows(const Answer *answer, void *opaque)
{
    Stream *stream = opaque;
    stream->has_sent_rows = true;
    Event result = open_event("result");
    json_put_text(&result.writer, "grade", answer_grade_name(answer->grade));
    json_put_text(&result.writer, "sql", answer->statement.sql);
    document_write_rows(&result.writer, &answer->result, SIZE_MAX);
    send_event(stream->exchange, &result);
    if (!answer->chart)
        return;
    Event chart = open_event("chart");
    document_write_chart(&chart.writer, answer, false);
    send_event(stream->exchange, &chart);
}

/* The words come only once the whole summary has been verified. */
static void send_words(Exchange *exchange, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, " ");
        length += strspn(text + length, " ");
        Event event = open_event("token");
        json_put_bytes(&event.writer, "text", text, length);
        send_event(exchange, &event);
        text += length;
    }
}

static void send_ending(Exchange *exchange)
{
    const Answer *answer = exchange->reply.answer;
    if (answer->error.code != ERROR_NONE) {
        Event error = open_event("error");
        document_write_error(&error.writer, &answer->error);
        send_event(exchange, &error);
    }
    GString *document = arena_string(exchange->wire.arena);
    document_write(document, &exchange->reply);
    Event done = open_event("done");
    json_put_literal(&done.writer, "answer", document->str);
    send_event(exchange, &done);
}

void events_work(Exchange *exchange)
{
    Stream stream = {.exchange = exchange};
    Call call = rest_call(exchange);
    call.task.on_progress = send_status;
    call.task.listener = exchange;
    call.on_rows = send_rows;
    call.viewer = &stream;
    exchange->reply = remote_call(exchange->operation, &call);
    const Answer *answer = exchange->reply.answer;
    if (error_exit_status(answer->error.code) == EXIT_USAGE && !exchange->wire.is_streamed) {
        exchange_send_reply(exchange);
        return;
    }
    if (answer->status == STATUS_ANSWERED && !stream.has_sent_rows)
        send_rows(answer, &stream);
    if (answer->explanation)
        send_words(exchange, text_or(answer->explanation->summary, ""));
    send_ending(exchange);
}
