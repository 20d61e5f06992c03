/* A calculation over columns, such as "SUM(orders.total) / 100 WHERE orders.status = 'paid'". */
#pragma once

#include "semantic/formula.h"

/* Fails with ERROR_CONFIG for a name that does not exist, with ERROR_SENSITIVE if it reads what
 * policy hides, and otherwise with why it cannot be compiled. */
const Formula *measures_read(const SemanticModel *model, SqlBinding *binding, const Metric *metric,
                             Error *error);
