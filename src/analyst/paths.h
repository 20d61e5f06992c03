/* Two attempts at a question, made at the same time by different methods, and what they come to. */
#pragma once

#include "analyst/analyst.h"

/* Makes the answer answered and graded, or a request to clarify. Whether its rows may be given is
 * still to be judged. */
bool paths_answer(Answer *answer, const Request *request, const Inquiry *inquiry, Error *error);
