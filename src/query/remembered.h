/* Small results that take a scan to find, such as how a column's dates are stored, kept in the
 * cache folder for as long as a database file is untouched. A server gives no such sign, and is
 * asked anew. */
#pragma once

#include "query/query.h"

/* query_prepare and query_peek, or the rows of their earlier result. */
bool query_peek_remembered(ResultSet *out, const Request *request, const char *sql, size_t max_rows,
                           Error *error);
