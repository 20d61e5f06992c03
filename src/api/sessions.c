/* The operations on a caller's own conversations, which tools call sessions. */
#include "api/handlers.h"

#include "analyst/history.h"
#include "api/paging.h"

enum { LATEST_TURNS = 20 };

static bool open_history(History *out, const Call *call, Error *error)
{
    *out = (History){&call->task, runtime_store(call->runtime, error), call->caller};
    return out->store != NULL;
}

static json_t *describe_conversation(const Conversation *conversation, const char *id_key)
{
    return json_pack("{s:s, s:s?, s:s?, s:s, s:s, s:I}", id_key, conversation->id, "database",
                     conversation->database, "title", conversation->title, "created_at",
                     conversation->created_at, "updated_at", conversation->updated_at, "turn_count",
                     (json_int_t)conversation->turn_count);
}

static json_t *describe_turns(const Turns *turns)
{
    json_t *items = json_array();
    VEC_EACH (turn, *turns) {
        bool is_answered = text_equal(turn.status, answer_status_name(STATUS_ANSWERED));
        json_array_append_new(items, json_pack("{s:I, s:s, s:s, s:s, s:s?, s:s?, s:s?, s:s}",
                                               "turn", (json_int_t)turn.number, "asked", turn.asked,
                                               "question", turn.question, "status", turn.status,
                                               "route", is_answered ? turn.route : NULL, "grade",
                                               is_answered ? turn.grade : NULL, "sql", turn.sql,
                                               "asked_at", turn.asked_at));
    }
    return items;
}

static bool handle_get(Reply *reply, const Call *call, Error *error)
{
    History history;
    Conversation conversation;
    Turns turns;
    if (!open_history(&history, call, error) ||
        !history_find(&conversation, &history, call_text(call, "session_id"), error) ||
        !history_turns(&turns, &history, &conversation, conversation.turn_count - LATEST_TURNS,
                       LATEST_TURNS, error))
        return false;
    reply->report =
        json_adopt(call->task.arena, describe_conversation(&conversation, "session_id"));
    json_object_set_new(reply->report, "turns", describe_turns(&turns));
    return true;
}

static bool handle_list(Reply *reply, const Call *call, Error *error)
{
    History history;
    StringList start;
    Conversations found;
    size_t limit = page_limit(call);
    if (!open_history(&history, call, error) || !page_start(&start, call, 2, error) ||
        !history_list(&found, &history,
                      start.count ? &(Conversation){start.items[1], .updated_at = start.items[0]}
                                  : NULL,
                      limit + 1, error))
        return false;
    json_t *items = json_array();
    for (size_t i = 0; i < MIN(found.count, limit); i++)
        json_array_append_new(items, describe_conversation(&found.items[i], "id"));
    const Conversation *last = found.count > limit ? &found.items[limit - 1] : NULL;
    reply->report =
        page_report(call->task.arena, items, last ? TEXTS(last->updated_at, last->id) : NULL);
    return true;
}

static bool handle_start(Reply *reply, const Call *call, Error *error)
{
    History history;
    Request request = {0};
    Conversation conversation;
    if (!open_history(&history, call, error) ||
        (call_text(call, "database") && !call_request(&request, call, error)) ||
        !history_start(&conversation, &history, request.database_name, call_text(call, "title"),
                       error))
        return false;
    reply->report = json_adopt(call->task.arena, describe_conversation(&conversation, "id"));
    return true;
}

static bool handle_remove(Reply *reply, const Call *call, Error *error)
{
    History history;
    if (!open_history(&history, call, error) ||
        !history_remove(&history, call_text(call, "id"), error))
        return false;
    reply->report =
        json_adopt(call->task.arena, json_pack("{s:s}", "message", "The conversation is deleted."));
    return true;
}

static bool handle_messages(Reply *reply, const Call *call, Error *error)
{
    Arena *arena = call->task.arena;
    History history;
    Conversation conversation;
    Turns turns;
    int64_t after = 0;
    if (!open_history(&history, call, error) || !page_start_numbers(&after, call, 1, error) ||
        !history_find(&conversation, &history, call_text(call, "id"), error) ||
        !history_turns(&turns, &history, &conversation, after, page_limit(call), error))
        return false;
    int64_t last = turns.count ? turns.items[turns.count - 1].number : conversation.turn_count;
    reply->report =
        page_report(arena, describe_turns(&turns),
                    last < conversation.turn_count ? TEXTS(store_integer(arena, last)) : NULL);
    return true;
}

#define ID_PARAMETER                                                                          \
    {                                                                                         \
        "id", PARAMETER_TEXT, "ID", .help = "The session_id of its answers", .required = true \
    }

static const Parameter GET[] = {
    {"session_id", PARAMETER_TEXT, "ID", .help = "From an earlier answer", .required = true}, {0}};
static const Parameter LIST[] = {PAGE_PARAMETERS, {0}};
static const Parameter START[] = {DATABASE_PARAMETER,
                                  {"title", PARAMETER_TEXT, "TITLE",
                                   .help = "At most 200 characters (default: its first question)"},
                                  {0}};
static const Parameter REMOVE[] = {ID_PARAMETER, {0}};
static const Parameter MESSAGES[] = {ID_PARAMETER, PAGE_PARAMETERS, {0}};

const Operation SESSION_OPERATIONS[] = {
    {"session", "Show a conversation and its latest turns", GET, handle_get, .gives = "session",
     .has_no_command = true, .route = "GET /sessions/{session_id}",
     .tool = {.name = "get_session",
              .description =
                  "The latest questions of a session, with their status, grade and SQL."}},
    {"conversation list", "List your conversations, the most recently used first", LIST,
     handle_list, .gives = "conversations", .has_no_command = true, .route = "GET /conversations"},
    {"conversation start", "Start a conversation", START, handle_start, .gives = "conversation",
     .effect = EFFECT_ADDS, .has_no_command = true, .route = "POST /conversations"},
    {"conversation remove", "Delete a conversation", REMOVE, handle_remove, .gives = "message",
     .effect = EFFECT_DESTROYS, .has_no_command = true, .route = "DELETE /conversations/{id}"},
    {"conversation messages", "List a conversation's turns, the oldest first", MESSAGES,
     handle_messages, .gives = "turns", .has_no_command = true,
     .route = "GET /conversations/{id}/messages"},
    {0},
};
