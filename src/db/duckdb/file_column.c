#include "db/duckdb/file_column.h"

#include "base/text.h"

enum { QUOTED_LENGTH = 40 };

static void note(Witness *first, Arena *arena, const Witness *value)
{
    if (first->text)
        return;
    *first = *value;
    first->text = arena_strdup(arena, text_excerpt(arena, value->text, QUOTED_LENGTH));
}

static void add_number(NumberReading *reading, const CsvNumber *number, double value)
{
    int zeros = 0;
    while (zeros < number->length && number->digits[zeros] == '0')
        zeros++;
    reading->significant_digits = MAX(reading->significant_digits, number->length - zeros);
    reading->whole_digits = MAX(reading->whole_digits, number->length - zeros - number->scale);
    reading->scale = MAX(reading->scale, number->scale);
    reading->sum += value;
    reading->terms += value != 0;
}

static void observe_unit(NumberEvidence *evidence, Arena *arena, const CsvNumber *number,
                         const Witness *value)
{
    if (!evidence->unit_kind) {
        evidence->unit_kind = number->unit_kind;
        g_strlcpy(evidence->unit, number->unit, sizeof evidence->unit);
    }
    note(text_equal(evidence->unit, number->unit) ? &evidence->in_unit : &evidence->in_other_unit,
         arena, value);
}

static bool observe_number(CsvColumn *column, Arena *arena, const Witness *value)
{
    NumberEvidence *evidence = &column->numbers;
    CsvNumber point, comma;
    const CsvNumber *readings[MARK_COUNT] = {NULL, NULL};
    if (csv_number_read(&point, value->text, MARK_POINT))
        readings[MARK_POINT] = &point;
    if (readings[MARK_POINT] && !point.has_mark)
        readings[MARK_COMMA] = &point;
    else if (strpbrk(value->text, ".,") && csv_number_read(&comma, value->text, MARK_COMMA))
        readings[MARK_COMMA] = &comma;
    const CsvNumber *number = readings[readings[MARK_POINT] ? MARK_POINT : MARK_COMMA];
    if (!number)
        return false;
    double amount = csv_number_value(number);
    for (DecimalMark mark = 0; mark < MARK_COUNT; mark++)
        if (readings[mark])
            add_number(&evidence->readings[mark], readings[mark],
                       readings[mark] == number ? amount : csv_number_value(readings[mark]));
        else
            note(&evidence->readings[mark].misfit, arena, value);
    if (number->has_mark)
        note(&evidence->marked, arena, value);
    if (number->unit_kind)
        observe_unit(evidence, arena, number, value);
    else if (amount != 0)
        note(&evidence->bare, arena, value);
    if (amount != 0)
        note(&evidence->sides[number->side], arena, value);
    if (number->has_two_signs)
        note(&evidence->signed_twice, arena, value);
    evidence->has_code |= number->is_code;
    /* Programs write whole numbers as 12.0 when a column has gaps. */
    evidence->has_fraction |= !number->is_plain && !g_str_has_suffix(value->text, ".0");
    evidence->has_dressed |= !number->is_plain && number->unit_kind != UNIT_WORD;
    evidence->worded += number->unit_kind == UNIT_WORD;
    evidence->count++;
    if (number->unit_kind == UNIT_WORD) {
        note(&column->not_number, arena, value);
        column->has_words = true;
    }
    return true;
}

static void observe_day(MomentEvidence *evidence, Arena *arena, const CsvMoment *moment,
                        const int *days, const Witness *value)
{
    for (DateOrder order = 0; order < ORDER_COUNT; order++) {
        int year = days[order] / 10000 % 100, next = days[(order + 1) % ORDER_COUNT];
        if (!days[order])
            note(&evidence->misfits[order], arena, value);
        else if (next && next != days[order])
            note(&evidence->ambiguous, arena, value);
        if (moment->short_year && year >= FIRST_DOUBTFUL_YEAR && year <= LAST_DOUBTFUL_YEAR)
            note(&evidence->doubtful_years[order], arena, value);
    }
    if (moment->needs_order) {
        evidence->first_parts |= UINT64_C(1) << moment->parts[0] % 64;
        evidence->last_parts |= UINT64_C(1) << moment->parts[2] % 64;
    }
    note(moment->has_offset ? &evidence->zoned : &evidence->unzoned, arena, value);
    evidence->has_time |= moment->has_time;
    evidence->has_short_year |= moment->short_year;
    evidence->dates++;
}

/* True if the value has a date. */
static bool observe_moment(MomentEvidence *evidence, Arena *arena, const Witness *value)
{
    CsvMoment moment;
    if (!csv_moment_read(&moment, value->text))
        return false;
    evidence->times += !moment.has_date;
    int days[ORDER_COUNT];
    for (DateOrder order = 0; order < ORDER_COUNT; order++)
        days[order] = order && !moment.needs_order ? *days : csv_moment_day(&moment, order);
    if (!days[ORDER_DMY] && !days[ORDER_MDY] && !days[ORDER_YMD])
        return false;
    observe_day(evidence, arena, &moment, days, value);
    return true;
}

/* Such as C536379, 12A, 90210-1234 and 3+. */
static bool looks_like_code(const char *text)
{
    return g_ascii_isalnum(*text) && g_str_is_ascii(text) && !strchr(text, ' ') &&
           strpbrk(text, G_CSET_DIGITS);
}

void csv_column_observe(CsvColumn *column, Arena *arena, Witness value)
{
    if (!*value.text)
        return;
    if (csv_is_missing(value.text)) {
        column->missing++;
        return;
    }
    column->values++;
    bool has_digits = strpbrk(value.text, G_CSET_DIGITS "-");
    bool is_date = has_digits && observe_moment(&column->moments, arena, &value);
    if (!is_date)
        note(&column->not_date, arena, &value);
    if (has_digits && !is_date && observe_number(column, arena, &value))
        return;
    note(&column->not_number, arena, &value);
    column->has_words = column->has_words || !looks_like_code(value.text);
    column->booleans +=
        text_equal_folded(value.text, "true") || text_equal_folded(value.text, "false");
}

void csv_column_note_balance(CsvColumn *column, Arena *arena, Witness value, bool is_opening)
{
    NumberEvidence *evidence = &column->numbers;
    if (csv_cell_kind(value.text) != CELL_NUMBER || !strpbrk(value.text, "123456789"))
        return;
    note(is_opening && !evidence->count ? &evidence->opening_balance : &evidence->stray_balance,
         arena, &value);
}

static void write_quoted(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1)
        g_string_append_c(g_string_append_len(out, text, quote + 1 - text), '"');
    g_string_append_c(g_string_append(out, text), '"');
}

void csv_column_write(GString *out, const CsvColumn *column, const char *text)
{
    CsvNumber number;
    CsvMoment moment;
    if (!*text || column->fault || (column->form != FORM_TEXT && csv_is_missing(text)))
        return;
    if (column->form == FORM_NUMBER && csv_number_read(&number, text, column->mark))
        csv_number_write(out, &number);
    else if (column->form == FORM_MOMENT && csv_moment_read(&moment, text))
        csv_moment_write(out, &moment, column->order);
    else
        write_quoted(out, text);
}
