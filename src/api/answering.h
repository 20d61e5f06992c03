/* What the operations that give an answer document share: their options, their limits, and what is
 * done with the rows. */
#pragma once

#include "api/handlers.h"

/* Each takes the faces that it is hidden from. Tools have few options, since a model reads them
 * all in every prompt. */
#define ACCEPT_FINDINGS_OPTION(hidden)                                      \
    {                                                                       \
        "accept_findings", PARAMETER_FLAG, NULL,                            \
            .help = "Give the rows even of a query with a confirmed fault", \
            .hidden_from = (hidden)                                         \
    }

#define RESULT_OPTIONS(hidden)                                                                     \
    {"max_rows", PARAMETER_COUNT, "N", .help = "Return at most this many rows (default 1000)",     \
     .hidden_from = (hidden)},                                                                     \
        {"timeout", PARAMETER_SECONDS, "S",                                                        \
         .help = "Stop a query after this many seconds (default 30)", .hidden_from = FACE_MCP},    \
        {"output", PARAMETER_TEXT, "FILE", .help = "Write every row to a .csv, .json or .md file", \
         .permission = PERMISSION_OWNER},                                                          \
    {                                                                                              \
        "format", PARAMETER_TEXT, "FORMAT", .help = NULL, .permission = PERMISSION_OWNER           \
    }

#define CHART_OPTIONS(hidden)                                                                     \
    {"chart", PARAMETER_TEXT, "FILE", .help = "Draw a chart to a .png or .svg file",              \
     .permission = PERMISSION_OWNER},                                                             \
    {                                                                                             \
        "chart_kind", PARAMETER_TEXT, "KIND", .help = "The kind of chart: auto, bar, line, pie…", \
                                              .hidden_from = (hidden)                             \
    }

typedef struct {
    Llm *summarizer; /* NULL for no summary from a model */
    bool always_charts, lists_every_fact;
} Presentation;

/* Checks the options, and starts the request under the limits that they set. */
bool answering_begin(Request *request, Answer *answer, const Call *call, Error *error);

/* Does with the rows whatever else was asked for, and completes the receipt. */
bool answering_finish(Answer *answer, const Request *request, const Call *call,
                      const Presentation *how, Error *error);
