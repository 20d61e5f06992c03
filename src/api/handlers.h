/* The handlers of the operation table. Their arguments have been checked. One that returns false
 * has its error put into the reply for it. */
#pragma once

#include "api/operation.h"

bool handle_ask(Reply *reply, const Call *call, Error *error);
bool handle_analyze(Reply *reply, const Call *call, Error *error);
bool handle_sql(Reply *reply, const Call *call, Error *error);
bool handle_check(Reply *reply, const Call *call, Error *error);
bool handle_describe(Reply *reply, const Call *call, Error *error);
bool handle_connect(Reply *reply, const Call *call, Error *error);
bool handle_doctor(Reply *reply, const Call *call, Error *error);

static inline const char *call_text(const Call *call, const char *name)
{
    return json_get_text(call->arguments, name);
}

static inline bool call_flag(const Call *call, const char *name)
{
    return json_is_true(json_object_get(call->arguments, name));
}

/* A line such as "SQLite 3.40.1, 9 tables and 2 views". */
const char *summarize_catalog(Arena *arena, const Catalog *catalog);
