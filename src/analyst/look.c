#include "analyst/look.h"

#include "base/text.h"
#include "query/personal.h"
#include "query/query.h"

enum { MOST_ROWS = 20, LONGEST_CELL = 60, MOST_BYTES = 1500, LOOK_SECONDS = 10, CARD_DIGITS = 14 };

const char *look_describe_error(Arena *arena, const Error *error)
{
    const char *message = error->message;
    /* An engine may quote the stored value that it could not convert. */
    const char *quoted = error->code == ERROR_DATABASE ? strstr(message, ": \"") : NULL;
    if (quoted)
        message = arena_strndup(arena, message, (size_t)(quoted - message));
    return arena_printf(arena, "%s. %s", message, error->hint);
}

static const char *describe_row(Arena *arena, const Value *row, const bool *withheld, size_t count)
{
    StringList cells = {0};
    for (size_t i = 0; i < count; i++) {
        bool may_be_personal = row[i].kind == VALUE_TEXT || row[i].length >= CARD_DIGITS;
        bool hidden = withheld[i] || (may_be_personal && privacy_shows_in_value(row[i].text));
        VEC_PUSH(arena, &cells,
                 row[i].kind == VALUE_NULL ? "NULL"
                 : hidden                  ? "(withheld)"
                                           : text_excerpt(arena, row[i].text, LONGEST_CELL));
    }
    return text_join(arena, &cells, " | ");
}

static const char *describe_rows(Arena *arena, const SqlQuery *query, const ResultSet *result)
{
    StringList names = {0};
    bool *withheld = ARENA_ARRAY(arena, bool, query->fields.count);
    VEC_EACH (field, query->fields) {
        VEC_PUSH(arena, &names, field->name);
        withheld[field->index] = privacy_of_field(arena, field) != PRIVACY_NONE;
    }
    GString *text = arena_string(arena);
    g_string_printf(text, "Result:\n%s\n",
                    text_excerpt(arena, text_join(arena, &names, " | "), MOST_BYTES / 3));
    size_t shown = 0;
    for (; shown < result->rows.count && text->len < MOST_BYTES; shown++) {
        const char *row = describe_row(arena, result->rows.items[shown], withheld,
                                       MIN(names.count, result->columns.count));
        g_string_append_printf(text, "%s\n", text_excerpt(arena, row, MOST_BYTES / 3));
    }
    bool has_more = result->truncated || shown < result->rows.count;
    return g_string_append(text, has_more ? "(and more rows)" : shown ? "" : "(no rows)")->str;
}

const char *look_at(const Request *request, const char *sql, Error *error)
{
    Arena *arena = request->task.arena;
    Statement statement;
    ResultSet result;
    if (query_prepare(&statement, request, sql, error) &&
        query_look(&result, request, &statement, MOST_ROWS, LOOK_SECONDS, error))
        return describe_rows(arena, statement.tree, &result);
    if (!task_check(&request->task, "the question", error) || error->code == ERROR_CONNECTION)
        return NULL;
    return arena_printf(arena, "That query did not work: %s", look_describe_error(arena, error));
}
