/* The Snowflake driver, on the SQL API v2. Built as a module.
 *
 * The API has no sessions: each statement carries its own credentials, context and settings.
 *
 *   connection.c   what the URL says
 *   credentials.c  tokens and key pairs
 *   statement.c    submitting, polling and cancelling, and errors
 *   run.c          what may be sent, and the partitions of a result
 *   values.c       types and their encodings
 *   catalog.c      discovery */
#pragma once

#include "db/driver.h"
#include "db/web.h"

typedef struct SfCredentials SfCredentials;

typedef struct {
    Arena *arena; /* owns the connection and all that it holds */
    HttpClient *client;
    const char *service;    /* for errors: "Snowflake at host" */
    const char *statements; /* the URL to which they are sent */
    SfCredentials *credentials;
    /* Exact names, as Snowflake stores them. All but the database may be NULL. */
    const char *database, *schema, *warehouse, *role;
    const char *query_tag;
    GTimeZone *zone;
} SfConnection;

/* Reads the key, if the address names one. `secret` is its passphrase or else a token, and may be
 * NULL. In the arena. */
SfCredentials *sf_credentials_new(Arena *arena, const DbAddress *address, const char *account,
                                  const char *secret, Error *error);

/* Adds the headers that authorize one request. */
bool sf_authorize(StringList *headers, Arena *arena, const SfCredentials *credentials,
                  Error *error);

/* Reports that Snowflake refused the credentials for `reason`. Returns false. */
bool sf_fail_credentials(const SfCredentials *credentials, const char *reason, Error *error);

typedef struct {
    const SfConnection *connection;
    const char *url;    /* of its status and result; NULL until Snowflake has accepted it */
    const json_t *head; /* its description and first partition, once it has succeeded */
    bool is_running;
} SfStatement;

/* Starts a statement, whose result is cut to `most_rows` unless that is 0. `out` lives in the
 * task's arena. Call sf_stop afterwards, whatever happens. */
bool sf_submit(SfStatement *out, const SfConnection *connection, const char *sql, size_t most_rows,
               const Task *task, Error *error);

/* Waits until the statement has its `head`. */
bool sf_await(SfStatement *statement, const Task *task, Error *error);

/* A later partition of the result, in the task's arena. */
const json_t *sf_fetch_partition(const SfStatement *statement, size_t number, const Task *task,
                                 Error *error);

/* Cancels the statement if it may still be running. */
void sf_stop(SfStatement *statement);

/* Waits for the result, and gives it to the sink. */
bool sf_read(SfStatement *statement, RowSink *sink, const Task *task, Error *error);

/* From an entry of a result's "rowType". */
DataType sf_column_type(const json_t *column);

/* Decodes a cell. The value borrows from the cell or from `buffer`. Returns false if the cell is
 * not in its type's encoding. */
bool sf_decode(Value *out, GString *buffer, const json_t *cell, TypeKind kind, GTimeZone *zone);

bool sf_run(void *connection, const char *sql, RowSink *sink, const Task *task, Error *error);
bool sf_discover(Catalog *catalog, void *connection, const Task *task, Error *error);
