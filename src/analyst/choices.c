#include "analyst/choices.h"

#include "base/digest.h"
#include "base/text.h"

enum { KEPT_SECONDS = 7 * 24 * 60 * 60, ID_LENGTH = 8 };

static const char *seconds_ago(Arena *arena, int64_t seconds)
{
    return arena_printf(arena, "%" G_GINT64_FORMAT, g_get_real_time() / G_USEC_PER_SEC - seconds);
}

bool choices_offer(Answer *answer, const Request *request, Store *store, Error *error)
{
    Arena *arena = request->task.arena;
    const char *artifact = request->artifact->digest;
    const char *oldest = seconds_ago(arena, KEPT_SECONDS);
    if (!store_run(NULL, arena, store, "DELETE FROM choices WHERE offered_at < $1", &oldest, 1,
                   error))
        return false;
    for (size_t i = 0; i < answer->choices.count; i++) {
        Choice *choice = &answer->choices.items[i];
        const char *identity = arena_printf(arena, "%s\n%s\n%s\n%s", artifact, answer->question,
                                            choice->reading, text_or(choice->sql, ""));
        choice->id = arena_strndup(arena, digest_text(arena, identity), ID_LENGTH);
        const char *row[] = {choice->id,           request->caller, artifact,
                             answer->question,     choice->reading, choice->sql,
                             seconds_ago(arena, 0)};
        if (!store_run(
                NULL, arena, store,
                "INSERT INTO choices (id, caller, artifact, question, reading, query, offered_at) "
                "VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id, caller) DO UPDATE SET "
                "artifact = $3, question = $4, reading = $5, query = $6, offered_at = $7",
                row, G_N_ELEMENTS(row), error))
            return false;
    }
    return true;
}

bool choices_take(Choice *out, const char **question, const Request *request, Store *store,
                  const char *id, Error *error)
{
    Arena *arena = request->task.arena;
    const char *key[] = {id, request->caller, request->artifact->digest,
                         seconds_ago(arena, KEPT_SECONDS)};
    StringList row = {0};
    if (!store_run(&row, arena, store,
                   "SELECT reading, query, question FROM choices WHERE id = $1 AND caller = $2 AND "
                   "artifact "
                   "= $3 AND offered_at >= $4",
                   key, G_N_ELEMENTS(key), error))
        return false;
    if (row.count == 0) {
        error_set(error, ERROR_USAGE, "no reading \"%s\" was offered for this database", id);
        return error_hint(
            error, "Pass the same database and options as before, or ask the question again.");
    }
    *out = (Choice){id, row.items[0], row.items[1]};
    *question = row.items[2];
    return true;
}
