/* Reads a YAML map into a struct, as a table of its keys declares.
 *
 * A key that the table lacks is an error that names the nearest known one, because a policy that is
 * silently dropped is a hole. */
#pragma once

#include "base/yaml_file.h"

typedef enum {
    RECORD_TEXT,    /* const char * */
    RECORD_TEXTS,   /* StringList; one text stands for a list of one */
    RECORD_BOOL,    /* bool */
    RECORD_NUMBER,  /* double; never negative */
    RECORD_NODE,    /* const YamlNode *, for the caller to read */
    RECORD_RECORDS, /* a VEC of pointers to the structs that `shape` describes */
} RecordType;

typedef struct RecordShape RecordShape;

typedef struct {
    const char *name;
    RecordType type;
    size_t offset;
    bool required;
    const RecordShape *shape;
} RecordKey;

/* The struct's first member must be `const YamlNode *node`, which is set to the map. */
struct RecordShape {
    const char *noun; /* "a metric" */
    size_t size;
    const RecordKey *keys; /* ends with a NULL name */
};

/* The first three members of a RecordKey, for a key that is named as its struct member is. */
#define RECORD_KEY(Struct, member, type_) \
    .name = #member, .type = (type_), .offset = offsetof(Struct, member)

typedef struct {
    Arena *arena;
    /* When not NULL, rewrites each text before it is used; returns NULL on failure. */
    const char *(*expand)(const YamlNode *text, const void *payload, Error *error);
    const void *payload;
} RecordReader;

/* Sets the members of `record` whose keys `map` has. A null `map` has no keys. */
bool record_read(void *record, const RecordShape *shape, const YamlNode *map,
                 const RecordReader *reader, Error *error);

/* Only checks that `map` is a map, and that each of its keys is known. */
bool record_check_keys(const RecordShape *shape, const YamlNode *map, Error *error);
