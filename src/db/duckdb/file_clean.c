/* Reads the CSV files of a table twice: to learn its columns, and to write its rows out plainly. */
#include "base/file.h"
#include "base/text.h"
#include "db/duckdb/file_layout.h"
#include "db/duckdb/file_load.h"

enum { FLUSH_BYTES = 256 << 10, MOST_LINES_LISTED = 5 };

typedef struct {
    CsvLayout *layouts; /* one for each file */
    size_t files;
    CsvColumns columns; /* those of the header, and then of the partitions */
    size_t width;       /* of the header */
} Table;

static bool same_columns(const CsvLayout *a, const CsvLayout *b, Arena *arena)
{
    for (size_t i = 0; i < MAX(a->header.count, b->header.count); i++)
        if (!text_equal_folded(csv_field(&a->header, i), csv_field(&b->header, i)))
            return false;
    return a->header.starts.count == b->header.starts.count &&
           text_equal(text_join(arena, &a->file->keys, "/"), text_join(arena, &b->file->keys, "/"));
}

static bool find_layouts(Table *table, const SourceFiles *files, const Task *task, Error *error)
{
    table->layouts = ARENA_ARRAY(task->arena, CsvLayout, files->count);
    VEC_EACH (file, *files) {
        CsvLayout *layout = &table->layouts[table->files++];
        if (!csv_find_layout(layout, file, task, error))
            return false;
        if (!same_columns(layout, table->layouts, task->arena)) {
            error_set(error, ERROR_CONFIG, "\"%s\" and \"%s\" have different columns",
                      table->layouts->file->name, file->name);
            return error_hint(error, FILE_PARTS_HINT);
        }
    }
    table->width = table->layouts->header.starts.count;
    return true;
}

/* On one line, with single spaces. */
static const char *tidy_name(Arena *arena, const char *text)
{
    GString *name = arena_string(arena);
    for (; *text; text++)
        if (!g_ascii_isspace(*text))
            g_string_append_c(name, *text);
        else if (!g_ascii_isspace(text[1]))
            g_string_append_c(name, ' ');
    return name->str;
}

static void add_columns(Table *table, Arena *arena)
{
    const StringList *keys = &table->layouts->file->keys;
    for (size_t i = 0; i < table->width + keys->count; i++) {
        CsvColumn *column = ARENA_NEW(arena, CsvColumn);
        column->name = tidy_name(arena, i < table->width ? csv_field(&table->layouts->header, i)
                                                         : keys->items[i - table->width]);
        VEC_PUSH(arena, &table->columns, column);
    }
}

/* Names as they were written come first, so that no made-up name takes one. A column with neither
 * name nor values is left with a NULL name, and is dropped. */
static void name_columns(const Table *table, Arena *arena)
{
    GHashTable *taken = file_name_set(arena);
    IndexList unnamed = {0};
    for (size_t i = 0; i < table->columns.count; i++) {
        const char *name = table->columns.items[i]->name;
        if (!*name || !g_hash_table_add(taken, (char *)name))
            VEC_PUSH(arena, &unnamed, i);
    }
    VEC_EACH (i, unnamed) {
        CsvColumn *column = table->columns.items[i];
        const char *name = text_or(column->name, arena_printf(arena, "column_%zu", i + 1));
        column->name = *column->name || column->values || column->missing
                           ? file_claim_name(taken, arena, name)
                           : NULL;
    }
}

static bool observe(Table *table, const Task *task, Error *error)
{
    for (CsvLayout *layout = table->layouts; layout < table->layouts + table->files; layout++) {
        if (!csv_scan_rows(layout, table->columns.items, table->width, task, error))
            return false;
        for (size_t i = table->width; i < table->columns.count; i++)
            csv_column_observe(
                table->columns.items[i], task->arena,
                (Witness){layout->file->values.items[i - table->width], layout->file, 1});
    }
    return true;
}

/* Each row starts with a constant, so that none is an empty line. */
static void write_row(GString *out, const Table *table, const SourceFile *file,
                      const CsvRecord *record)
{
    g_string_append_c(out, '0');
    for (size_t i = 0; i < table->columns.count; i++) {
        if (!table->columns.items[i]->name)
            continue;
        g_string_append_c(out, ',');
        csv_column_write(out, table->columns.items[i],
                         i < table->width ? csv_field(record, i)
                                          : file->values.items[i - table->width]);
    }
    g_string_append_c(out, '\n');
}

static bool write_rows(CleanTable *out, FILE *stream, const Table *table, const CsvLayout *layout,
                       const Task *task, Error *error)
{
    g_autoptr(Arena) scratch = arena_new();
    Task reading = *task;
    reading.arena = scratch;
    CsvReader *reader = csv_open_rows(layout, &reading, error);
    CsvRecord record = {0};
    GString *row = arena_string(scratch);
    for (size_t skipped = 0; reader && csv_read(&record, reader, error);) {
        if (!record.line)
            return true;
        if (skipped < layout->skipped_lines.count &&
            layout->skipped_lines.items[skipped] == record.line) {
            skipped++;
            continue;
        }
        write_row(g_string_truncate(row, 0), table, layout->file, &record);
        out->longest_row = MAX(out->longest_row, row->len);
        fwrite(row->str, 1, row->len, stream);
    }
    return false;
}

static bool write_table(CleanTable *out, const char *path, const Table *table, const Task *task,
                        Error *error)
{
    g_autoptr(FILE) stream = fopen(path, "wbe");
    if (!stream)
        return file_fail(error, "write", path);
    setvbuf(stream, arena_alloc(task->arena, FLUSH_BYTES), _IOFBF, FLUSH_BYTES);
    for (size_t i = 0; i < table->files; i++)
        if (!write_rows(out, stream, table, &table->layouts[i], task, error))
            return false;
    return (fflush(stream) == 0 && !ferror(stream)) || file_fail(error, "write", path);
}

static const char *describe_omissions(const Table *table, Arena *arena)
{
    StringList places = {0};
    size_t count = 0;
    for (const CsvLayout *layout = table->layouts; layout < table->layouts + table->files;
         layout++) {
        if (layout->has_title && count++ < MOST_LINES_LISTED)
            VEC_PUSH(arena, &places,
                     arena_printf(arena, "the text above line %zu", layout->header.line));
        VEC_EACH (line, layout->skipped_lines)
            if (count++ < MOST_LINES_LISTED)
                VEC_PUSH(arena, &places, arena_printf(arena, "line %zu", line));
    }
    if (count > MOST_LINES_LISTED)
        VEC_PUSH(arena, &places, arena_printf(arena, "and %zu more", count - MOST_LINES_LISTED));
    return count ? arena_printf(arena,
                                "Left out as titles, totals, footnotes or repeated headers: %s.",
                                text_join(arena, &places, ", "))
                 : NULL;
}

bool csv_clean(CleanTable *out, const FileLoader *loader, const SourceFiles *files,
               const Task *task, Error *error)
{
    Table table = {0};
    if (!find_layouts(&table, files, task, error))
        return false;
    add_columns(&table, task->arena);
    if (!observe(&table, task, error))
        return false;
    name_columns(&table, task->arena);
    *out = (CleanTable){.description = describe_omissions(&table, task->arena)};
    VEC_EACH (column, table.columns)
        if (column->name)
            VEC_PUSH(task->arena, &out->columns, column);
    csv_columns_settle(&out->columns, task->arena, table.layouts->separator, loader->date_order);
    return write_table(out, loader->scratch, &table, task, error);
}
