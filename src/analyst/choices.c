#include "analyst/choices.h"

#include "base/digest.h"
#include "base/text.h"

enum { KEPT_SECONDS = 7 * 24 * 60 * 60, ID_LENGTH = 8 };

static const char *seconds_ago(Arena *arena, int64_t seconds)
{
    return arena_printf(arena, "%" G_GINT64_FORMAT, g_get_real_time() / G_USEC_PER_SEC - seconds);
}

static StateStatement offer(Choice *choice, const char *question, const Request *request)
{
    Arena *arena = request->task.arena;
    const char *artifact = request->artifact->digest;
    const char *identity = arena_printf(arena, "%s\n%s\n%s\n%s", artifact, question,
                                        choice->reading, text_or(choice->sql, ""));
    choice->id = arena_strndup(arena, digest_text(arena, identity), ID_LENGTH);
    return store_keep(
        arena,
        STORE_SQL(
            "INSERT INTO choices (id, caller, artifact, question, reading, query, offered_at) "
            "VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id, caller) DO UPDATE SET "
            "artifact = $3, question = $4, reading = $5, query = $6, offered_at = $7",
            choice->id, request->caller, artifact, question, choice->reading, choice->sql,
            seconds_ago(arena, 0)));
}

bool choices_offer(Answer *answer, const Request *request, Store *store, Error *error)
{
    Arena *arena = request->task.arena;
    VEC(StateStatement) statements = {0};
    VEC_PUSH(arena, &statements,
             store_keep(arena, STORE_SQL("DELETE FROM choices WHERE offered_at < $1",
                                         seconds_ago(arena, KEPT_SECONDS))));
    for (size_t i = 0; i < answer->choices.count; i++)
        VEC_PUSH(arena, &statements, offer(&answer->choices.items[i], answer->question, request));
    return store_write(NULL, &request->task, store, statements.items, statements.count, error);
}

bool choices_take(Choice *out, const char **question, const Request *request, Store *store,
                  const char *id, Error *error)
{
    StateRows rows;
    if (!store_read(&rows, &request->task, store,
                    STORE_SQL("SELECT reading, query, question FROM choices WHERE id = $1 AND "
                              "caller = $2 AND artifact = $3 AND offered_at >= $4",
                              id, request->caller, request->artifact->digest,
                              seconds_ago(request->task.arena, KEPT_SECONDS)),
                    error))
        return false;
    if (rows.count == 0) {
        error_set(error, ERROR_USAGE, "no reading \"%s\" was offered for this database", id);
        return error_hint(
            error, "Pass the same database and options as before, or ask the question again.");
    }
    *out = (Choice){id, rows.items[0][0], rows.items[0][1]};
    *question = rows.items[0][2];
    return true;
}
