#include "mcp/clients.h"

#include "base/text.h"

#include <stdlib.h>

typedef struct {
    const char *name, *place;
    const char *key; /* of the servers in a JSON file; NULL for TOML */
    bool names_transport;
} Client;

static const Client CLIENTS[] = {
    {"claude-desktop", "claude_desktop_config.json (Settings, Developer, Edit Config)",
     "mcpServers", false},
    {"claude-code", ".mcp.json in your project", "mcpServers", true},
    {"cursor", "~/.cursor/mcp.json, or .cursor/mcp.json in your project", "mcpServers", true},
    {"vscode", ".vscode/mcp.json in your project", "servers", true},
    {"windsurf", "~/.codeium/windsurf/mcp_config.json", "mcpServers", false},
    {"gemini", "~/.gemini/settings.json", "mcpServers", false},
    {"codex", "~/.codex/config.toml", NULL, false},
};

/* "VS Code" and "vscode" are one, and "claude" is the first that starts so. */
static const Client *find_client(Arena *arena, const char *name, Error *error)
{
    StringList words = text_words(arena, name);
    StringList names = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(CLIENTS); i++) {
        const char *known = CLIENTS[i].name;
        if (text_equal(known, text_join(arena, &words, "")) ||
            g_str_has_prefix(arena_printf(arena, "%s-", known),
                             arena_printf(arena, "%s-", text_join(arena, &words, "-"))))
            return &CLIENTS[i];
        VEC_PUSH(arena, &names, known);
    }
    error_set(error, ERROR_USAGE, "unknown client \"%s\"", name);
    error_hint(error, "The clients are %s.", text_join(arena, &names, ", "));
    return NULL;
}

static const char *as_json(Arena *arena, const Client *client, json_t *server)
{
    json_t *file = json_adopt(arena, json_pack("{s{sO}}", client->key, "querent", server));
    return arena_printf(arena, "%s\n",
                        (char *)arena_defer(arena, free, json_dumps(file, JSON_INDENT(2))));
}

/* JSON's strings and arrays are TOML's too. */
static const char *as_toml(Arena *arena, json_t *server)
{
    GString *text = arena_string(arena);
    g_string_printf(text, "[mcp_servers.querent]\ncommand = %s\nargs = %s\n",
                    json_text(arena, json_object_get(server, "command")),
                    json_text(arena, json_object_get(server, "args")));
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(server, "env"), name, value)
        g_string_append_printf(text, "env.%s = %s\n", name, json_text(arena, value));
    return text->str;
}

json_t *mcp_client_config(Arena *arena, const char *client_name, const StringList *command,
                          json_t *environment, Error *error)
{
    const Client *client = find_client(arena, client_name, error);
    if (!client)
        return NULL;
    StringList arguments = {command->items + 1, command->count - 1, 0};
    json_t *server = json_adopt(
        arena, json_pack("{ss*, ss, so, sO*}", "type", client->names_transport ? "stdio" : NULL,
                         "command", command->items[0], "args", json_from_strings(&arguments), "env",
                         json_object_size(environment) ? environment : NULL));
    const char *advice =
        arena_printf(arena, "Merge this into %s, and restart the client.", client->place);
    return json_adopt(
        arena, json_pack("{ss, ss}", "text",
                         client->key ? as_json(arena, client, server) : as_toml(arena, server),
                         "message", advice));
}
