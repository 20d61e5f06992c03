#include "db/duckdb/file_load.h"

#include "base/embedded.h"
#include "base/text.h"

enum { LEAST_LINE_BYTES = 1 << 20, LINES_IN_BUFFER = 8 };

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

/* A column with a fault fails whichever query reads it, and no other. */
static const char *csv_sql(Arena *arena, const char *view, const CleanTable *table,
                           const char *path)
{
    StringList types = {0}, columns = {0};
    GString *comments = arena_string(arena);
    add_comment(comments, arena, view, NULL, table->description);
    VEC_EACH (column, table->columns) {
        const char *stored = arena_printf(arena, "c%zu", types.count);
        const char *value = column->fault
                                ? arena_printf(arena, "CAST(error(%s) AS %s)",
                                               duck_literal(arena, column->fault), column->type)
                                : stored;
        VEC_PUSH(arena, &types, arena_printf(arena, "%s: '%s'", stored, column->type));
        VEC_PUSH(arena, &columns,
                 arena_printf(arena, "%s AS %s", value, quote_name(arena, column->name)));
        add_comment(comments, arena, view, column->name, column->description);
    }
    size_t longest = table->longest_row + LEAST_LINE_BYTES;
    const char *sql = embedded_fill(
        arena, "db/duckdb/file_clean.sql", "name", view, "path",
        duck_literal(arena, pattern_of(arena, path)), "types", text_join(arena, &types, ", "),
        "columns", text_join(arena, &columns, ", "), "longest", arena_printf(arena, "%zu", longest),
        "buffer", arena_printf(arena, "%zu", longest * LINES_IN_BUFFER), NULL);
    return g_string_prepend(comments, sql)->str;
}

static bool load_csv(const FileLoader *loader, const FileTable *table, const Task *task,
                     Error *error)
{
    Arena *arena = task->arena;
    CleanTable clean;
    task_report(task, (Progress){.text = arena_printf(arena, "Reading %s", table->entry)});
    if (!csv_clean(&clean, loader, &table->files, task, error))
        return false;
    if (clean.description)
        task_report(
            task, (Progress){.text = arena_printf(arena, "%s: %s", table->entry, clean.description),
                             .lasting = true});
    return duck_execute(loader->session,
                        csv_sql(arena, quote_name(arena, table->name), &clean, loader->scratch),
                        task, error);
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
