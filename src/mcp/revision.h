/* The protocol's revisions. From 2026 each request states its own; before, "initialize" did. */
#pragma once

#include "mcp/server.h"

/* Newest first, as a new reference. */
json_t *revisions_supported(void);

/* What to answer "initialize" with, when it asks for `requested`, which may be NULL. */
const char *revision_to_offer(const char *requested);

bool revision_is_stateless(const json_t *message, const McpHeaders *headers);

/* Whether the message and its headers agree with each other and with a revision that we speak. */
McpFault revision_check(Arena *arena, const json_t *message, const McpHeaders *headers);
