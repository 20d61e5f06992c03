/* The page behind the link that a first start prints: a form over the operation "auth setup". */
#include "http/server_internal.h"

#include "base/embedded.h"

static void show(Exchange *exchange, unsigned status, const char *message, bool has_form)
{
    Arena *arena = exchange->wire.arena;
    exchange_add_header(exchange, "Content-Security-Policy",
                        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; "
                        "frame-ancestors 'none'");
    exchange_add_header(exchange, "Referrer-Policy", "same-origin");
    g_string_append(exchange_respond(exchange, status, "text/html; charset=utf-8"),
                    embedded_fill(arena, "http/setup_page.txt", "message",
                                  arena_adopt(arena, g_markup_escape_text(message, -1)), "hidden",
                                  has_form ? "" : "hidden", NULL));
}

void setup_page_show(Exchange *exchange)
{
    show(exchange, 200, "Choose a name and a password for the first admin. This link works once.",
         true);
}

static void submit(Exchange *exchange)
{
    Error *error = &exchange->reply.error;
    Call call = rest_call(exchange);
    if (rest_add_fields(exchange, exchange->query, error) &&
        rest_add_fields(exchange, exchange->body->str, error))
        exchange->reply = remote_call(exchange->operation, &call);
    bool is_done = error->code == ERROR_NONE;
    show(exchange, rest_status(&exchange->reply),
         is_done
             ? "The admin has been created. Sign in with POST /api/v1/auth/login, or make an API "
               "token with: querent user token NAME"
             : arena_printf(call.task.arena, "That did not work: %s. %s", error->message,
                            error->hint),
         !is_done);
}

void setup_page_submit(Exchange *exchange)
{
    exchange->operation = operation_named("auth setup");
    exchange_defer(exchange, submit);
}
