/* The names of a semantic model, as people type them: in any case, with spaces or underscores. */
#pragma once

#include "semantic/request.h"

/* The form in which names are compared: folded, with one space between words. */
const char *name_fold(Arena *arena, const char *name);

/* Whether the folded `phrase` is the metric's name or an alias. */
bool metric_is_called(Arena *arena, const Metric *metric, const char *phrase);

/* Whether the name or one of its aliases stands anywhere in the text. */
bool name_is_in(Arena *arena, const char *text, const char *name, const StringList *aliases);

/* Whether `phrase` names a table or a column, in the singular or the plural. A column that names
 * its table's rows also goes by the table's name, and any column by the two names together. */
bool table_is_called(Arena *arena, const Relation *table, const char *phrase);
bool column_is_called(Arena *arena, const Column *column, const char *phrase);

/* The tables that every one of the request's metrics can be broken down by. */
RelationList request_reach(Arena *arena, const SemanticModel *model, const MetricRequest *request);

/* The tables that any of them can be. A name is ambiguous among these, not only among the former.
 */
RelationList request_surroundings(Arena *arena, const SemanticModel *model,
                                  const MetricRequest *request);

/* The readable columns of `tables` that go by the folded `phrase`. */
ColumnList columns_called(Arena *arena, const RelationList *tables, const char *phrase);

/* Whether the definition of one of the request's metrics has a condition on the column. */
bool request_defines_by(const MetricRequest *request, const Column *column);
