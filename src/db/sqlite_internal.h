/* Shared by the SQLite driver's two files. */
#pragma once

#include "db/driver.h"

#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* Reads the schema. Returns false with the cause left on the handle. */
bool sqlite_read_catalog(Catalog *catalog, sqlite3 *handle);
