/* Facts that set rows against each other: extremes, shares, the median and outliers. */
#include "insight/facts_internal.h"

#include "base/text.h"
#include "insight/number.h"
#include "insight/reference.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_NAMED = 3, FEWEST_FOR_MEDIAN = 5, FEWEST_FOR_OUTLIERS = 6, MOST_OUTLIERS = 3 };

/* The modified z-score of Iglewicz and Hoaglin, and their threshold. */
static const double MAD_PER_DEVIATION = 0.6745;
static const double OUTLYING = 3.5;

/* "A", "A and B", "A, B and C", or "A, B, C and others". */
static const char *name_rows(const Study *study, const IndexList *rows)
{
    GString *names = arena_string(study->arena);
    for (size_t i = 0; i < MIN(rows->count, MOST_NAMED); i++)
        g_string_append_printf(names, "%s%s",
                               i == 0                 ? ""
                               : i == rows->count - 1 ? " and "
                                                      : ", ",
                               study_name(study, rows->items[i], &study->layout->naming));
    return g_string_append(names, rows->count > MOST_NAMED ? " and others" : "")->str;
}

/* Whether the row is called by a bare month, quarter or week, and that is the present one. Its year
 * is not known, so it may be unfinished. */
static bool may_be_unfinished(const Study *study, size_t row)
{
    int month = g_date_time_get_month(study->now);
    VEC_EACH (column, study->layout->naming) {
        const char *name = study->layout->shape.result->columns.items[column].name;
        const char *text = layout_cell(study->layout, row, column)->text;
        g_autofree char *month_name = g_date_time_format(study->now, "%b");
        int64_t number = g_ascii_strtoll(text + (*text == 'Q'), NULL, 10);
        if (text_has_word(study->arena, name, "month")
                ? number == month || !g_ascii_strncasecmp(text, month_name, strlen(month_name))
            : text_has_word(study->arena, name, "quarter")
                ? number == (month + 2) / 3
                : text_has_word(study->arena, name, "week") &&
                      llabs(number - g_date_time_get_week_of_year(study->now)) <= 1)
            return true;
    }
    return false;
}

/* Rows whose doubles are equal may still differ in digits that a double cannot hold. */
static int compare_cells(const Study *study, size_t a, size_t b)
{
    double x = study->numbers[a];
    double y = study->numbers[b];
    return x == y ? number_compare(study_cell(study, a), study_cell(study, b)) : (x > y) - (x < y);
}

void study_extreme(Study *study, int direction)
{
    const Layout *layout = study->layout;
    Fact fact = {.kind = direction > 0 ? FACT_HIGHEST : FACT_LOWEST,
                 .direction = direction,
                 .headline = true};
    bool omits_unfinished = false;
    VEC_EACH (row, study->present) {
        if (!layout_ranks(layout, row, study->column, direction)) {
            omits_unfinished |= layout->states[row] == ROW_UNFINISHED;
            continue;
        }
        int lead = fact.a.count ? direction * compare_cells(study, row, fact.rows.items[0]) : 1;
        VEC_PUSH(study->arena, &fact.a, row);
        if (lead > 0) {
            fact.value = *study_cell(study, row);
            fact.rows.count = 0;
        }
        if (lead >= 0)
            VEC_PUSH(study->arena, &fact.rows, row);
    }
    bool all_equal = fact.rows.count == fact.a.count && !layout->shape.limited;
    if (fact.rows.count == 0 || all_equal || (omits_unfinished && layout_is_doubtful(layout)) ||
        (direction < 0 && may_be_unfinished(study, fact.rows.items[0])))
        return;
    const char *lead = omits_unfinished ? "Of the finished periods, the" : "The";
    const char *word = fact_type(fact.kind)->name;
    if (layout->naming.count)
        study_add(study, fact, "%s %s %s is {}, %sfor %s.", lead, word, study->name,
                  fact.rows.count > 1 ? "a tie " : "", name_rows(study, &fact.rows));
    else
        study_add(study, fact, "%s %s %s is {}.", lead, word, study->name);
}

/* The highest rows, highest first; one more than are ever named, to show a tie at the cut. */
static IndexList leaders(const Study *study)
{
    IndexList top = {0};
    VEC_EACH (row, study->present) {
        if (!layout_ranks(study->layout, row, study->column, 1))
            continue;
        VEC_PUSH(study->arena, &top, row);
        for (size_t i = top.count - 1; i > 0 && compare_cells(study, row, top.items[i - 1]) > 0;
             i--) {
            top.items[i] = top.items[i - 1];
            top.items[i - 1] = row;
        }
        top.count = MIN(top.count, MOST_NAMED + 1);
    }
    return top;
}

static void add_share(Study *study, IndexList top, size_t count, const Value *total)
{
    if (top.count <= count || compare_cells(study, top.items[count - 1], top.items[count]) == 0)
        return;
    top.count = count;
    Value part = number_sum(study->arena, study->layout->shape.result, study->column, &top);
    Fact fact = {.kind = count == 1 ? FACT_SHARE : FACT_CONCENTRATION,
                 .value = number_of_double(study->arena,
                                           100 * value_to_double(&part) / value_to_double(total)),
                 .a = top,
                 .b = study->present,
                 .rows = top,
                 .headline = count == 1};
    study_add(study, fact, "The share of %s in the %s is {}.", name_rows(study, &top), study->name);
}

void study_shares(Study *study)
{
    /* With losses among the gains, a part could be more than the whole. */
    VEC_EACH (row, study->present)
        if (number_sign(study_cell(study, row)) < 0)
            return;
    Value total =
        number_sum(study->arena, study->layout->shape.result, study->column, &study->present);
    IndexList top = leaders(study);
    add_share(study, top, 1, &total);
    if (study->present.count > MOST_NAMED + 1)
        add_share(study, top, MOST_NAMED, &total);
}

/* Moves the numbers that are less than `bound` to the front, and returns where the rest start. It
 * has no branch on the numbers, which the processor would guess wrong half the time. */
static size_t gather_less(double *numbers, size_t low, size_t high, double bound)
{
    for (size_t i = low; i < high; i++) {
        double number = numbers[i];
        numbers[i] = numbers[low];
        numbers[low] = number;
        low += number < bound;
    }
    return low;
}

/* Quickselect: moves the number of that rank into its place, with none greater before it. */
static double select_rank(double *numbers, size_t count, size_t rank)
{
    uint64_t chance = 1;
    size_t low = 0;
    size_t high = count;
    while (high - low > 1) {
        chance = chance * 6364136223846793005U + 1442695040888963407U; /* Knuth's generator */
        double pivot = numbers[low + (chance >> 32) % (high - low)];
        size_t less = gather_less(numbers, low, high, pivot);
        if (rank < less) {
            high = less;
            continue;
        }
        low = gather_less(numbers, less, high, nextafter(pivot, INFINITY));
        if (rank < low)
            return pivot;
    }
    return numbers[low];
}

/* Reorders the numbers. */
static double median_of(double *numbers, size_t count)
{
    double upper = select_rank(numbers, count, count / 2);
    double lower = count % 2 ? upper : numbers[0];
    for (size_t i = 1; count % 2 == 0 && i < count / 2; i++)
        lower = MAX(lower, numbers[i]);
    return (lower + upper) / 2;
}

static void add_outliers(Study *study, const IndexList *rows, double median, double mad)
{
    double *scores = ARENA_ARRAY(study->arena, double, rows->count);
    for (size_t i = 0; i < rows->count; i++)
        scores[i] = MAD_PER_DEVIATION * (study->numbers[rows->items[i]] - median) / mad;
    for (size_t found = 0; found < MOST_OUTLIERS; found++) {
        size_t worst = 0;
        for (size_t i = 1; i < rows->count; i++)
            if (fabs(scores[i]) > fabs(scores[worst]))
                worst = i;
        double score = scores[worst];
        size_t row = rows->items[worst];
        scores[worst] = 0;
        if (fabs(score) <= OUTLYING || !isfinite(score) ||
            (score < 0 && may_be_unfinished(study, row)))
            continue;
        Fact fact = {.kind = FACT_OUTLIER,
                     .value = number_of_double(study->arena, score),
                     .a = study_row(study, row),
                     .b = *rows,
                     .rows = study_row(study, row),
                     .direction = score > 0 ? 1 : -1,
                     .headline = found == 0};
        const char *name = study_name(study, row, &study->layout->naming);
        study_add(study, fact, "The %s of %s%s%s is an outlier.", study->name,
                  reference_to_cell(study->arena, row, study->column), *name ? " for " : "", name);
    }
}

void study_spread(Study *study, const IndexList *rows, bool with_median)
{
    IndexList plain = {0};
    double *numbers = ARENA_ARRAY(study->arena, double, rows->count);
    VEC_EACH (row, *rows) {
        if (!layout_ranks(study->layout, row, study->column, -1))
            continue;
        numbers[plain.count] = study->numbers[row];
        VEC_PUSH(study->arena, &plain, row);
    }
    if (plain.count < FEWEST_FOR_MEDIAN)
        return;
    double median = median_of(numbers, plain.count);
    if (with_median)
        study_add(study,
                  (Fact){.kind = FACT_MEDIAN,
                         .value = number_of_double(study->arena, median),
                         .a = plain},
                  "The median %s of the ranked rows is {}.", study->name);
    for (size_t i = 0; i < plain.count; i++)
        numbers[i] = fabs(numbers[i] - median);
    double mad = median_of(numbers, plain.count);
    /* When most rows are alike there is no scale by which to judge the rest. */
    if (plain.count >= FEWEST_FOR_OUTLIERS && mad > fabs(median) * 1e-9)
        add_outliers(study, &plain, median, mad);
}
