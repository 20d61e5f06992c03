/* Lets a person at a terminal take one of a clarification's readings with one key. */
#pragma once

#include "cli/render.h"

/* The reading whose number was pressed. NULL for any other key, or when no one is there to ask. */
const Choice *choose_reading(Screen *screen, const Answer *answer);
