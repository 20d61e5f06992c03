/* What went wrong, in a buffer that the caller owns.
 *
 * A function that can fail takes an Error last and returns false or NULL after filling it in. The
 * message is one lowercase line that names the cause; the hint is full sentences that name the
 * next step. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    ERROR_NONE,
    /* The guard's refusals. */
    ERROR_SYNTAX,
    ERROR_WRITE,
    ERROR_MULTIPLE_STATEMENTS,
    ERROR_FUNCTION,
    ERROR_SCOPE,
    ERROR_SENSITIVE,
    ERROR_UNKNOWN_NAME,
    ERROR_JOIN,
    ERROR_LIMIT,
    /* The analyst's refusals. */
    ERROR_DECLINED,
    ERROR_METRIC,
    ERROR_NEEDS_MODEL,
    ERROR_FINDING,
    ERROR_UNCERTAIN,
    /* The caller's mistakes. */
    ERROR_USAGE,
    ERROR_CONFIG,
    ERROR_NOT_FOUND,
    ERROR_CONFLICT,
    ERROR_UNAUTHENTICATED,
    ERROR_FORBIDDEN,
    ERROR_THROTTLED,
    /* Failures at run time. */
    ERROR_CONNECTION,
    ERROR_DATABASE,
    ERROR_TIMEOUT,
    ERROR_CANCELLED,
    ERROR_BUDGET,
    ERROR_BUSY,
    ERROR_IO,
    ERROR_MODEL_UNAVAILABLE,
    ERROR_MODEL_AUTH,
    ERROR_MODEL_QUOTA,
    ERROR_MODEL_RATE_LIMIT,
    ERROR_MODEL_NOT_FOUND,
    ERROR_MODEL_CONTEXT,
    ERROR_MODEL_REQUEST,
    ERROR_MODEL_REFUSAL,
    ERROR_MODEL_TRUNCATED,
    ERROR_MODEL_REPLY,
} ErrorCode;

typedef enum {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_CONFIG = 3,
    EXIT_REFUSED = 5,
} ExitStatus;

typedef struct {
    ErrorCode code;
    char message[512];
    char hint[512];
    unsigned line, column; /* from 1, in the SQL that was refused; 0 when there is no position */
} Error;

/* Both return false, so that a failing function can end with them. error_set clears the hint and
 * the position; its arguments may point into `error`. */
bool error_set(Error *error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool error_hint(Error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The name that answers carry in `error.code`. */
const char *error_code_name(ErrorCode code);
ExitStatus error_exit_status(ErrorCode code);
