#include "mcp/revision.h"

static const char *const REVISIONS[] = {"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26",
                                        "2024-11-05"};
enum { NEWEST_WITH_HANDSHAKE = 1 };

static const char VERSION_KEY[] = "io.modelcontextprotocol/protocolVersion";
static const char CAPABILITIES_KEY[] = "io.modelcontextprotocol/clientCapabilities";

json_t *revisions_supported(void)
{
    return json_from_strings(&(StringList){(const char **)REVISIONS, G_N_ELEMENTS(REVISIONS), 0});
}

static bool is_among(const char *revision, size_t first)
{
    for (size_t i = first; i < G_N_ELEMENTS(REVISIONS); i++)
        if (text_equal(revision, REVISIONS[i]))
            return true;
    return false;
}

const char *revision_to_offer(const char *requested)
{
    return is_among(requested, NEWEST_WITH_HANDSHAKE) ? requested
                                                      : REVISIONS[NEWEST_WITH_HANDSHAKE];
}

static const json_t *meta_of(const json_t *message)
{
    return json_object_get(json_object_get(message, "params"), "_meta");
}

bool revision_is_stateless(const json_t *message, const McpHeaders *headers)
{
    const char *method = json_get_text(message, "method");
    if (json_object_get(meta_of(message), VERSION_KEY) || text_equal(method, "server/discover"))
        return true;
    return headers && text_equal(headers->version, REVISIONS[0]);
}

static McpFault unsupported(Arena *arena, const char *requested)
{
    return (McpFault){
        MCP_UNSUPPORTED_VERSION, "Unsupported protocol version",
        .data = json_adopt(arena, json_pack("{so, ss}", "supported", revisions_supported(),
                                            "requested", requested))};
}

/* A value that a header cannot hold as it is comes as =?base64?…?=. */
static const char *decoded(Arena *arena, const char *value)
{
    static const char opening[] = "=?base64?";
    if (!value || !g_str_has_prefix(value, opening) ||
        !g_str_has_suffix(value + strlen(opening), "?="))
        return value;
    gsize size = 0;
    const guchar *bytes = arena_adopt(arena, g_base64_decode(value + strlen(opening), &size));
    return memchr(bytes, '\0', size) ? NULL : arena_strndup(arena, (const char *)bytes, size);
}

static McpFault check_header(Arena *arena, const char *header, const char *sent,
                             const char *in_body)
{
    if (!in_body || text_equal(sent, in_body))
        return (McpFault){0};
    return (McpFault){MCP_HEADER_MISMATCH,
                      .message = arena_printf(arena, "The %s header %s", header,
                                              sent ? "differs from the body" : "is missing")};
}

static McpFault check_routing_headers(Arena *arena, const json_t *message,
                                      const McpHeaders *headers)
{
    const char *method = json_get_text(message, "method");
    McpFault fault = check_header(arena, "Mcp-Method", headers->method, method);
    if (fault.code || !text_in_words(method, "tools/call prompts/get resources/read"))
        return fault;
    const char *key = text_equal(method, "resources/read") ? "uri" : "name";
    return check_header(arena, "Mcp-Name", decoded(arena, headers->name),
                        json_get_text(json_object_get(message, "params"), key));
}

McpFault revision_check(Arena *arena, const json_t *message, const McpHeaders *headers)
{
    if (!revision_is_stateless(message, headers))
        return headers && headers->version && !is_among(headers->version, 0)
                   ? unsupported(arena, headers->version)
                   : (McpFault){0};
    if (!json_object_get(message, "id"))
        return (McpFault){0};
    const char *version = json_get_text(meta_of(message), VERSION_KEY);
    if (!version || !json_is_object(json_object_get(meta_of(message), CAPABILITIES_KEY)))
        return (McpFault){MCP_INVALID_PARAMS,
                          .message = arena_printf(arena, "params._meta needs %s and %s",
                                                  VERSION_KEY, CAPABILITIES_KEY),
                          .is_in_envelope = true};
    McpFault fault = headers
                         ? check_header(arena, "MCP-Protocol-Version", headers->version, version)
                         : (McpFault){0};
    if (!fault.code && !is_among(version, 0))
        return unsupported(arena, version);
    return fault.code || !headers ? fault : check_routing_headers(arena, message, headers);
}
