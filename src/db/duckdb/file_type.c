/* From the evidence about each column of a table to its type, or to why it has none. */
#include "base/text.h"
#include "db/duckdb/file_column.h"

enum {
    BIGINT_DIGITS = 18,
    DECIMAL_DIGITS = 38,
    NARROW_DIGITS = 12, /* leaves a product room in DECIMAL(18), which is the faster */
    DOUBLE_DIGITS = 17,
    FINEST_WRITTEN_SCALE = 12,
    SERIAL_DIGITS = 5,
    UNSETTLED = -1,
};

/* What holds for a whole table. */
typedef struct {
    Arena *arena;
    char separator;
    int given_order;
    unsigned marks, orders; /* sets of those that its columns prove */
} Context;

/* The member of a set that has just one. */
static int only_member(unsigned set)
{
    return set && !(set & (set - 1)) ? g_bit_nth_lsf(set, -1) : UNSETTLED;
}

static const char *quote(const Context *context, const Witness *witness)
{
    return arena_printf(context->arena, "\"%s\" (line %zu of \"%s\")", witness->text, witness->line,
                        witness->file->name);
}

/* In `cause`, $1 and $2 stand for the witnesses. */
static void refuse(CsvColumn *column, const Context *context, const char *cause, const Witness *a,
                   const Witness *b, const char *hint)
{
    cause = text_fill(context->arena, cause, TEXTS(quote(context, a), b ? quote(context, b) : ""));
    column->fault = arena_printf(context->arena, "column \"%s\" %s\n%s", column->name, cause, hint);
    column->description =
        arena_printf(context->arena, "Cannot be read, because of line %zu of its file. %s",
                     (b ? b : a)->line, hint);
}

static bool is_named_as_code(const CsvColumn *column, Arena *arena)
{
    StringList words = text_words(arena, column->name);
    return words.count && text_in_words(words.items[words.count - 1],
                                        "id code zip zipcode postcode phone telephone tel fax "
                                        "version sku isbn ssn ip");
}

/* "12 kg" is a number only among others in kg. */
static size_t count_numbers(const CsvColumn *column)
{
    const NumberEvidence *numbers = &column->numbers;
    bool is_uniform = numbers->worded == column->values && !numbers->in_other_unit.text;
    return is_uniform ? numbers->count : numbers->count - numbers->worded;
}

static bool holds_codes(const CsvColumn *column, Arena *arena)
{
    const NumberEvidence *numbers = &column->numbers;
    if (is_named_as_code(column, arena) &&
        (numbers->has_fraction || count_numbers(column) < column->values))
        return true;
    /* Cars are 2 DR or 4 DR. */
    bool has_only_debits = numbers->sides[SIDE_DEBIT].text && !numbers->sides[SIDE_CREDIT].text;
    return !numbers->marked.text && !numbers->unit_kind &&
           (numbers->has_code ||
            (has_only_debits && numbers->readings[MARK_POINT].whole_digits == 1) ||
            (!numbers->has_dressed && numbers->readings[MARK_POINT].whole_digits > BIGINT_DIGITS));
}

static unsigned possible_marks(const CsvColumn *column)
{
    unsigned set = 0;
    for (DecimalMark mark = 0; mark < MARK_COUNT; mark++)
        set |= column->numbers.readings[mark].misfit.text ? 0 : 1U << mark;
    return set;
}

static int choose_mark(const CsvColumn *column, const Context *context)
{
    const NumberEvidence *numbers = &column->numbers;
    if (!numbers->marked.text)
        return MARK_POINT;
    if (only_member(possible_marks(column)) != UNSETTLED)
        return only_member(possible_marks(column));
    if (context->marks)
        return only_member(context->marks);
    /* Where commas mark decimals, spreadsheets do not separate fields with them. */
    bool is_plain_csv = context->separator == ',' && !strchr(numbers->marked.text, ',');
    bool is_point_currency =
        context->separator != ';' && text_in_words(numbers->unit, "$ US$ USD £ GBP ¥ ₹");
    return is_plain_csv || is_point_currency ? MARK_POINT : UNSETTLED;
}

static const char *number_type(const NumberReading *reading, Arena *arena)
{
    int digits = reading->whole_digits + reading->scale;
    if (!reading->scale && digits <= BIGINT_DIGITS)
        return "BIGINT";
    /* 0.30000000000000004 was a float before it was written, and products of it would overflow. */
    if (digits > DECIMAL_DIGITS ||
        (reading->scale > FINEST_WRITTEN_SCALE && reading->significant_digits <= DOUBLE_DIGITS))
        return "DOUBLE";
    return arena_printf(arena, "DECIMAL(%d,%d)",
                        digits <= NARROW_DIGITS ? BIGINT_DIGITS : DECIMAL_DIGITS, reading->scale);
}

/* A balance is in its place among running balances, and its row may have an id. */
static bool holds_movements(const CsvColumn *column, Arena *arena)
{
    return !is_named_as_code(column, arena) &&
           !text_has_word(arena, column->name, "balance bal saldo solde kontostand bestand year");
}

static const Witness *first_sided(const NumberEvidence *numbers)
{
    const Witness *sided =
        &numbers->sides[numbers->sides[SIDE_CREDIT].text ? SIDE_CREDIT : SIDE_DEBIT];
    return sided->text ? sided : NULL;
}

static void describe_numbers(CsvColumn *column, Arena *arena)
{
    const NumberEvidence *numbers = &column->numbers;
    StringList notes = {0};
    if (numbers->unit_kind == UNIT_PERCENT)
        VEC_PUSH(arena, &notes,
                 "Percentages, held as fractions: 12% is 0.12, so over 10% is > 0.1.");
    else if (numbers->unit_kind)
        VEC_PUSH(arena, &notes, arena_printf(arena, "In %s.", numbers->unit));
    else if (numbers->readings[column->mark].whole_digits == SERIAL_DIGITS &&
             text_has_word(arena, column->name, "date datum"))
        VEC_PUSH(arena, &notes,
                 "Probably a spreadsheet's dates, which count days from 1899-12-30.");
    if (first_sided(numbers))
        VEC_PUSH(arena, &notes, "CR is positive and DR is negative.");
    column->counts_opening_balance =
        numbers->opening_balance.text && holds_movements(column, arena);
    if (column->counts_opening_balance)
        VEC_PUSH(arena, &notes,
                 "Its first value is an opening balance: leave that row out to sum movements.");
    column->description = notes.count ? text_join(arena, &notes, " ") : NULL;
}

static void settle_amounts(CsvColumn *column, const Context *context)
{
    const NumberEvidence *numbers = &column->numbers;
    if (numbers->signed_twice.text)
        refuse(column, context, "has $1, with a sign as well as CR or DR", &numbers->signed_twice,
               NULL, "Write its amounts with signs alone.");
    else if (first_sided(numbers) && numbers->sides[SIDE_NONE].text)
        refuse(column, context, "has amounts with CR or DR, such as $1, and without, such as $2",
               first_sided(numbers), &numbers->sides[SIDE_NONE],
               "Mark all of them with CR or DR, or use signs alone.");
    else if (numbers->stray_balance.text && holds_movements(column, context->arena))
        refuse(column, context,
               "has a balance among its amounts, $1, that is not the sum of those above",
               &numbers->stray_balance, NULL,
               "Delete the rows of balances, or move their amounts to a column called Balance.");
    else
        describe_numbers(column, context->arena);
}

static void settle_numbers(CsvColumn *column, const Context *context)
{
    const NumberEvidence *numbers = &column->numbers;
    int mark = choose_mark(column, context);
    column->mark = mark == UNSETTLED ? MARK_POINT : (DecimalMark)mark;
    column->type = number_type(&numbers->readings[column->mark], context->arena);
    if (count_numbers(column) < column->values)
        refuse(column, context, "holds numbers, but also $1", &column->not_number, NULL,
               "Correct that value or leave it empty. The other columns can be used meanwhile.");
    else if (numbers->in_other_unit.text)
        refuse(column, context, "mixes currencies or units, as in $1 and $2", &numbers->in_unit,
               &numbers->in_other_unit, "Put the currency or unit in a column of its own.");
    else if (numbers->unit_kind == UNIT_PERCENT && numbers->bare.text)
        refuse(column, context, "mixes percentages such as $1 with numbers such as $2",
               &numbers->in_unit, &numbers->bare, "Write all of them with %, or none.");
    else if (!possible_marks(column))
        refuse(column, context, "mixes decimal points and commas, as in $1 and $2",
               &numbers->readings[MARK_COMMA].misfit, &numbers->readings[MARK_POINT].misfit,
               "Write all of its numbers in one way.");
    else if (mark == UNSETTLED)
        refuse(column, context, "has $1, where the mark may set off decimals or thousands",
               &numbers->marked, NULL,
               "Save it without thousands separators, or add a decimal place to one value.");
    else
        settle_amounts(column, context);
}

static unsigned possible_orders(const CsvColumn *column)
{
    unsigned set = 0;
    for (DateOrder order = 0; order < ORDER_COUNT; order++)
        set |= column->moments.misfits[order].text ? 0 : 1U << order;
    return set;
}

/* Nearly any 15/01/24 could start with its year. That is taken seriously only where the first
 * number varies less than the last, as years do beside days. */
static unsigned likely_orders(const CsvColumn *column)
{
    unsigned set = possible_orders(column), others = set & ~(1U << ORDER_YMD);
    bool starts_steadily = __builtin_popcountll(column->moments.first_parts) <
                           __builtin_popcountll(column->moments.last_parts);
    return starts_steadily || !others ? set : others;
}

static int choose_order(const CsvColumn *column, const Context *context)
{
    unsigned likely = likely_orders(column);
    if (context->given_order != UNSETTLED && possible_orders(column) & 1U << context->given_order)
        return context->given_order;
    if (!column->moments.ambiguous.text)
        return g_bit_nth_lsf(likely, -1);
    if (only_member(likely) != UNSETTLED)
        return only_member(likely);
    return only_member(context->orders) == UNSETTLED ? UNSETTLED
                                                     : only_member(context->orders & likely);
}

static void settle_dates(CsvColumn *column, const Context *context)
{
    const MomentEvidence *moments = &column->moments;
    int order = choose_order(column, context);
    column->order = order == UNSETTLED ? ORDER_DMY : (DateOrder)order;
    column->type = moments->zoned.text ? "TIMESTAMPTZ" : moments->has_time ? "TIMESTAMP" : "DATE";
    if (moments->dates < column->values)
        refuse(column, context, "holds dates, but also $1", &column->not_date, NULL,
               "Correct that value or leave it empty. The other columns can be used meanwhile.");
    else if (!possible_orders(column))
        refuse(column, context, "mixes orders of day and month, as in $1 and $2",
               &moments->misfits[ORDER_MDY], &moments->misfits[ORDER_DMY],
               "Write all of its dates in one order, best as YYYY-MM-DD.");
    else if (order == UNSETTLED)
        refuse(column, context, "has dates such as $1, and nothing shows which part is the day",
               &moments->ambiguous, NULL,
               likely_orders(column) & 1U << ORDER_YMD
                   ? "Pass --date-order dmy, mdy or ymd, or set the connection's date_order."
                   : "Pass --date-order dmy or mdy, or set the connection's date_order.");
    else if (moments->doubtful_years[order].text)
        refuse(column, context, "has $1, whose century is not clear",
               &moments->doubtful_years[order], NULL, "Save its years with four digits.");
    else if (moments->zoned.text && moments->unzoned.text)
        refuse(column, context, "has times with an offset, such as $1, and without, such as $2",
               &moments->zoned, &moments->unzoned, "Give all of them an offset, or none.");
    else if (moments->has_short_year)
        column->description = "The file's two-digit years are taken to be from 1969 to 2039.";
}

/* Whole numbers among codes, or among many words as sizes are, are labels and not amounts. */
static bool others_are_mistakes(const CsvColumn *column)
{
    enum { ONE_IN = 10 };
    size_t others = column->values - count_numbers(column);
    return column->numbers.has_dressed ||
           (column->has_words && others <= MAX(1, column->values / ONE_IN));
}

static ColumnForm choose_form(const CsvColumn *column, Arena *arena)
{
    size_t values = column->values, numbers = count_numbers(column);
    if (!values)
        return FORM_TEXT;
    if (column->booleans == values)
        return FORM_BOOLEAN;
    if (column->moments.times == values ||
        (2 * column->moments.dates >= values && !is_named_as_code(column, arena)))
        return FORM_MOMENT;
    if (2 * numbers < values)
        return FORM_TEXT;
    if (holds_codes(column, arena))
        return numbers == values ? FORM_CODE : FORM_TEXT;
    return numbers == values || others_are_mistakes(column) ? FORM_NUMBER : FORM_TEXT;
}

static void settle(CsvColumn *column, const Context *context)
{
    column->type = column->form == FORM_BOOLEAN ? "BOOLEAN" : "VARCHAR";
    if (column->form == FORM_NUMBER)
        settle_numbers(column, context);
    else if (column->form == FORM_MOMENT && column->moments.dates)
        settle_dates(column, context);
    else if (column->form == FORM_MOMENT)
        column->type = "TIME";
    else if (column->form == FORM_TEXT && 2 * count_numbers(column) > column->values)
        column->description = arena_printf(
            context->arena, "Text, and sorted as text: line %zu of its file is not a number.",
            column->not_number.line);
}

void csv_columns_settle(const CsvColumns *columns, Arena *arena, char separator, int date_order)
{
    Context context = {.arena = arena, .separator = separator, .given_order = date_order};
    VEC_EACH (column, *columns) {
        column->form = choose_form(column, arena);
        if (column->form == FORM_NUMBER && only_member(possible_marks(column)) != UNSETTLED)
            context.marks |= possible_marks(column);
        if (column->form == FORM_MOMENT && column->moments.first_parts &&
            only_member(likely_orders(column)) != UNSETTLED)
            context.orders |= likely_orders(column);
    }
    VEC_EACH (column, *columns)
        settle(column, &context);
}
