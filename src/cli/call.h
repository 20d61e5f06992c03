/* Calls an operation for the person at this terminal. */
#pragma once

#include "cli/render.h"

typedef struct {
    Runtime *runtime;
    const atomic_bool *cancelled;
} Session;

Screen screen_new(Arena *arena, Format format);

/* Shows progress meanwhile, and an answer's rows as soon as there are any. The reply, which is in
 * the screen's arena, has yet to be rendered. */
Reply session_call(const Session *session, Screen *screen, const Operation *operation,
                   const json_t *arguments);

/* Sends what is pending. Returns false if standard output took none or only some of it; unless its
 * reader had merely left, that is reported and `status` becomes a failure. */
bool screen_flush(Screen *screen, ExitStatus *status);
