/* What a request comes to: the keys to group by, the scans to make, and the days to cover. */
#include "semantic/compile_internal.h"

/* Capitals that the engine put there itself are taken off again. */
static const char *as_written(const Compiler *compiler, const char *name)
{
    bool was_folded =
        compiler->setting->dialect->names & NAMES_FOLD_UPPER && !strpbrk(name, G_CSET_a_2_z);
    return was_folded ? arena_adopt(compiler->arena, g_ascii_strdown(name, -1)) : name;
}

static void add_key(Compiler *compiler, Key key)
{
    Dimension dimension = key.dimension;
    const Column *column = dimension.column;
    const char *name = column ? as_written(compiler, column->name) : unit_name(dimension.grain);
    bool is_vague = column && text_in_words(name, "name id");
    VEC_EACH (other, compiler->request.by)
        is_vague |= column && other.column && other.column != column &&
                    text_equal(other.column->name, column->name);
    if (is_vague)
        name = WRITE(compiler, "%s_%s", as_written(compiler, column->relation->name), name);
    if (column && dimension.grain)
        name = WRITE(compiler, "%s_%s", name, unit_name(dimension.grain));
    key.name = compiler_name(compiler, name);
    VEC_PUSH(compiler->arena, &compiler->keys, key);
}

/* Whether the column is the one that dates every measure; and in `clashes`, whether it would cut
 * across the days that some measure takes from other periods. */
static bool is_own_time(bool *clashes, const MetricRequest *request, const Dimension *dimension)
{
    const Column *column = dimension->column;
    bool is_own = !dimension->via.count;
    *clashes = false;
    VEC_EACH (metric, request->metrics) {
        VEC_EACH (measure, metric->formula->measures) {
            bool is_beside = measure.time && measure.time->relation == column->relation &&
                             (dimension->grain || type_is_dated(column->type.kind));
            is_own &= measure.time == column;
            *clashes |= measure_is_shifted(&measure) && (measure.time == column || is_beside);
        }
    }
    return is_own;
}

static void settle_dates(Compiler *compiler)
{
    MetricRequest *request = &compiler->request;
    __typeof__(request->by) by = {0};
    bool has_grain = false;
    bool clashes = false;
    VEC_EACH (dimension, request->by)
        has_grain |= !dimension.column;
    VEC_EACH (dimension, request->by) {
        bool is_own = dimension.column && is_own_time(&clashes, request, &dimension);
        if (dimension.column && clashes && (!is_own || has_grain))
            compiler_refuse(compiler, ERROR_METRIC, "Use a grain, such as --grain month.",
                            "a metric that looks over other periods cannot be split by %s",
                            dimension_text(compiler->arena, &dimension));
        VEC_PUSH(compiler->arena, &by,
                 is_own && clashes ? (Dimension){.grain = MAX(dimension.grain, UNIT_DAY)}
                                   : dimension);
        has_grain |= is_own && clashes;
    }
    request->by = by;
    VEC_EACH (filter, request->filters)
        if (filter.dimension.column && is_own_time(&clashes, request, &filter.dimension) && clashes)
            compiler_refuse(compiler, ERROR_METRIC, "Give a period instead.",
                            "the filter \"%s\" would cut off the earlier days that a metric needs",
                            filter_text(compiler->arena, &filter));
}

/* What tells the rows of the dimension's table apart: its key, or else what it is joined on. */
static ColumnList identity_of(const Compiler *compiler, const Dimension *dimension)
{
    Relation *table = dimension->column->relation;
    Relation *base = compiler->request.metrics.items[0]->formula->measures.items[0].base;
    JoinPath path = {0};
    if (table->primary_key.count ||
        !joins_find(&path, compiler->arena, compiler->setting->model,
                    &(Journey){base, table, .via = dimension->via}, &(Error){0}) ||
        !path.count)
        return table->primary_key;
    return path.items[path.count - 1]->to_columns;
}

/* Two customers may share a name, and are two rows all the same. */
static void keep_namesakes_apart(Compiler *compiler, const Dimension *dimension)
{
    Column *name = dimension->column;
    if (!column_names_its_row(compiler->arena, name) ||
        (columns_are_unique(&(ColumnList){&name, 1, 1}) && !name->relation->key_is_claimed))
        return;
    ColumnList identity = identity_of(compiler, dimension);
    VEC_EACH (column, identity)
        if (column != name && columns_are_readable(&identity))
            add_key(compiler, (Key){.dimension = {column, dimension->via, UNIT_NONE}});
}

static void choose_keys(Compiler *compiler)
{
    VEC_EACH (dimension, compiler->request.by) {
        compiler->grain = dimension.column ? compiler->grain : dimension.grain;
        add_key(compiler, (Key){dimension, .is_shown = true});
    }
    VEC_EACH (dimension, compiler->request.by) {
        if (!dimension.column)
            continue;
        keep_namesakes_apart(compiler, &dimension);
        if (compiler->phrases->as_exact && dimension.column->type.kind == TYPE_TEXT &&
            !dimension.grain)
            add_key(compiler, (Key){dimension, .is_exact = true});
    }
}

/* Measures come from the definitions, so two that are the same are copies of one. */
bool is_same_measure(const Measure *a, const Measure *b)
{
    return a->call.text == b->call.text && a->months_back == b->months_back &&
           a->days_back == b->days_back && a->window == b->window &&
           a->span.count == b->span.count && a->span.unit == b->span.unit &&
           a->fixed.start == b->fixed.start && a->fixed.end == b->fixed.end;
}

bool needs_window(const Compiler *compiler, const Measure *measure)
{
    return compiler->grain && measure_is_shifted(measure);
}

static Part *find_part(const Compiler *compiler, const Measure *measure)
{
    VEC_EACH (part, compiler->parts)
        if (is_same_measure(part->measure, measure))
            return part;
    return NULL;
}

/* Without FILTER, only an aggregate that passes over NULLs can be given conditions of its own. */
static bool needs_own_scan(const Compiler *compiler, const Measure *measure)
{
    return needs_window(compiler, measure) ||
           (compiler->setting->dialect->writing & LACKS_FILTER &&
            !(measure->argument.text && text_in_words(measure->function, "COUNT SUM AVG MIN MAX")));
}

static bool can_share(const Compiler *compiler, const Measure *a, const Measure *b)
{
    return a->base == b->base && !needs_own_scan(compiler, a) && !needs_own_scan(compiler, b) &&
           (!compiler->grain || a->time == b->time);
}

static void add_part(Compiler *compiler, Scans *scans, const Measure *measure)
{
    Part *part = ARENA_NEW(compiler->arena, Part);
    *part = (Part){measure, compiler_name(compiler, measure->label), NULL};
    VEC_EACH (scan, *scans)
        part->scan =
            can_share(compiler, scan->parts.items[0]->measure, measure) ? scan : part->scan;
    if (!part->scan) {
        part->scan = ARENA_NEW(compiler->arena, Scan);
        part->scan->base = measure->base;
        part->scan->name = compiler_cte_name(
            compiler, needs_window(compiler, measure) ? measure->label : measure->base->name,
            "totals");
        VEC_PUSH(compiler->arena, scans, part->scan);
    }
    VEC_PUSH(compiler->arena, &part->scan->parts, part);
    VEC_PUSH(compiler->arena, &compiler->parts, part);
}

static void check_time(Compiler *compiler, const Metric *metric, const Measure *measure)
{
    Period period = compiler->request.period;
    if (!measure->time && (compiler->grain || period.start || period.end || measure->fixed.end))
        compiler_refuse(compiler, ERROR_METRIC,
                        "Give it a \"time\" in the semantic model: the column that dates its rows.",
                        "metric \"%s\" has no time, so it cannot be had for a period",
                        metric->name);
    else if (measure_is_shifted(measure) && !measure->window && !compiler->grain && !period.start)
        compiler_refuse(compiler, ERROR_METRIC, "Give a period or a grain.",
                        "metric \"%s\" looks back from a period, and there is none", metric->name);
}

static Scans plan_scans(Compiler *compiler)
{
    Scans scans = {0};
    VEC_EACH (metric, compiler->request.metrics) {
        for (size_t i = 0; i < metric->formula->measures.count; i++) {
            const Measure *measure = &metric->formula->measures.items[i];
            check_time(compiler, metric, measure);
            if (!find_part(compiler, measure))
                add_part(compiler, &scans, measure);
        }
    }
    return scans;
}

/* The whole periods in which any of the request's measures has rows; today's, if none has. */
static Period span_of_data(Compiler *compiler)
{
    Period span = {0};
    VEC_EACH (part, compiler->parts) {
        Period held = stored_extent(compiler, part->measure->time);
        if (held.start)
            span = (Period){span.start ? MIN(span.start, held.start) : held.start,
                            MAX(span.end, held.end)};
    }
    const Calendar *calendar = &compiler->calendar;
    return (Period){
        day_floor(span.start ? span.start : calendar->today, compiler->grain, calendar),
        period_around(span.end ? span.end - 1 : calendar->today, compiler->grain, calendar).end};
}

/* What looks back needs both ends of its period. It stops at today, or half a month would be set
 * against a whole one. */
static void settle_period(Compiler *compiler, StringList *remarks)
{
    Period *period = &compiler->request.period;
    bool looks_back = false;
    VEC_EACH (part, compiler->parts)
        looks_back |= measure_is_shifted(part->measure);
    if (!looks_back || compiler->failed)
        return;
    if (compiler->grain && !(period->start && period->end)) {
        Period held = span_of_data(compiler);
        period->start = period->start ? period->start
                                      : MIN(held.start, period->end ? period->end - 1 : held.start);
        period->end = period->end ? period->end : MAX(held.end, period->start + 1);
    }
    Day tomorrow = compiler->calendar.today + 1;
    if (period->start && period->start < tomorrow && (!period->end || period->end > tomorrow)) {
        period->end = tomorrow;
        VEC_PUSH(compiler->arena, remarks,
                 "The period stops at today, and so does any earlier one that it is set against.");
    }
}

Scans compiler_plan(Compiler *compiler, StringList *remarks)
{
    settle_dates(compiler);
    choose_keys(compiler);
    Scans scans = plan_scans(compiler);
    settle_period(compiler, remarks);
    return scans;
}
