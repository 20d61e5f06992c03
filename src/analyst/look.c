#include "analyst/look.h"

#include "base/text.h"
#include "query/personal.h"
#include "query/query.h"

enum { MOST_ROWS = 20, LONGEST_CELL = 60, MOST_BYTES = 1500, CARD_DIGITS = 14 };

/* An engine may quote the stored value that it could not convert. Returns where, or NULL. */
static const char *find_stored_value(const char *message)
{
    g_autoptr(GRegex) before_value =
        g_regex_new("(?<=: )\"|(could ?not|cannot|can't|failed to|unable to) "
                    "(convert|parse|cast)[^'\":]*\\K['\":]|"
                    "(cannot be cast "
                    "to|incorrect|malformed|invalid)[^'\":]*(value|json|date|time|timestamp)\\K:|"
                    "with value \\K|'(?=.*' is (not recognized|out of range|too long))",
                    G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    return g_regex_match(before_value, message, 0, &match) &&
                   g_match_info_fetch_pos(match, 0, &start, NULL)
               ? message + start
               : NULL;
}

const char *look_describe_error(Arena *arena, const Error *error)
{
    const char *message = error->message;
    const char *value = error->code == ERROR_DATABASE ? find_stored_value(message) : NULL;
    if (value)
        message = arena_printf(arena, "%.*s (a value that could not be converted)",
                               (int)(value - message), message);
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
        query_look(&result, request, &statement, MOST_ROWS, query_patience(request), error))
        return describe_rows(arena, statement.tree, &result);
    if (!task_check(&request->task, "the question", error) || error->code == ERROR_CONNECTION)
        return NULL;
    return arena_printf(arena, "That query did not work: %s", look_describe_error(arena, error));
}
