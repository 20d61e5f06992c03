#include "store/identity.h"

#include "base/text.h"

#include <stdlib.h>

static const char *real_path(Arena *arena, const char *path)
{
    return text_or(arena_defer(arena, free, realpath(path, NULL)), path);
}

static const char *file_identity(Arena *arena, const char *location, const char *root)
{
    const char *path = real_path(arena, location);
    const char *prefix = root ? arena_printf(arena, "%s/", real_path(arena, root)) : "";
    return g_str_has_prefix(path, prefix) ? path + strlen(prefix) : path;
}

/* As libpq finds it: a parameter, then the URL's own part, then the environment. */
static const char *setting(GHashTable *parameters, const char *name, const char *in_url,
                           const char *variable)
{
    return text_or(g_hash_table_lookup(parameters, name),
                   text_or(in_url, text_or(g_getenv(variable), "")));
}

static const char *server_address(Arena *arena, const char *url)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED_QUERY, NULL);
    g_autoptr(GHashTable) parameters =
        uri ? g_uri_parse_params(text_or(g_uri_get_query(uri), ""), -1, "&", 0, NULL) : NULL;
    if (!parameters)
        return url;
    const char *host = setting(parameters, "host", g_uri_get_host(uri), "PGHOST");
    const char *port =
        g_uri_get_port(uri) < 0 ? "" : arena_printf(arena, "%d", g_uri_get_port(uri));
    return arena_printf(arena, "%s %s %s %s",
                        text_in_words(host, "localhost 127.0.0.1 ::1")
                            ? ""
                            : (char *)arena_adopt(arena, g_ascii_strdown(host, -1)),
                        text_or(setting(parameters, "port", port, "PGPORT"), "5432"),
                        setting(parameters, "hostaddr", NULL, "PGHOSTADDR"),
                        setting(parameters, "service", NULL, "PGSERVICE"));
}

const char *identity_of(Arena *arena, const DbTarget *target, const Catalog *catalog,
                        const char *root)
{
    if (db_target_is_local(target))
        return file_identity(arena, target->location, root);
    if (target->engine != ENGINE_POSTGRES)
        return arena_printf(arena, "%s %s\n%s\n%s", db_target_module(target),
                            db_target_server(arena, target), catalog->database,
                            text_join(arena, &catalog->search_path, "\n"));
    return arena_printf(arena, "%s\n%s\n%s", server_address(arena, target->location),
                        catalog->database, text_join(arena, &catalog->search_path, "\n"));
}
