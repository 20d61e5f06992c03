/* Gets a server ready for its first question, without making it wait. */
#pragma once

#include "api/runtime.h"

/* Fails at once on settings that no request could work with. Otherwise downloads, on a thread of
 * its own, any model that is missing, since a request never does. What goes wrong there is reported
 * as lasting progress. The task's arena ends the thread. */
bool warm_up(Runtime *runtime, const Task *task, Error *error);
