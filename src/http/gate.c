#include "http/server_internal.h"

#include "account/access.h"

/* The site that an Origin or a setting names, as "https://example.com:8443"; or NULL. */
static const char *site_of(Arena *arena, const char *text)
{
    g_autoptr(GUri) uri = g_uri_parse(text, G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
    if (!uri || text_is_empty(g_uri_get_host(uri)) || g_uri_get_userinfo(uri) ||
        strlen(g_uri_get_path(uri)) > 1 || strchr(text, '*'))
        return NULL;
    return arena_adopt(arena, g_uri_join(0, g_uri_get_scheme(uri), NULL, g_uri_get_host(uri),
                                         g_uri_get_port(uri), "", NULL, NULL));
}

static const char *host_name(Arena *arena, const char *authority)
{
    char *host = NULL;
    g_uri_split_network(arena_printf(arena, "http://%s", authority), 0, NULL, &host, NULL, NULL);
    return arena_adopt(arena, host);
}

bool gate_check_settings(const ServerSettings *settings, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    VEC_EACH (origin, settings->origins) {
        if (!site_of(arena, origin)) {
            error_set(error, ERROR_USAGE, "\"%s\" is not an origin", origin);
            return error_hint(error, "Name each site in full, as in https://app.example.com.");
        }
    }
    VEC_EACH (host, settings->hosts) {
        if (!host_name(arena, host) || strpbrk(host, "/*")) {
            error_set(error, ERROR_USAGE, "\"%s\" is not a host's name", host);
            return error_hint(error, "Give each name alone, as in querent.example.com.");
        }
    }
    return true;
}

/* Another site can point a name of its own at this machine, and so pass for it in a browser. It
 * cannot do that with an address. */
static bool is_our_host(Arena *arena, const ServerSettings *settings, const char *header)
{
    const char *name = header && !strpbrk(header, "@/?#") ? host_name(arena, header) : NULL;
    if (!name)
        return false;
    VEC_EACH (host, settings->hosts)
        if (text_equal_folded(name, host_name(arena, host)))
            return true;
    return g_hostname_is_ip_address(name) || text_equal_folded(name, "localhost") ||
           text_equal_folded(name, settings->host);
}

static bool is_listed(Arena *arena, const ServerSettings *settings, const char *origin)
{
    VEC_EACH (allowed, settings->origins)
        if (text_equal_folded(site_of(arena, origin), site_of(arena, allowed)))
            return true;
    return false;
}

static void share_with(Exchange *exchange, const char *origin)
{
    exchange_add_header(exchange, "Access-Control-Allow-Origin", origin);
    exchange_add_header(exchange, "Access-Control-Expose-Headers",
                        "Retry-After, X-Request-Id, Mcp-Session-Id, WWW-Authenticate");
    exchange_add_header(exchange, "Vary", "Origin");
    if (!text_equal(exchange->wire.method, "OPTIONS"))
        return;
    exchange_add_header(exchange, "Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE");
    exchange_add_header(exchange, "Access-Control-Allow-Headers",
                        "Authorization, Content-Type, MCP-Protocol-Version, Mcp-Method, Mcp-Name, "
                        "Mcp-Session-Id");
    exchange_add_header(exchange, "Access-Control-Max-Age", "600");
}

static bool refuse_site(Exchange *exchange, const char *header, const char *option)
{
    Error error;
    error_set(&error, ERROR_FORBIDDEN, "the %s header is not one that this server allows", header);
    error_hint(&error, "Whoever runs the server can allow it with %s.", option);
    exchange_refuse(exchange, 0, &error);
    return false;
}

bool gate_admit_site(Exchange *exchange)
{
    Arena *arena = exchange->wire.arena;
    const ServerSettings *settings = &exchange->server->settings;
    const char *host = exchange_header(exchange, "Host");
    const char *origin = exchange_header(exchange, "Origin");
    if (!is_our_host(arena, settings, host))
        return refuse_site(exchange, "Host", "--allow-host");
    const char *authority = origin ? strstr(origin, "://") : NULL;
    if (!origin || (authority && text_equal_folded(authority + strlen("://"), host)))
        return true;
    if (!is_listed(arena, settings, origin))
        return refuse_site(exchange, "Origin", "--allow-origin");
    share_with(exchange, origin);
    return true;
}

/* A proxy adds the address that it saw after any that the client claimed. */
static const char *address_of(const Exchange *exchange)
{
    static const char name[] = "X-Forwarded-For:";
    const char *address = exchange->wire.address;
    VEC_EACH (line, exchange->wire.headers) {
        if (!exchange->server->settings.trusts_proxy ||
            g_ascii_strncasecmp(line, name, strlen(name)) != 0)
            continue;
        const char *comma = strrchr(line, ',');
        const char *last = comma ? comma + 1 : line + strlen(name);
        last += strspn(last, " \t");
        address = g_hostname_is_ip_address(last) ? last : exchange->wire.address;
    }
    return address;
}

static const char *bearer_token(const Exchange *exchange)
{
    static const char scheme[] = "Bearer ";
    const char *header = exchange_header(exchange, "Authorization");
    if (!header || g_ascii_strncasecmp(header, scheme, strlen(scheme)) != 0)
        return NULL;
    return header + strlen(scheme) + strspn(header + strlen(scheme), " ");
}

bool gate_admit_caller(Exchange *exchange)
{
    Permission needed = exchange->endpoint->permission;
    const char *token = needed > PERMISSION_NOBODY ? bearer_token(exchange) : NULL;
    Task task = {.arena = exchange->wire.arena, .cancelled = &exchange->server->is_stopping};
    Error error;
    bool is_admitted = (!token || access_identify(&exchange->caller, &task, exchange->server->store,
                                                  token, &error)) &&
                       caller_has(&exchange->caller, needed, &error);
    exchange->caller.address = address_of(exchange);
    if (!is_admitted)
        exchange_refuse(exchange, 0, &error);
    return is_admitted;
}
