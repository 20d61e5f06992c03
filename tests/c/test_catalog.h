/* A small catalog for tests of the SQL front end, the same for every dialect. */
#pragma once

#include "guard/guard.h"

/* Guards the schema in test_catalog.c, with `salaries` excluded and `customers.email` sensitive. */
Guard test_guard(Arena *arena, const SqlDialect *dialect);
