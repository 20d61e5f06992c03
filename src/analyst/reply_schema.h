/* The JSON Schema of a model's reply to a question. Its members come in the order in which it helps
 * a model to write them. */
#pragma once

#include "base/arena.h"

typedef struct {
    bool restates; /* the question, so that it stands alone */
    bool plans;
    StringList metrics; /* those that it may request */
    bool may_have_period;
    bool is_for_a_grammar; /* as llama.cpp makes of it, which allows optional members and
                              alternatives */
} ReplyForm;

const char *reply_schema(Arena *arena, const ReplyForm *form);
