/* The Trino driver, on the client protocol's JSON over HTTP. Built as a module.
 *
 *   connection.c   reads the URL; the driver's table
 *   statement.c    the protocol: one statement, page by page
 *   run.c          a query, inside its read-only transaction
 *   values.c       columns and values, from the protocol's JSON
 *   moments.c      times, timestamps and intervals, as ISO 8601
 *   catalog.c      discovery */
#pragma once

#include "db/driver.h"
#include "db/web.h"

/* The server keeps no session, so this is only what each request must carry. */
typedef struct {
    Arena *arena;
    HttpClient *client;
    const char *origin;  /* "https://host:port" */
    const char *service; /* "Trino at host" */
    StringList headers;
    const char *catalog;
    const char *schema; /* what bare names mean; may be NULL */
    StringList schemas; /* those to discover; empty for all */
    GTimeZone *zone;
    char *transaction; /* its id, from g_malloc; NULL when none is open */
    bool holds_snapshot;
    bool may_limit_time; /* until the server's access control says otherwise */
} TrinoConnection;

/* Whether a request's header can carry the name, and so make it the session's. */
static inline bool trino_fits_header(const char *name)
{
    return name && g_str_is_ascii(name);
}

/* Takes each page of a result, which is valid only during the call. */
typedef SinkVerdict TrinoPageReader(void *reader, const json_t *page, Error *error);

/* Runs any statement to its end, in the open transaction if there is one, and notes a transaction
 * that it starts. Unless that yields SINK_MORE, the statement has failed or has been cancelled on
 * the server. `read` may be NULL. */
SinkVerdict trino_execute(TrinoConnection *connection, const char *sql, TrinoPageReader *read,
                          void *reader, const Task *task, Error *error);

bool trino_run(void *connection, const char *sql, RowSink *sink, const Task *task, Error *error);
void trino_end_transaction(TrinoConnection *connection);

bool trino_discover(Catalog *catalog, void *connection, const Task *task, Error *error);

/* The zones in which timestamps are read and shown. */
typedef struct {
    GTimeZone *shown;
    GHashTable *by_name; /* those met so far, since loading one reads a file */
} TrinoZones;

TrinoZones trino_zones(Arena *arena, GTimeZone *shown);

/* Each gives the engine's own text back when ISO 8601 cannot say the same. */
const char *trino_time(Arena *arena, const char *text);
const char *trino_timestamp(Arena *arena, const char *text);
const char *trino_zoned_timestamp(Arena *arena, const char *text, const TrinoZones *zones);
const char *trino_interval(Arena *arena, const char *text);

typedef struct TrinoType TrinoType;

/* From a column's "typeSignature". In the arena. */
const TrinoType *trino_type(Arena *arena, const json_t *signature);
TypeKind trino_type_kind(const TrinoType *type);

/* Borrows from `datum`, or is in the arena. Arrays, maps and rows become JSON text. */
Value trino_value(Arena *arena, const TrinoType *type, const json_t *datum,
                  const TrinoZones *zones);
