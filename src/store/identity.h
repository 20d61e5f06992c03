/* What makes two databases the same one, as text. */
#pragma once

#include "catalog/catalog.h"
#include "db/target.h"

/* A file is its real path, relative to `root` if it lies under it; `root` may be NULL. A server's
 * database is its host, port, name and search path. The user and other options are no part of it.
 */
const char *identity_of(Arena *arena, const DbTarget *target, const Catalog *catalog,
                        const char *root);
