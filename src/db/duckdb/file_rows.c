/* Tells the rows of data from totals, footnotes and repeated headers, and refuses rows that do not
 * fit the header. */
#include "base/text.h"
#include "db/duckdb/file_label.h"
#include "db/duckdb/file_layout.h"
#include "db/duckdb/file_sums.h"

#include <math.h>

/* Rows are judged this far behind the reader, so that the last ones are known to be last. */
enum { LOOKAHEAD = 32 };

typedef struct {
    CsvLayout *layout;
    CsvColumn *const *columns;
    size_t width;
    Arena *arena;
    Tally *at_start, *at_subtotal;
    Tally *labelled;      /* of the rows that are called totals, but were kept */
    size_t labelled_line; /* the first of those */
    bool *has_gaps;
    size_t rows;
    size_t first_width, first_line; /* of the first row */
    bool has_numbers, has_totals;
    const CsvLabels *labels;
    SubtotalWatch *watch;
} Scan;

static bool fail(const Scan *scan, size_t line, const char *fault, const char *hint, Error *error)
{
    return csv_fail(error, scan->layout->file, line, fault, hint);
}

static size_t first_filled(const CsvRecord *record)
{
    size_t index = 0;
    while (!*csv_field(record, index))
        index++;
    return index;
}

static bool repeats_header(const Scan *scan, const CsvRecord *record)
{
    const CsvRecord *header = &scan->layout->header;
    if (record->count != header->count || (header->count == 1 && *scan->layout->kinds == CELL_TEXT))
        return false;
    for (size_t i = 0; i < header->count; i++)
        if (g_ascii_strcasecmp(csv_field(record, i), csv_field(header, i)) != 0)
            return false;
    return true;
}

/* Of a row's first value, or else of a later one that is just such a word: East,Total,300. */
static Label label_of(const Scan *scan, const CsvRecord *record)
{
    if (!scan->has_numbers)
        return LABEL_NONE;
    size_t first = first_filled(record);
    Label label = csv_label_leading(scan->labels, csv_field(record, first));
    for (size_t i = first + 1; !label && i < scan->width; i++)
        if (scan->layout->kinds[i] == CELL_TEXT)
            label = csv_label_exact(scan->labels, csv_field(record, i));
    return label;
}

static bool is_balance(Label label)
{
    return label == LABEL_OPENING || label == LABEL_CLOSING;
}

/* How a row compares with those above it. */
typedef struct {
    size_t terms; /* the most that any of its numbers is the sum of */
    bool all_are_sums;
    bool is_described; /* it has text or dates besides a label */
    bool is_sparse;    /* it lacks something that all the others have */
} Likeness;

static Likeness compare(const Scan *scan, const CsvRecord *record, bool is_last)
{
    Likeness likeness = {.all_are_sums = true};
    size_t label = first_filled(record);
    for (size_t i = 0; i < scan->width; i++) {
        const char *text = csv_field(record, i);
        CellKind kind = csv_cell_kind(text), usual = scan->layout->kinds[i];
        if (kind == CELL_NUMBER) {
            size_t terms = csv_terms_that_make(text, scan->columns[i], &scan->at_start[i]);
            if (!terms)
                terms = csv_terms_that_make(text, scan->columns[i], &scan->at_subtotal[i]);
            likeness.terms = MAX(likeness.terms, terms);
            likeness.all_are_sums &= terms > 0;
        } else if (kind == CELL_EMPTY) {
            likeness.is_sparse |= (scan->rows || is_last) && !scan->has_gaps[i] &&
                                  (usual != CELL_NUMBER || i < label);
        } else {
            likeness.is_described |= i != label;
            likeness.is_sparse |= i == label && kind != usual;
        }
    }
    return likeness;
}

typedef enum { ROW_DATA, ROW_TOTAL, ROW_DOUBTFUL } RowKind;

/* Two numbers add up to a third by chance too often: 1, 2, 3. */
static RowKind judge_unlabelled(const CsvRecord *record, const Likeness *row)
{
    CellKind start = csv_cell_kind(csv_field(record, 0));
    if (row->is_described || row->terms < 2)
        return ROW_DATA;
    if (start == CELL_EMPTY && row->is_sparse)
        return row->all_are_sums ? ROW_TOTAL : ROW_DOUBTFUL;
    bool is_set_apart = row->is_sparse || record->follows_gap;
    if (start == CELL_TEXT && row->all_are_sums)
        return row->terms > 2 || is_set_apart ? ROW_DOUBTFUL : ROW_DATA;
    return row->terms > 2 && is_set_apart ? ROW_DOUBTFUL : ROW_DATA;
}

/* A total is left out only if the arithmetic bears it out: a company may be called Total. */
static RowKind judge(const Scan *scan, const CsvRecord *record, Label label, bool is_last)
{
    Likeness row = compare(scan, record, is_last);
    if (!label)
        return judge_unlabelled(record, &row);
    if (is_balance(label))
        return row.terms > (row.all_are_sums ? 0 : 1) ? ROW_TOTAL : ROW_DATA;
    bool is_set_apart = row.is_sparse || (is_last && label != LABEL_PARTLY_TOTAL);
    bool is_expected = scan->has_totals || (is_set_apart && !row.is_described);
    bool adds_up = row.terms > (is_expected ? 0 : 1) && (row.all_are_sums || is_set_apart);
    if (adds_up && label != LABEL_AVERAGE &&
        (label == LABEL_TOTAL || !row.is_described || row.is_sparse))
        return ROW_TOTAL;
    return is_set_apart && !row.is_described ? ROW_DOUBTFUL : ROW_DATA;
}

static void tally_labelled(Scan *scan, const CsvRecord *record)
{
    scan->labelled_line = scan->labelled_line ? scan->labelled_line : record->line;
    for (size_t i = 0; i < scan->width; i++)
        for (DecimalMark mark = 0; mark < MARK_COUNT; mark++) {
            CsvNumber number;
            if (csv_number_read(&number, csv_field(record, i), mark))
                scan->labelled[i].sum[mark] += csv_number_value(&number);
        }
}

static bool is_half(const Scan *scan, size_t column, DecimalMark mark, double value)
{
    double sum =
        scan->columns[column]->numbers.readings[mark].sum - scan->at_start[column].sum[mark];
    return sum != 0 && fabs(sum - 2 * value) <= fabs(sum) * 1e-9;
}

/* Totals that come before their parts show only now, as half of a column's sum. */
static bool check_labelled(const Scan *scan, Error *error)
{
    for (size_t i = 0; scan->labelled_line && scan->rows > 2 && i < scan->width; i++)
        for (DecimalMark mark = 0; mark < MARK_COUNT; mark++) {
            if (is_half(scan, i, mark, scan->labelled[i].sum[mark]))
                return fail(scan, scan->labelled_line,
                            "is a total of other rows, and would double their sum",
                            "Delete the rows of totals.", error);
        }
    return true;
}

static bool check_subtotals(const Scan *scan, Error *error)
{
    size_t line = subtotal_watch_line(scan->watch);
    return !line ||
           fail(scan, line, "looks like a subtotal: it has a blank, and the sum of the rows above",
                "Delete every subtotal and total, or put the word Total in their labels. If it is "
                "a row like the others, fill in its blanks.",
                error);
}

/* As a grand total is, when the rows above it include subtotals. */
static bool is_half_of_sum(const Scan *scan, const CsvRecord *record)
{
    for (size_t i = 0; i < scan->width; i++)
        for (DecimalMark mark = 0; mark < MARK_COUNT; mark++) {
            CsvNumber number;
            if (csv_number_read(&number, csv_field(record, i), mark) &&
                is_half(scan, i, mark, csv_number_value(&number)))
                return true;
        }
    return false;
}

/* Deleting a grand total alone would hide the only sign of the subtotals above it. */
static bool refuse_doubtful(const Scan *scan, const CsvRecord *record, Label label, Error *error)
{
    if (!check_subtotals(scan, error))
        return false;
    if (label >= LABEL_PARTLY_TOTAL && is_half_of_sum(scan, record))
        return fail(scan, record->line,
                    "is a total, but the rows above add up to twice as much, so some are subtotals",
                    "Delete the subtotals, and keep this line as a check on the rest.", error);
    return fail(scan, record->line, "may be a total or an average of other rows",
                "Delete it together with any subtotals above it or, if it is a row like the "
                "others, move it up and fill it in.",
                error);
}

/* Text may be left off the end of a row, since a field lost further left would push text into a
 * column of numbers or dates, where it shows. */
static bool may_stop_short(const Scan *scan, const CsvRecord *record)
{
    const CellKind *kinds = scan->layout->kinds;
    bool has_typed = false;
    for (size_t i = 0; i < scan->layout->header.count; i++) {
        if (kinds[i] == CELL_TEXT)
            continue;
        if (i >= record->starts.count || csv_cell_kind(csv_field(record, i)) == CELL_TEXT)
            return false;
        has_typed = true;
    }
    return has_typed && record->starts.count > 1;
}

/* Separators may trail beyond the header only if they do so on every row: on a few, they are the
 * sign of a comma in a value. */
static bool check_width(Scan *scan, const CsvRecord *record, Error *error)
{
    const CsvRecord *header = &scan->layout->header;
    size_t width = record->starts.count, expected = header->starts.count, line = record->line;
    if (!scan->rows) {
        scan->first_width = width;
        scan->first_line = line;
    }
    if (scan->first_width > expected && width < scan->first_width) {
        width = scan->first_width;
        line = scan->first_line;
    } else if (width > expected ? width == scan->first_width && record->count <= expected
                                : width >= header->count || may_stop_short(scan, record)) {
        return true;
    }
    return fail(scan, line,
                arena_printf(scan->arena, "has %s, but the header on line %zu has %zu",
                             text_count(scan->arena, width, "field"), header->line, expected),
                width > expected ? "Put quotes around values that contain the separator. If the "
                                   "separator was mistaken, name it in a first line such as sep=;"
                                 : "Complete or delete that line, and put quotes around values "
                                   "that contain a line break.",
                error);
}

static bool skip(Scan *scan, const CsvRecord *record)
{
    VEC_PUSH(scan->arena, &scan->layout->skipped_lines, record->line);
    return true;
}

static void keep(Scan *scan, const CsvRecord *record, Label label)
{
    if (label >= LABEL_PARTLY_TOTAL)
        tally_labelled(scan, record);
    subtotal_watch_row(scan->watch, record);
    for (size_t i = 0; i < scan->width; i++) {
        Witness value = {csv_field(record, i), scan->layout->file, record->line};
        scan->has_gaps[i] |= !*value.text;
        if (is_balance(label))
            csv_column_note_balance(scan->columns[i], scan->arena, value, label == LABEL_OPENING);
        csv_column_observe(scan->columns[i], scan->arena, value);
    }
    scan->rows++;
}

static bool take_row(Scan *scan, const CsvRecord *record, bool is_last, Error *error)
{
    if (repeats_header(scan, record))
        return skip(scan, record);
    Label label = label_of(scan, record);
    RowKind kind = label || is_last ? judge(scan, record, label, is_last) : ROW_DATA;
    if (kind == ROW_TOTAL) {
        csv_take_tallies(scan->at_subtotal, scan->columns, scan->width);
        subtotal_watch_restart(scan->watch);
        scan->has_totals = true;
        return skip(scan, record);
    }
    if (kind == ROW_DOUBTFUL)
        return refuse_doubtful(scan, record, label, error);
    if ((!scan->rows || record->follows_gap) && csv_is_heading(scan->layout, record))
        return fail(scan, record->line, "looks like a second row of headings or units",
                    "Keep one table in the file, with one row of names above it.", error);
    if (!check_width(scan, record, error))
        return false;
    keep(scan, record, label);
    return true;
}

static bool is_lone_text(const CsvRecord *record)
{
    return record->count == 1 && csv_cell_kind(csv_field(record, 0)) == CELL_TEXT;
}

/* The number of the first footnote, of the records from `first` to before `end`. A lone text at the
 * end is a footnote when something sets it apart from a row that has only its first value. */
static size_t find_footnotes(const Scan *scan, const CsvRecord *ring, size_t first, size_t end)
{
    size_t start = end;
    while (scan->layout->header.count > 1 && start > first &&
           is_lone_text(&ring[(start - 1) % LOOKAHEAD]))
        start--;
    for (; start < end; start++) {
        const CsvRecord *record = &ring[start % LOOKAHEAD];
        if (record->follows_gap || record->starts.count == 1 || *scan->layout->kinds != CELL_TEXT ||
            (start > first && label_of(scan, &ring[(start - 1) % LOOKAHEAD]) == LABEL_TOTAL))
            break;
    }
    return start;
}

/* With one column of numbers, a second heading shows only as the one word in it. */
static bool check_first_row(const Scan *scan, Error *error)
{
    const CsvColumn *only = NULL;
    for (size_t i = 0; i < scan->width; i++) {
        if (scan->layout->kinds[i] != CELL_TEXT && only)
            return true;
        only = scan->layout->kinds[i] != CELL_TEXT ? scan->columns[i] : only;
    }
    if (!only || !only->has_words || only->values != only->numbers.count + 1 ||
        only->not_number.file != scan->layout->file || only->not_number.line != scan->first_line)
        return true;
    return fail(scan, scan->first_line,
                "has text in the column of numbers, as a second row of headings would",
                "Keep one row of names above the table, or correct that value.", error);
}

static bool take_last_rows(Scan *scan, const CsvRecord *ring, size_t first, size_t end,
                           Error *error)
{
    size_t footnotes = find_footnotes(scan, ring, first, end);
    for (size_t i = first; i < end; i++)
        if (i >= footnotes)
            skip(scan, &ring[i % LOOKAHEAD]);
        else if (!take_row(scan, &ring[i % LOOKAHEAD], i + 1 == footnotes, error))
            return false;
    return check_labelled(scan, error) && check_subtotals(scan, error) &&
           check_first_row(scan, error);
}

static Scan start_scan(CsvLayout *layout, CsvColumn *const *columns, size_t width, Arena *arena,
                       Arena *scratch)
{
    Scan scan = {.layout = layout,
                 .columns = columns,
                 .width = width,
                 .arena = arena,
                 .at_start = ARENA_ARRAY(arena, Tally, width),
                 .at_subtotal = ARENA_ARRAY(arena, Tally, width),
                 .labelled = ARENA_ARRAY(arena, Tally, width),
                 .has_gaps = ARENA_ARRAY(arena, bool, width),
                 .labels = csv_labels_new(scratch),
                 .watch = subtotal_watch_new(scratch, columns, width)};
    csv_take_tallies(scan.at_start, columns, width);
    csv_take_tallies(scan.at_subtotal, columns, width);
    for (size_t i = 0; i < width; i++)
        scan.has_numbers |= layout->kinds[i] == CELL_NUMBER;
    return scan;
}

bool csv_scan_rows(CsvLayout *layout, CsvColumn *const *columns, size_t width, const Task *task,
                   Error *error)
{
    g_autoptr(Arena) scratch = arena_new();
    Task reading = *task;
    reading.arena = scratch;
    CsvReader *reader = csv_open_rows(layout, &reading, error);
    Scan scan = start_scan(layout, columns, width, task->arena, scratch);
    CsvRecord ring[LOOKAHEAD] = {0};
    for (size_t taken = 0, read = 0; reader; read++) {
        if (read - taken == LOOKAHEAD && !take_row(&scan, &ring[taken++ % LOOKAHEAD], false, error))
            break;
        if (!csv_read(&ring[read % LOOKAHEAD], reader, error))
            break;
        if (!ring[read % LOOKAHEAD].line)
            return take_last_rows(&scan, ring, taken, read, error);
    }
    return false;
}
