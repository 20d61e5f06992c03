/* Turns a URL into what each statement must carry. Opening a connection sends nothing. */
#include "db/snowflake/snowflake.h"

#include "base/text.h"

static const char PARAMETERS[] = "account warehouse role authenticator private_key_path query_tag";
static const char URL_HINT[] = "Write the URL as snowflake://USER@ORG-ACCOUNT/DATABASE/SCHEMA.";

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_DOLLAR_ENDONLY, 0);
}

/* The API takes exact names, but people write them as they would in SQL. */
static const char *exact_name(Arena *arena, const char *name)
{
    if (!name)
        return NULL;
    if (matches("^[a-z_][a-z0-9_$]*$", name))
        return arena_adopt(arena, g_ascii_strup(name, -1));
    if (!matches("^\".+\"$", name))
        return name;
    GString *inner = g_string_append_len(arena_string(arena), name + 1, (gssize)strlen(name) - 2);
    g_string_replace(inner, "\"\"", "\"", 0);
    return inner->str;
}

static const char *host_of_account(Arena *arena, const char *account)
{
    /* An underscore is not valid in a host's name, so Snowflake serves both spellings. */
    const char *host = g_strdelimit(arena_strdup(arena, account), "_", '-');
    if (matches("\\.snowflakecomputing\\.(com|cn)$", host))
        return host;
    return arena_printf(arena, "%s.snowflakecomputing.%s", host,
                        matches("\\.cn-", host) ? "cn" : "com");
}

/* The URL's host is the account, unless a parameter gives that. */
static bool locate(SfConnection *connection, const char **account, const DbAddress *address,
                   Error *error)
{
    Arena *arena = connection->arena;
    const char *named = db_address_parameter(address, "account");
    *account = text_or(named, address->host);
    bool is_loopback = address->host && web_is_loopback(address->host);
    if (!*account || (!is_loopback && !matches("^[a-z0-9][a-z0-9_.-]*$", *account))) {
        error_set(error, ERROR_CONFIG, "the connection does not give a Snowflake account");
        return error_hint(error, "%s The account is an identifier, without https://.", URL_HINT);
    }
    const char *host =
        address->host && (named || is_loopback) ? address->host : host_of_account(arena, *account);
    connection->service = arena_printf(arena, "Snowflake at %s", host);
    connection->statements = arena_printf(arena, "%s/api/v2/statements",
                                          web_origin(arena, !is_loopback, host, address->port));
    return true;
}

static bool read_context(SfConnection *connection, const DbAddress *address, const char *zone,
                         Error *error)
{
    Arena *arena = connection->arena;
    connection->database = exact_name(arena, address->database);
    connection->schema = exact_name(arena, address->schema);
    connection->warehouse = exact_name(arena, db_address_parameter(address, "warehouse"));
    connection->role = exact_name(arena, db_address_parameter(address, "role"));
    connection->query_tag = text_or(db_address_parameter(address, "query_tag"), "querent");
    connection->zone =
        arena_defer(arena, (GDestroyNotify)g_time_zone_unref, g_time_zone_new_identifier(zone));
    if (!connection->zone)
        return error_set(error, ERROR_CONFIG, "unknown time zone \"%s\"", zone);
    if (connection->database)
        return true;
    error_set(error, ERROR_CONFIG, "the connection does not name a Snowflake database");
    return error_hint(error, URL_HINT);
}

static void *open_connection(const DbTarget *target, G_GNUC_UNUSED const Task *task, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    SfConnection *connection = ARENA_NEW(arena, SfConnection);
    connection->arena = arena;
    DbAddress address;
    const char *account = NULL;
    if (!db_target_address(&address, arena, target, PARAMETERS, error) ||
        !locate(connection, &account, &address, error) ||
        !read_context(connection, &address, target->zone, error))
        return NULL;
    connection->credentials = sf_credentials_new(arena, &address, account, target->password, error);
    if (!connection->credentials)
        return NULL;
    connection->client = arena_defer(arena, (GDestroyNotify)http_client_free, http_client_new());
    connection->arena = g_steal_pointer(&arena);
    return connection;
}

static void close_connection(void *connection)
{
    arena_free(((SfConnection *)connection)->arena);
}

static bool is_usable(G_GNUC_UNUSED void *connection)
{
    return true;
}

/* No transaction outlasts a request, so each query sees the data as it is then. */
static void hold_snapshot(G_GNUC_UNUSED void *connection)
{
}

const DbDriver querent_snowflake = {
    .dialect = &SQL_SNOWFLAKE,
    .open = open_connection,
    .close = close_connection,
    .is_usable = is_usable,
    .discover = sf_discover,
    .run = sf_run,
    .hold_snapshot = hold_snapshot,
};
