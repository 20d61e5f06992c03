/* Says in plain words what a query computes, from its tree and with no model. */
#pragma once

#include "sql/tree.h"

/* Such as "The total of amount in refunds, where reason is 'late', for each order id". */
const char *reading_of(Arena *arena, const SqlDialect *dialect, const SqlQuery *query);
