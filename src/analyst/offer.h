/* What a model is told about requesting metrics, and whether its request can be what was asked. */
#pragma once

#include "query/request.h"
#include "semantic/request.h"

typedef struct {
    StringList metrics; /* those that it may request; none if there is no offer */
    const char *text;   /* for the prompt; "" if there is none */
} Offer;

/* With a `question`, only the metrics that it names are offered: a small model that is offered the
 * others forces questions onto them. */
Offer offer_metrics(const Request *request, const MetricList *shown, const char *question);

/* Fails if the question, read as English, asks for something that the request cannot be giving. */
bool offer_fits(const Request *request, const MetricRequest *wanted, const char *question,
                Error *error);
