/* Dates that are kept as text with the year last: '15/01/2026' sorts after '01/02/2026'. Where the
 * values do not show whether the day or the month is first, the order must be wrong either way. */
#include "check/ordering.h"
#include "check/probe.h"

/* The date as the number 20260131, or 0 if the text is no date in that form. A time may follow. */
static int day_number(const char *text, StoredForm form)
{
    enum { PARTS = 3 };
    int parts[PARTS];
    for (int i = 0; i < PARTS; i++) {
        size_t digits = strspn(text, G_CSET_DIGITS);
        bool is_year = i == PARTS - 1;
        if (is_year ? digits != 4 || (text[digits] && text[digits] != ' ')
                    : digits < 1 || digits > 2 || !text[digits] || !strchr("/-.", text[digits]))
            return 0;
        parts[i] = (int)g_ascii_strtoll(text, NULL, 10);
        text += digits + !is_year;
    }
    int month = parts[form == STORED_DAY_FIRST];
    int day = parts[form != STORED_DAY_FIRST];
    return month <= 12 && day <= 31 ? (parts[2] * 100 + month) * 100 + day : 0;
}

static bool is_date(const char *text)
{
    return day_number(text, STORED_DAY_FIRST) || day_number(text, STORED_MONTH_FIRST);
}

static bool are_in_form(const Ordering *ordering, const ResultSet *values, StoredForm form)
{
    VEC_EACH (bound, ordering->bounds)
        if (!day_number(bound->text, form))
            return false;
    VEC_EACH (row, values->rows)
        if (row->length && !day_number(row->text, form))
            return false;
    return true;
}

typedef struct {
    const char *first, *second; /* in their order as text; NULL if there is no such pair */
} Misorder;

static Misorder misorder_of(const char *a, const char *b, StoredForm form)
{
    Misorder pair = strcmp(a, b) < 0 ? (Misorder){a, b} : (Misorder){b, a};
    return *a && *b && day_number(pair.first, form) > day_number(pair.second, form) ? pair
                                                                                    : (Misorder){0};
}

/* A value that is on the wrong side of both ends of a range is still outside it. */
static Misorder misorder_at_bounds(const SqlExprList *bounds, const char *text, StoredForm form)
{
    Misorder low = misorder_of(text, bounds->items[0]->text, form);
    if (bounds->count == 1)
        return low;
    Misorder high = misorder_of(text, bounds->items[1]->text, form);
    return !low.first ? high : !high.first ? low : (Misorder){0};
}

static Misorder find_misorder(const Ordering *ordering, const ResultSet *values, StoredForm form)
{
    Misorder found = {0};
    for (size_t i = !ordering->bounds.count; !found.first && i < values->rows.count; i++) {
        const char *text = values->rows.items[i]->text;
        found = ordering->bounds.count ? misorder_at_bounds(&ordering->bounds, text, form)
                                       : misorder_of(values->rows.items[i - 1]->text, text, form);
    }
    return found;
}

static bool may_be_of_dates(const Checker *checker, const Ordering *ordering)
{
    VEC_EACH (bound, ordering->bounds)
        if (!is_date(bound->text))
            return false;
    const Column *column = sql_origin(ordering->value, NULL);
    return ordering_is_of_text(checker, ordering) ||
           (ordering->bounds.count && checker->habits->is_loosely_typed && column &&
            column_is_readable(column));
}

static void report_misorder(Checker *checker, const Ordering *ordering, Misorder pair,
                            StoredForm form)
{
    const SqlExpr *value = ordering->value;
    const char *mend =
        strchr(pair.first, '/') && strchr(pair.second, '/')
            ? phrase(checker, checker->dialect->phrases->read_time[form], shown(checker, value))
            : NULL;
    report(checker, SEVERITY_ERROR,
           say(checker, "Read it as a date first%s%s.%s",
               !mend                      ? ""
               : form == STORED_DAY_FIRST ? "; with the day first, that is "
                                          : "; with the month first, that is ",
               text_or(mend, ""), ordering->bounds.count ? " Write the bounds as YYYY-MM-DD." : ""),
           "%s holds dates as text, so %s comes before %s", ordering_label(checker, ordering),
           shown_value(checker, value, pair.first), shown_value(checker, value, pair.second));
}

/* Gives the form in which the pair was read. */
static Misorder probe_misorder(StoredForm *found, Checker *checker, const Ordering *ordering)
{
    const ResultSet *values = ordering_values(checker, ordering, is_date);
    Misorder pair = {0};
    for (StoredForm form = STORED_MONTH_FIRST; values && form <= STORED_DAY_FIRST; form++) {
        if (!are_in_form(ordering, values, form))
            continue;
        pair = find_misorder(ordering, values, form);
        *found = form;
        if (!pair.first)
            break;
    }
    return pair;
}

static void check_ordering(Checker *checker, Ordering *ordering)
{
    if (!may_be_of_dates(checker, ordering))
        return;
    StoredForm form = STORED_DAY_FIRST;
    Misorder pair = probe_misorder(&form, checker, ordering);
    /* The query may keep only one month's dates, which sort as they should. */
    ordering->heeds_filters = ordering->select->where && !ordering->select->correlated;
    if (pair.first && ordering->heeds_filters &&
        !probe_misorder(&(StoredForm){0}, checker, ordering).first)
        return;
    if (pair.first)
        report_misorder(checker, ordering, pair, form);
}

void check_date_order(Checker *checker, const SqlQuery *select)
{
    Orderings orderings = orderings_of_select(checker, select);
    VEC_EACH (ordering, orderings)
        check_ordering(checker, &ordering);
}

void check_date_rank(Checker *checker, const Site *site)
{
    Orderings orderings = orderings_of_site(checker, site);
    VEC_EACH (ordering, orderings)
        check_ordering(checker, &ordering);
}
