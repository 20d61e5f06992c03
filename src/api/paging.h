/* Lists that come a page at a time. A page's "next_cursor", given back as "cursor", leads to the
 * next; the last has null. */
#pragma once

#include "api/operation.h"

#define PAGE_PARAMETERS                                                                    \
    {"limit", PARAMETER_COUNT, "N",                                                        \
     .help = "At most this many (default 50, and never over 1000)"},                       \
    {                                                                                      \
        "cursor", PARAMETER_TEXT, "CURSOR", .help = "Where the page before this one ended" \
    }

size_t page_limit(const Call *call);

/* The `count` texts that the call's cursor was made of, or none if it has no cursor. */
bool page_start(StringList *out, const Call *call, size_t count, Error *error);

/* The same for one made of whole numbers. Without a cursor, `out` is left as it is. */
bool page_start_numbers(int64_t *out, const Call *call, size_t count, Error *error);

/* Takes over `items`. `end` is what to make the next cursor of, or NULL; only its last text may
 * hold a space. */
json_t *page_report(Arena *arena, json_t *items, const StringList *end);
