#include "api/formats.h"

#include "base/text.h"

bool format_named(Format *out, const char *name, Error *error)
{
    static const char *const names[] = {[FORMAT_TABLE] = "table",
                                        [FORMAT_JSON] = "json",
                                        [FORMAT_CSV] = "csv",
                                        [FORMAT_MARKDOWN] = "markdown md"};
    for (Format format = FORMAT_TABLE; format < G_N_ELEMENTS(names); format++) {
        if (text_in_words(name, names[format])) {
            *out = format;
            return true;
        }
    }
    error_set(error, ERROR_USAGE, "unknown format \"%s\"", name);
    return error_hint(error, "The formats are table, json, csv and markdown.");
}

/* A spreadsheet would run such text. A signed number is only a number. */
static bool could_be_formula(const Value *value)
{
    if (value->kind != VALUE_TEXT || !value->length || !*value->text ||
        !strchr("=+-@\t\r", *value->text))
        return false;
    return !strchr("+-", *value->text) ||
           1 + strspn(value->text + 1, G_CSET_DIGITS ".") < value->length;
}

/* NULL is an empty field, and empty text a pair of quotes. */
static void append_csv_field(GString *out, const Value *value)
{
    bool is_formula = could_be_formula(value);
    if (value->kind != VALUE_TEXT ||
        (!is_formula && value->length && strcspn(value->text, ",;\"\t\r\n") == value->length)) {
        g_string_append_len(out, value->text, value->length);
        return;
    }
    g_string_append(out, is_formula ? "\"'" : "\"");
    for (uint32_t i = 0; i < value->length; i++) {
        if (value->text[i] == '"')
            g_string_append_c(out, '"');
        g_string_append_c(out, value->text[i]);
    }
    g_string_append_c(out, '"');
}

void format_markdown_text(GString *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        bool inside_word = i > 0 && g_ascii_isalnum(text[i - 1]) && g_ascii_isalnum(text[i + 1]);
        if (g_ascii_iscntrl(c))
            c = ' ';
        else if (strchr("\\`*[]<>|&~", c) || (c == '_' && !inside_word))
            g_string_append_c(out, '\\');
        g_string_append_c(out, c);
    }
}

void format_row(GString *out, Format format, const Value *row, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (format == FORMAT_CSV) {
            if (i)
                g_string_append_c(out, ',');
            append_csv_field(out, &row[i]);
        } else {
            format_markdown_text(g_string_append(out, i ? " | " : "| "), row[i].text,
                                 row[i].length);
        }
    }
    g_string_append(out, format == FORMAT_CSV ? "\n" : " |\n");
}

void format_header(GString *out, Format format, const ResultColumns *columns)
{
    g_autofree Value *names = g_new(Value, columns->count);
    for (size_t i = 0; i < columns->count; i++)
        names[i] = value_of_text(VALUE_TEXT, columns->items[i].name);
    format_row(out, format, names, columns->count);
    if (format != FORMAT_MARKDOWN)
        return;
    VEC_EACH (column, *columns)
        g_string_append(out, type_is_number(column.type.kind) ? "| ---: " : "| --- ");
    g_string_append(out, "|\n");
}

void format_json_columns(JsonWriter *writer, const ResultColumns *columns)
{
    json_open(writer, "columns", '[');
    VEC_EACH (column, *columns) {
        json_open(writer, NULL, '{');
        json_put_text(writer, "name", column.name);
        json_put_text(writer, "type", type_name(column.type.kind));
        json_close(writer, '}');
    }
    json_close(writer, ']');
}

/* Whether a reader that holds numbers as doubles keeps every digit. */
static bool is_safe_integer(const Value *value)
{
    static const char largest[] = "9007199254740992"; /* 2^53 */
    const char *digits = value->text + (*value->text == '-');
    size_t length = value->length - (size_t)(digits - value->text);
    return length < strlen(largest) || (length == strlen(largest) && strcmp(digits, largest) <= 0);
}

void format_json_value(JsonWriter *writer, const char *key, const Value *value)
{
    bool is_finite_float =
        value->kind == VALUE_FLOAT && g_ascii_isdigit(value->text[value->length - 1]);
    if (value->kind == VALUE_NULL)
        json_put_literal(writer, key, "null");
    else if (value->kind == VALUE_BOOLEAN || is_finite_float ||
             (value->kind == VALUE_INTEGER && is_safe_integer(value)))
        json_put_raw(writer, key, value->text, value->length);
    else
        json_put_bytes(writer, key, value->text, value->length);
}

void format_json_row(JsonWriter *writer, const Value *row, size_t count)
{
    json_open(writer, NULL, '[');
    for (size_t i = 0; i < count; i++)
        format_json_value(writer, NULL, &row[i]);
    json_close(writer, ']');
}
