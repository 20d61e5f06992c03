/* A sign of whether a database in files has been written to. */
#pragma once

#include "db/target.h"

/* Text that changes whenever the contents do. NULL for a server, and for files that were written
 * too lately to be sure that another write would show. */
const char *stamp_of_database(Arena *arena, const DbTarget *target);
