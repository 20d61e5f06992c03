/* Decides which columns name a chart's points, and which one splits them into series. */
#include "insight/chart_internal.h"

#include "base/text.h"

#include <math.h>

enum { MOST_DIMENSIONS = 6, LONGEST_LABEL = 120 };

typedef struct {
    size_t column;
    ColumnRole role;
    Groups groups;
} Dimension;

typedef VEC(Dimension) Dimensions;

static const char *label_of(Arena *arena, const ColumnShape *column, const Value *value)
{
    if (value->kind == VALUE_NULL)
        return "(no value)";
    return text_or(text_excerpt(arena, shape_mark_week(arena, column, value->text), LONGEST_LABEL),
                   "(blank)");
}

const char *chart_label(const ChartPlan *plan, const Value *row, const IndexList *columns)
{
    Arena *arena = plan->arena;
    StringList parts = {0};
    VEC_EACH (column, *columns)
        VEC_PUSH(arena, &parts, label_of(arena, &plan->shape->columns[column], &row[column]));
    return text_join(arena, &parts, " · ");
}

const char *chart_column_title(const ChartPlan *plan, size_t column)
{
    const char *name = plan->result->columns.items[column].name;
    char *spaced = g_strdelimit(arena_strdup(plan->arena, name), "_", ' ');
    return text_excerpt(plan->arena, spaced, LONGEST_LABEL);
}

static Groups group_column(const ChartPlan *plan, size_t column)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    Groups groups = {.of_row = ARENA_ARRAY(plan->arena, size_t, plan->result->rows.count)};
    for (size_t i = 0; i < plan->result->rows.count; i++) {
        const Value *value = &plan->result->rows.items[i][column];
        const char *key = value->kind == VALUE_NULL ? "\xff" : value->text; /* never in UTF-8 */
        size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(seen, key));
        if (!number) {
            number = ++groups.count;
            g_hash_table_insert(seen, (char *)key, GSIZE_TO_POINTER(number));
        }
        groups.of_row[i] = number - 1;
    }
    return groups;
}

static Groups group_each_row(const ChartPlan *plan)
{
    size_t count = plan->result->rows.count;
    Groups groups = {count, ARENA_ARRAY(plan->arena, size_t, count)};
    for (size_t i = 0; i < count; i++)
        groups.of_row[i] = i;
    return groups;
}

static bool tell_rows_apart(const ChartPlan *plan, const Groups *a, const Groups *b)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < plan->result->rows.count; i++)
        if (!g_hash_table_add(seen, GSIZE_TO_POINTER(a->of_row[i] * b->count + b->of_row[i])))
            return false;
    return true;
}

/* A column that is the same in every row tells nothing apart, unless there is only one row. */
static Dimensions find_dimensions(const ChartPlan *plan)
{
    Dimensions found = {0};
    for (size_t i = 0; i < plan->result->columns.count && found.count < MOST_DIMENSIONS; i++) {
        ColumnRole role = plan->shape->columns[i].role;
        if (role == COLUMN_MEASURE || role == COLUMN_OTHER)
            continue;
        Groups groups = group_column(plan, i);
        if (groups.count > 1 || plan->result->rows.count == 1)
            VEC_PUSH(plan->arena, &found, (Dimension){i, role, groups});
    }
    return found;
}

static bool use_one(ChartPlan *plan, const Dimensions *dimensions)
{
    VEC_EACH (dimension, *dimensions) {
        if (dimension.role != COLUMN_IDENTIFIER &&
            dimension.groups.count == plan->result->rows.count) {
            VEC_PUSH(plan->arena, &plan->x, dimension.column);
            return true;
        }
    }
    return false;
}

static bool can_split(const ChartPlan *plan, const Dimension *x, const Dimension *split)
{
    const char *name = plan->result->columns.items[split->column].name;
    bool is_part_of_year = plan->shape->columns[x->column].grain == GRAIN_YEAR &&
                           text_has_word(plan->arena, name, "quarter month week");
    bool is_few = split->groups.count <= CHART_MOST_SERIES;
    /* Series that have a point or two each are records with a date, not histories. */
    bool is_history =
        x->role == COLUMN_PERIOD && plan->result->rows.count >= 2 * split->groups.count;
    return x != split && !is_part_of_year && (is_few || is_history) &&
           tell_rows_apart(plan, &x->groups, &split->groups);
}

/* Time makes the best axis, and names make a better legend than keys do. */
static bool use_two(ChartPlan *plan, const Dimensions *dimensions)
{
    const Dimension *x = NULL;
    const Dimension *split = NULL;
    int best = -1;
    for (size_t i = 0; i < dimensions->count * dimensions->count; i++) {
        const Dimension *a = &dimensions->items[i / dimensions->count];
        const Dimension *b = &dimensions->items[i % dimensions->count];
        int merit =
            2 * (a->role == COLUMN_PERIOD) + (a->role == COLUMN_LABEL) + (b->role == COLUMN_LABEL);
        if (merit > best && b->role != COLUMN_PERIOD && can_split(plan, a, b)) {
            best = merit;
            x = a;
            split = b;
        }
    }
    if (!x)
        return false;
    VEC_PUSH(plan->arena, &plan->x, x->column);
    VEC_PUSH(plan->arena, &plan->split, split->column);
    plan->points = x->groups;
    plan->series = split->groups;
    return true;
}

static bool has_key(const ChartPlan *plan, const Dimensions *dimensions)
{
    VEC_EACH (dimension, *dimensions)
        if (dimension.role == COLUMN_IDENTIFIER &&
            dimension.groups.count == plan->result->rows.count)
            return true;
    return false;
}

static void choose_columns(ChartPlan *plan)
{
    Dimensions dimensions = find_dimensions(plan);
    plan->points = group_each_row(plan);
    if (plan->result->rows.count > 1 &&
        (use_one(plan, &dimensions) || (!has_key(plan, &dimensions) && use_two(plan, &dimensions))))
        return;
    VEC_EACH (dimension, dimensions)
        VEC_PUSH(plan->arena, &plan->x, dimension.column);
    if (dimensions.count == 1)
        plan->repeats = dimensions.items[0].groups.count < plan->result->rows.count;
}

static double place_of_name(const char *text)
{
    static const char *const names[] = {
        "january jan",  "february feb", "march mar",    "april apr",          "may",
        "june jun",     "july jul",     "august aug",   "september sep sept", "october oct",
        "november nov", "december dec", "monday mon",   "tuesday tue",        "wednesday wed",
        "thursday thu", "friday fri",   "saturday sat", "sunday sun"};
    g_autofree char *name = g_strstrip(g_strdup(text)); /* to_char pads them */
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (text_in_words(name, names[i]))
            return (double)i;
    return NAN;
}

static double place_of_number(const Value *value)
{
    /* strftime gives hours and weeks as text. */
    bool is_digits = value->length && strspn(value->text, G_CSET_DIGITS) == value->length;
    return chart_drawable(
        &(Value){value->text, value->length, is_digits ? VALUE_INTEGER : value->kind});
}

double chart_place(double *until, const ChartPlan *plan, const Value *value)
{
    int64_t start = 0;
    int64_t end = 0;
    if (plan->order == ORDER_TIME &&
        shape_period(&start, &end, plan->shape, plan->x.items[0], value)) {
        bool is_moment = plan->shape->columns[plan->x.items[0]].grain == GRAIN_MOMENT;
        *until = (double)(is_moment ? start : end);
        return (double)start;
    }
    return *until = plan->order == ORDER_NAMES    ? place_of_name(value->text)
                    : plan->order == ORDER_NUMBER ? place_of_number(value)
                                                  : NAN;
}

static bool all_have_a_place(const ChartPlan *plan)
{
    bool any = false;
    VEC_EACH (row, plan->result->rows) {
        const Value *value = &row[plan->x.items[0]];
        bool has_place = plan->order == ORDER_ROWS ? g_ascii_isdigit(*value->text)
                                                   : !isnan(chart_place(&(double){0}, plan, value));
        if (!has_place && value->kind != VALUE_NULL)
            return false;
        any = any || has_place;
    }
    return any;
}

/* Whether the points come in the order that a person would sort their labels in: 2 before 10. */
static bool labels_ascend(const ChartPlan *plan)
{
    const char *previous = "";
    for (size_t i = 0, seen = 0; i < plan->result->rows.count; i++) {
        if (plan->points.of_row[i] < seen)
            continue;
        const char *label = chart_label(plan, plan->result->rows.items[i], &plan->x);
        const char *key = arena_adopt(plan->arena, g_utf8_collate_key_for_filename(label, -1));
        if (strcmp(previous, key) > 0)
            return false;
        previous = key;
        seen++;
    }
    return true;
}

static void choose_order(ChartPlan *plan)
{
    if (plan->x.count == 0 || plan->repeats)
        return;
    ColumnRole role = plan->shape->columns[plan->x.items[0]].role;
    plan->order = plan->x.count > 1       ? ORDER_ROWS
                  : role == COLUMN_PERIOD ? ORDER_TIME
                                          : ORDER_NUMBER;
    while (plan->order != ORDER_NONE && !all_have_a_place(plan))
        plan->order--;
    if (plan->order == ORDER_ROWS && !labels_ascend(plan))
        plan->order = ORDER_NONE;
}

static bool has_values(const ResultSet *result, size_t column)
{
    VEC_EACH (row, result->rows)
        if (!isnan(chart_drawable(&row[column])))
            return true;
    return false;
}

ChartPlan chart_plan(Arena *arena, const Shape *shape, GDateTime *now)
{
    ChartPlan plan = {.arena = arena, .now = now, .shape = shape, .result = shape->result};
    VEC_EACH (column, shape->measures)
        if (has_values(plan.result, column))
            VEC_PUSH(arena, &plan.measures, column);
    if (plan.measures.count) {
        choose_columns(&plan);
        choose_order(&plan);
    }
    return plan;
}
