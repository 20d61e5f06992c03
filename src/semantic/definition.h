/* Holds a semantic model's joins and metrics to the catalog, and turns each metric into a formula.
 */
#pragma once

#include "semantic/formula.h"

/* A name that the catalog lacks is an error with its file and line. A calculation that is not SQL,
 * or cannot be computed exactly, is none: that metric gets a `why_not` in place of a formula. */
bool definitions_bind(SemanticModel *model, SqlBinding *binding, Error *error);
