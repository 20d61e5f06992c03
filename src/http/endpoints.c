#include "http/server_internal.h"

/* It touches nothing that could be slow, so it answers however busy the server is. */
static void health(Exchange *exchange)
{
    bool is_draining = atomic_load(&exchange->server->is_draining);
    g_string_append_printf(exchange_respond(exchange, is_draining ? 503 : 200, "application/json"),
                           "{\"status\":\"%s\"}", is_draining ? "stopping" : "ok");
}

static const Endpoint OWN[] = {
    {"GET", "/health", health, .permission = PERMISSION_NOBODY},
    {"POST", "/mcp", mcp_endpoint_handle, .permission = PERMISSION_USER},
    {"GET", "/metrics", meters_handle, .permission = PERMISSION_ADMIN},
    {"GET", "/openapi.json", openapi_handle, .permission = PERMISSION_NOBODY},
    {"GET", API_PREFIX "/openapi.json", openapi_handle, .permission = PERMISSION_NOBODY},
    {"GET", "/setup", setup_page_show, .permission = PERMISSION_NOBODY},
    {"POST", "/setup", setup_page_submit, .permission = PERMISSION_NOBODY},
};

Endpoints endpoints_all(Arena *arena)
{
    Endpoints all = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(OWN); i++)
        VEC_PUSH(arena, &all, OWN[i]);
    EACH_OPERATION (operation) {
        const char *space = operation->route ? strchr(operation->route, ' ') : NULL;
        if (space)
            VEC_PUSH(arena, &all,
                     (Endpoint){
                         arena_strndup(arena, operation->route, (size_t)(space - operation->route)),
                         arena_printf(arena, API_PREFIX "%s", space + 1), rest_handle,
                         operation->permission, operation});
    }
    return all;
}

static bool take_segment(json_t *arguments, const char *name, size_t name_length, const char *text,
                         size_t length)
{
    g_autofree char *key = g_strndup(name, name_length);
    g_autofree char *value = g_uri_unescape_segment(text, text + length, NULL);
    if (!length || !value || !g_utf8_validate(value, -1, NULL))
        return false;
    if (arguments)
        json_object_set_new(arguments, key, json_string(value));
    return true;
}

/* A slash at the end makes no difference. `arguments` may be NULL. */
static bool fits(json_t *arguments, const char *pattern, const char *path)
{
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        size_t name_length = strcspn(++pattern, "}");
        size_t length = strcspn(path, "/");
        if (!take_segment(arguments, pattern, name_length, path, length))
            return false;
        pattern += name_length + 1;
        path += length;
    }
    return !path[*path == '/'];
}

StringList endpoints_match(Exchange *exchange)
{
    const Endpoints *all = &exchange->server->endpoints;
    const char *method = text_equal(exchange->wire.method, "HEAD") ? "GET" : exchange->wire.method;
    StringList methods = {0};
    for (const Endpoint *endpoint = all->items; endpoint < all->items + all->count; endpoint++) {
        if (!fits(NULL, endpoint->path, exchange->path))
            continue;
        VEC_PUSH(exchange->wire.arena, &methods, endpoint->method);
        /* A path that is spelt out wins over one with a name in its place. */
        if (text_equal(endpoint->method, method) &&
            (!exchange->endpoint || !strchr(endpoint->path, '{')))
            exchange->endpoint = endpoint;
    }
    if (exchange->endpoint)
        fits(exchange->arguments, exchange->endpoint->path, exchange->path);
    return methods;
}
