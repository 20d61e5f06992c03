#include "db/target.h"

#include "base/file.h"
#include "base/text.h"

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

static void take_password_parameter(DbTarget *target, Arena *arena, GString *url)
{
    const char *query = strchr(url->str, '?');
    for (const char *at = query; at; at = strchr(at + 1, '&')) {
        if (!g_str_has_prefix(at + 1, "password="))
            continue;
        const char *end = at + 1 + strcspn(at + 1, "&");
        target->password = decode(arena, at + strlen("&password="), end);
        g_string_erase(url, at - url->str + (*end != '\0'), end - at);
        return;
    }
}

static void parse_server_url(DbTarget *target, Arena *arena, const char *authority)
{
    GString *url = g_string_append(arena_string(arena), "postgres://");
    const char *at = end_of_credentials(authority);
    if (at) {
        const char *colon = memchr(authority, ':', (size_t)(at - authority));
        g_string_append_uri_escaped(url, decode(arena, authority, colon ? colon : at), NULL, FALSE);
        target->password = colon ? decode(arena, colon + 1, at) : NULL;
    }
    g_string_append(url, at ? at : authority);
    take_password_parameter(target, arena, url);
    target->engine = ENGINE_POSTGRES;
    target->location = url->str;
}

bool db_target_parse(DbTarget *out, Arena *arena, const char *text, const char *folder,
                     Error *error)
{
    *out = (DbTarget){.engine = ENGINE_SQLITE, .zone = "UTC"};
    const char *separator = strstr(text, "://");
    /* A scheme may name a Python driver too, as in postgresql+psycopg://. */
    const char *scheme = separator ? arena_strndup(arena, text, strcspn(text, "+:")) : "sqlite";
    if (separator && text_in_words(scheme, "postgres postgresql")) {
        parse_server_url(out, arena, separator + strlen("://"));
        return true;
    }
    if (!text_equal_folded(scheme, "sqlite")) {
        error_set(error, ERROR_CONFIG, "cannot connect to \"%s://\" databases", scheme);
        return error_hint(error, "Give the path of a SQLite file, or a postgres:// URL.");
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
    return true;
}

static char *server_identity(const char *url)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED_QUERY, NULL);
    g_autoptr(GHashTable) parameters =
        uri ? g_uri_parse_params(text_or(g_uri_get_query(uri), ""), -1, "&", 0, NULL) : NULL;
    if (!parameters)
        return g_strdup(url);
    const char *host =
        text_or(g_hash_table_lookup(parameters, "host"), text_or(g_uri_get_host(uri), "/"));
    const char *port = g_hash_table_lookup(parameters, "port");
    const char *path = g_uri_get_path(uri);
    int64_t number = port ? g_ascii_strtoll(port, NULL, 10) : g_uri_get_port(uri);
    bool is_local = *host == '/' || text_in_words(host, "localhost 127.0.0.1 ::1");
    return g_strdup_printf(
        "%s:%" G_GINT64_FORMAT "/%s", is_local ? "" : host, number < 0 ? 5432 : number,
        text_or(g_hash_table_lookup(parameters, "dbname"), path + (*path == '/')));
}

bool db_target_same(const DbTarget *a, const DbTarget *b)
{
    if (a->engine != b->engine)
        return false;
    if (a->engine == ENGINE_SQLITE)
        return file_is_same(a->location, b->location);
    g_autofree char *one = server_identity(a->location);
    g_autofree char *other = server_identity(b->location);
    return text_equal_folded(one, other);
}

const char *db_target_title(Arena *arena, const DbTarget *target)
{
    bool is_file = target->engine == ENGINE_SQLITE;
    char *whole =
        is_file ? g_utf8_make_valid(target->location, -1) : server_identity(target->location);
    char *name = strrchr(arena_adopt(arena, whole), '/') + 1;
    name[strcspn(name, is_file ? "." : "?")] = '\0';
    return text_or(name, "default");
}
