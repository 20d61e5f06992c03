/* The metric compiler at work on a request's database. */
#pragma once

#include "query/query.h"
#include "semantic/compile.h"

/* What the compiler learns of the data is remembered for as long as the setting is used. */
CompileSetting metrics_setting(const Request *request);

bool metrics_read_request(MetricRequest *out, const Request *request, const RequestWords *words,
                          Error *error);

/* query_prepare, for SQL that the compiler wrote. */
bool metrics_admit(Statement *out, const Request *request, const char *sql, Error *error);

/* Compiles and admits. The result is in the request's arena. */
const Compiled *metrics_prepare(Statement *out, const Request *request, const MetricRequest *wanted,
                                Error *error);
