/* Code that is loaded on first use, so that its libraries cost nothing when they are not needed.
 *
 * A module is a shared object that exports one table of functions, and calls back into the program
 * for everything else. Modules are never unloaded. */
#pragma once

#include "base/error.h"

/* The table that the module `name` exports as `querent_<name>`. Safe from any thread. */
const void *module_load(const char *name, Error *error);
