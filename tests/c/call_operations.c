/* A long-lived face for tests, with any caller. Each line of input is a JSON array of calls,
 * {"operation", "caller", "owner", "arguments"}, which run at once on one runtime; each call's
 * document is a line of output. The database and the model come from the environment. */
#include "analyst/conversation.h"
#include "api/document.h"
#include "api/handlers.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Runtime *runtime;
    const json_t *call;
    GString *document;
    GThread *thread;
} Job;

/* No real operation shows what a conversation recalls, except through a prompt. */
static bool recall(Reply *reply, const Call *call, Error *error)
{
    Request request;
    StringList questions;
    Store *store = runtime_store(call->runtime, error);
    if (!store || !call_request(&request, call, error) ||
        !conversation_recall(&questions, &request, store, call_text(call, "id"), error))
        return false;
    reply->report =
        json_adopt(call->task.arena, json_pack("{s:o}", "items", json_from_strings(&questions)));
    return true;
}

static const Operation RECALL = {"recall", .parameters = (const Parameter[]){{.name = "id"}, {0}},
                                 .handle = recall};

static void *work(void *opaque)
{
    Job *job = opaque;
    g_autoptr(Arena) arena = arena_new();
    bool is_owner = json_is_true(json_object_get(job->call, "owner"));
    const char *who = json_get_text(job->call, "caller");
    Call call = {.runtime = job->runtime,
                 .task = {.arena = arena},
                 .caller = &(Caller){who, who, is_owner ? PERMISSION_OWNER : PERMISSION_USER,
                                     .grants = *TEXTS("*")},
                 .face = FACE_COMMAND,
                 .arguments = json_object_get(job->call, "arguments")};
    const char *name = json_get_text(job->call, "operation");
    Reply reply =
        operation_call(text_equal(name, RECALL.name) ? &RECALL : operation_named(name), &call);
    document_write(job->document, &reply);
    return NULL;
}

static void run_together(Runtime *runtime, const char *line)
{
    g_autoptr(Arena) arena = arena_new();
    const json_t *calls = json_parse(arena, line);
    Job *jobs = ARENA_ARRAY(arena, Job, json_array_size(calls));
    for (size_t i = 0; i < json_array_size(calls); i++) {
        jobs[i] = (Job){runtime, json_array_get(calls, i), arena_string(arena), NULL};
        jobs[i].thread = g_thread_new("call", work, &jobs[i]);
    }
    for (size_t i = 0; i < json_array_size(calls); i++) {
        g_thread_join(jobs[i].thread);
        puts(jobs[i].document->str);
    }
    fflush(stdout);
}

int main(void)
{
    g_autoptr(Runtime) runtime = runtime_new(&(Settings){0});
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0;)
        run_together(runtime, line);
    free(line);
    return 0;
}
