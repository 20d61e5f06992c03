/* The index operation: builds the search index now, in full. */
#include "api/handlers.h"

#include "base/text.h"
#include "retrieval/search.h"

static const char *describe_index(const Request *request, const Indexed *indexed)
{
    Arena *arena = request->task.arena;
    GString *message = arena_string(arena);
    g_string_printf(message, "Indexed %s and %s", text_count(arena, indexed->relations, "table"),
                    text_count(arena, indexed->words.values, "value"));
    if (indexed->words.sampled < indexed->relations)
        g_string_append_printf(message, " (sampling reached its limit after %s)",
                               text_count(arena, indexed->words.sampled, "table"));
    if (indexed->passages)
        g_string_append_printf(message, ", with embeddings of %s by %s",
                               text_count(arena, indexed->passages, "passage"),
                               embedder_name(request->embedder));
    else
        g_string_append(message, ", without embeddings");
    g_string_append_printf(message, ", in %s", request->index_folder);
    if (!indexed->is_needed)
        g_string_append(message,
                        ". The schema fits in a prompt whole, so questions need no index.");
    return message->str;
}

static bool handle_index(Reply *reply, const Call *call, Error *error)
{
    Request request;
    Indexed indexed;
    if (!runtime_request(&request, call->runtime, call_text(call, "database"), call->caller,
                         &call->task, error) ||
        !search_build_index(&indexed, &request, error))
        return false;
    reply->report = json_adopt(
        call->task.arena,
        json_pack("{sI, sI, sI, ss, ss}", "relations", (json_int_t)indexed.relations, "values",
                  (json_int_t)indexed.words.values, "passages", (json_int_t)indexed.passages,
                  "folder", request.index_folder, "message", describe_index(&request, &indexed)));
    return true;
}

static const Parameter PARAMETERS[] = {DATABASE_PARAMETER, {0}};

const Operation INDEX_OPERATIONS[] = {
    {"index", "Rebuild the search index of tables and values", PARAMETERS, handle_index,
     .permission = PERMISSION_OWNER},
    {0},
};
