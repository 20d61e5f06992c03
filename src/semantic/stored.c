/* Dates and amounts that a column keeps as text or plain numbers. The form is learnt from the whole
 * column, since a row in another form would drop out of a total unseen. */
#include "semantic/compile_internal.h"

/* Beyond the StoredForms, what a value can be found to be. */
enum { SEEN_EITHER_ORDER = STORED_FORMS, SEEN_ZERO, SEEN_OTHER };

static const char *const FORM_NAMES[] = {
    [STORED_DATE] = "dates",
    [STORED_TIMESTAMP] = "timestamps without a zone",
    [STORED_COMPACT] = "YYYYMMDD",
    [STORED_MONTH_FIRST] = "MM/DD/YYYY",
    [STORED_DAY_FIRST] = "DD/MM/YYYY",
    [STORED_ZONED] = "timestamps with a zone",
    [STORED_SECONDS] = "seconds since 1970",
    [STORED_MILLISECONDS] = "milliseconds since 1970",
    [SEEN_EITHER_ORDER] = "dates with slashes",
    [SEEN_ZERO] = "0",
    [SEEN_OTHER] = "values that are no date",
};

static const char *label_of(const Compiler *compiler, const Column *column)
{
    return dimension_text(compiler->arena, &(Dimension){.column = (Column *)column});
}

/* One bit for each value that `kind`, an expression over the text v, takes in the column. */
static unsigned kinds_held(Compiler *compiler, const Column *column, const char *kind)
{
    const ResultSet *kinds = compiler_ask(
        compiler,
        WRITE(compiler, "SELECT DISTINCT %s FROM (SELECT %s AS v FROM %s) AS held WHERE v <> ''",
              kind, PHRASE(compiler, as_text, compiler_quote(compiler, column->name)),
              compiler_table(compiler, column->relation)));
    unsigned held = 0;
    VEC_EACH (row, kinds->rows)
        held |= 1U << (unsigned)value_to_double(row);
    return held;
}

static const char *form_of_value(const Compiler *compiler)
{
    const char *number = PHRASE(compiler, as_number, "v");
    return WRITE(
        compiler,
        "CASE WHEN %s THEN CASE WHEN LENGTH(v) = 10 THEN %d WHEN LENGTH(v) <> 19 AND %s THEN %d "
        "ELSE %d END "
        "WHEN %s THEN CASE WHEN %s BETWEEN 1e8 AND 1e11 THEN %d WHEN %s BETWEEN 1e11 AND 1e14 THEN "
        "%d WHEN %s BETWEEN 19000101 AND 21991231 THEN %d WHEN %s = 0 THEN %d ELSE %d END "
        "WHEN %s THEN CASE WHEN %s > 12 THEN %d WHEN %s > 12 THEN %d ELSE %d END ELSE %d END",
        PHRASE(compiler, is_iso_date, "v"), STORED_DATE, PHRASE(compiler, has_offset, "v"),
        STORED_ZONED, STORED_TIMESTAMP, PHRASE(compiler, is_number, "v"), number, STORED_SECONDS,
        number, STORED_MILLISECONDS, number, STORED_COMPACT, number, SEEN_ZERO, SEEN_OTHER,
        PHRASE(compiler, has_slashes, "v"), PHRASE(compiler, slashed_part[0], "v"),
        STORED_DAY_FIRST, PHRASE(compiler, slashed_part[1], "v"), STORED_MONTH_FIRST,
        SEEN_EITHER_ORDER, SEEN_OTHER);
}

static bool is_in_utc(const Compiler *compiler)
{
    return text_equal(text_or(compiler->setting->model->clock.zone, "UTC"), "UTC");
}

/* Drops each form that is read rightly as another that the column holds. */
static unsigned without_lesser_forms(const Compiler *compiler, unsigned held)
{
    if (held & (1 << STORED_MONTH_FIRST | 1 << STORED_DAY_FIRST))
        held &= ~(1U << SEEN_EITHER_ORDER);
    if (held & (1 << STORED_SECONDS | 1 << STORED_MILLISECONDS))
        held &= ~(1U << SEEN_ZERO);
    bool is_utc = is_in_utc(compiler) || compiler->setting->model->clock.is_stored_as_utc;
    if (held & (1 << STORED_TIMESTAMP | 1 << STORED_ZONED) &&
        (is_in_utc(compiler) || !(is_utc || held & 1 << STORED_ZONED)))
        held &= ~(1U << STORED_DATE);
    return held & 1 << STORED_ZONED && is_utc ? held & ~(1U << STORED_TIMESTAMP) : held;
}

static StoredForm learn_form(Compiler *compiler, const Column *column)
{
    unsigned held =
        without_lesser_forms(compiler, kinds_held(compiler, column, form_of_value(compiler)));
    StringList forms = {0};
    for (size_t form = 0; form < G_N_ELEMENTS(FORM_NAMES); form++)
        if (held >> form & 1)
            VEC_PUSH(compiler->arena, &forms, FORM_NAMES[form]);
    const char *hint = "Store it as YYYY-MM-DD, or define the metric on a view that converts it.";
    if (held == 1 << SEEN_EITHER_ORDER)
        compiler_refuse(compiler, ERROR_METRIC, hint,
                        "no date in %s shows whether the day or the month comes first",
                        label_of(compiler, column));
    else if (forms.count > 1 || held >= 1 << STORED_FORMS)
        compiler_refuse(compiler, ERROR_METRIC, hint, "%s cannot be read as dates: it holds %s",
                        label_of(compiler, column), text_join(compiler->arena, &forms, ", and "));
    return held && !compiler->failed ? (StoredForm)g_bit_nth_lsf(held, -1) : STORED_DATE;
}

static bool has_date_type(const Compiler *compiler, const Column *column)
{
    return compiler->phrases->has_date_types && type_is_dated(column->type.kind);
}

static StoredForm form_of_type(const Compiler *compiler, TypeKind kind)
{
    if (kind == TYPE_TIMESTAMP_TZ && compiler->phrases->from_zoned)
        return STORED_ZONED;
    return kind == TYPE_DATE ? STORED_DATE : STORED_TIMESTAMP;
}

/* Most engines themselves show a timestamp with a zone in local time. */
static StoredForm form_of(Compiler *compiler, const Column *column)
{
    bool is_typed = has_date_type(compiler, column);
    StoredForm form =
        is_typed ? form_of_type(compiler, column->type.kind) : learn_form(compiler, column);
    bool is_utc = compiler->setting->model->clock.is_stored_as_utc && !is_in_utc(compiler) &&
                  !(is_typed && column->type.kind == TYPE_TIMESTAMP_TZ);
    return form == STORED_TIMESTAMP && is_utc ? STORED_UTC_TIMESTAMP : form;
}

/* Whether the column can be compared with a date, and cut to a month, just as it is. */
static bool is_ready(Compiler *compiler, const Column *column)
{
    return form_of(compiler, column) <= STORED_TIMESTAMP &&
           (has_date_type(compiler, column) || !compiler->phrases->has_date_types);
}

/* MySQL's 0000-00-00 and PostgreSQL's -infinity are no days. */
static Period extent_of(Compiler *compiler, const Column *column, const char *time)
{
    const char *real = has_date_type(compiler, column)
                           ? WRITE(compiler, " WHERE %s > %s", time, date_literal(compiler, 1))
                           : "";
    const ResultSet *ends =
        compiler_ask(compiler, WRITE(compiler, "SELECT MIN(%s), MAX(%s) FROM %s%s", time, time,
                                     compiler_table(compiler, column->relation), real));
    Day first = ends->rows.count ? day_read(ends->rows.items[0][0].text) : 0;
    return first ? (Period){first, day_read(ends->rows.items[0][1].text) + 1} : (Period){0};
}

/* Of a column that holds instants. */
static const char *moment_of(Compiler *compiler, const Column *column, const char *name)
{
    StoredForm form = form_of(compiler, column);
    if (!has_date_type(compiler, column))
        return PHRASE(compiler, read_time[form], name);
    return form == STORED_ZONED ? PHRASE(compiler, from_zoned, name)
                                : PHRASE(compiler, from_utc, name);
}

static const char *local_time_of(Compiler *compiler, const Column *column, const char *name)
{
    const CompileSetting *setting = compiler->setting;
    const char *moment = moment_of(compiler, column, name);
    if (!compiler->phrases->minutes)
        return PHRASE(compiler, local_time, moment,
                      sql_quote_string(compiler->arena, setting->dialect,
                                       text_or(setting->model->clock.zone, "UTC")));
    if (is_in_utc(compiler))
        return moment;
    Period days = extent_of(compiler, column,
                            moment_of(compiler, column, compiler_quote(compiler, column->name)));
    return PHRASE(compiler, local_time, moment, zone_shift(compiler, moment, days));
}

const char *stored_day(Compiler *compiler, const Column *column, const char *name)
{
    StoredForm form = form_of(compiler, column);
    if (form >= STORED_UTC_TIMESTAMP)
        return PHRASE(compiler, local_day, local_time_of(compiler, column, name));
    if (!has_date_type(compiler, column))
        return PHRASE(compiler, read_time[form], name);
    return form == STORED_DATE ? name : PHRASE(compiler, local_day, name);
}

static const char *stored_time(Compiler *compiler, const Column *column, const char *name)
{
    if (is_ready(compiler, column))
        return name;
    StoredForm form = form_of(compiler, column);
    return form >= STORED_UTC_TIMESTAMP ? local_time_of(compiler, column, name)
           : form == STORED_TIMESTAMP   ? PHRASE(compiler, read_timestamp, name)
                                        : stored_day(compiler, column, name);
}

Period stored_extent(Compiler *compiler, const Column *column)
{
    return extent_of(compiler, column,
                     stored_day(compiler, column, compiler_quote(compiler, column->name)));
}

const char *stored_period_start(Compiler *compiler, const Column *column, const char *name,
                                TimeUnit unit)
{
    const char *day = stored_day(compiler, column, name);
    const char *time = is_ready(compiler, column) ? name : day;
    int weekday = (int)compiler->calendar.week_start;
    switch (unit) {
    case UNIT_WEEK:
        return weekday == G_DATE_MONDAY ? PHRASE(compiler, monday_start, time)
                                        : PHRASE(compiler, week_start, day,
                                                 WRITE(compiler, "%d", weekday - G_DATE_MONDAY),
                                                 WRITE(compiler, "%d", weekday % 7));
    case UNIT_MONTH: return PHRASE(compiler, month_start, time);
    case UNIT_QUARTER: return PHRASE(compiler, quarter_start, time);
    case UNIT_YEAR: return PHRASE(compiler, year_start, time);
    default: return day;
    }
}

const char *date_literal(const Compiler *compiler, Day day)
{
    return PHRASE(compiler, date, day_text(compiler->arena, day));
}

/* Compares the column itself where it can, so that an index or a partition on it is of use. */
static const char *bound_on(Compiler *compiler, const Column *column, const char *name,
                            const char *test, Day day)
{
    StoredForm form = form_of(compiler, column);
    if (form >= STORED_SECONDS && type_is_number(column->type.kind))
        return WRITE(compiler, "%s %s %" G_GINT64_FORMAT "%s", name, test,
                     zone_day_start(compiler, day), form == STORED_SECONDS ? "" : "000");
    bool is_typed = has_date_type(compiler, column);
    if (is_typed && form == STORED_UTC_TIMESTAMP)
        return WRITE(compiler, "%s %s %s", name, test,
                     zone_utc_literal(compiler, zone_day_start(compiler, day)));
    /* Against a timestamp with a zone, a date is its midnight in the session's. */
    return WRITE(compiler, "%s %s %s",
                 is_typed || is_ready(compiler, column) ? name : stored_day(compiler, column, name),
                 test, date_literal(compiler, day));
}

void stored_add_bounds(StringList *conditions, Compiler *compiler, const Column *column,
                       const char *name, Period period)
{
    if (period.start)
        VEC_PUSH(compiler->arena, conditions, bound_on(compiler, column, name, ">=", period.start));
    if (period.end)
        VEC_PUSH(compiler->arena, conditions, bound_on(compiler, column, name, "<", period.end));
}

const char *stored_number(Compiler *compiler, const Column *column, const char *name)
{
    static const char *const marks[] = {",", "$", "€", "£"};
    enum { PLAIN = G_N_ELEMENTS(marks), OTHER, CURRENCIES = 1 << 1 | 1 << 2 | 1 << 3 };
    const char *bare = "TRIM(REPLACE(REPLACE(REPLACE(v, '$', ''), '€', ''), '£', ''))";
    unsigned held = kinds_held(
        compiler, column,
        WRITE(compiler,
              "CASE WHEN NOT (%s) THEN %d WHEN v LIKE '%%$%%' THEN 1 WHEN v LIKE '%%€%%' THEN 2 "
              "WHEN v LIKE '%%£%%' THEN 3 WHEN v LIKE '%%,%%' THEN 0 ELSE %d END",
              PHRASE(compiler, is_amount, bare), OTHER, PLAIN));
    unsigned currencies = held & CURRENCIES;
    if (held & 1 << OTHER || currencies & (currencies - 1))
        return compiler_refuse(
            compiler, ERROR_METRIC,
            "Store it as numbers, or define the metric on a view that converts it.",
            "%s cannot be read as numbers: it holds %s", label_of(compiler, column),
            held & 1 << OTHER ? "text that is no plain amount" : "more than one currency");
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (held >> i & 1 || (i == 0 && currencies))
            name = WRITE(compiler, "REPLACE(%s, '%s', '')", name, marks[i]);
    return PHRASE(compiler, as_number, WRITE(compiler, "NULLIF(%s, '')", name));
}

/* Text sorts as amounts or as dates if that is what it all is, and otherwise as text. */
static const char *in_order(Compiler *compiler, const Column *column, const char *name)
{
    const char *(*const readers[])(Compiler *, const Column *, const char *) = {stored_number,
                                                                                stored_time};
    for (size_t i = 0; i < G_N_ELEMENTS(readers) && !compiler->failed; i++) {
        const char *value = readers[i](compiler, column, name);
        if (!compiler->failed || compiler->error->code != ERROR_METRIC)
            return value;
        compiler->failed = false;
    }
    return name;
}

const char *stored_for_use(Compiler *compiler, SnippetColumn use, const char *name)
{
    TypeKind kind = use.column->type.kind;
    bool is_text = kind == TYPE_TEXT || kind == TYPE_UNKNOWN;
    switch (use.use) {
    case USE_AS_NUMBER: return is_text ? stored_number(compiler, use.column, name) : name;
    case USE_AS_TIME:
        return is_text || type_is_dated(kind) || type_is_number(kind)
                   ? stored_time(compiler, use.column, name)
                   : name;
    case USE_AS_MOMENT: return is_text ? stored_time(compiler, use.column, name) : name;
    case USE_IN_ORDER:
        return is_text               ? in_order(compiler, use.column, name)
               : type_is_dated(kind) ? stored_time(compiler, use.column, name)
                                     : name;
    case USE_AS_IS: break;
    }
    return name;
}
