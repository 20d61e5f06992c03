/* What a model is told about requesting metrics. */
#pragma once

#include "query/request.h"

typedef struct {
    StringList metrics; /* those that it may request; none if there is no offer */
    const char *text;   /* for the prompt; "" if there is none */
} Offer;

/* With a `question`, only the metrics that it names are offered: a small model that is offered the
 * others forces questions onto them. */
Offer offer_metrics(const Request *request, const MetricList *shown, const char *question);
