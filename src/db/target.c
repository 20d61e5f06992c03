#include "db/target.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>

static const struct {
    const char *schemes; /* the usual one first */
    const char *module;
    int port;
} ENGINES[] = {
    [ENGINE_SQLITE] = {"sqlite", NULL, 0},
    [ENGINE_DUCKDB] = {"duckdb", "duckdb", 0},
    [ENGINE_FILES] = {"files csv parquet", "duckdb", 0},
    [ENGINE_POSTGRES] = {"postgres postgresql", "postgres", 5432},
    [ENGINE_MYSQL] = {"mysql mariadb", "mysql", 3306},
    [ENGINE_TRINO] = {"trino", "trino", 8080},
    [ENGINE_SNOWFLAKE] = {"snowflake", "snowflake", 443},
};

const char *db_target_module(const DbTarget *target)
{
    return ENGINES[target->engine].module;
}

static const char *decode(Arena *arena, const char *start, const char *end)
{
    const char *decoded = arena_adopt(arena, g_uri_unescape_segment(start, end, NULL));
    return decoded ? decoded : arena_strndup(arena, start, (size_t)(end - start));
}

/* The "@" that ends the user and password. A raw password may hold any character, so this is the
 * last one, leaving aside those in the values of parameters. */
static const char *end_of_credentials(const char *authority)
{
    const char *found = NULL;
    for (const char *start = authority, *at; (at = strchr(start, '@')); start = at + 1) {
        g_autofree char *before = g_strndup(start, (size_t)(at - start));
        if (g_regex_match_simple("^[^/:?]*(:[0-9]+)?(/[^/?]*)?\\?[a-z_]+=", before, 0, 0))
            break;
        found = at;
    }
    return found;
}

/* `name` ends with its "=". */
static void take_secret_parameter(DbTarget *target, Arena *arena, GString *url, const char *name)
{
    const char *query = strchr(url->str, '?');
    for (const char *at = query; at; at = strchr(at + 1, '&')) {
        if (!g_str_has_prefix(at + 1, name))
            continue;
        const char *end = at + 1 + strcspn(at + 1, "&");
        target->password = decode(arena, at + 1 + strlen(name), end);
        g_string_erase(url, at - url->str + (*end != '\0'), end - at);
        return;
    }
}

static void parse_server_url(DbTarget *target, Arena *arena, const char *authority)
{
    const char *schemes = ENGINES[target->engine].schemes;
    GString *url = arena_string(arena);
    g_string_printf(url, "%.*s://", (int)strcspn(schemes, " "), schemes);
    const char *at = end_of_credentials(authority);
    if (at) {
        const char *colon = memchr(authority, ':', (size_t)(at - authority));
        g_string_append_uri_escaped(url, decode(arena, authority, colon ? colon : at), NULL, FALSE);
        target->password = colon ? decode(arena, colon + 1, at) : NULL;
    }
    g_string_append(url, at ? at : authority);
    take_secret_parameter(target, arena, url, "password=");
    take_secret_parameter(target, arena, url, "token=");
    take_secret_parameter(target, arena, url, "private_key_passphrase=");
    target->location = url->str;
}

/* A database file says what it is in its first bytes, whatever it is called. */
static DbEngine engine_of_path(const char *path)
{
    enum { DUCKDB_MARK_AT = 8 };
    char head[16] = "";
    g_autoptr(FILE) file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : NULL;
    if (file && fread(head, 1, sizeof head, file) == sizeof head) {
        if (memcmp(head, "SQLite format 3", sizeof head) == 0)
            return ENGINE_SQLITE;
        if (memcmp(head + DUCKDB_MARK_AT, "DUCK", strlen("DUCK")) == 0)
            return ENGINE_DUCKDB;
    }
    const char *extension = text_or(strrchr(path, '.'), "");
    if (g_file_test(path, G_FILE_TEST_IS_DIR) ||
        text_in_words(extension, ".csv .tsv .txt .gz .zst .parquet .xls .xlsx"))
        return ENGINE_FILES;
    return text_in_words(extension, ".duckdb .ddb") ? ENGINE_DUCKDB : ENGINE_SQLITE;
}

static bool engine_of_scheme(DbEngine *out, const char *scheme, Error *error)
{
    for (*out = 0; *out < G_N_ELEMENTS(ENGINES); ++*out)
        if (text_in_words(scheme, ENGINES[*out].schemes))
            return true;
    error_set(error, ERROR_CONFIG, "cannot connect to \"%s://\" databases", scheme);
    return error_hint(error,
                      "Give " DB_TARGET_FORMS ", as in trino://user@host:8080/catalog/schema.");
}

bool db_target_parse(DbTarget *out, Arena *arena, const char *text, const char *folder,
                     Error *error)
{
    *out = (DbTarget){.zone = "UTC"};
    const char *separator = strstr(text, "://");
    /* A scheme may name a Python driver too, as in postgresql+psycopg://. */
    if (separator &&
        !engine_of_scheme(&out->engine, arena_strndup(arena, text, strcspn(text, "+:")), error))
        return false;
    if (separator && !db_target_is_local(out)) {
        parse_server_url(out, arena, separator + strlen("://"));
        return true;
    }
    if (!separator && strstr(text, "password=")) {
        error_set(error, ERROR_CONFIG, "the database is given as keywords, not as a URL");
        return error_hint(error, "Write it as postgres://user@host:5432/database.");
    }
    /* As elsewhere, sqlite:///shop.db is relative and sqlite:////data/shop.db is absolute. */
    const char *path = separator ? separator + strlen("://") + (separator[3] == '/') : text;
    const char *base = folder ? arena_adopt(arena, g_canonicalize_filename(folder, NULL)) : NULL;
    if (g_str_has_prefix(path, "~/"))
        path = arena_printf(arena, "%s%s", g_get_home_dir(), path + 1);
    out->location = arena_adopt(arena, g_canonicalize_filename(path, base));
    out->engine = separator ? out->engine : engine_of_path(out->location);
    return true;
}

const char *db_address_parameter(const DbAddress *address, const char *name)
{
    return text_or(g_hash_table_lookup(address->parameters, name), NULL);
}

static bool check_parameters(Arena *arena, GHashTable *parameters, const char *known, Error *error)
{
    const char *all = arena_printf(arena, "user host port dbname database schema %s", known);
    GHashTableIter iterator;
    void *name = NULL;
    for (g_hash_table_iter_init(&iterator, parameters);
         g_hash_table_iter_next(&iterator, &name, NULL);) {
        if (!text_in_words(name, all)) {
            error_set(error, ERROR_CONFIG,
                      "the database's URL has a parameter that its engine does not take");
            return error_hint(error, "It takes: %s.", all);
        }
    }
    return true;
}

bool db_target_address(DbAddress *out, Arena *arena, const DbTarget *target, const char *known,
                       Error *error)
{
    GUri *uri = arena_defer(arena, (GDestroyNotify)g_uri_unref,
                            g_uri_parse(target->location, G_URI_FLAGS_ENCODED_QUERY, NULL));
    *out =
        (DbAddress){.parameters = uri ? g_uri_parse_params(text_or(g_uri_get_query(uri), ""), -1,
                                                           "&", G_URI_PARAMS_CASE_INSENSITIVE, NULL)
                                      : NULL};
    if (!arena_defer(arena, (GDestroyNotify)g_hash_table_unref, out->parameters)) {
        error_set(error, ERROR_CONFIG, "cannot read the database's URL");
        return error_hint(error, "Write it as scheme://user@host:port/database?name=value.");
    }
    const char *path = g_uri_get_path(uri) + (*g_uri_get_path(uri) == '/');
    size_t length = db_target_is_warehouse(target) ? strcspn(path, "/") : strlen(path);
    const char *port = db_address_parameter(out, "port");
    out->user = text_or(db_address_parameter(out, "user"), text_or(g_uri_get_userinfo(uri), NULL));
    out->host = text_or(db_address_parameter(out, "host"), text_or(g_uri_get_host(uri), NULL));
    out->port = port ? (int)g_ascii_strtoll(port, NULL, 10) : g_uri_get_port(uri);
    out->database = text_or(db_address_parameter(out, "dbname"),
                            text_or(db_address_parameter(out, "database"),
                                    text_or(arena_strndup(arena, path, length), NULL)));
    out->schema = text_or(db_address_parameter(out, "schema"),
                          text_or(path + length + (path[length] == '/'), NULL));
    return !known || check_parameters(arena, out->parameters, known, error);
}

const char *db_target_server(Arena *arena, const DbTarget *target)
{
    DbAddress address;
    if (!db_target_address(&address, arena, target, NULL, &(Error){0}))
        return target->location;
    const char *host = text_or(address.host, "/");
    bool is_local = *host == '/' || text_in_words(host, "localhost 127.0.0.1 ::1");
    return arena_printf(arena, "%s:%d/%s", is_local ? "" : host,
                        address.port < 0 ? ENGINES[target->engine].port : address.port,
                        text_or(address.database, ""));
}

bool db_target_same(const DbTarget *a, const DbTarget *b)
{
    if (a->engine != b->engine)
        return false;
    if (db_target_is_local(a))
        return file_is_same(a->location, b->location);
    g_autoptr(Arena) arena = arena_new();
    return text_equal_folded(db_target_server(arena, a), db_target_server(arena, b));
}

bool db_target_holds(const DbTarget *target, const char *path)
{
    g_autoptr(Arena) arena = arena_new();
    char *above =
        db_target_is_local(target) ? arena_defer(arena, free, realpath(path, NULL)) : NULL;
    for (; above && *above; *strrchr(above, '/') = '\0')
        if (file_is_same(above, target->location))
            return true;
    return false;
}

bool db_target_is_within(const DbTarget *a, const DbTarget *b)
{
    if (a->engine != b->engine || db_target_same(a, b))
        return false;
    if (a->engine != ENGINE_MYSQL)
        return a->engine == ENGINE_FILES && db_target_holds(b, a->location);
    g_autoptr(Arena) arena = arena_new();
    const char *server = db_target_server(arena, b);
    return g_str_has_suffix(server, "/") &&
           g_ascii_strncasecmp(db_target_server(arena, a), server, strlen(server)) == 0;
}

const char *db_target_title(Arena *arena, const DbTarget *target)
{
    bool is_local = db_target_is_local(target);
    char *whole =
        g_utf8_make_valid(is_local ? target->location : db_target_server(arena, target), -1);
    char *name = strrchr(arena_adopt(arena, whole), '/') + 1;
    name[strcspn(name, is_local ? "." : "?")] = '\0';
    return text_or(name, "default");
}
