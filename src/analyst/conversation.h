/* The turns of a conversation, kept so that a later question can lean on them. A conversation
 * belongs to one caller and one database. Its id is any text of 1 to 200 bytes; another is a usage
 * error. */
#pragma once

#include "analyst/answer.h"
#include "store/store.h"

const char *conversation_new_id(Arena *arena);
bool conversation_check_id(const char *id, Error *error);

/* The one error for a conversation that is absent, another's or out of reach. Returns false. */
bool conversation_not_found(Error *error);

/* The database_name that the caller's conversation was last held on. That is NULL for one that was
 * started without a database and has no turn yet, or that was stored before names were kept. */
bool conversation_database(const char **name, const Task *task, Store *store, const char *caller,
                           const char *id, Error *error);

/* The standalone questions of its last few turns that were understood, even if no rows came of
 * them, oldest first. An id that is new has none. */
bool conversation_recall(StringList *out, const Request *request, Store *store, const char *id,
                         Error *error);

/* Adds the answer, whatever its status, as the next turn of `answer->conversation`. */
bool conversation_record(const Answer *answer, const Request *request, Store *store, Error *error);
