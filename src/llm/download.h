/* Fetches a model file from the hub, once. */
#pragma once

#include "base/http.h"

typedef struct {
    const char *title;
    const char *url;
    const char *sha256; /* NULL when it is not known beforehand */
} ModelSource;

/* Makes `path` exist, whole and checked. Reports the size first and then progress, takes up where
 * an interrupted download stopped, and waits for one that another process is making. */
bool download_model(const char *path, const ModelSource *source, HttpClient *http, const Task *task,
                    Error *error);
