/* The operations that answer a question: ask, analyze, follow up, and a turn of the chat. */
#include "api/answering.h"

#include "analyst/analyst.h"
#include "analyst/conversation.h"

static bool ask(Answer *answer, const Call *call, Inquiry inquiry, Presentation how, Error *error)
{
    Request request;
    inquiry.question = answer->question = call_text(call, "question");
    inquiry.choose = call_text(call, "choose");
    inquiry.conversation = call_text(call, "conversation");
    inquiry.single_path = call_flag(call, "single_path");
    /* A remote caller may have a model of its own, and may always want to follow up. */
    if (call->face != FACE_COMMAND) {
        inquiry.offers_context = true;
        inquiry.choose = text_or(inquiry.choose, NULL);
        if (text_is_empty(inquiry.conversation))
            inquiry.conversation = conversation_new_id(call->task.arena);
    }
    if (!analyst_check_inquiry(&inquiry, error) ||
        !answering_begin(&request, answer, call, error) ||
        !runtime_models(&inquiry.llm, &inquiry.second_llm, call->runtime, error) ||
        !(inquiry.store = runtime_store(call->runtime, error)))
        return false;
    analyst_ask(answer, &request, &inquiry);
    /* An answer that needed no model does not wait for one to be summarized. */
    if (!call_flag(call, "no_summary") && !answer->narration.count &&
        (how.lists_every_fact || answer->route <= ROUTE_METRICS))
        how.summarizer = inquiry.llm;
    return answering_finish(answer, &request, call, &how, error);
}

/* The database of the conversation that a remote caller continues; NULL if it has none yet. */
static bool find_where_held(const char **held_on, const Call *call, bool must_exist, Error *error)
{
    const char *id = call_text(call, "conversation");
    const char *named = text_or(call_text(call, "database"), NULL);
    if (call->face == FACE_COMMAND || (text_is_empty(id) && !must_exist))
        return true;
    Store *store = runtime_store(call->runtime, error);
    if (!store || !conversation_database(held_on, &call->task, store, call->caller->id, id, error))
        return error->code == ERROR_NOT_FOUND && !must_exist;
    if (*held_on && !caller_may_use(call->caller, *held_on))
        return conversation_not_found(error);
    if (!*held_on || !named || text_equal(named, *held_on))
        return true;
    error_set(error, ERROR_CONFLICT, "that conversation is about the database \"%s\"", *held_on);
    return error_hint(error, "Leave \"session_id\" out to start another.");
}

static bool ask_where_held(Answer *answer, const Call *call, Inquiry inquiry, Presentation how,
                           Error *error)
{
    const char *held_on = NULL;
    if (!find_where_held(&held_on, call, inquiry.is_follow_up, error))
        return false;
    json_t *arguments = json_adopt(call->task.arena, json_copy((json_t *)call->arguments));
    if (held_on)
        json_object_set_new(arguments, "database", json_string(held_on));
    Call there = *call;
    there.arguments = arguments;
    return ask(answer, &there, inquiry, how, error);
}

static bool handle_ask(Reply *reply, const Call *call, Error *error)
{
    return ask_where_held(reply->answer, call, (Inquiry){0}, (Presentation){0}, error);
}

static bool handle_analyze(Reply *reply, const Call *call, Error *error)
{
    return ask_where_held(reply->answer, call, (Inquiry){.explains_change = true},
                          (Presentation){.always_charts = true, .lists_every_fact = true}, error);
}

static bool handle_follow_up(Reply *reply, const Call *call, Error *error)
{
    return ask_where_held(reply->answer, call, (Inquiry){.is_follow_up = true}, (Presentation){0},
                          error);
}

static bool handle_chat(Reply *reply, const Call *call, Error *error)
{
    return ask_where_held(reply->answer, call, (Inquiry){.explains_change = true},
                          (Presentation){.always_charts = true}, error);
}

#define QUESTION_PARAMETER                                                               \
    {                                                                                    \
        "question", PARAMETER_TEXT, "QUESTION", .help = "A question in plain language",  \
                                                .positional = true, .may_be_piped = true \
    }

#define TURN_OPTIONS(hidden)                                                                    \
    {"choose", PARAMETER_TEXT, "ID",                                                            \
     .help = "Take one of the readings that a clarification offered", .hidden_from = (hidden)}, \
    {                                                                                           \
        "conversation", PARAMETER_TEXT, "ID",                                                   \
            .help = "Continue the conversation of this name, or start it",                      \
            .remote_name = "session_id", .hidden_from = (hidden)                                \
    }

#define ANSWER_OPTIONS                                                                        \
    {"single_path", PARAMETER_FLAG, NULL,                                                     \
     .help = "Ask the model once, with no second path to compare", .hidden_from = FACE_MCP},  \
        {"min_confidence", PARAMETER_SCORE, "N",                                              \
         .help = "Give no rows under this confidence (default 60)", .hidden_from = FACE_MCP}, \
        {"no_summary", PARAMETER_FLAG, NULL, .help = "Do not ask the model for a summary",    \
         .hidden_from = FACE_MCP},                                                            \
        ACCEPT_FINDINGS_OPTION(FACE_MCP), RESULT_OPTIONS(FACE_MCP), CHART_OPTIONS(FACE_MCP)

static const Parameter ASK[] = {
    DATABASE_PARAMETER, QUESTION_PARAMETER, TURN_OPTIONS(0), ANSWER_OPTIONS, {0}};

static const Parameter ANALYZE[] = {
    DATABASE_PARAMETER, QUESTION_PARAMETER, TURN_OPTIONS(FACE_MCP), ANSWER_OPTIONS, {0}};

static const Parameter FOLLOW_UP[] = {
    {"question", PARAMETER_TEXT, .help = "Such as \"only last quarter\"",
     .remote_name = "refinement", .required = true},
    {"conversation", PARAMETER_TEXT, .help = "From an earlier answer", .remote_name = "session_id",
     .required = true},
    ANSWER_OPTIONS,
    {0},
};

const Operation ASKING_OPERATIONS[] = {
    {"ask", "Answer a question", ASK, handle_ask, .gives = "answer", .route = "POST /ask",
     .tool =
         {"ask",
          .description =
              "Start here. Answers a question about the data, with SQL, rows and a trust "
              "grade. If the result has `context` in place of rows, answer from that with "
              "query_metrics or run_sql. On status clarify, let the user pick from `choices`."}},
    {"analyze", "Answer a question, with every fact and a chart", ANALYZE, handle_analyze,
     .gives = "answer", .route = "POST /analyze",
     .tool = {"analyze",
              .description =
                  "Like ask, with computed facts and a chart. Also answers why a metric changed."}},
    {"follow up", "Refine the last question of a conversation", FOLLOW_UP, handle_follow_up,
     .gives = "answer", .has_no_command = true, .route = "POST /follow-up",
     .tool = {"follow_up", .description = "Refine the last question of a session."}},
    {"chat stream", "Answer a question as a stream of events, with a chart if one suits", ASK,
     handle_chat, .gives = "answer", .has_no_command = true, .route = "POST /chat/stream",
     .streams = true},
    {0},
};
