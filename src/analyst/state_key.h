/* The name under which the store keeps what belongs to a request's database. */
#pragma once

#include "query/request.h"
#include "store/store.h"

static inline const char *state_key(const Request *request, const Store *store)
{
    return store_database_key(request->task.arena, store, database_target(request->database),
                              request->artifact->catalog);
}
