#include "base/error.h"

#include <stdarg.h>

static const struct {
    const char *name;
    ExitStatus exit_status;
} CODES[] = {
    [ERROR_NONE] = {"none", EXIT_DONE},
    [ERROR_SYNTAX] = {"syntax", EXIT_REFUSED},
    [ERROR_WRITE] = {"write", EXIT_REFUSED},
    [ERROR_MULTIPLE_STATEMENTS] = {"multiple_statements", EXIT_REFUSED},
    [ERROR_FUNCTION] = {"function", EXIT_REFUSED},
    [ERROR_SCOPE] = {"scope", EXIT_REFUSED},
    [ERROR_SENSITIVE] = {"sensitive", EXIT_REFUSED},
    [ERROR_UNKNOWN_NAME] = {"unknown_name", EXIT_REFUSED},
    [ERROR_JOIN] = {"join", EXIT_REFUSED},
    [ERROR_LIMIT] = {"limit", EXIT_REFUSED},
    [ERROR_METRIC] = {"metric", EXIT_REFUSED},
    [ERROR_DECLINED] = {"declined", EXIT_REFUSED},
    [ERROR_NEEDS_MODEL] = {"needs_model", EXIT_REFUSED},
    [ERROR_FINDING] = {"finding", EXIT_REFUSED},
    [ERROR_UNCERTAIN] = {"low_confidence", EXIT_REFUSED},
    [ERROR_USAGE] = {"usage", EXIT_USAGE},
    [ERROR_CONFIG] = {"config", EXIT_CONFIG},
    [ERROR_NOT_FOUND] = {"not_found", EXIT_USAGE},
    [ERROR_CONFLICT] = {"conflict", EXIT_USAGE},
    [ERROR_UNAUTHENTICATED] = {"unauthenticated", EXIT_USAGE},
    [ERROR_FORBIDDEN] = {"forbidden", EXIT_USAGE},
    [ERROR_THROTTLED] = {"throttled", EXIT_FAILED},
    [ERROR_BUSY] = {"busy", EXIT_FAILED},
    [ERROR_CONNECTION] = {"connection", EXIT_FAILED},
    [ERROR_DATABASE] = {"database", EXIT_FAILED},
    [ERROR_TIMEOUT] = {"timeout", EXIT_FAILED},
    [ERROR_CANCELLED] = {"cancelled", EXIT_FAILED},
    [ERROR_BUDGET] = {"budget", EXIT_FAILED},
    [ERROR_IO] = {"io", EXIT_FAILED},
    [ERROR_MODEL_UNAVAILABLE] = {"model_unavailable", EXIT_FAILED},
    [ERROR_MODEL_AUTH] = {"model_auth", EXIT_FAILED},
    [ERROR_MODEL_QUOTA] = {"model_quota", EXIT_FAILED},
    [ERROR_MODEL_RATE_LIMIT] = {"model_rate_limit", EXIT_FAILED},
    [ERROR_MODEL_NOT_FOUND] = {"model_not_found", EXIT_FAILED},
    [ERROR_MODEL_CONTEXT] = {"model_context", EXIT_FAILED},
    [ERROR_MODEL_REQUEST] = {"model_request", EXIT_FAILED},
    [ERROR_MODEL_REFUSAL] = {"model_refusal", EXIT_FAILED},
    [ERROR_MODEL_TRUNCATED] = {"model_truncated", EXIT_FAILED},
    [ERROR_MODEL_REPLY] = {"model_reply", EXIT_FAILED},
};

/* Text from engines and providers may be invalid or too long; the buffer ends up as UTF-8. */
G_GNUC_PRINTF(3, 0)
static void format_into(char *buffer, size_t size, const char *format, va_list arguments)
{
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    g_strlcpy(buffer, text, size);
    const char *end = NULL;
    g_utf8_validate(buffer, -1, &end);
    buffer[end - buffer] = '\0';
}

bool error_set(Error *error, ErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_into(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->code = code;
    error->hint[0] = '\0';
    error->line = error->column = 0;
    return false;
}

bool error_hint(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_into(error->hint, sizeof error->hint, format, arguments);
    va_end(arguments);
    return false;
}

const char *error_code_name(ErrorCode code)
{
    return CODES[code].name;
}

ExitStatus error_exit_status(ErrorCode code)
{
    return CODES[code].exit_status;
}
