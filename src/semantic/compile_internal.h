/* Shared by the compiler's files. They write text; after a fault they go on writing what nobody
 * will read, so that only metrics_compile need look at `failed`. */
#pragma once

#include "base/text.h"
#include "semantic/compile.h"
#include "sql/phrases.h"
#include "sql/printer.h"

/* A column that rows are grouped by. */
typedef struct {
    Dimension dimension;
    const char *name; /* quoted if need be */
    bool is_shown;    /* or else it only tells apart things of the same name */
    bool is_exact;    /* it tells apart texts that the engine takes for the same */
} Key;

/* A measure, however many of the request's metrics use it. */
typedef struct {
    const Measure *measure;
    const char *name;
    struct Scan *scan;
} Part;

typedef struct {
    const CompileSetting *setting;
    Arena *arena;
    const SqlPhrases *phrases;
    Calendar calendar;
    MetricRequest request;
    TimeUnit grain; /* of the metrics' own time */
    VEC(Key) keys;
    VEC(Part *) parts;
    StringList names; /* those taken */
    bool failed;
    Error *error;
} Compiler;

typedef struct JoinedTable {
    const struct JoinedTable *parent;
    const Join *join; /* NULL for the base */
    const char *alias;
} JoinedTable;

/* One pass over a table. Its joins are added as its columns are asked for, so FROM is written last.
 */
typedef struct Scan {
    Relation *base;
    VEC(const JoinedTable *) tables;
    VEC(const Part *) parts;
    const char *name;
} Scan;

typedef VEC(Scan *) Scans;

#define WRITE(compiler, ...) arena_printf((compiler)->arena, __VA_ARGS__)
#define PHRASE(compiler, phrase, ...) \
    text_fill((compiler)->arena, (compiler)->phrases->phrase, TEXTS(__VA_ARGS__))

/* Records the first fault. Returns SQL to go on with. */
const char *compiler_refuse(Compiler *compiler, ErrorCode code, const char *hint,
                            const char *format, ...) G_GNUC_PRINTF(4, 5);

/* An empty result after any fault. */
const ResultSet *compiler_ask(Compiler *compiler, const char *sql);

/* A name like `wanted` that nothing else in the query has, ready to print. */
const char *compiler_name(Compiler *compiler, const char *wanted);
/* The same for a CTE, which must not hide a table either. */
const char *compiler_cte_name(Compiler *compiler, const char *stem, const char *suffix);
const char *compiler_quote(const Compiler *compiler, const char *name);
const char *compiler_table(const Compiler *compiler, const Relation *table);

/* The sum of a measure's values for parts of its rows, of the same type as they. */
const char *compiler_total(const Compiler *compiler, const Measure *measure, const char *values);

/* plan.c */
Scans compiler_plan(Compiler *compiler, StringList *remarks);
bool is_same_measure(const Measure *a, const Measure *b);
bool needs_window(const Compiler *compiler, const Measure *measure);

/* scan.c */
const char *scan_key(Compiler *compiler, Scan *scan, const Key *key);
const char *scan_snippet(Compiler *compiler, Scan *scan, const Measure *measure,
                         const Snippet *snippet);
const char *scan_day(Compiler *compiler, Scan *scan, const Measure *measure);
/* What a row must meet to count toward the measure on those days. */
StringList scan_conditions(Compiler *compiler, Scan *scan, const Measure *measure, Period days);
/* Each part's aggregate; and in `common`, what every row of the scan must meet. */
StringList scan_aggregates(StringList *common, Compiler *compiler, Scan *scan);
/* "FROM … WHERE …", with the request's filters added to `conditions`. */
const char *scan_rows(Compiler *compiler, Scan *scan, StringList conditions);

/* filter.c: a filter as a condition on `subject`, which is a value of that type; or which is the
 * filter's column, as it is stored. */
const char *filter_condition(Compiler *compiler, const Filter *filter, const char *subject,
                             TypeKind type);
const char *filter_on_column(Compiler *compiler, const Filter *filter, const char *subject);

/* window.c: the CTEs for a scan of one measure whose days are not each period's own. */
const char *window_ctes(Compiler *compiler, Scan *scan);

/* stored.c: each takes a column, and its name in the query. */
const char *stored_day(Compiler *compiler, const Column *column, const char *name);
const char *stored_period_start(Compiler *compiler, const Column *column, const char *name,
                                TimeUnit unit);
void stored_add_bounds(StringList *conditions, Compiler *compiler, const Column *column,
                       const char *name, Period period);
const char *stored_number(Compiler *compiler, const Column *column, const char *name);
const char *stored_for_use(Compiler *compiler, SnippetColumn use, const char *name);
/* The days that the column holds; all zeroes if it holds none. */
Period stored_extent(Compiler *compiler, const Column *column);
const char *date_literal(const Compiler *compiler, Day day);

/* zone.c: for an engine that may know no zones, the offset of local time at a UTC `moment` between
 * the first and last days given. */
const char *zone_shift(const Compiler *compiler, const char *moment, Period days);
/* A literal of the time in UTC at an instant. */
const char *zone_utc_literal(const Compiler *compiler, int64_t instant);
/* The instant at which a local day begins, in seconds since 1970. */
int64_t zone_day_start(const Compiler *compiler, Day day);
