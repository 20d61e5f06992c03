/* Corrections as they are stored, each for one database. standing.h says whether one may be used.
 * Everything that is returned is in the request's arena. */
#pragma once

#include "query/request.h"
#include "store/store.h"

typedef struct {
    const char *id;
    const char *question, *sql, *wrong_sql; /* the last may be NULL */
    const char *author, *made_at;
    const char *proposer;    /* the caller whose own example it is; "" once it is accepted */
    const char *accepted_by; /* NULL unless it went through `correct accept` */
    const char *period;      /* see fixed_dates.h; may be NULL */
    const char *basis;       /* see basis.h */
    const char *overruled;   /* see standing.h */
} Correction;

typedef VEC(Correction) Corrections;

/* A form that is the same for questions that differ only in case, spacing and closing punctuation.
 */
const char *question_key(Arena *arena, const char *question);

/* Stores it in place of any with its id, and of any for the same question from the same proposer.
 * Gives it an id and a date if it has none. `replaced` receives the id of that other, or NULL. */
bool corrections_save(const char **replaced, Correction *correction, const Request *request,
                      Store *store, Error *error);

/* Both fail if the database has no correction with that id. */
bool corrections_get(Correction *out, const Request *request, Store *store, const char *id,
                     Error *error);
bool corrections_remove(const Request *request, Store *store, const char *id, Error *error);

/* Every one, oldest first. */
bool corrections_all(Corrections *out, const Request *request, Store *store, Error *error);

/* Of those that are accepted or the caller's own: any for this very question, and then a few for
 * similar ones, the closest first. The work does not grow with the number stored. */
bool corrections_near(Corrections *out, const Request *request, Store *store, const char *question,
                      Error *error);
