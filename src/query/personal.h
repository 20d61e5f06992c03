/* Recognises columns whose values must not be sampled into a prompt, although policy lets a query
 * read them. It errs toward caution: a false alarm only costs the model a few examples. */
#pragma once

#include "sql/tree.h"

typedef enum {
    PRIVACY_NONE,
    PRIVACY_NAME,   /* a person's name: shown only when the question itself holds it */
    PRIVACY_SECRET, /* contact details, identifiers, health and credentials: never shown */
} Privacy;

/* The greatest privacy of any column behind a result column, judged from the names of those columns
 * and their tables. A count of anything is not private. */
Privacy privacy_of_field(Arena *arena, SqlField *field);

/* Whether it is secret only for being named like a contact detail. Then a mere yes or no, such as
 * whether a visit was "mobile", gives nothing away. */
bool privacy_is_of_contact(Arena *arena, SqlField *field);

/* Whether a value has the shape of an email address, a phone or card number, or a token. */
bool privacy_shows_in_value(const char *value);
