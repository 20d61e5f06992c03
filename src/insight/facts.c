#include "insight/facts_internal.h"

#include "base/text.h"
#include "insight/number.h"
#include "insight/reference.h"

enum { MOST_MEASURES = 4, MOST_VALUES = 12, MOST_SERIES = 6 };

const FactType *fact_type(FactKind kind)
{
    static const char share[] = "100 * sum(a) / sum(b)";
    static const char change[] = "a[0] - b[0]";
    static const char growth[] = "100 * (a[0] - b[0]) / b[0]";
    static const FactType types[] = {
        [FACT_ROW_COUNT] = {.name = "row_count", "count(rows)"},
        [FACT_VALUE] = {.name = "value", "a[0]"},
        [FACT_TOTAL] = {.name = "total", "sum(a)"},
        [FACT_SUBTOTAL] = {.name = "subtotal", "sum(a)"},
        [FACT_SERIES_TOTAL] = {.name = "series_total", "sum(a)"},
        [FACT_HIGHEST] = {.name = "highest", "max(a)"},
        [FACT_LOWEST] = {.name = "lowest", "min(a)"},
        [FACT_MEDIAN] = {.name = "median", "median(a)"},
        [FACT_SHARE] = {.name = "share", share, .is_percent = true},
        [FACT_CONCENTRATION] = {.name = "concentration", share, .is_percent = true},
        [FACT_OUTLIER] = {.name = "outlier", "0.6745 * (a[0] - median(b)) / mad(b)"},
        [FACT_UNLABELLED] = {.name = "unlabelled", "a[0]"},
        [FACT_UNFINISHED] = {.name = "unfinished", "a[0]"},
        [FACT_GAP] = {.name = "gap", "max(x) - min(x) + 1 - count(x)", .uses_steps = true},
        [FACT_CHANGE] = {.name = "change", change, .is_movement = true},
        [FACT_CHANGE_PERCENT] = {.name = "change_percent", growth, true, .is_movement = true},
        [FACT_OVERALL_CHANGE] = {.name = "overall_change", change, .is_movement = true},
        [FACT_OVERALL_CHANGE_PERCENT] = {.name = "overall_change_percent",
                                         growth,
                                         true,
                                         .is_movement = true},
        [FACT_TREND] = {.name = "trend", "slope(x, a)", .is_movement = true, .uses_steps = true},
    };
    return &types[kind];
}

void study_add(Study *study, Fact fact, const char *wording, ...)
{
    Arena *arena = study->arena;
    Fact *added = ARENA_NEW(arena, Fact);
    *added = fact;
    VEC_PUSH(arena, &study->facts->list, added);
    added->id = arena_printf(arena, "f%zu", study->facts->list.count);
    added->column = study->column;
    added->headline &= study->is_main;

    GString *text = arena_string(arena);
    va_list arguments;
    va_start(arguments, wording);
    g_string_vprintf(text, wording, arguments);
    va_end(arguments);
    g_string_replace(text, "{}", arena_printf(arena, "{%s}", added->id), 0);
    added->wording = text->str;
    GString *sentence = arena_string(arena);
    reference_fill(sentence, NULL, arena, study->facts, added->wording);
    added->sentence = sentence->str;
}

IndexList study_row(const Study *study, size_t row)
{
    IndexList rows = {0};
    VEC_PUSH(study->arena, &rows, row);
    return rows;
}

IndexList study_pair(const Study *study, size_t first, size_t second)
{
    IndexList rows = study_row(study, first);
    VEC_PUSH(study->arena, &rows, second);
    return rows;
}

const char *study_name(const Study *study, size_t row, const IndexList *columns)
{
    const Layout *layout = study->layout;
    GString *name = arena_string(study->arena);
    VEC_EACH (column, *columns) {
        if (name->len)
            g_string_append(name, layout->has_period && column == layout->period ? " in " : " / ");
        /* A bare number would read as a quantity. */
        if (layout->shape.columns[column].role == COLUMN_IDENTIFIER &&
            value_is_number(layout_cell(layout, row, column)))
            g_string_append_printf(name, "%s ",
                                   reference_column_name(study->arena, study->facts, column));
        g_string_append(name, reference_to_cell(study->arena, row, column));
    }
    return name->str;
}

const char *study_series(const Study *study, size_t row)
{
    const char *name = study_name(study, row, &study->layout->grouping);
    return *name ? arena_printf(study->arena, " for %s", name) : "";
}

static void add_row_count(Study *study)
{
    const Shape *shape = &study->layout->shape;
    size_t count = shape->result->rows.count;
    Fact fact = {.kind = FACT_ROW_COUNT,
                 .value = number_of_count(study->arena, count),
                 .headline = shape->result->truncated || study->layout->measures.count == 0};
    study_add(study, fact, "The result %s {} row%s%s.",
              shape->result->truncated || shape->limited ? "shows only" : "has",
              count == 1 ? "" : "s", shape->has_totals ? ", totals included" : "");
}

static void add_cell(Study *study, FactKind kind, size_t row)
{
    const char *name = study_name(study, row, &study->layout->naming);
    IndexList rows = study_row(study, row);
    Fact fact = {
        .kind = kind, .value = *study_cell(study, row), .a = rows, .rows = rows, .headline = true};
    study_add(study, fact, "The %s%s%s is {}%s.", study->name, *name ? " for " : "", name,
              kind == FACT_UNFINISHED   ? " so far; that period is not over"
              : kind == FACT_UNLABELLED ? "; that group has no label and is not ranked"
                                        : "");
}

/* The rows that comparisons leave out; of each series, the first that is unfinished. */
static void add_exceptions(Study *study)
{
    const Layout *layout = study->layout;
    size_t unlabelled = 0;
    VEC_EACH (row, study->present)
        if (layout->states[row] == ROW_UNLABELLED && unlabelled++ == 0)
            add_cell(study, FACT_UNLABELLED, row);
    for (size_t i = 0; i < MIN(layout->series.count, MOST_SERIES); i++) {
        size_t unfinished = 0;
        VEC_EACH (row, layout->series.items[i])
            if (layout->states[row] == ROW_UNFINISHED && value_is_number(study_cell(study, row)) &&
                unfinished++ == 0)
                add_cell(study, FACT_UNFINISHED, row);
    }
}

static Fact sum_of(const Study *study, FactKind kind, const IndexList *rows)
{
    Fact fact = {.kind = kind, .headline = kind != FACT_SERIES_TOTAL};
    VEC_EACH (row, *rows)
        if (value_is_number(study_cell(study, row)))
            VEC_PUSH(study->arena, &fact.a, row);
    fact.value = number_sum(study->arena, study->layout->shape.result, study->column, &fact.a);
    return fact;
}

static void add_totals(Study *study)
{
    const Layout *layout = study->layout;
    if (layout->shape.limited) {
        study_add(study, sum_of(study, FACT_SUBTOTAL, &study->present),
                  "The %s of just the rows shown comes to {}.", study->name);
        return;
    }
    study_add(study, sum_of(study, FACT_TOTAL, &study->present),
              "Over all rows, the %s comes to {}.", study->name);
    for (size_t i = 0; layout->grouping.count && i < MIN(layout->series.count, MOST_SERIES); i++) {
        Fact fact = sum_of(study, FACT_SERIES_TOTAL, &layout->series.items[i]);
        if (fact.a.count < 2)
            continue;
        fact.rows = study_row(study, fact.a.items[0]);
        study_add(study, fact, "Over all periods, the %s%s comes to {}.", study->name,
                  study_series(study, fact.a.items[0]));
    }
}

static void compare_rows(Study *study)
{
    const Layout *layout = study->layout;
    bool adds_up = layout->shape.columns[study->column].additive;
    bool is_whole = !layout->shape.limited;
    if (adds_up)
        add_totals(study);
    if (is_whole) {
        study_extreme(study, 1);
        study_extreme(study, -1);
    }
    add_exceptions(study);
    /* The best few periods are no series. */
    for (size_t i = 0; (is_whole || !layout->sorted) && i < MIN(layout->series.count, MOST_SERIES);
         i++) {
        study_time(study, &layout->series.items[i]);
        if (is_whole && layout->grouping.count)
            study_spread(study, &layout->series.items[i], false);
    }
    if (is_whole && adds_up && layout->naming.count && !layout->has_period)
        study_shares(study);
    if (is_whole && !(layout->has_period && layout->grouping.count))
        study_spread(study, &study->present, true);
}

static void study_measure(Study *study)
{
    const Layout *layout = study->layout;
    size_t rows = layout->shape.result->rows.count;
    study->numbers = ARENA_ARRAY(study->arena, double, rows);
    for (size_t row = 0; row < rows; row++) {
        study->numbers[row] = value_to_double(study_cell(study, row));
        if (value_is_number(study_cell(study, row)))
            VEC_PUSH(study->arena, &study->present, row);
    }
    /* Past a LIMIT, only the end that the query sorted to the front is known. */
    if (layout->shape.limited && !layout->shape.limited_within && layout->sorted && study->is_main)
        study_extreme(study, layout->sorted);
    study->is_main |= rows == 1;
    if (rows == 1)
        add_cell(study, layout->states[0] == ROW_UNFINISHED ? FACT_UNFINISHED : FACT_VALUE, 0);
    else
        compare_rows(study);
}

const Facts *facts_of(Arena *arena, const SqlQuery *query, const ResultSet *result, GDateTime *now)
{
    Facts *facts = ARENA_NEW(arena, Facts);
    facts->layout = layout_of(arena, query, result, now);
    const Layout *layout = &facts->layout;
    const Study blank = {
        .arena = arena, .facts = facts, .layout = layout, .is_main = true, .now = now};
    Study study = blank;
    if (result->rows.count > 1 || result->truncated)
        add_row_count(&study);
    if (result->truncated || layout->shape.has_totals)
        return facts;
    size_t most = result->rows.count == 1 ? MOST_VALUES : MOST_MEASURES;
    for (size_t i = 0; i < MIN(layout->measures.count, most); i++) {
        study = blank;
        study.column = layout->measures.items[i];
        study.name = reference_column_name(arena, facts, study.column);
        study.is_main = i == 0;
        study_measure(&study);
    }
    return facts;
}
