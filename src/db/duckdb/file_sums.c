#include "db/duckdb/file_sums.h"

#include <math.h>

enum {
    MOST_WATCHED = 32,    /* columns, from the left */
    MOST_NET_MISSES = 16, /* after which a column's blanks are taken to be ordinary, to save time */
    ENOUGH_EVIDENCE = 2,  /* one sum of two numbers is too often chance */
    LONGEST_GROUP = 64,
};

/* The rows that leave one column blank. */
typedef struct {
    Tally *since;
    bool is_fresh; /* the run starts with the next row, and `since` is yet to be taken */
    bool follows_match;
    size_t matches, misses, evidence, first_line;
} Blanks;

struct SubtotalWatch {
    CsvColumn *const *columns;
    size_t width, watched;
    Blanks blanks[MOST_WATCHED];
    char group[LONGEST_GROUP]; /* the latest value of the first column */
};

void csv_take_tallies(Tally *out, CsvColumn *const *columns, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        const NumberReading *readings = columns[i]->numbers.readings;
        out[i] = (Tally){{readings[MARK_POINT].sum, readings[MARK_COMMA].sum},
                         MAX(readings[MARK_POINT].terms, readings[MARK_COMMA].terms)};
    }
}

size_t csv_terms_that_make(const char *text, const CsvColumn *column, const Tally *since)
{
    for (DecimalMark mark = 0; mark < MARK_COUNT; mark++) {
        const NumberReading *reading = &column->numbers.readings[mark];
        CsvNumber number;
        if (reading->misfit.text || reading->terms <= since->terms ||
            !csv_number_read(&number, text, mark))
            continue;
        size_t terms = reading->terms - since->terms;
        double value = csv_number_value(&number);
        double rounding = reading->scale ? sqrt((double)terms) * pow(10, -reading->scale) : 0;
        if (fabs(reading->sum - since->sum[mark] - value) <=
            MIN(rounding, fabs(value) * 1e-3) + fabs(value) * 1e-10)
            return terms;
    }
    return 0;
}

SubtotalWatch *subtotal_watch_new(Arena *arena, CsvColumn *const *columns, size_t width)
{
    SubtotalWatch *watch = ARENA_NEW(arena, SubtotalWatch);
    *watch =
        (SubtotalWatch){.columns = columns, .width = width, .watched = MIN(width, MOST_WATCHED)};
    for (size_t i = 0; i < watch->watched; i++)
        watch->blanks[i].since = ARENA_ARRAY(arena, Tally, width);
    subtotal_watch_restart(watch);
    return watch;
}

void subtotal_watch_restart(SubtotalWatch *watch)
{
    for (size_t i = 0; i < watch->watched; i++)
        watch->blanks[i].is_fresh = true;
}

/* As "North, all" does below rows of "North". */
static bool names_group(const SubtotalWatch *watch, const char *label)
{
    return *watch->group && strlen(label) > strlen(watch->group) + 1 &&
           strstr(label, watch->group) && csv_cell_kind(label) == CELL_TEXT;
}

/* The first column is passed over, since it may count the rows: 1, 2, 3. */
static void weigh(const SubtotalWatch *watch, Blanks *blanks, const CsvRecord *record)
{
    size_t sums = 0, others = 0, evidence = 0;
    for (size_t i = 1; i < watch->width; i++) {
        const char *text = csv_field(record, i);
        if (!strpbrk(text, "123456789") || csv_cell_kind(text) != CELL_NUMBER)
            continue;
        size_t terms = csv_terms_that_make(text, watch->columns[i], &blanks->since[i]);
        sums += terms > 0;
        others += !terms;
        evidence += terms ? terms - 1 : 0;
    }
    if (!sums || sums < others) {
        /* A total of subtotals comes straight after the last of them. */
        blanks->misses += others && !blanks->follows_match;
        blanks->follows_match = false;
        return;
    }
    evidence += names_group(watch, csv_field(record, 0));
    blanks->follows_match = true;
    blanks->matches += evidence > 0;
    blanks->evidence += evidence;
    if (evidence && !blanks->first_line)
        blanks->first_line = record->line;
}

void subtotal_watch_row(SubtotalWatch *watch, const CsvRecord *record)
{
    for (size_t i = 0; i < watch->watched; i++) {
        Blanks *blanks = &watch->blanks[i];
        if (blanks->misses > blanks->matches + MOST_NET_MISSES)
            continue;
        if (blanks->is_fresh)
            csv_take_tallies(blanks->since, watch->columns, watch->width);
        blanks->is_fresh = !*csv_field(record, i);
        if (blanks->is_fresh)
            weigh(watch, blanks, record);
        else
            blanks->follows_match = false;
    }
    if (*csv_field(record, 0))
        g_strlcpy(watch->group, csv_field(record, 0), sizeof watch->group);
}

size_t subtotal_watch_line(const SubtotalWatch *watch)
{
    for (const Blanks *blanks = watch->blanks; blanks < watch->blanks + watch->watched; blanks++)
        if (blanks->evidence >= ENOUGH_EVIDENCE && blanks->matches > blanks->misses)
            return blanks->first_line;
    return 0;
}
