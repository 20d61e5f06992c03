/* Reports: schemas, lists and check-ups. */
#include "cli/render.h"

#include "base/text.h"

enum { TABLE, COLUMN, TYPE, NOTES, SCHEMA_COLUMNS };

static bool is_among(const json_t *names, const char *name, size_t *position)
{
    for (*position = 0; *position < json_array_size(names); ++*position)
        if (text_equal(json_string_value(json_array_get(names, *position)), name))
            return true;
    return false;
}

static const char *notes_on(Arena *arena, const json_t *table, const json_t *column)
{
    const char *name = json_get_text(column, "name");
    const json_t *keys = json_object_get(table, "foreign_keys");
    StringList notes = {0};
    size_t position = 0;
    if (json_is_true(json_object_get(column, "sensitive")))
        VEC_PUSH(arena, &notes, "sensitive");
    if (is_among(json_object_get(table, "primary_key"), name, &position))
        VEC_PUSH(arena, &notes, "primary key");
    else if (json_is_false(json_object_get(column, "nullable")))
        VEC_PUSH(arena, &notes, "not null");
    for (size_t i = 0; i < json_array_size(keys); i++) {
        const json_t *key = json_array_get(keys, i);
        if (is_among(json_object_get(key, "columns"), name, &position))
            VEC_PUSH(arena, &notes,
                     arena_printf(arena, "→ %s.%s", json_get_text(key, "table"),
                                  json_string_value(json_array_get(
                                      json_object_get(key, "references"), position))));
    }
    StringList values = json_to_strings(arena, json_object_get(column, "values"));
    if (json_get_text(column, "description"))
        VEC_PUSH(arena, &notes, json_get_text(column, "description"));
    if (values.count)
        VEC_PUSH(arena, &notes, text_join(arena, &values, ", "));
    return text_join(arena, &notes, " · ");
}

static void add_column_rows(Arena *arena, ResultSet *rows, const json_t *table, size_t first)
{
    const json_t *columns = json_object_get(table, "columns");
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const json_t *column = json_array_get(columns, i);
        Value *row = ARENA_ARRAY(arena, Value, SCHEMA_COLUMNS);
        row[TABLE] = value_of_text(VALUE_TEXT, json_get_text(table, "label"));
        row[COLUMN] = value_of_text(VALUE_TEXT, json_get_text(column, "name"));
        row[TYPE] = value_of_text(VALUE_TEXT, json_get_text(column, "declared_type"));
        row[NOTES] = value_of_text(VALUE_TEXT, notes_on(arena, table, column));
        VEC_PUSH(arena, &rows->rows, row + first);
    }
}

static ResultSet schema_rows(Arena *arena, size_t first)
{
    static const char *const names[] = {"table", "column", "type", "notes"};
    ResultSet rows = {0};
    for (size_t i = first; i < SCHEMA_COLUMNS; i++)
        VEC_PUSH(arena, &rows.columns, (ResultColumn){names[i], DATA_TYPE(TYPE_TEXT)});
    return rows;
}

static void render_table_schema(Screen *screen, const json_t *table)
{
    Arena *arena = screen->arena;
    const char *label = json_get_text(table, "label");
    int64_t estimate = json_get_integer(table, "estimated_rows");
    terminal_put(&screen->out, STYLE_ACCENT, terminal_line(arena, label, strlen(label)));
    terminal_format(&screen->out, STYLE_DIM, "  %s%s%s\n", json_get_text(table, "kind"),
                    estimate ? ", about " : "",
                    estimate ? text_count(arena, (size_t)estimate, "row") : "");
    if (json_get_text(table, "description"))
        terminal_paragraph(&screen->out, STYLE_PLAIN, 0, json_get_text(table, "description"));
    ResultSet rows = schema_rows(arena, COLUMN);
    add_column_rows(arena, &rows, table, COLUMN);
    render_rows(screen, &rows);
    terminal_put(&screen->out, STYLE_PLAIN, "\n");
}

void render_schema(Screen *screen, const json_t *report)
{
    const json_t *tables = json_object_get(report, "tables");
    ResultSet rows = schema_rows(screen->arena, TABLE);
    for (size_t i = 0; i < json_array_size(tables); i++) {
        if (screen->format == FORMAT_TABLE)
            render_table_schema(screen, json_array_get(tables, i));
        else
            add_column_rows(screen->arena, &rows, json_array_get(tables, i), TABLE);
    }
    if (screen->format != FORMAT_TABLE) {
        render_rows(screen, &rows);
        return;
    }
    if (json_get_text(report, "search") && json_array_size(tables) == 0)
        terminal_format(&screen->out, STYLE_PLAIN, "Nothing matches \"%s\".\n",
                        json_get_text(report, "search"));
    terminal_format(&screen->out, STYLE_DIM, "%s\n", json_get_text(report, "summary"));
}

static Value cell_of(Arena *arena, const json_t *value)
{
    if (json_is_array(value)) {
        StringList texts = json_to_strings(arena, value);
        return value_of_text(VALUE_TEXT, text_join(arena, &texts, ", "));
    }
    if (json_is_string(value) || !value || json_is_null(value))
        return value_of_text(VALUE_TEXT, text_or(json_string_value(value), ""));
    return value_of_text(json_is_integer(value) ? VALUE_INTEGER : VALUE_TEXT,
                         json_text(arena, value));
}

void render_listing(Screen *screen, const json_t *report)
{
    Arena *arena = screen->arena;
    const json_t *items = json_object_get(report, "items");
    ResultSet rows = {0};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (json_array_get(items, 0), key, value)
        VEC_PUSH(arena, &rows.columns,
                 (ResultColumn){key, DATA_TYPE(json_is_integer(value) ? TYPE_INTEGER : TYPE_TEXT)});
    for (size_t i = 0; i < json_array_size(items); i++) {
        Value *row = ARENA_ARRAY(arena, Value, rows.columns.count);
        for (size_t column = 0; column < rows.columns.count; column++)
            row[column] = cell_of(
                arena, json_object_get(json_array_get(items, i), rows.columns.items[column].name));
        VEC_PUSH(arena, &rows.rows, row);
    }
    if (rows.rows.count) {
        render_rows(screen, &rows);
        terminal_put(&screen->out, STYLE_PLAIN, screen->format == FORMAT_CSV ? "" : "\n");
    }
    terminal_put(&screen->out, STYLE_PLAIN, text_or(json_get_text(report, "text"), ""));
    if (json_get_text(report, "message"))
        render_remark(screen, STYLE_PLAIN, json_get_text(report, "message"));
}

void render_checks(Screen *screen, const json_t *report)
{
    enum { NAME_WIDTH = 10 };
    const json_t *checks = json_object_get(report, "checks");
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        bool ok = text_equal(json_get_text(check, "status"), "ok");
        bool failed = text_equal(json_get_text(check, "status"), "failed");
        terminal_put(&screen->out,
                     ok       ? STYLE_GOOD
                     : failed ? STYLE_BAD
                              : STYLE_WARNING,
                     ok       ? "✓ "
                     : failed ? "✗ "
                              : "! ");
        terminal_format(&screen->out, STYLE_BOLD, "%-*s ", NAME_WIDTH - 1,
                        json_get_text(check, "name"));
        terminal_format(&screen->out, STYLE_PLAIN, "%s\n", json_get_text(check, "message"));
        if (json_get_text(check, "hint"))
            terminal_paragraph(&screen->out, STYLE_DIM, NAME_WIDTH + 2,
                               json_get_text(check, "hint"));
    }
}
