/* Finds a file's separator and header, by comparing its first rows with those further down. */
#include "base/text.h"
#include "db/duckdb/file_layout.h"

#include <stdlib.h>

enum { SAMPLE_RECORDS = 200, MOST_ABOVE_HEADER = 50 };

/* The first records, as one separator splits them. */
typedef struct {
    char separator;
    VEC(CsvRecord *) records;
    Error failure; /* why there are no more of them, if the file goes on */
    size_t width;
    CellKind *kinds;                  /* of each column, in the later half of the records */
    size_t usual_count, usual_filled; /* likewise */
    const CsvRecord *header;          /* if one stands out from the values below it */
} Sample;

static bool is_typed(CellKind kind)
{
    return kind == CELL_NUMBER || kind == CELL_MOMENT;
}

static int by_size(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

static size_t median(IndexList *sizes)
{
    if (!sizes->count)
        return 0;
    qsort(sizes->items, sizes->count, sizeof *sizes->items, by_size);
    return sizes->items[sizes->count / 2];
}

static void describe_body(Sample *sample, Arena *arena)
{
    size_t first = MIN(sample->records.count / 2, MOST_ABOVE_HEADER);
    IndexList counts = {0}, filled = {0};
    for (size_t row = first; row < sample->records.count; row++) {
        VEC_PUSH(arena, &counts, sample->records.items[row]->count);
        VEC_PUSH(arena, &filled, sample->records.items[row]->filled);
    }
    sample->usual_count = median(&counts);
    sample->usual_filled = median(&filled);
    sample->kinds = ARENA_ARRAY(arena, CellKind, sample->width);
    for (size_t i = 0; i < sample->width; i++) {
        size_t seen[CELL_KINDS] = {0};
        for (size_t row = first; row < sample->records.count; row++)
            seen[csv_cell_kind(csv_field(sample->records.items[row], i))]++;
        CellKind typed = seen[CELL_MOMENT] > seen[CELL_NUMBER] ? CELL_MOMENT : CELL_NUMBER;
        sample->kinds[i] = seen[typed] && seen[typed] >= seen[CELL_TEXT] ? typed : CELL_TEXT;
    }
}

static int year_of(const char *text)
{
    guint64 year = 0;
    return g_ascii_string_to_unsigned(text, 10, 1900, 2100, &year, NULL) ? (int)year : 0;
}

/* As in: region,2023,2024. */
static bool is_in_run_of_years(const CsvRecord *record, size_t index)
{
    int year = year_of(csv_field(record, index));
    return year && (abs(year - year_of(csv_field(record, index + 1))) == 1 ||
                    (index && abs(year - year_of(csv_field(record, index - 1))) == 1));
}

/* What a record has in the columns of numbers and dates. */
typedef struct {
    size_t names, values;
} Fit;

static Fit fit_of(const CsvRecord *record, const CellKind *kinds, size_t width,
                  bool years_are_names)
{
    Fit fit = {0};
    for (size_t i = 0; i < MIN(record->count, width); i++) {
        CellKind kind = is_typed(kinds[i]) ? csv_cell_kind(csv_field(record, i)) : CELL_EMPTY;
        if (kind == kinds[i] && !(years_are_names && is_in_run_of_years(record, i)))
            fit.values++;
        else if (kind != CELL_EMPTY)
            fit.names++;
    }
    return fit;
}

bool csv_is_heading(const CsvLayout *layout, const CsvRecord *record)
{
    Fit fit = fit_of(record, layout->kinds, layout->header.starts.count, false);
    return !fit.values && (fit.names > 1 || (fit.names && record->filled < layout->header.filled));
}

/* A row of group names above the header repeats them, or leaves gaps. */
static size_t count_names(const CsvRecord *record)
{
    size_t count = 0;
    for (size_t i = 0; i < record->count; i++)
        count += *csv_field(record, i) &&
                 !(i && text_equal(csv_field(record, i), csv_field(record, i - 1)));
    return count;
}

/* An empty row sets a record apart from those above, unless every row has one. */
static bool starts_section(const Sample *sample, size_t row)
{
    return sample->records.items[row]->follows_gap &&
           (row + 1 == sample->records.count || !sample->records.items[row + 1]->follows_gap);
}

/* The fullest row of names above the first row of values. Details of an export, such as its date,
 * may come first, if they are narrower than the table or set apart from it. */
static const CsvRecord *evident_header(const Sample *sample)
{
    const CsvRecord *best = NULL;
    bool after_values = false;
    for (size_t row = 0; row < MIN(sample->records.count, MOST_ABOVE_HEADER); row++) {
        const CsvRecord *record = sample->records.items[row];
        Fit fit = fit_of(record, sample->kinds, sample->width, !best && !after_values);
        bool is_wide = 2 * record->filled >= sample->usual_filled &&
                       (record->count > 1 || sample->usual_count == 1);
        if (is_wide && fit.names && fit.names >= fit.values && !(best && fit.values)) {
            bool is_apart = starts_section(sample, row);
            if ((!best || count_names(record) + is_apart > count_names(best)) &&
                (!after_values || (is_apart && !fit.values)))
                best = record;
        } else if (fit.values && record->count >= sample->usual_count) {
            if (best)
                break;
            after_values = true;
        }
    }
    return best;
}

/* In a table of nothing but text, the header is the first row that is not plainly a title. */
static const CsvRecord *assumed_header(const Sample *sample)
{
    const CsvRecord *first = sample->records.items[0];
    for (size_t row = 0; row < MIN(sample->records.count, MOST_ABOVE_HEADER); row++) {
        const CsvRecord *record = sample->records.items[row];
        if (record->count < sample->usual_count)
            continue;
        bool is_below_title = first->count == 1 && (first->starts.count > 1 || record->count > 2);
        return record->follows_gap ||
                       (is_below_title && sample->records.items[row - !!row]->count == 1)
                   ? record
                   : first;
    }
    return first;
}

static bool take_sample(Sample *out, const SourceFile *file, char separator, const Task *task,
                        Error *error)
{
    *out = (Sample){0};
    CsvReader *reader = csv_open(file, separator, task, error);
    if (!reader)
        return false;
    while (out->records.count < SAMPLE_RECORDS) {
        CsvRecord *record = ARENA_NEW(task->arena, CsvRecord);
        if (!csv_read(record, reader, &out->failure) || !record->line)
            break;
        VEC_PUSH(task->arena, &out->records, record);
        out->width = MAX(out->width, record->starts.count);
    }
    out->separator = csv_separator(reader);
    describe_body(out, task->arena);
    out->header = evident_header(out);
    return true;
}

/* Higher for a likelier separator; 0 for one that the file does not seem to use. */
static size_t rate(const Sample *sample)
{
    size_t split = 0, unsplit = 0, below_header = 0, like_header = 0;
    VEC_EACH (record, sample->records) {
        split += record->starts.count > 1;
        unsplit += split && record->starts.count == 1;
        if (sample->header && record->line > sample->header->line) {
            below_header++;
            like_header += record->starts.count == sample->header->starts.count;
        }
    }
    if (sample->header && sample->header->count > 1 && like_header &&
        like_header >= below_header - below_header / 10)
        return SAMPLE_RECORDS + 1;
    return 2 * split >= sample->records.count && split > unsplit ? split - unsplit : 0;
}

/* Commas lose a tie, since they also come in names and numbers. */
static bool choose_sample(Sample *out, const SourceFile *file, const Task *task, Error *error)
{
    size_t best = 0;
    for (const char *separator = ",|;\t"; *separator; separator++) {
        Sample sample;
        if (!take_sample(&sample, file, *separator, task, error))
            return false;
        size_t rating = rate(&sample);
        if (*separator == ',' || (rating && rating >= best)) {
            *out = sample;
            best = rating;
        }
    }
    return true;
}

static void keep_layout(CsvLayout *out, Arena *arena, const Sample *sample, const CsvRecord *header)
{
    out->separator = sample->separator;
    out->has_title = header != sample->records.items[0];
    out->header = *header;
    out->header.text =
        g_string_append_len(arena_string(arena), header->text->str, (gssize)header->text->len);
    out->header.starts = (IndexList){0};
    VEC_EACH (start, header->starts)
        VEC_PUSH(arena, &out->header.starts, start);
    out->kinds = ARENA_ARRAY(arena, CellKind, sample->width);
    memcpy(out->kinds, sample->kinds, sample->width * sizeof *out->kinds);
}

bool csv_find_layout(CsvLayout *out, const SourceFile *file, const Task *task, Error *error)
{
    g_autoptr(Arena) scratch = arena_new();
    Task sampling = *task;
    sampling.arena = scratch;
    Sample sample = {0};
    if (!choose_sample(&sample, file, &sampling, error))
        return false;
    if (sample.failure.code && (!sample.header || sample.failure.code != ERROR_CONFIG)) {
        *error = sample.failure;
        return false;
    }
    if (!sample.records.count) {
        error_set(error, ERROR_CONFIG, "\"%s\" is empty", file->name);
        return error_hint(error, "Export it again, with a first row that names its columns.");
    }
    const CsvRecord *header = sample.header ? sample.header : assumed_header(&sample);
    if (!sample.header && fit_of(header, sample.kinds, sample.width, true).values)
        return csv_fail(error, file, header->line,
                        "has numbers or dates where the names of the columns should be",
                        "Add a row of names above it or, if these are names, put a word in each.");
    *out = (CsvLayout){.file = file};
    keep_layout(out, task->arena, &sample, header);
    return true;
}

CsvReader *csv_open_rows(const CsvLayout *layout, const Task *task, Error *error)
{
    CsvReader *reader = csv_open(layout->file, layout->separator, task, error);
    CsvRecord record = {0};
    while (reader && csv_read(&record, reader, error))
        if (!record.line || record.line >= layout->header.line)
            return reader;
    return NULL;
}
