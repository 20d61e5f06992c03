#include "api/answering.h"

#include "analyst/explain.h"
#include "api/charting.h"
#include "api/export.h"
#include "base/digest.h"
#include "base/file.h"

/* Says what is wrong with a semantic model once, and not on every question after. */
static void warn_once(const Request *request)
{
    Arena *arena = request->task.arena;
    const char *folder = file_join(arena, file_home(arena, FOLDER_CACHE), "warned");
    VEC_EACH (warning, request->artifact->warnings) {
        const char *mark = file_join(arena, folder, digest_text(arena, warning));
        if (file_exists(mark))
            continue;
        task_report(&request->task, (Progress){.text = arena_printf(arena, "warning: %s", warning),
                                               .lasting = true});
        if (file_make_folder(folder, &(Error){0}))
            file_replace(mark, "", FILE_PRIVATE, &(Error){0});
    }
}

static bool check_within(double asked, double most, const char *name, Error *error)
{
    if (asked <= most)
        return true;
    error_set(error, ERROR_USAGE, "\"%s\" is over this server's limit of %.15g", name, most);
    return error_hint(error,
                      "Narrow the query, or ask whoever runs the server to raise the limit.");
}

/* The owner may raise the limits; anyone else may only lower them. */
static bool take_limits(Policy *policy, const Call *call, Error *error)
{
    const json_t *max_rows = json_object_get(call->arguments, "max_rows");
    const json_t *timeout = json_object_get(call->arguments, "timeout");
    const json_t *min_confidence = json_object_get(call->arguments, "min_confidence");
    if (call->caller->permission < PERMISSION_OWNER &&
        !(check_within(json_number_value(max_rows), (double)policy->max_rows, "max_rows", error) &&
          check_within(json_number_value(timeout), policy->timeout_seconds, "timeout", error)))
        return false;
    if (max_rows)
        policy->max_rows = (size_t)json_integer_value(max_rows);
    if (timeout)
        policy->timeout_seconds = json_number_value(timeout);
    if (min_confidence)
        policy->min_confidence = (int)json_integer_value(min_confidence);
    policy->accept_findings = call_flag(call, "accept_findings");
    return true;
}

bool answering_begin(Request *request, Answer *answer, const Call *call, Error *error)
{
    const char *output = call_text(call, "output");
    if ((output && !export_check(output, call_text(call, "format"), error)) ||
        !charting_check(call, error) || !call_request(request, call, error) ||
        !take_limits(&request->policy, call, error))
        return false;
    if (call->face == FACE_COMMAND)
        warn_once(request);
    answer->now = arena_adopt(call->task.arena, g_date_time_format_iso8601(request->now));
    answer->zone = request->artifact->zone;
    answer->receipt.artifact_digest = request->artifact->digest;
    return true;
}

static bool present(Answer *answer, const Request *request, const Call *call,
                    const Presentation *how, Error *error)
{
    const char *output = call_text(call, "output");
    if (output && !export_rows(answer, request, output, call_text(call, "format"), error))
        return false;
    /* A chart that cannot be drawn is an error, but the rows stand. */
    if (!charting_draw(answer, request, call, how->always_charts, error))
        answer->error = *error;
    if (how->summarizer && call->on_rows)
        call->on_rows(answer, call->viewer);
    analyst_explain(answer, request, how->summarizer, how->lists_every_fact);
    return true;
}

bool answering_finish(Answer *answer, const Request *request, const Call *call,
                      const Presentation *how, Error *error)
{
    bool done = answer->status != STATUS_ANSWERED || present(answer, request, call, how, error);
    answer->receipt.statements = request->spending->statements;
    answer->receipt.query_milliseconds = (double)request->spending->query_microseconds / 1000;
    return done;
}
