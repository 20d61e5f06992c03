/* A result as an aligned table. */
#pragma once

#include "catalog/result.h"
#include "cli/terminal.h"

/* On a terminal, long text is cut to fit, and rows too wide for that are listed one by one. Numbers
 * are never cut, and nothing is cut for a pipe. */
void table_print(Terminal *terminal, const ResultSet *result);
