/* Questions that can be read with no model: every word is one of the semantic model's names, one of
 * its listed values, a period or filler, and there is just one way to read them. */
#pragma once

#include "semantic/request.h"

typedef struct {
    MetricRequest request;
    bool asks_why; /* of the change in one metric, over the request's period */
    int presumed;  /* then 1 if it says that the metric rose, -1 that it fell, or 0 */
} GlossaryReading;

/* False when the question is not one of those. */
bool glossary_read(GlossaryReading *out, Arena *arena, const SemanticModel *model,
                   const Calendar *calendar, const char *question);

/* Whether `later` says anew everything that `earlier` narrowed or split by, so that it has nothing
 * to take over from it. */
bool glossary_supersedes(const MetricRequest *later, const MetricRequest *earlier);
