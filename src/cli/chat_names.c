/* Completion. Names come from the operations that list them, so only what is in scope is offered.
 */
#include "cli/chat_internal.h"

#include "base/text.h"
#include "insight/chart.h"

#include <stdlib.h>

static int alphabetically(const void *a, const void *b)
{
    return g_ascii_strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

/* A name with control characters in it is left out, since it would be put on the line as it is. */
static void add_name(Chat *chat, StringList *list, GHashTable *seen, const char *name)
{
    if (!text_is_empty(name) &&
        text_equal(terminal_line(chat->screen->arena, name, strlen(name)), name) &&
        g_hash_table_add(seen, (char *)name))
        VEC_PUSH(chat->arena, list, arena_strdup(chat->arena, name));
}

static void add_table(Chat *chat, GHashTable *seen, const json_t *table)
{
    const char *label = json_get_text(table, "label");
    const json_t *columns = json_object_get(table, "columns");
    add_name(chat, &chat->names, seen, label);
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const json_t *column = json_array_get(columns, i);
        const char *name = json_get_text(column, "name");
        if (json_is_true(json_object_get(column, "sensitive")))
            continue;
        add_name(chat, &chat->names, seen, name);
        add_name(chat, &chat->qualified_names, seen,
                 arena_printf(chat->screen->arena, "%s.%s", label, name));
    }
}

static void add_metrics(Chat *chat, GHashTable *seen)
{
    const Operation *operation = operation_named("metrics list");
    if (!operation)
        return;
    Reply reply =
        session_call(&chat->session, chat->screen, operation, chat_arguments(chat, operation));
    const json_t *metrics = json_object_get(reply.report, "items");
    for (size_t i = 0; i < json_array_size(metrics); i++)
        add_name(chat, &chat->names, seen, json_get_text(json_array_get(metrics, i), "name"));
}

void chat_learn_names(Chat *chat, const json_t *schema)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(text_folded_hash, text_folded_key_equal);
    const json_t *tables = json_object_get(schema, "tables");
    for (size_t i = 0; i < json_array_size(tables); i++)
        add_table(chat, seen, json_array_get(tables, i));
    add_metrics(chat, seen);
}

static Completion among(Arena *arena, const char *word, const StringList *names)
{
    Completion found = {.word = word};
    VEC_EACH (name, *names)
        if (g_ascii_strncasecmp(name, word, strlen(word)) == 0)
            VEC_PUSH(arena, &found.candidates, name);
    if (found.candidates.count)
        qsort(found.candidates.items, found.candidates.count, sizeof *found.candidates.items,
              alphabetically);
    return found;
}

static Completion complete_name(Arena *arena, const Chat *chat, const char *word)
{
    const char *dot = strrchr(word, '.');
    Completion found = among(arena, word, &chat->names);
    if (dot && found.candidates.count == 0)
        found = among(arena, word, &chat->qualified_names);
    /* After an alias, any column may be meant. */
    Completion table = dot ? among(arena, arena_strndup(arena, word, (size_t)(dot + 1 - word)),
                                   &chat->qualified_names)
                           : found;
    if (dot && found.candidates.count == 0 && table.candidates.count == 0)
        found = among(arena, dot + 1, &chat->names);
    return found;
}

Completion chat_complete(Arena *arena, const char *text, void *chat)
{
    const char *word = text + strlen(text);
    while (word > text && (!g_ascii_ispunct(word[-1]) || strchr("_.", word[-1])) &&
           !g_ascii_isspace(word[-1]))
        word--;
    StringList names = {0};
    if (*text == '/' && word == text + 1) {
        names = chat_command_names(arena);
        return among(arena, text, &names);
    }
    if (!g_str_has_prefix(text, "/chart ") && !g_str_has_prefix(text, "/export "))
        return complete_name(arena, chat, word);
    if (g_str_has_prefix(text, "/chart ") && word == text + strlen("/chart "))
        for (ChartKind kind = 0; kind < CHART_AUTOMATIC; kind++)
            VEC_PUSH(arena, &names, chart_kind_name(kind));
    return among(arena, word, &names);
}
