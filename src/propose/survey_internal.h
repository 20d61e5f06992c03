/* The parts of a survey.
 *
 *   survey.c          the order of the work, its budget, and probes
 *   naming.c          what names suggest
 *   survey_keys.c     keys, declared or shown by the data
 *   survey_joins.c    joins, likewise
 *   survey_columns.c  sensitive columns, dimensions and their values
 *   example_metrics.c and skeleton_text.c write the file */
#pragma once

#include "propose/skeleton.h"
#include "query/query.h"

typedef struct {
    Skeleton *skeleton;
    Arena *arena;       /* the skeleton's */
    Arena *scratch;     /* freed after each table */
    Request request;    /* in `scratch`, with the deadline of the present step */
    GHashTable *tables; /* from Relation to SkeletonTable */
    GHashTable *unique; /* from Column to whether it proved unique */
    GHashTable *owners; /* from a name that would refer to a key, to the keys; see survey_joins.c */
    GHashTable *joined; /* from the left Column of an inferred join to the right one */
    Error failure;      /* what ends the survey */
} Survey;

typedef enum { PROBE_FIRST_ROWS, PROBE_ALL_ROWS } ProbeReach;

/* Runs a query about `table`, into the scratch arena. Failing marks the table unfinished. */
bool survey_probe(ResultSet *out, Survey *survey, SkeletonTable *table, ProbeReach reach,
                  size_t max_rows, const char *sql);

/* Quoted for SQL, in the scratch arena. */
const char *survey_table_sql(const Survey *survey, const Relation *relation);
const char *survey_column_sql(const Survey *survey, const Column *column);

SkeletonTable *survey_table(const Survey *survey, const Relation *relation);
SkeletonColumn *survey_column(const Survey *survey, const Column *column);

/* The steps, each for one table, in the order in which they run. */
void survey_privacy(Survey *survey, SkeletonTable *table);
void survey_key(Survey *survey, SkeletonTable *table);
void survey_declared_joins(Survey *survey, SkeletonTable *table);
void survey_index_keys(Survey *survey, SkeletonTable *table);
void survey_inferred_joins(Survey *survey, SkeletonTable *table);
void survey_columns(Survey *survey, SkeletonTable *table);

/* Whether the column's type and privacy let it be tried as a key. */
bool survey_may_be_key(const Survey *survey, const Column *column);

/* Whether no two rows share a value of the column, by an enforced key or in all of the data. */
bool survey_is_unique(Survey *survey, const Column *column);
bool key_is_enforced(const ColumnList *columns);

void write_example_metrics(GString *out, Arena *arena, const Skeleton *skeleton);

/* "table.column", quoted as the dialect needs. */
const char *skeleton_column_sql(Arena *arena, const Skeleton *skeleton, const Column *column);
