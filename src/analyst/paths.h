/* Two attempts at a question, made at the same time by different methods, and what they come to. */
#pragma once

#include "analyst/analyst.h"

/* What is known of a question besides its words. */
typedef struct {
    StringList earlier; /* the conversation's last questions, oldest first */
    ExampleList examples;
} Background;

/* Makes the answer answered and graded, or a request to clarify. Whether its rows may be given is
 * still to be judged. */
bool paths_answer(Answer *answer, const Request *request, const Inquiry *inquiry,
                  const Background *background, Error *error);
