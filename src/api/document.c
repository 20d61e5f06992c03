#include "api/document.h"

#include "api/document_chart.h"
#include "api/document_explanation.h"
#include "api/formats.h"
#include "base/text.h"

void document_write_error(JsonWriter *writer, const Error *error)
{
    if (error->code == ERROR_NONE) {
        json_put_literal(writer, "error", "null");
        return;
    }
    json_open(writer, "error", '{');
    json_put_text(writer, "code", error_code_name(error->code));
    json_put_text(writer, "message", error->message);
    json_put_text(writer, "hint", error->hint);
    if (error->line) {
        json_put_integer(writer, "line", error->line);
        json_put_integer(writer, "column", error->column);
    }
    json_close(writer, '}');
}

static void write_receipt(JsonWriter *writer, const Receipt *receipt)
{
    json_open(writer, "receipt", '{');
    json_put_text(writer, "model", receipt->model);
    json_put_text(writer, "second_model", receipt->second_model);
    json_put_integer(writer, "model_calls", receipt->usage.calls);
    json_put_integer(writer, "looks", receipt->looks);
    json_put_integer(writer, "repairs", receipt->repairs);
    json_put_integer(writer, "statements", receipt->statements);
    json_open(writer, "tokens", '{');
    json_put_integer(writer, "input", receipt->usage.input_tokens);
    json_put_integer(writer, "cached", receipt->usage.cached_tokens);
    json_put_integer(writer, "output", receipt->usage.output_tokens);
    json_close(writer, '}');
    json_open(writer, "timings_ms", '{');
    json_put_fixed(writer, "model", receipt->usage.milliseconds, 2);
    json_put_fixed(writer, "database", receipt->query_milliseconds, 2);
    json_put_fixed(writer, "total", receipt->total_milliseconds, 2);
    json_close(writer, '}');
    json_put_text(writer, "artifact_digest", receipt->artifact_digest);
    json_close(writer, '}');
}

static void write_period(JsonWriter *writer, Arena *arena, const char *key, Period period)
{
    if (!period.start && !period.end) {
        json_put_literal(writer, key, "null");
        return;
    }
    json_open(writer, key, '{');
    json_put_text(writer, "start", period.start ? day_text(arena, period.start) : NULL);
    json_put_text(writer, "end_exclusive", period.end ? day_text(arena, period.end) : NULL);
    json_close(writer, '}');
}

static void write_request(JsonWriter *writer, Arena *arena, const MetricRequest *request)
{
    json_open(writer, "metrics", '[');
    VEC_EACH (metric, request->metrics) {
        json_open(writer, NULL, '{');
        json_put_text(writer, "name", metric->name);
        json_put_text(writer, "definition", metric_definition(arena, metric));
        json_put_text(writer, "unit", metric->unit);
        json_close(writer, '}');
    }
    json_close(writer, ']');
    json_open(writer, "dimensions", '[');
    VEC_EACH (dimension, request->by)
        json_put_text(writer, NULL, dimension_text(arena, &dimension));
    json_close(writer, ']');
    json_open(writer, "filters", '[');
    VEC_EACH (filter, request->filters)
        json_put_text(writer, NULL, filter_text(arena, &filter));
    json_close(writer, ']');
    write_period(writer, arena, "period", request->period);
}

static void write_interpretation(JsonWriter *writer, const Answer *answer)
{
    g_autoptr(Arena) arena = arena_new();
    json_open(writer, "interpretation", '{');
    if (answer->compiled)
        write_request(writer, arena, &answer->compiled->request);
    if (answer->compared_with.end)
        write_period(writer, arena, "compared_with", answer->compared_with);
    StringList assumptions = answer_assumptions(arena, answer);
    json_put_strings(writer, "assumptions", &assumptions);
    json_put_text(writer, "plan", answer->plan);
    json_put_text(writer, "now", answer->now);
    json_put_text(writer, "time_zone", answer->zone);
    json_close(writer, '}');
}

static void write_findings(JsonWriter *writer, const Findings *findings)
{
    json_open(writer, "findings", '[');
    VEC_EACH (finding, *findings) {
        json_open(writer, NULL, '{');
        json_put_text(writer, "check", finding.check);
        json_put_text(writer, "severity", severity_name(finding.severity));
        json_put_text(writer, "message", finding.message);
        json_put_text(writer, "hint", finding.hint);
        json_close(writer, '}');
    }
    json_close(writer, ']');
}

static void write_choices(JsonWriter *writer, const Answer *answer)
{
    json_open(writer, "choices", '[');
    VEC_EACH (choice, answer->choices) {
        json_open(writer, NULL, '{');
        json_put_text(writer, "id", choice.id);
        json_put_text(writer, "reading", choice.reading);
        json_put_text(writer, "sql", choice.sql);
        json_close(writer, '}');
    }
    json_close(writer, ']');
}

static void write_details(JsonWriter *writer, const Answer *answer, bool is_brief)
{
    json_put_text(writer, "status", answer_status_name(answer->status));
    json_put_text(writer, "route", answer_route_name(answer->route));
    json_put_text(writer, "grade", answer_grade_name(answer->grade));
    json_put_integer(writer, "confidence", answer->confidence);
    json_put_strings(writer, "reasons", &answer->reasons);
    json_put_text(writer, "question", answer->question);
    json_put_text(writer, "asked", answer->asked);
    json_put_text(writer, "conversation", answer->conversation);
    json_put_text(writer, "session_id", answer->conversation);
    write_interpretation(writer, answer);
    json_put_text(writer, "sql", answer->statement.sql);
    write_findings(writer, &answer->findings);
    write_choices(writer, answer);
    document_write_explanation(writer, answer, is_brief);
    document_write_chart(writer, answer, is_brief);
    document_write_error(writer, &answer->error);
    if (answer->context)
        json_put_text(writer, "context", answer->context);
    write_receipt(writer, &answer->receipt);
}

void document_write_details(JsonWriter *writer, const Answer *answer)
{
    write_details(writer, answer, false);
}

void document_write_rows(JsonWriter *writer, const ResultSet *result, size_t most_bytes)
{
    format_json_columns(writer, &result->columns);
    json_open(writer, "rows", '[');
    size_t start = writer->out->len;
    size_t written = 0;
    for (; written < result->rows.count; written++) {
        size_t end = writer->out->len;
        format_json_row(writer, result->rows.items[written], result->columns.count);
        if (writer->out->len - start > most_bytes) {
            g_string_truncate(writer->out, end);
            break;
        }
    }
    json_close(writer, ']');
    json_put_bool(writer, "truncated", result->truncated || written < result->rows.count);
}

static void write_answer(JsonWriter *writer, const Answer *answer, size_t row_bytes, bool is_brief)
{
    write_details(writer, answer, is_brief);
    if (answer->export.path) {
        json_open(writer, "export", '{');
        json_put_text(writer, "path", answer->export.path);
        json_put_integer(writer, "rows", (int64_t)answer->export.rows);
        json_close(writer, '}');
    }
    document_write_rows(writer, &answer->result, row_bytes);
}

static void write_report(JsonWriter *writer, const Reply *reply)
{
    g_autoptr(Arena) arena = arena_new();
    const char *key = NULL;
    json_t *value = NULL;
    json_put_text(writer, "status", reply->error.code == ERROR_NONE ? "ok" : "failed");
    json_object_foreach (reply->report, key, value)
        json_put_literal(writer, key, json_text(arena, value));
    document_write_error(writer, &reply->error);
}

static void write_reply(GString *out, const Reply *reply, size_t row_bytes, bool is_brief)
{
    JsonWriter writer = {.out = out};
    json_open(&writer, NULL, '{');
    if (reply->answer)
        write_answer(&writer, reply->answer, row_bytes, is_brief);
    else
        write_report(&writer, reply);
    json_close(&writer, '}');
}

void document_write(GString *out, const Reply *reply)
{
    write_reply(out, reply, SIZE_MAX, false);
}

void document_write_brief(GString *out, const Reply *reply, size_t row_bytes)
{
    write_reply(out, reply, row_bytes, true);
}
