#include "db/trino/trino.h"

#include "base/text.h"

enum { HTTP_PORT = 8080, HTTPS_PORT = 443 };

#define URL_FORM "trino://user@host:8080/catalog/schema"

static bool is_one_of(const DbAddress *address, const char *parameter, const char *words,
                      Error *error)
{
    const char *value = db_address_parameter(address, parameter);
    if (!value || text_in_words(value, words))
        return true;
    error_set(error, ERROR_CONFIG, "cannot read the URL's \"%s\" parameter", parameter);
    return error_hint(error, "It takes one of: %s.", words);
}

static bool read_address(DbAddress *out, Arena *arena, const DbTarget *target, Error *error)
{
    if (!db_target_address(out, arena, target, "ssl auth schemas", error) ||
        !is_one_of(out, "ssl", "true false", error) ||
        !is_one_of(out, "auth", "password token", error))
        return false;
    if (out->host && out->database)
        return true;
    error_set(error, ERROR_CONFIG, "the Trino URL names no %s", out->host ? "catalog" : "host");
    return error_hint(error, "Write it as " URL_FORM ".");
}

static bool locate(TrinoConnection *connection, const DbAddress *address, bool has_secret,
                   Error *error)
{
    const char *ssl = db_address_parameter(address, "ssl");
    bool is_secure = ssl ? text_equal_folded(ssl, "true") : address->port == HTTPS_PORT;
    int usual_port = is_secure ? HTTPS_PORT : HTTP_PORT;
    connection->origin = web_origin(connection->arena, is_secure, address->host,
                                    address->port < 0 ? usual_port : address->port);
    connection->service = arena_printf(connection->arena, "Trino at %s", connection->origin);
    if (is_secure || !has_secret || web_is_loopback(address->host))
        return true;
    error_set(error, ERROR_CONFIG, "cannot send a password or token to Trino without TLS");
    return error_hint(error, "Add ?ssl=true to the URL, or give no password.");
}

/* Trino keeps every name in lower case. */
static const char *folded(Arena *arena, const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return arena_adopt(arena, g_utf8_strdown(g_strstrip(valid), -1));
}

static void choose_schemas(TrinoConnection *connection, const DbAddress *address)
{
    Arena *arena = connection->arena;
    connection->catalog = folded(arena, address->database);
    if (address->schema) {
        connection->schema = folded(arena, address->schema);
        VEC_PUSH(arena, &connection->schemas, connection->schema);
    }
    g_auto(GStrv) others =
        g_strsplit(text_or(db_address_parameter(address, "schemas"), ""), ",", -1);
    for (char **other = others; *other; other++) {
        const char *schema = folded(arena, *other);
        if (*schema && !text_list_has(&connection->schemas, schema))
            VEC_PUSH(arena, &connection->schemas, schema);
    }
}

static void add_header(TrinoConnection *connection, const char *name, const char *value)
{
    VEC_PUSH(connection->arena, &connection->headers,
             arena_printf(connection->arena, "%s: %s", name, value));
}

static bool is_token(const DbAddress *address, const char *secret)
{
    const char *auth = db_address_parameter(address, "auth");
    if (auth)
        return text_equal_folded(auth, "token");
    return !address->user || g_regex_match_simple("^eyJ[\\w-]+\\.[\\w-]+\\.[\\w-]+$", secret, 0, 0);
}

static void add_identity(TrinoConnection *connection, const DbAddress *address, const char *secret)
{
    Arena *arena = connection->arena;
    const char *user = text_or(address->user, g_get_user_name());
    if (!secret) {
        add_header(connection, "X-Trino-User", user);
    } else if (is_token(address, secret)) {
        add_header(connection, "Authorization", arena_printf(arena, "Bearer %s", secret));
        if (address->user)
            add_header(connection, "X-Trino-User", user);
    } else {
        /* The server may map the name that signs in to another, so the session's is left to it. */
        const char *pair = arena_printf(arena, "%s:%s", user, secret);
        g_autofree char *encoded = g_base64_encode((const guchar *)pair, strlen(pair));
        add_header(connection, "Authorization", arena_printf(arena, "Basic %s", encoded));
    }
}

static void add_session(TrinoConnection *connection, const char *zone)
{
    add_header(connection, "Content-Type", "text/plain; charset=utf-8");
    add_header(connection, "X-Trino-Source", "querent");
    /* Without this, every time is rounded to milliseconds. */
    add_header(connection, "X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME");
    add_header(connection, "X-Trino-Language", "en-US");
    add_header(connection, "X-Trino-Time-Zone", zone);
    add_header(connection, "X-Trino-Catalog", connection->catalog);
    if (trino_fits_header(connection->schema))
        add_header(connection, "X-Trino-Schema", connection->schema);
}

/* Sends nothing: the first statement finds out whether the server is there. */
static void *open_connection(const DbTarget *target, G_GNUC_UNUSED const Task *task, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    TrinoConnection *connection = ARENA_NEW(arena, TrinoConnection);
    *connection = (TrinoConnection){.arena = arena, .may_limit_time = true};
    const char *secret = text_or(target->password, NULL);
    DbAddress address;
    if (!read_address(&address, arena, target, error) ||
        !locate(connection, &address, secret != NULL, error))
        return NULL;
    connection->zone = arena_defer(arena, (GDestroyNotify)g_time_zone_unref,
                                   g_time_zone_new_identifier(target->zone));
    if (!connection->zone) {
        error_set(error, ERROR_CONFIG, "unknown time zone \"%s\"", target->zone);
        error_hint(error, "Give a name such as Europe/Paris.");
        return NULL;
    }
    choose_schemas(connection, &address);
    add_identity(connection, &address, secret);
    add_session(connection, target->zone);
    connection->client = arena_defer(arena, (GDestroyNotify)http_client_free, http_client_new());
    connection->arena = g_steal_pointer(&arena);
    return connection;
}

static void close_connection(void *opaque)
{
    TrinoConnection *connection = opaque;
    trino_end_transaction(connection);
    arena_free(connection->arena);
}

static bool is_usable(G_GNUC_UNUSED void *connection)
{
    return true;
}

static void hold_snapshot(void *connection)
{
    ((TrinoConnection *)connection)->holds_snapshot = true;
}

const DbDriver querent_trino = {.dialect = &SQL_TRINO,
                                .open = open_connection,
                                .close = close_connection,
                                .is_usable = is_usable,
                                .discover = trino_discover,
                                .run = trino_run,
                                .hold_snapshot = hold_snapshot};
