/* A report that is a list of "checks", built line by line. */
#pragma once

#include "api/operation.h"

typedef struct {
    Arena *arena;
    Reply *reply;
    json_t *checks;
} Checkup;

/* Makes an empty list the reply's report. */
Checkup checkup_begin(Reply *reply, const Call *call);

/* `status` is "ok" or "warning"; `hint` may be NULL. */
void checkup_report(Checkup *checkup, const char *name, const char *status, const char *message,
                    const char *hint);

/* The first failure sets the exit status. */
void checkup_fail(Checkup *checkup, const char *name, const Error *error);

/* Reports on the database at `target`, and gives its catalog; NULL if it cannot be read. */
const Catalog *checkup_test(Checkup *checkup, const Call *call, const char *name,
                            const DbTarget *target, Error *error);

/* Saves `target` in the project as `name`, and reports that. */
bool checkup_save(Checkup *checkup, const Project *project, const char *name,
                  const DbTarget *target, Error *error);
