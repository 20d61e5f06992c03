#include "api/document_explanation.h"

#include "analyst/explain.h"
#include "api/formats.h"

static void write_rows(JsonWriter *writer, const char *key, const IndexList *rows)
{
    json_open(writer, key, '[');
    VEC_EACH (row, *rows)
        json_put_integer(writer, NULL, (int64_t)row);
    json_close(writer, ']');
}

static void write_calculation(JsonWriter *writer, const Layout *layout, const Fact *fact)
{
    json_open(writer, "calculation", '{');
    json_put_text(writer, "formula", fact_type(fact->kind)->formula);
    if (fact->a.count) {
        json_put_integer(writer, "column", (int64_t)fact->column);
        write_rows(writer, "a", &fact->a);
    }
    if (fact->b.count)
        write_rows(writer, "b", &fact->b);
    if (fact_type(fact->kind)->uses_steps) {
        json_open(writer, "x", '[');
        VEC_EACH (row, fact->a)
            json_put_integer(writer, NULL, layout->steps[row]);
        json_close(writer, ']');
    }
    json_close(writer, '}');
}

static void write_fact(JsonWriter *writer, const Layout *layout, const Fact *fact, bool is_brief)
{
    json_open(writer, NULL, '{');
    json_put_text(writer, "id", fact->id);
    json_put_text(writer, "kind", fact_type(fact->kind)->name);
    format_json_value(writer, "value", &fact->value);
    json_put_text(writer, "sentence", fact->sentence);
    if (!is_brief) {
        write_rows(writer, "rows", &fact->rows);
        write_calculation(writer, layout, fact);
    }
    json_close(writer, '}');
}

static void write_reference(JsonWriter *writer, Reference reference)
{
    if (reference.fact) {
        json_put_text(writer, "fact", reference.fact->id);
    } else {
        json_put_integer(writer, "row", (int64_t)reference.row);
        json_put_integer(writer, "column", (int64_t)reference.column);
    }
}

static void write_claim(JsonWriter *writer, const Claim *claim)
{
    json_open(writer, NULL, '{');
    json_put_text(writer, "text", claim->text);
    json_put_integer(writer, "start", (int64_t)claim->start);
    json_put_integer(writer, "end", (int64_t)claim->end);
    json_open(writer, "values", '[');
    VEC_EACH (value, claim->values) {
        json_open(writer, NULL, '{');
        json_put_integer(writer, "start", (int64_t)value.start);
        json_put_integer(writer, "end", (int64_t)value.end);
        write_reference(writer, value.reference);
        json_close(writer, '}');
    }
    json_close(writer, ']');
    json_open(writer, "evidence", '[');
    VEC_EACH (cited, claim->evidence) {
        json_open(writer, NULL, '{');
        write_reference(writer, cited);
        json_close(writer, '}');
    }
    json_close(writer, ']');
    json_close(writer, '}');
}

void document_write_explanation(JsonWriter *writer, const Answer *answer, bool is_brief)
{
    static const Explanation none = {0};
    const Explanation *explanation =
        answer->explanation && answer->status == STATUS_ANSWERED ? answer->explanation : &none;
    json_open(writer, "facts", '[');
    VEC_EACH (fact, explanation->listed)
        write_fact(writer, &explanation->facts->layout, fact, is_brief);
    json_close(writer, ']');
    json_put_text(writer, "summary", explanation->summary);
    json_open(writer, "claims", '[');
    VEC_EACH (claim, explanation->claims)
        if (!is_brief)
            write_claim(writer, &claim);
    json_close(writer, ']');
}
