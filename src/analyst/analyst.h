/* The way of a question, and of SQL that a person wrote. Each fills in an Answer, whatever happens.
 */
#pragma once

#include "analyst/answer.h"
#include "store/store.h"

typedef struct {
    const char *question;     /* may be NULL with `choose` */
    const char *choose;       /* the id of an offered reading, or NULL */
    const char *conversation; /* the id of the one that it continues, or NULL */
    Llm *llm;                 /* NULL permits only what needs no model */
    Llm *second_llm;          /* for the second path; NULL to use the same */
    bool single_path;
    bool is_follow_up;    /* it is known not to stand alone */
    bool offers_context;  /* if it needs a model and there is none */
    bool explains_change; /* a question that asks why is answered by comparing periods */
    Store *store;
} Inquiry;

/* Whether there is a question, within the limit. It must pass this before it is asked. */
bool analyst_check_inquiry(const Inquiry *inquiry, Error *error);

void analyst_ask(Answer *answer, const Request *request, const Inquiry *inquiry);

void analyst_query_metrics(Answer *answer, const Request *request, const RequestWords *words,
                           bool is_from_model);

/* `answer->question`, if set, is what the query is meant to answer, and it is checked against that.
 * A model's query has its sums widened, as one from Querent's own model does. */
void analyst_run_sql(Answer *answer, const Request *request, const char *sql, bool is_from_model);

/* The guard alone; nothing is run. */
void analyst_check_sql(Answer *answer, const Request *request, const char *sql);

/* The parser alone, for when there is no database. */
void analyst_check_syntax(Answer *answer, Arena *arena, const SqlDialect *dialect, const char *sql);
