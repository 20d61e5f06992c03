/* A caller's conversations, to look back on. Another's, or one on a database that the caller may no
 * longer use, is treated just as one that does not exist. Times are ISO 8601 text. */
#pragma once

#include "account/caller.h"
#include "store/store.h"

typedef struct {
    const Task *task;
    Store *store;
    const Caller *caller;
} History;

typedef struct {
    const char *id;
    const char *database_key, *database, *title; /* each may be NULL */
    const char *created_at, *updated_at;
    int64_t turn_count;
} Conversation;

typedef struct {
    int64_t number; /* from 1, with no gaps */
    const char *asked, *question, *status, *route, *grade;
    const char *sql; /* may be NULL */
    const char *asked_at;
} Turn;

typedef VEC(Conversation) Conversations;
typedef VEC(Turn) Turns;

/* Starts one with no turns. `database` and `title` may be NULL. */
bool history_start(Conversation *out, const History *history, const char *database,
                   const char *title, Error *error);

bool history_find(Conversation *out, const History *history, const char *id, Error *error);

/* The most recently used first. Of `after`, which may be NULL, only updated_at and id are read. */
bool history_list(Conversations *out, const History *history, const Conversation *after,
                  size_t limit, Error *error);

/* The turns that follow number `after`, oldest first. */
bool history_turns(Turns *out, const History *history, const Conversation *conversation,
                   int64_t after, size_t limit, Error *error);

/* Forgets every turn that the caller took under this id. */
bool history_remove(const History *history, const char *id, Error *error);
