/* The part of libduckdb's C API that Querent uses. The library is loaded at run time, and its
 * makers' package has no header, so the declarations are here. Handles are opaque pointers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct DuckConfig DuckConfig;
typedef struct DuckDatabase DuckDatabase;
typedef struct DuckConnection DuckConnection;
typedef struct DuckStatement DuckStatement;
typedef struct DuckLogicalType DuckLogicalType;
typedef struct DuckChunk DuckChunk;
typedef struct DuckVector DuckVector;

typedef enum { DUCK_SUCCESS, DUCK_FAILURE } DuckState;
typedef enum { DUCK_STATEMENT_SELECT = 1 } DuckStatementType;

typedef enum {
    DUCK_BOOLEAN = 1,
    DUCK_TINYINT = 2,
    DUCK_SMALLINT = 3,
    DUCK_INTEGER = 4,
    DUCK_BIGINT = 5,
    DUCK_UTINYINT = 6,
    DUCK_USMALLINT = 7,
    DUCK_UINTEGER = 8,
    DUCK_UBIGINT = 9,
    DUCK_FLOAT = 10,
    DUCK_DOUBLE = 11,
    DUCK_TIMESTAMP = 12,
    DUCK_DATE = 13,
    DUCK_TIME = 14,
    DUCK_INTERVAL = 15,
    DUCK_HUGEINT = 16,
    DUCK_VARCHAR = 17,
    DUCK_BLOB = 18,
    DUCK_DECIMAL = 19,
    DUCK_TIMESTAMP_S = 20,
    DUCK_TIMESTAMP_MS = 21,
    DUCK_TIMESTAMP_NS = 22,
    DUCK_ENUM = 23,
    DUCK_LIST = 24,
    DUCK_UUID = 27,
    DUCK_TIME_TZ = 30,
    DUCK_TIMESTAMP_TZ = 31,
    DUCK_UHUGEINT = 32,
    DUCK_ARRAY = 33,
    DUCK_BIGNUM = 35,
    DUCK_TIME_NS = 39,
} DuckType;

typedef struct {
    uint64_t deprecated_counts[3];
    void *deprecated_pointers[2];
    void *internal;
} DuckResult;

typedef struct {
    uint64_t lower;
    int64_t upper;
} DuckHugeInt;

enum { DUCK_INLINE_BYTES = 12 };

/* Text or bytes in a vector, not terminated. */
typedef union {
    struct {
        uint32_t length;
        char bytes[DUCK_INLINE_BYTES];
    } inlined;
    struct {
        uint32_t length;
        char prefix[4];
        const char *bytes;
    } pointer;
} DuckString;

/* Each is exported as duckdb_NAME. */
#define DUCK_FUNCTIONS(F)                                                                   \
    F(const char *, library_version, void)                                                  \
    F(void, free, void *)                                                                   \
    F(DuckState, create_config, DuckConfig **)                                              \
    F(DuckState, set_config, DuckConfig *, const char *, const char *)                      \
    F(void, destroy_config, DuckConfig **)                                                  \
    F(DuckState, open_ext, const char *, DuckDatabase **, DuckConfig *, char **)            \
    F(void, close, DuckDatabase **)                                                         \
    F(DuckState, connect, DuckDatabase *, DuckConnection **)                                \
    F(void, disconnect, DuckConnection **)                                                  \
    F(void, interrupt, DuckConnection *)                                                    \
    F(DuckState, query, DuckConnection *, const char *, DuckResult *)                       \
    F(DuckState, prepare, DuckConnection *, const char *, DuckStatement **)                 \
    F(const char *, prepare_error, DuckStatement *)                                         \
    F(void, destroy_prepare, DuckStatement **)                                              \
    F(DuckStatementType, prepared_statement_type, DuckStatement *)                          \
    F(uint64_t, prepared_statement_column_count, DuckStatement *)                           \
    F(const char *, prepared_statement_column_name, DuckStatement *, uint64_t)              \
    F(DuckLogicalType *, prepared_statement_column_logical_type, DuckStatement *, uint64_t) \
    F(DuckState, execute_prepared_streaming, DuckStatement *, DuckResult *)                 \
    F(const char *, result_error, DuckResult *)                                             \
    F(uint64_t, column_count, DuckResult *)                                                 \
    F(DuckLogicalType *, column_logical_type, DuckResult *, uint64_t)                       \
    F(void, destroy_result, DuckResult *)                                                   \
    F(DuckChunk *, fetch_chunk, DuckResult)                                                 \
    F(void, destroy_data_chunk, DuckChunk **)                                               \
    F(uint64_t, data_chunk_get_size, DuckChunk *)                                           \
    F(DuckVector *, data_chunk_get_vector, DuckChunk *, uint64_t)                           \
    F(void *, vector_get_data, DuckVector *)                                                \
    F(uint64_t *, vector_get_validity, DuckVector *)                                        \
    F(DuckType, get_type_id, DuckLogicalType *)                                             \
    F(char *, logical_type_get_alias, DuckLogicalType *)                                    \
    F(uint8_t, decimal_scale, DuckLogicalType *)                                            \
    F(DuckType, decimal_internal_type, DuckLogicalType *)                                   \
    F(void, destroy_logical_type, DuckLogicalType **)

typedef struct {
    void *handle; /* for dlsym */
#define DUCK_MEMBER(Returned, name, ...) Returned (*name)(__VA_ARGS__);
    DUCK_FUNCTIONS(DUCK_MEMBER)
#undef DUCK_MEMBER
} DuckLibrary;
