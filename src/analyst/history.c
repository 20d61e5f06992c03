#include "analyst/history.h"

#include "analyst/conversation.h"

#define ITS_TURNS                                                                        \
    "FROM turns AS t WHERE t.database_key = c.database_key AND t.caller = c.caller AND " \
    "t.conversation = c.id"
#define SELECT_CONVERSATIONS                                                       \
    "SELECT id, database_key, database_name, title, created_at, updated_at, "      \
    "(SELECT MAX(turn) " ITS_TURNS "), (SELECT asked " ITS_TURNS " AND turn = 1) " \
    "FROM conversations AS c WHERE caller = $1"

enum { LONGEST_TITLE = 200, DEFAULT_TITLE_LENGTH = 80 };

static Conversation conversation_of(Arena *arena, const char *const *row)
{
    const char *opening = row[7] ? text_excerpt(arena, row[7], DEFAULT_TITLE_LENGTH) : NULL;
    return (Conversation){
        row[0], row[1], row[2], text_or(row[3], opening), row[4], row[5], store_to_integer(row[6])};
}

bool history_start(Conversation *out, const History *history, const char *database,
                   const char *title, Error *error)
{
    Arena *arena = history->task->arena;
    if (title && g_utf8_strlen(title, -1) > LONGEST_TITLE)
        return error_set(error, ERROR_USAGE, "a title may have at most %d characters",
                         LONGEST_TITLE);
    const char *now = store_timestamp(arena);
    *out = (Conversation){
        conversation_new_id(arena), NULL, database, text_or(title, NULL), now, now, 0};
    return store_write(NULL, history->task, history->store,
                       &STORE_SQL("INSERT INTO conversations (caller, id, database_name, title, "
                                  "created_at, updated_at) VALUES ($1, $2, $3, $4, $5, $5)",
                                  history->caller->id, out->id, database, out->title, now),
                       1, error);
}

bool history_find(Conversation *out, const History *history, const char *id, Error *error)
{
    StateRows rows;
    if (!conversation_check_id(id, error) ||
        !store_read(&rows, history->task, history->store,
                    STORE_SQL(SELECT_CONVERSATIONS " AND id = $2", history->caller->id, id), error))
        return false;
    *out = rows.count ? conversation_of(history->task->arena, rows.items[0]) : (Conversation){0};
    return (out->id && (!out->database || caller_may_use(history->caller, out->database))) ||
           conversation_not_found(error);
}

bool history_list(Conversations *out, const History *history, const Conversation *after,
                  size_t limit, Error *error)
{
    Arena *arena = history->task->arena;
    const Caller *caller = history->caller;
    GString *sql = g_string_append(arena_string(arena), SELECT_CONVERSATIONS);
    StringList values = {0};
    VEC_PUSH(arena, &values, caller->id);
    VEC_PUSH(arena, &values, store_integer(arena, (int64_t)limit));
    if (after) {
        VEC_PUSH(arena, &values, after->updated_at);
        VEC_PUSH(arena, &values, after->id);
        g_string_append(sql, " AND (updated_at, id) < ($3, $4)");
    }
    if (!caller_may_use(caller, "*")) {
        g_string_append(sql, " AND (database_name IS NULL OR database_name IN (NULL");
        VEC_EACH (grant, caller->grants) {
            VEC_PUSH(arena, &values, grant);
            g_string_append_printf(sql, ", $%zu", values.count);
        }
        g_string_append(sql, "))");
    }
    g_string_append(sql, " ORDER BY updated_at DESC, id DESC LIMIT $2");
    StateRows rows;
    if (!store_read(&rows, history->task, history->store,
                    (StateStatement){sql->str, values.items, values.count}, error))
        return false;
    *out = (Conversations){0};
    VEC_EACH (row, rows)
        VEC_PUSH(arena, out, conversation_of(arena, row));
    return true;
}

bool history_turns(Turns *out, const History *history, const Conversation *conversation,
                   int64_t after, size_t limit, Error *error)
{
    Arena *arena = history->task->arena;
    StateRows rows;
    if (!store_read(&rows, history->task, history->store,
                    STORE_SQL("SELECT turn, asked, question, status, route, grade, query, asked_at "
                              "FROM turns WHERE database_key = $1 AND caller = $2 AND "
                              "conversation = $3 AND turn > $4 ORDER BY turn LIMIT $5",
                              conversation->database_key, history->caller->id, conversation->id,
                              store_integer(arena, after), store_integer(arena, (int64_t)limit)),
                    error))
        return false;
    *out = (Turns){0};
    VEC_EACH (row, rows)
        VEC_PUSH(arena, out,
                 (Turn){store_to_integer(row[0]), row[1], row[2], row[3], row[4], row[5], row[6],
                        row[7]});
    return true;
}

bool history_remove(const History *history, const char *id, Error *error)
{
    const char *caller = history->caller->id;
    StateStatement removals[] = {
        STORE_SQL("DELETE FROM turns WHERE caller = $1 AND conversation = $2", caller, id),
        STORE_SQL("DELETE FROM conversations WHERE caller = $1 AND id = $2", caller, id)};
    return history_find(&(Conversation){0}, history, id, error) &&
           store_write(NULL, history->task, history->store, removals, G_N_ELEMENTS(removals),
                       error);
}
