/* The operations on corrections: correct, and its list, accept, remove and export. */
#include "api/handlers.h"

#include "analyst/analyst.h"
#include "analyst/fixed_dates.h"
#include "analyst/standing.h"
#include "api/correction_file.h"
#include "base/calendar.h"
#include "base/text.h"
#include "check/check.h"
#include "sql/lexer.h"
#include "sql/printer.h"

enum { LONGEST_AUTHOR = 200, LONGEST_QUOTED = 300 };

typedef struct {
    const Call *call;
    Arena *arena;
    Request request;
    Store *store;
    Judge *judge;
} Desk;

static bool open_desk(Desk *desk, const Call *call, Error *error)
{
    *desk = (Desk){.call = call, .arena = call->task.arena};
    if (!call_request(&desk->request, call, error) ||
        !(desk->store = runtime_store(call->runtime, error)))
        return false;
    desk->judge = judge_new(&desk->request);
    return true;
}

/* On one line. */
static const char *author_of(const Call *call)
{
    g_autofree char *name =
        g_utf8_make_valid(text_or(call_text(call, "author"), call->caller->name), -1);
    return text_excerpt(call->task.arena, name, LONGEST_AUTHOR);
}

static json_t *report_with(const Desk *desk, const char *message)
{
    return json_adopt(desk->arena, json_pack("{s:s}", "message", message));
}

/* Guards, runs and checks the query in the form that is stored, which still reads the clock. */
static SqlQuery *prove(Findings *findings, Correction *correction, const Desk *desk, Error *error)
{
    const Request *request = &desk->request;
    Statement statement;
    CheckedResult checked;
    if (!query_prepare(&statement, request, correction->sql, error))
        return NULL;
    correction->sql = sql_print(desk->arena, request->artifact->dialect, statement.tree, NULL);
    task_report(&request->task, (Progress){.text = "Running and checking the query"});
    if (!query_prepare(&statement, request, correction->sql, error) ||
        !check_and_fetch(&checked, request, &statement, correction->question, error))
        return NULL;
    *findings = checked.findings;
    const Finding *fault = findings_first(findings, SEVERITY_ERROR);
    if (!fault || call_flag(desk->call, "accept_findings"))
        return statement.tree;
    error_set(error, ERROR_FINDING, "the query would give a wrong answer: %s", fault->message);
    error_hint(error, "%s To store it anyway, pass --accept-findings.", fault->hint);
    return NULL;
}

static const char *outcome_of(const Desk *desk, const Correction *correction, const char *replaced,
                              const Findings *findings)
{
    GString *text = arena_string(desk->arena);
    g_string_printf(text, "%s correction %s", correction->accepted_by ? "Accepted" : "Stored",
                    correction->id);
    if (replaced)
        g_string_append_printf(text, ", in place of %s", replaced);
    g_string_append_printf(
        text,
        *correction->proposer
            ? ". It is only your own example for \"%s\" until an admin accepts it."
            : ". It now answers \"%s\".",
        text_excerpt(desk->arena, correction->question, LONGEST_QUOTED));
    ExampleList examples = judge_examples_for(desk->judge, correction->question);
    VEC_EACH (example, examples)
        if (!*correction->proposer && judge_overrules(desk->judge, correction, example))
            g_string_append_printf(text, " It overrules the example at %s.",
                                   example_place(desk->arena, example));
    if (correction->period)
        g_string_append_printf(text,
                               " It fixes dates that the question does not, so it is used only in "
                               "%s. To make it last, work the dates out from CURRENT_DATE, or give "
                               "them in the question with their year.",
                               correction->period);
    VEC_EACH (finding, *findings)
        if (finding.severity != SEVERITY_NOTE)
            g_string_append_printf(text, " Warning: %s.", finding.message);
    if (findings_first(findings, SEVERITY_ERROR))
        g_string_append(text, " It gives rows only to: querent ask --accept-findings");
    return text->str;
}

static bool save(Reply *reply, Correction *correction, SqlQuery *query, const Findings *findings,
                 const Desk *desk, Error *error)
{
    const char *replaced = NULL;
    judge_record(correction, desk->judge, query);
    if (!corrections_save(&replaced, correction, &desk->request, desk->store, error))
        return false;
    Standing standing = judge_correction(desk->judge, correction).standing;
    reply->report = report_with(desk, outcome_of(desk, correction, replaced, findings));
    json_object_update_new(reply->report,
                           json_pack("{s:s, s:s, s:s?, s:s?, s:s}", "id", correction->id,
                                     "standing", standing_name(standing), "replaced", replaced,
                                     "period", correction->period, "sql", correction->sql));
    return true;
}

static bool check_texts(Arena *arena, const Correction *correction, Error *error)
{
    if (!*question_key(arena, correction->question)) {
        error_set(error, ERROR_USAGE, "there is no question");
        return error_hint(error, "Give the question, and then its right query.");
    }
    if (!analyst_check_inquiry(&(Inquiry){.question = correction->question}, error))
        return false;
    if (strlen(text_or(correction->wrong_sql, "")) <= SQL_LONGEST_TEXT)
        return true;
    error_set(error, ERROR_LIMIT, "the wrong query is longer than the limit of 1 MB");
    return error_hint(error, "Leave it out: it is only kept for the record.");
}

static bool handle_correct(Reply *reply, const Call *call, Error *error)
{
    Arena *arena = call->task.arena;
    /* A tool is called by a model, whoever it works for. */
    bool is_vouched_for = call->caller->permission >= PERMISSION_ADMIN && call->face != FACE_MCP;
    Correction correction = {.question =
                                 g_strstrip(arena_strdup(arena, call_text(call, "question"))),
                             .sql = call_text(call, "sql"),
                             .wrong_sql = call_text(call, "wrong_sql"),
                             .author = author_of(call),
                             .proposer = is_vouched_for ? "" : call->caller->id};
    Desk desk;
    Findings findings;
    if (!check_texts(arena, &correction, error) || !open_desk(&desk, call, error))
        return false;
    SqlQuery *query = prove(&findings, &correction, &desk, error);
    if (!query)
        return false;
    correction.period = fixed_dates_period(arena, correction.question, query, desk.request.now);
    return save(reply, &correction, query, &findings, &desk, error);
}

static bool handle_accept(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    Correction correction;
    Findings findings;
    if (!open_desk(&desk, call, error) ||
        !corrections_get(&correction, &desk.request, desk.store, call_text(call, "id"), error))
        return false;
    if (correction.period && !fixed_dates_hold(desk.arena, correction.period, desk.request.now)) {
        error_set(error, ERROR_USAGE, "correction \"%s\" has fixed dates that fit only in %s",
                  correction.id, correction.period);
        return error_hint(error, "Correct the question again, with dates from CURRENT_DATE.");
    }
    correction.proposer = "";
    correction.accepted_by = author_of(call);
    SqlQuery *query = prove(&findings, &correction, &desk, error);
    return query && save(reply, &correction, query, &findings, &desk, error);
}

/* A correction speaks for its question's examples, which are on their own once it has gone. */
static const char *removal_of(const Desk *desk, const Correction *correction)
{
    GString *text = arena_string(desk->arena);
    Verdict verdict = judge_correction(desk->judge, correction);
    ExampleList examples = judge_examples_for(desk->judge, correction->question);
    g_string_printf(text, "Removed correction %s.", correction->id);
    VEC_EACH (example, examples) {
        if (*correction->proposer || judge_is_stale(desk->judge, example))
            continue;
        bool is_copy = !judge_differs(desk->judge, correction->sql, example);
        g_string_append_printf(text, " Warning: %s at %s now answers that question as verified",
                               is_copy ? "its copy" : "the example",
                               example_place(desk->arena, example));
        if (is_copy && verdict.standing == STANDING_SUSPENDED)
            g_string_append_printf(text, ", although %s", verdict.reason);
        g_string_append(text, ". Delete it there unless it is right.");
    }
    return text->str;
}

static bool handle_remove(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    Correction correction;
    const char *id = call_text(call, "id");
    if (!open_desk(&desk, call, error) ||
        !corrections_get(&correction, &desk.request, desk.store, id, error) ||
        !corrections_remove(&desk.request, desk.store, id, error))
        return false;
    reply->report = report_with(&desk, removal_of(&desk, &correction));
    return true;
}

static json_t *item_of(const Correction *correction, Verdict verdict)
{
    return json_pack("{s:s, s:s, s:s, s:s?, s:s, s:s#, s:s, s:s?}", "id", correction->id,
                     "question", correction->question, "standing", standing_name(verdict.standing),
                     "reason", verdict.reason, "author", correction->author, "date",
                     correction->made_at, (int)CALENDAR_DATE_LENGTH, "sql", correction->sql,
                     "wrong_sql", correction->wrong_sql);
}

static const char *summary_of(const Desk *desk, size_t count, size_t active)
{
    GString *text = arena_string(desk->arena);
    g_string_printf(text, "%s, %s active.", text_count(desk->arena, count, "correction"),
                    text_group_digits(desk->arena, arena_printf(desk->arena, "%zu", active)));
    VEC_EACH (example, desk->request.artifact->semantics.examples)
        if (judge_is_stale(desk->judge, example))
            g_string_append_printf(
                text, " The example at %s is not used: it fixes dates that its question does not.",
                example_place(desk->arena, example));
    return text->str;
}

static bool handle_list(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    Corrections all;
    if (!open_desk(&desk, call, error) || !corrections_all(&all, &desk.request, desk.store, error))
        return false;
    json_t *items = json_adopt(desk.arena, json_array());
    size_t active = 0;
    VEC_EACH (correction, all) {
        if (!task_check(&call->task, "the listing", error))
            return false;
        Verdict verdict = judge_correction(desk.judge, &correction);
        active += verdict.standing == STANDING_ACTIVE;
        json_array_append_new(items, item_of(&correction, verdict));
    }
    reply->report = report_with(&desk, summary_of(&desk, all.count, active));
    json_object_set(reply->report, "items", items);
    return true;
}

/* A semantic model that names no connection would apply to all of the project's. */
static const char *connection_of(const Desk *desk, const Project *project)
{
    StringList names =
        connections_to(desk->arena, project, database_target(desk->request.database));
    return names.count ? names.items[0] : NULL;
}

static bool handle_export(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    Corrections all;
    if (!open_desk(&desk, call, error) || !corrections_all(&all, &desk.request, desk.store, error))
        return false;
    Corrections lasting = {0};
    VEC_EACH (correction, all) {
        if (!task_check(&call->task, "the export", error))
            return false;
        if (!correction.period &&
            judge_correction(desk.judge, &correction).standing == STANDING_ACTIVE)
            VEC_PUSH(desk.arena, &lasting, correction);
    }
    size_t left_out = all.count - lasting.count;
    const char *connection = connection_of(&desk, runtime_project(call->runtime, error));
    const char *text = correction_file(desk.arena, connection, &lasting);
    if (left_out)
        text = arena_printf(desk.arena,
                            "# Left out, as not active or tied to fixed dates: %s. See: querent "
                            "correct list\n%s",
                            text_count(desk.arena, left_out, "correction"), text);
    reply->report = json_adopt(desk.arena, json_pack("{s:s, s:I, s:I}", "text", text, "exported",
                                                     (json_int_t)lasting.count, "left_out",
                                                     (json_int_t)left_out));
    return true;
}

#define ID_PARAMETER                                                                          \
    {                                                                                         \
        "id", PARAMETER_TEXT, "ID", .help = "As \"correct list\" shows it", .required = true, \
                                    .positional = true                                        \
    }
#define FINDINGS_OPTION                                                                        \
    {                                                                                          \
        "accept_findings", PARAMETER_FLAG, NULL,                                               \
            .help = "Take the query even if it has a confirmed fault", .hidden_from = FACE_MCP \
    }

static const Parameter CORRECT[] = {
    DATABASE_PARAMETER,
    {"question", PARAMETER_TEXT, "QUESTION", .help = "The question that the query answers",
     .remote_name = "original_question", .required = true, .positional = true,
     .may_be_piped = true},
    {"sql", PARAMETER_TEXT, "SQL", .help = "The right query", .remote_name = "correct_sql",
     .required = true, .positional = true, .may_be_piped = true},
    {"wrong_sql", PARAMETER_TEXT, "SQL", .help = "The query that was wrong, for the record"},
    {"author", PARAMETER_TEXT, "NAME", .help = "Who vouches for it (default: you)",
     .permission = PERMISSION_OWNER},
    FINDINGS_OPTION,
    {0},
};

static const Parameter ACCEPT[] = {DATABASE_PARAMETER, ID_PARAMETER, FINDINGS_OPTION, {0}};
static const Parameter REMOVE[] = {DATABASE_PARAMETER, ID_PARAMETER, {0}};
static const Parameter DATABASE_ONLY[] = {DATABASE_PARAMETER, {0}};

const Operation CORRECTION_OPERATIONS[] = {
    {"correct", "Store the right query for a question", CORRECT, handle_correct,
     .gives = "correction", .effect = EFFECT_ADDS, .route = "POST /feedback",
     .tool = {"correct_query",
              .description =
                  "Propose the right SQL for a question that was answered wrongly. "
                  "It is checked, and is the user's own example until an admin accepts it."}},
    {"correct list", "List corrections, and whether each is in use", DATABASE_ONLY, handle_list,
     .gives = "corrections", .permission = PERMISSION_ADMIN, .route = "GET /corrections"},
    {"correct accept", "Approve a proposed or suspended correction", ACCEPT, handle_accept,
     .gives = "correction", .permission = PERMISSION_ADMIN, .effect = EFFECT_ADDS,
     .route = "POST /corrections/{id}/accept"},
    {"correct remove", "Forget a correction", REMOVE, handle_remove, .gives = "message",
     .permission = PERMISSION_ADMIN, .effect = EFFECT_DESTROYS,
     .route = "DELETE /corrections/{id}"},
    {"correct export", "Print corrections as a semantic model", DATABASE_ONLY, handle_export,
     .permission = PERMISSION_OWNER},
    {0},
};
