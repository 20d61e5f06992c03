/* The skeleton of a semantic model: what a database's catalog and data show, for a person to
 * review. It proposes no meaning of its own; the metrics in it are comments. */
#pragma once

#include "query/request.h"

typedef struct {
    Column *column;
    bool is_secret;    /* looks like contact details, an identifier or a credential */
    bool names_people; /* may be grouped by, but its values are not written down */
    bool is_joined;
    bool is_sensitive;
    bool is_dimension;
    const char *alias;
    StringList values; /* every value that it holds; or none */
    bool may_be_flag;  /* a number named like a contact detail, as "mobile" is */
} SkeletonColumn;

typedef struct {
    Relation *relation;
    const char *noun;        /* what one row is, in lowercase words: "order item" */
    SkeletonColumn *columns; /* one for each of the relation's */
    ColumnList key;
    bool key_is_inferred;
    bool is_studied;  /* false for a view that only has its sensitive columns marked */
    bool is_too_slow; /* reading all of it ran out of time, and is not tried again */
    bool is_measured; /* on a warehouse: whether it is too large to read whole has been settled */
    bool is_unfinished;
} SkeletonTable;

typedef enum {
    EVIDENCE_DECLARED,
    EVIDENCE_ALL_ROWS,
    EVIDENCE_FIRST_ROWS, /* the left table was too large to read whole */
    EVIDENCE_MOST_ROWS,  /* a few values have no match, so it is only mentioned */
} JoinEvidence;

typedef struct {
    ColumnList left, right;
    const char *cardinality; /* NULL when the right side is not known to be unique */
    JoinEvidence evidence;
    size_t values, matched; /* distinct ones, of an inferred join */
} SkeletonJoin;

typedef struct {
    const SqlDialect *dialect;
    VEC(SkeletonTable *) tables;
    VEC(SkeletonJoin) joins;
    Error setback;       /* why the first unfinished table is so */
    StringList warnings; /* about the models that were in force */
} Skeleton;

/* Studies what is in scope, in the request's arena, reading data for `seconds` at most. Whatever
 * could not be shown in that time is left out, and its table marked unfinished. Fails only when
 * cancelled or cut off from the database. */
bool skeleton_survey(Skeleton *out, const Request *request, double seconds, Error *error);

/* Whether the join is written as one, and not as a comment. */
bool skeleton_join_is_written(const SkeletonJoin *join);

/* The YAML file. `connection` may be NULL. */
const GString *skeleton_text(Arena *arena, const Skeleton *skeleton, const char *connection);
