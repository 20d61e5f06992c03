#include "db/duckdb/file_load.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/text.h"
#include "db/duckdb/file_clean.h"

enum { LEAST_LINE_BYTES = 1 << 20, LINES_IN_BUFFER = 4 };

/* DuckDB takes every path for a pattern. */
static const char *pattern_of(Arena *arena, const char *path)
{
    GString *pattern = arena_string(arena);
    for (; *path; path++)
        g_string_append_printf(pattern, strchr("*?[", *path) ? "[%c]" : "%c", *path);
    return pattern->str;
}

void file_allow(StringList *allowed_paths, Arena *arena, const char *path)
{
    VEC_PUSH(arena, allowed_paths, path);
    if (strpbrk(path, "*?["))
        VEC_PUSH(arena, allowed_paths, pattern_of(arena, path));
}

static const char *quote_name(Arena *arena, const char *name)
{
    GString *quoted = g_string_append(arena_string(arena), name);
    g_string_replace(quoted, "\"", "\"\"", 0);
    return g_string_append_c(g_string_prepend_c(quoted, '"'), '"')->str;
}

static void add_comment(GString *sql, Arena *arena, const char *view, const char *column,
                        const char *text)
{
    if (text)
        g_string_append_printf(sql, "COMMENT ON %s main.%s%s%s IS %s;\n",
                               column ? "COLUMN" : "VIEW", view, column ? "." : "",
                               column ? quote_name(arena, column) : "", duck_literal(arena, text));
}

/* The rows of a CSV table go into the schema "loaded", with columns c0, c1… */
typedef struct {
    const FileLoader *loader;
    const Task *task;
    const CsvTable *table;
    const char *name; /* quoted */
} Insertion;

/* In `form`, $1 is the name of a stored column and $2 its type. */
static const char *list_stored(Arena *arena, const CsvTable *table, const char *form)
{
    StringList list = {0};
    VEC_EACH (column, table->columns)
        VEC_PUSH(
            arena, &list,
            text_fill(arena, form, TEXTS(arena_printf(arena, "c%zu", list.count), column->type)));
    return text_join(arena, &list, ", ");
}

static bool write_scratch(const char *path, const GString *rows, Error *error)
{
    g_autoptr(FILE) stream = fopen(path, "wbe");
    return (stream && fwrite(rows->str, rows->len, 1, stream) && fflush(stream) == 0) ||
           file_fail(error, "write", path);
}

static bool insert_batch(void *taker, const GString *rows, size_t longest, Error *error)
{
    const Insertion *insertion = taker;
    const FileLoader *loader = insertion->loader;
    g_autoptr(Arena) arena = arena_new();
    longest += LEAST_LINE_BYTES;
    const char *sql = embedded_fill(arena, "db/duckdb/file_insert.sql", "name", insertion->name,
                                    "path", duck_literal(arena, pattern_of(arena, loader->scratch)),
                                    "types", list_stored(arena, insertion->table, "$1: '$2'"),
                                    "longest", arena_printf(arena, "%zu", longest), "buffer",
                                    arena_printf(arena, "%zu", longest * LINES_IN_BUFFER), NULL);
    if (write_scratch(loader->scratch, rows, error) &&
        duck_execute(loader->session, sql, insertion->task, error))
        return true;
    /* The engine's hint would quote a row, sensitive columns and all. */
    if (error->code == ERROR_DATABASE) {
        error_set(error, ERROR_IO, "could not load %s: %s", insertion->name, error->message);
        error_hint(error, "Check the free space for the cache folder, and the free memory.");
    }
    return false;
}

/* A column with a fault fails whichever query reads it, and no other. */
static const char *view_sql(Arena *arena, const char *name, const CsvTable *table)
{
    StringList columns = {0};
    GString *comments = arena_string(arena);
    add_comment(comments, arena, name, NULL, table->description);
    VEC_EACH (column, table->columns) {
        const char *value = column->fault
                                ? arena_printf(arena, "CAST(error(%s) AS %s)",
                                               duck_literal(arena, column->fault), column->type)
                                : arena_printf(arena, "loaded.%s.c%zu", name, columns.count);
        VEC_PUSH(arena, &columns,
                 arena_printf(arena, "%s AS %s", value, quote_name(arena, column->name)));
        add_comment(comments, arena, name, column->name, column->description);
    }
    return arena_printf(arena, "CREATE VIEW main.%s AS SELECT %s FROM loaded.%s;\n%s", name,
                        text_join(arena, &columns, ", "), name, comments->str);
}

static bool load_csv(const FileLoader *loader, const FileTable *table, const Task *task,
                     Error *error)
{
    Arena *arena = task->arena;
    CsvTable csv;
    task_report(task, (Progress){.text = arena_printf(arena, "Reading %s", table->entry)});
    if (!csv_learn(&csv, &table->files, loader->date_order, task, error))
        return false;
    if (csv.description)
        task_report(task,
                    (Progress){.text = arena_printf(arena, "%s: %s", table->entry, csv.description),
                               .lasting = true});
    Insertion insertion = {loader, task, &csv, quote_name(arena, table->name)};
    const char *create = arena_printf(
        arena, "BEGIN; CREATE SCHEMA IF NOT EXISTS loaded; CREATE TABLE loaded.%s (%s)",
        insertion.name, list_stored(arena, &csv, "$1 $2"));
    bool is_loaded =
        duck_execute(loader->session, create, task, error) &&
        csv_write(&csv, insert_batch, &insertion, task, error) &&
        duck_execute(loader->session, view_sql(arena, insertion.name, &csv), task, error);
    if (!is_loaded)
        duck_execute(loader->session, "ROLLBACK", task, &(Error){0});
    return is_loaded && duck_execute(loader->session, "COMMIT", task, error);
}

static bool load_parquet(const FileLoader *loader, const FileTable *table, const Task *task,
                         Error *error)
{
    Arena *arena = task->arena;
    StringList paths = {0};
    bool has_partitions = false;
    VEC_EACH (file, table->files) {
        VEC_PUSH(arena, &paths, duck_literal(arena, pattern_of(arena, file->path)));
        has_partitions |= file->keys.count > 0;
    }
    const char *list = arena_printf(arena, "[%s]", text_join(arena, &paths, ", "));
    const char *check =
        embedded_fill(arena, "db/duckdb/file_parts.sql", "paths", list, "fault",
                      "'its files have different columns\n" FILE_PARTS_HINT "'", NULL);
    const char *sql = arena_printf(arena,
                                   "%s CREATE VIEW main.%s AS FROM read_parquet(%s, union_by_name "
                                   "= true, hive_partitioning = %s)",
                                   paths.count > 1 ? check : "", quote_name(arena, table->name),
                                   list, has_partitions ? "true" : "false");
    if (duck_execute(loader->session, sql, task, error))
        return true;
    if (error->code != ERROR_DATABASE)
        return false;
    bool has_hint = strstr(error->hint, FILE_PARTS_HINT);
    error_set(error, ERROR_CONFIG, "cannot read \"%s\" as Parquet: %s", table->entry,
              error->message);
    return error_hint(error,
                      has_hint ? FILE_PARTS_HINT : "Check that it is whole, or export it again.");
}

/* Its one column is named for the cause, so that a query that asks for any other is told it too. */
static bool load_fault(const FileLoader *loader, const FileTable *table, const Task *task,
                       Error *error)
{
    Arena *arena = task->arena;
    const char *view = quote_name(arena, table->name);
    const char *fault = arena_printf(arena, "%s\n%s", error->message, error->hint);
    GString *sql = arena_string(arena);
    g_string_printf(sql, "CREATE VIEW main.%s AS SELECT '' AS %s WHERE error(%s);\n", view,
                    quote_name(arena, arena_printf(arena, "unreadable: %s", error->message)),
                    duck_literal(arena, fault));
    add_comment(sql, arena, view, NULL, arena_printf(arena, "Cannot be read. %s", error->hint));
    task_report(task, (Progress){.text = arena_strdup(arena, error->message), .lasting = true});
    return duck_execute(loader->session, sql->str, task, error);
}

static bool load(const FileLoader *loader, const FileTable *table, const Task *task, Error *error)
{
    if (!table->fault)
        return (table->is_parquet ? load_parquet : load_csv)(loader, table, task, error);
    *error = *table->fault;
    return false;
}

bool file_load_all(const FileLoader *loader, const FileListing *listing, const Task *task,
                   Error *error)
{
    VEC_EACH (table, listing->tables) {
        g_autoptr(Arena) scratch = arena_new();
        Task loading = *task;
        loading.arena = scratch;
        Error failure = {0};
        if (!load(loader, table, &loading, &failure) &&
            (failure.code != ERROR_CONFIG || listing->tables.count == 1 ||
             !load_fault(loader, table, &loading, &failure))) {
            *error = failure;
            return false;
        }
    }
    return true;
}
