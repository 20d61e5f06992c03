#include "analyst/conversation.h"

#include "analyst/state_key.h"
#include "base/text.h"

#define RECALLED_TURNS "4"
#define THIS_CONVERSATION "database_key = $1 AND caller = $2 AND conversation = $3"

enum { LONGEST_ID = 200, GRACE_SECONDS = 2 };

bool conversation_check_id(const char *id, Error *error)
{
    if (*id && strlen(id) <= LONGEST_ID)
        return true;
    error_set(error, ERROR_USAGE, "a conversation's id must have from 1 to %d bytes", LONGEST_ID);
    return error_hint(error, "Choose a short name, such as \"q4-review\".");
}

const char *conversation_new_id(Arena *arena)
{
    return arena_adopt(arena, g_uuid_string_random());
}

bool conversation_not_found(Error *error)
{
    error_set(error, ERROR_NOT_FOUND, "you have no conversation of that id");
    return error_hint(error, "Ask a question to start one, and use the id in its answer.");
}

bool conversation_database(const char **name, const Task *task, Store *store, const char *caller,
                           const char *id, Error *error)
{
    StateRows rows;
    if (!conversation_check_id(id, error) ||
        !store_read(
            &rows, task, store,
            STORE_SQL("SELECT database_name FROM conversations WHERE caller = $1 AND id = $2",
                      caller, id),
            error))
        return false;
    *name = rows.count ? rows.items[0][0] : NULL;
    return rows.count || conversation_not_found(error);
}

bool conversation_recall(StringList *out, const Request *request, Store *store, const char *id,
                         Error *error)
{
    StateRows rows;
    *out = (StringList){0};
    if (!conversation_check_id(id, error) ||
        !store_read(&rows, &request->task, store,
                    STORE_SQL("SELECT question FROM turns WHERE " THIS_CONVERSATION
                              " AND (status = $4 OR query IS NOT NULL OR asked <> question) AND "
                              "status <> 'failed'  ORDER BY turn DESC LIMIT " RECALLED_TURNS,
                              state_key(request, store), request->caller, id,
                              answer_status_name(STATUS_CLARIFY)),
                    error))
        return false;
    for (size_t i = rows.count; i-- > 0;)
        VEC_PUSH(request->task.arena, out, rows.items[i][0]);
    return true;
}

bool conversation_record(const Answer *answer, const Request *request, Store *store, Error *error)
{
    Arena *arena = request->task.arena;
    /* A turn that was cancelled, or ran out of time, is a turn too. */
    Task task = task_should_stop(&request->task)
                    ? task_within(&(Task){.arena = arena}, GRACE_SECONDS)
                    : request->task;
    const char *key = state_key(request, store);
    const char *now = store_timestamp(arena);
    StateStatement touch = STORE_SQL(
        "INSERT INTO conversations (caller, id, database_key, database_name, created_at, "
        "updated_at) VALUES ($1, $2, $3, $4, $5, $5) ON CONFLICT (caller, id) DO UPDATE SET "
        "database_key = $3, database_name = $4, updated_at = $5",
        request->caller, answer->conversation, key, request->database_name, now);
    StateStatement insert = STORE_SQL(
        "INSERT INTO turns (database_key, caller, conversation, turn, asked, question, status, "
        "route, grade, query, asked_at) VALUES ($1, $2, $3, "
        "(SELECT COALESCE(MAX(turn), 0) + 1 FROM turns WHERE " THIS_CONVERSATION "), "
        "$4, $5, $6, $7, $8, $9, $10)",
        key, request->caller, answer->conversation, text_or(answer->asked, answer->question),
        answer->question, answer_status_name(answer->status), answer_route_name(answer->route),
        answer_grade_name(answer->grade), answer->statement.sql, now);
    return conversation_check_id(answer->conversation, error) &&
           store_jot(&task, store, (StateStatement[]){touch, insert}, 2, error);
}
