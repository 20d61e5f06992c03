#include "insight/layout.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_NAMING = 3, MOST_TRIED = 8 };

/* A division of the rows into groups, numbered in order of appearance. */
typedef struct {
    size_t *group_of;
    size_t count;
} Partition;

static Partition one_group(Arena *arena, const ResultSet *result)
{
    return (Partition){ARENA_ARRAY(arena, size_t, result->rows.count), 1};
}

/* What sets a row's group apart when the groups are split by one more column. */
typedef struct {
    size_t group;
    const Value *value;
    guint hash;
} Mark;

static bool are_same(const Value *a, const Value *b)
{
    return a->kind == b->kind && text_equal(a->text, b->text);
}

static guint hash_mark(gconstpointer mark)
{
    return ((const Mark *)mark)->hash;
}

static gboolean marks_equal(gconstpointer a, gconstpointer b)
{
    const Mark *x = a;
    const Mark *y = b;
    return x->group == y->group && are_same(x->value, y->value);
}

static Partition split(Arena *arena, const ResultSet *result, Partition whole, size_t column)
{
    size_t rows = result->rows.count;
    g_autoptr(GHashTable) firsts = g_hash_table_new(hash_mark, marks_equal);
    g_autofree Mark *marks = g_new(Mark, rows);
    g_autofree size_t *sizes = g_new0(size_t, whole.count);
    for (size_t row = 0; row < rows; row++)
        sizes[whole.group_of[row]]++;
    Partition parts = {ARENA_ARRAY(arena, size_t, rows), 0};
    for (size_t row = 0; row < rows; row++) {
        size_t group = whole.group_of[row];
        const Mark *first = NULL;
        if (sizes[group] > 1) {
            const Value *value = &result->rows.items[row][column];
            marks[row] = (Mark){group, value, text_hash(value->text, strlen(value->text), group)};
            if (!(first = g_hash_table_lookup(firsts, &marks[row])))
                g_hash_table_add(firsts, &marks[row]);
        }
        parts.group_of[row] = first ? parts.group_of[first - marks] : parts.count++;
    }
    return parts;
}

/* The first labels that each tell more rows apart than `groups` and those before them do. */
static IndexList telling_labels(Arena *arena, const Shape *shape, Partition *groups)
{
    IndexList chosen = {0};
    const Partition start = *groups;
    size_t rows = shape->result->rows.count;
    for (size_t i = 0; i < MIN(shape->labels.count, MOST_TRIED); i++) {
        if (groups->count == rows || chosen.count == MOST_NAMING)
            break;
        size_t column = shape->labels.items[i];
        Partition finer = split(arena, shape->result, *groups, column);
        /* A key makes broad categories needless, but not a name that few rows share. */
        if (chosen.count && finer.count == rows && groups->count * 2 <= rows &&
            split(arena, shape->result, start, column).count == rows)
            chosen.count = 0;
        if (finer.count > groups->count)
            VEC_PUSH(arena, &chosen, column);
        *groups = finer;
    }
    return chosen;
}

/* Whether a year is divided by another column, and so is not the period that a row covers. */
static bool is_subdivided(const Layout *layout, Arena *arena)
{
    VEC_EACH (column, layout->grouping)
        if (text_has_word(arena, layout->shape.result->columns.items[column].name,
                          "quarter month week"))
            return layout->shape.columns[layout->period].grain == GRAIN_YEAR;
    return false;
}

/* Returns whether each row is the only one of its group in its period. */
static bool choose_naming(Layout *layout, Arena *arena)
{
    const Shape *shape = &layout->shape;
    size_t rows = shape->result->rows.count;
    Partition whole = one_group(arena, shape->result);
    Partition by_period = whole;
    VEC_EACH (column, shape->periods) {
        Partition parts = split(arena, shape->result, whole, column);
        if (parts.count > by_period.count || (rows == 1 && !layout->has_period)) {
            by_period = parts;
            layout->period = column;
            layout->has_period = true;
        }
    }
    Partition by_label = whole;
    layout->grouping = telling_labels(arena, shape, &by_label);
    if (rows == 1 && shape->labels.count)
        VEC_PUSH(arena, &layout->grouping, shape->labels.items[0]);
    /* A date beside a list of things, such as each customer's first order, is no axis of time. */
    if (layout->has_period && layout->grouping.count && by_label.count == rows &&
        (by_period.count < rows || layout->grouping.items[0] < layout->period ||
         shape->columns[layout->period].grain <= GRAIN_DAY ||
         shape->columns[layout->period].anchor == ANCHOR_ANY))
        layout->has_period = false;
    if (layout->has_period)
        layout->grouping = telling_labels(arena, shape, &by_period);
    VEC_EACH (column, layout->grouping)
        VEC_PUSH(arena, &layout->naming, column);
    if (layout->has_period)
        VEC_PUSH(arena, &layout->naming, layout->period);
    layout->has_period = layout->has_period && !is_subdivided(layout, arena);
    return layout->has_period && by_period.count == rows;
}

static void place_rows(Layout *layout, Arena *arena, GDateTime *now)
{
    /* Months differ in length by too little to change a rounded count of them. */
    static const double days[] = {[GRAIN_MOMENT] = 1,
                                  [GRAIN_DAY] = 1,
                                  [GRAIN_WEEK] = 7,
                                  [GRAIN_MONTH] = 30.436875,
                                  [GRAIN_QUARTER] = 91.310625,
                                  [GRAIN_YEAR] = 365.2425};
    size_t rows = layout->shape.result->rows.count;
    int64_t clock = g_date_time_to_unix(now) + g_date_time_get_utc_offset(now) / G_USEC_PER_SEC;
    RowState *states = ARENA_ARRAY(arena, RowState, rows);
    int64_t *steps = ARENA_ARRAY(arena, int64_t, rows);
    int64_t earliest = INT64_MAX;
    for (size_t row = 0; row < rows; row++) {
        int64_t end = 0;
        if (layout->has_period && shape_period(&steps[row], &end, &layout->shape, layout->period,
                                               layout_cell(layout, row, layout->period))) {
            end += (int64_t)layout->shape.columns[layout->period].doubtful_days * 86400;
            states[row] = end > clock ? ROW_UNFINISHED : ROW_PLAIN;
            earliest = MIN(earliest, steps[row]);
        }
        VEC_EACH (column, layout->naming)
            if (layout_cell(layout, row, column)->kind == VALUE_NULL)
                states[row] = ROW_UNLABELLED;
    }
    for (size_t row = 0; layout->has_period && row < rows; row++)
        steps[row] = llround((double)(steps[row] - earliest) / 86400 /
                             days[layout->shape.columns[layout->period].grain]);
    layout->states = states;
    layout->steps = steps;
}

static int by_step(const void *a, const void *b, void *steps)
{
    int64_t x = ((const int64_t *)steps)[*(const size_t *)a];
    int64_t y = ((const int64_t *)steps)[*(const size_t *)b];
    return (x > y) - (x < y);
}

static void find_series(Layout *layout, Arena *arena)
{
    const ResultSet *result = layout->shape.result;
    Partition groups = one_group(arena, result);
    VEC_EACH (column, layout->grouping)
        groups = split(arena, result, groups, column);
    IndexList *series = ARENA_ARRAY(arena, IndexList, groups.count);
    for (size_t row = 0; row < result->rows.count; row++)
        if (layout->states[row] != ROW_UNLABELLED)
            VEC_PUSH(arena, &series[groups.group_of[row]], row);
    for (size_t i = 0; i < groups.count; i++) {
        if (series[i].count == 0)
            continue;
        g_qsort_with_data(series[i].items, (int)series[i].count, sizeof(size_t), by_step,
                          (void *)layout->steps);
        VEC_PUSH(arena, &layout->series, series[i]);
    }
}

/* With room to spare, so that its square is finite too. */
static bool is_moderate(const Value *number)
{
    enum { MOST_DIGITS = 150 };
    bool is_plain = number->kind == VALUE_INTEGER || !strpbrk(number->text, "eEIN");
    return (is_plain && number->length < MOST_DIGITS) || fabs(value_to_double(number)) < 1e150;
}

static bool is_finite(const ResultSet *result, size_t column)
{
    VEC_EACH (row, result->rows)
        if (row[column].kind != VALUE_NULL && !is_moderate(&row[column]))
            return false;
    return true;
}

static bool sorts_by(const SqlQuery *query, size_t column)
{
    const SqlField *field = query->fields.items[column];
    const SqlExpr *term = query->order_by.count ? query->order_by.items[0].expr : NULL;
    return term && (term->field == field || (field->expr && sql_same_expr(term, field->expr)));
}

static void choose_measures(Layout *layout, Arena *arena, const SqlQuery *query)
{
    VEC_EACH (column, layout->shape.measures) {
        if (!is_finite(layout->shape.result, column))
            continue;
        VEC_PUSH(arena, &layout->measures, column);
        if (layout->sorted || query->skip || !sorts_by(query, column))
            continue;
        layout->sorted = query->order_by.items[0].descending ? 1 : -1;
        size_t *measures = layout->measures.items;
        memmove(measures + 1, measures, (layout->measures.count - 1) * sizeof *measures);
        measures[0] = column;
    }
}

Layout layout_of(Arena *arena, const SqlQuery *query, const ResultSet *result, GDateTime *now)
{
    Layout layout = {.shape = shape_of(arena, query, result)};
    bool is_timeline = choose_naming(&layout, arena);
    place_rows(&layout, arena, now);
    if (is_timeline && layout.shape.columns[layout.period].grain != GRAIN_MOMENT &&
        !layout_is_doubtful(&layout))
        find_series(&layout, arena);
    choose_measures(&layout, arena, query);
    return layout;
}

bool layout_same(const Layout *layout, size_t a, size_t b, size_t column)
{
    return are_same(layout_cell(layout, a, column), layout_cell(layout, b, column));
}

bool layout_agree(const Layout *layout, size_t a, size_t b, const IndexList *columns)
{
    VEC_EACH (column, *columns)
        if (!layout_same(layout, a, b, column))
            return false;
    return true;
}

bool layout_ranks(const Layout *layout, size_t row, size_t column, int direction)
{
    RowState state = layout->states[row];
    return value_is_number(layout_cell(layout, row, column)) &&
           (state == ROW_PLAIN || (state == ROW_UNFINISHED && direction > 0));
}
