#include "db/duckdb/file_clean.h"

#include "base/text.h"

enum { BATCH_BYTES = 32 << 20, MOST_LINES_LISTED = 5 };

typedef struct {
    GString *rows;
    size_t longest;
    CsvBatchTaker *take;
    void *taker;
} Batch;

static bool same_columns(const CsvLayout *a, const CsvLayout *b, Arena *arena)
{
    for (size_t i = 0; i < MAX(a->header.count, b->header.count); i++)
        if (!text_equal_folded(csv_field(&a->header, i), csv_field(&b->header, i)))
            return false;
    return a->header.starts.count == b->header.starts.count &&
           text_equal(text_join(arena, &a->file->keys, "/"), text_join(arena, &b->file->keys, "/"));
}

static bool find_layouts(CsvTable *table, const SourceFiles *files, const Task *task, Error *error)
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

static void add_columns(CsvTable *table, Arena *arena)
{
    const StringList *keys = &table->layouts->file->keys;
    for (size_t i = 0; i < table->width + keys->count; i++) {
        CsvColumn *column = ARENA_NEW(arena, CsvColumn);
        column->name = tidy_name(arena, i < table->width ? csv_field(&table->layouts->header, i)
                                                         : keys->items[i - table->width]);
        VEC_PUSH(arena, &table->fields, column);
    }
}

/* Names as they were written come first, so that no made-up name takes one. A column with neither
 * name nor values is left with a NULL name, and is dropped. */
static void name_columns(const CsvTable *table, Arena *arena)
{
    GHashTable *taken = file_name_set(arena);
    IndexList unnamed = {0};
    for (size_t i = 0; i < table->fields.count; i++) {
        const char *name = table->fields.items[i]->name;
        if (!*name || !g_hash_table_add(taken, (char *)name))
            VEC_PUSH(arena, &unnamed, i);
    }
    VEC_EACH (i, unnamed) {
        CsvColumn *column = table->fields.items[i];
        const char *name = text_or(column->name, arena_printf(arena, "column_%zu", i + 1));
        column->name = *column->name || column->values || column->missing
                           ? file_claim_name(taken, arena, name)
                           : NULL;
    }
}

static bool observe(CsvTable *table, const Task *task, Error *error)
{
    for (CsvLayout *layout = table->layouts; layout < table->layouts + table->files; layout++) {
        if (!csv_scan_rows(layout, table->fields.items, table->width, task, error))
            return false;
        for (size_t i = table->width; i < table->fields.count; i++)
            csv_column_observe(
                table->fields.items[i], task->arena,
                (Witness){layout->file->values.items[i - table->width], layout->file, 1});
    }
    return true;
}

/* Each row starts with a constant, so that none is an empty line. */
static void write_row(GString *out, const CsvTable *table, const SourceFile *file,
                      const CsvRecord *record)
{
    g_string_append_c(out, '0');
    for (size_t i = 0; i < table->fields.count; i++) {
        if (!table->fields.items[i]->name)
            continue;
        g_string_append_c(out, ',');
        csv_column_write(out, table->fields.items[i],
                         i < table->width ? csv_field(record, i)
                                          : file->values.items[i - table->width]);
    }
    g_string_append_c(out, '\n');
}

static bool hand_over(Batch *batch, Error *error)
{
    bool is_taken =
        !batch->rows->len || batch->take(batch->taker, batch->rows, batch->longest, error);
    g_string_truncate(batch->rows, 0);
    return is_taken;
}

static bool write_rows(Batch *batch, const CsvTable *table, const CsvLayout *layout,
                       const Task *task, Error *error)
{
    g_autoptr(Arena) scratch = arena_new();
    Task reading = *task;
    reading.arena = scratch;
    CsvReader *reader = csv_open_rows(layout, &reading, error);
    CsvRecord record = {0};
    for (size_t skipped = 0; reader && csv_read(&record, reader, error);) {
        if (!record.line)
            return true;
        if (skipped < layout->skipped_lines.count &&
            layout->skipped_lines.items[skipped] == record.line) {
            skipped++;
            continue;
        }
        size_t start = batch->rows->len;
        write_row(batch->rows, table, layout->file, &record);
        batch->longest = MAX(batch->longest, batch->rows->len - start);
        if (batch->rows->len >= BATCH_BYTES && !hand_over(batch, error))
            break;
    }
    return false;
}

bool csv_write(const CsvTable *table, CsvBatchTaker *take, void *taker, const Task *task,
               Error *error)
{
    Batch batch = {.rows = arena_string(task->arena), .take = take, .taker = taker};
    for (size_t i = 0; i < table->files; i++)
        if (!write_rows(&batch, table, &table->layouts[i], task, error))
            return false;
    return hand_over(&batch, error);
}

static const char *describe_omissions(const CsvTable *table, Arena *arena)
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

static const char *describe_table(const CsvTable *table, Arena *arena)
{
    const char *omissions = describe_omissions(table, arena);
    VEC_EACH (column, table->columns)
        if (column->counts_opening_balance)
            return arena_printf(arena, "%s%sLine %zu is an opening balance, and counts in sums.",
                                text_or(omissions, ""), omissions ? " " : "",
                                column->numbers.opening_balance.line);
    return omissions;
}

bool csv_learn(CsvTable *out, const SourceFiles *files, int date_order, const Task *task,
               Error *error)
{
    *out = (CsvTable){0};
    if (!find_layouts(out, files, task, error))
        return false;
    add_columns(out, task->arena);
    if (!observe(out, task, error))
        return false;
    name_columns(out, task->arena);
    VEC_EACH (column, out->fields)
        if (column->name)
            VEC_PUSH(task->arena, &out->columns, column);
    csv_columns_settle(&out->columns, task->arena, out->layouts->separator, date_order);
    out->description = describe_table(out, task->arena);
    return true;
}
