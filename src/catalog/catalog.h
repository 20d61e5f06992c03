/* What a database holds: relations, their columns and keys, and how they are linked.
 *
 * A driver fills the catalog in, definitions and policy annotate it, and from then on it is
 * immutable and shared between threads. Everything lives in the catalog's arena. */
#pragma once

#include "base/arena.h"
#include "catalog/type.h"

typedef struct Relation Relation;
typedef VEC(Relation *) RelationList;

typedef struct {
    Relation *relation;
    size_t index; /* in relation->columns */
    const char *name;
    const char *declared_type; /* as the engine spells it */
    DataType type;
    bool nullable;
    bool hidden;           /* left out of `*` */
    bool forbidden;        /* the database role may not read it */
    const char *generated; /* the SQL that computes it from its row, or NULL */
    const char *description;
    StringList aliases;
    StringList valid_values;
    bool sensitive; /* policy: no query may read it */
} Column;

typedef VEC(Column *) ColumnList;

typedef struct {
    ColumnList columns;
    Relation *target;
    ColumnList target_columns;
} ForeignKey;

typedef enum { RELATION_TABLE, RELATION_VIEW, RELATION_EXTERNAL } RelationKind;

struct Relation {
    const char *schema;
    const char *name;
    RelationKind kind;      /* external: a virtual or foreign table, whose source we cannot see */
    const char *definition; /* a view's query */
    bool needs_schema;      /* its bare name would not reach it in the engine */
    bool forbidden;         /* the database role may not read it, except through a view */
    ColumnList columns;
    bool has_row_id;
    Column *row_id; /* the column that SQLite's "rowid" stands for, if there is one */
    ColumnList primary_key;
    VEC(ColumnList) unique_keys; /* the primary key included */
    bool key_is_claimed;         /* a definition gave it a key that the database does not enforce */
    VEC(ForeignKey) foreign_keys;
    RelationList parents; /* the tables that this one is a partition or child of */
    RelationList children;
    bool is_partition;
    int64_t estimated_rows; /* -1 when the engine has no estimate */
    const char *description;
    StringList aliases;
    bool excluded;       /* policy: out of scope, and treated as if it did not exist */
    bool opaque;         /* policy: excluded only because what it reads cannot be seen */
    bool sensitive_rows; /* policy: a sensitive column decides which rows this view has */
    Relation *namesake;  /* the next relation whose name is the same but for case */
};

typedef struct {
    Arena *arena;
    const char *engine;    /* "PostgreSQL 15.4" */
    const char *database;  /* the name that may qualify a schema */
    bool privileged;       /* the database role is a superuser */
    bool tables_keep_case; /* their names do, although those of columns do not */
    bool is_of_files;      /* its descriptions say how the files were read */
    StringList search_path;
    RelationList relations;
    StringList user_types;           /* enums and domains, which casts may name */
    StringList record_members;       /* the names of the members of composite types */
    StringList overloaded_functions; /* names that users gave functions of their own */
    GHashTable *by_name;
} Catalog;

Catalog *catalog_new(Arena *arena);

/* Both copy their text into the catalog. */
Relation *catalog_add_relation(Catalog *catalog, const char *schema, const char *name,
                               RelationKind kind);
Column *catalog_add_column(Catalog *catalog, Relation *relation, const char *name,
                           const char *declared_type);

/* The first of the relations called `name` in any case and schema; follow `namesake` for the rest.
 */
Relation *catalog_namesakes(const Catalog *catalog, const char *name);

/* The relation that a person means by "name" or "schema.name", in scope or not, or NULL. An exact
 * spelling wins over another case, and the search path over other schemas. */
Relation *catalog_find(const Catalog *catalog, const char *name);

/* The column called `name`, exactly or else in another case; or NULL. */
Column *relation_find_column(const Relation *relation, const char *name);

/* "name", or "schema.name" when the bare name would not reach the relation. Unquoted. */
const char *relation_label(Arena *arena, const Relation *relation);

/* Whether queries may name the relation at all. */
bool relation_in_scope(const Relation *relation);

/* Whether queries may see the relation's rows, or the column's values. */
bool relation_is_readable(const Relation *relation);
bool column_is_readable(const Column *column);
bool columns_are_readable(const ColumnList *columns);

bool columns_include(const ColumnList *columns, const Column *column);

/* Whether the column is, by its own name, what each of its table's rows is called. */
bool column_names_its_row(Arena *arena, const Column *column);

/* Whether no two rows agree on these columns, by a key that the catalog knows. */
bool columns_are_unique(const ColumnList *columns);
