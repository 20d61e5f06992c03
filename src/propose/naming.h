/* What the names of tables and columns suggest. All of it is guesswork about English names, which
 * the data or a person must bear out. */
#pragma once

#include "catalog/catalog.h"

/* What one row of a table is, in lowercase words: "order item" for dim_OrderItems. */
const char *naming_noun(Arena *arena, const char *table);

/* A name's words run together, so that order_id and OrderID are the same. */
const char *naming_squash(Arena *arena, const char *name);

/* Whether the last word of the name is one of the space-separated `words`. */
bool naming_ends_with(Arena *arena, const char *name, const char *words);

/* Whether the name is one of `words`, alone or after the noun: "id" or "order_id". */
bool naming_is_own(Arena *arena, const char *name, const char *noun, const char *words);

/* Whether it ends as the names of made-up keys do: order_id, custkey. */
bool naming_is_surrogate(Arena *arena, const char *name);

bool naming_is_category(Arena *arena, const char *name);
bool naming_is_flag(Arena *arena, const char *name);

/* "SUM" for an amount, "AVG" for a price or rate, and otherwise NULL. */
const char *naming_aggregate(Arena *arena, const char *name);

/* Whether it names a time or date. */
bool naming_is_time(Arena *arena, const char *name);
