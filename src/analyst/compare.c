#include "analyst/compare.h"

#include "base/calendar.h"
#include "base/text.h"
#include "check/check.h"
#include "sql/habits.h"
#include "sql/lineage.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_COMPARED_ROWS = 100 * 1000, MOST_PAIRINGS = 500 };
static const double TOLERANCE = 1e-6, WIDEST_TOLERANCE = 0.005;

typedef struct {
    const char *text; /* NULL for NULL */
    double number;    /* NaN unless it is one */
    bool is_whole;
} Cell;

typedef struct {
    size_t rows, width;
    Cell *cells;
    const SqlQuery *query;
    double *slack; /* for each column, half the unit that its query rounds to */
} Table;

/* A day is the same whether or not it is written with its midnight. */
static const char *without_midnight(Arena *arena, const char *text)
{
    bool is_midnight = calendar_starts_with_date(text) &&
                       text_in_words(text + CALENDAR_DATE_LENGTH, "T00:00:00 T00:00:00+00:00");
    return is_midnight ? arena_strndup(arena, text, CALENDAR_DATE_LENGTH) : text;
}

static Cell cell_of(Arena *arena, const Value *value)
{
    /* A year is the same as text and as a number. */
    if (value->kind == VALUE_TEXT && value->length && *value->text != '0' &&
        strspn(value->text, G_CSET_DIGITS) == value->length)
        return (Cell){value->text, g_ascii_strtod(value->text, NULL), true};
    double number = value->kind == VALUE_BOOLEAN ? *value->text == 't' : value_to_double(value);
    return (Cell){value->kind == VALUE_NULL ? NULL : without_midnight(arena, value->text),
                  isfinite(number) ? number : NAN, value->kind == VALUE_INTEGER};
}

static double rounding_slack(const SqlField *field)
{
    int64_t places = 0;
    bool rounds = field->expr && sql_is_call(field->expr, "round") &&
                  field->expr->args.count == 2 &&
                  sql_integer_value(&places, field->expr->args.items[1]) && places > 0;
    return rounds ? 0.5 * pow(10, (double)-places) : 0;
}

/* Half the unit of a quotient or an average, which some engines give to only a few places. */
static double quotient_slack(const SqlField *field, const ResultSet *result)
{
    if (field->type.kind != TYPE_DECIMAL || field->type.has_scale)
        return 0;
    size_t places = 0;
    VEC_EACH (row, result->rows) {
        const char *point = strchr(row[field->index].text, '.');
        if (point && row[field->index].kind == VALUE_DECIMAL)
            places = MAX(places, strlen(point + 1));
    }
    return places ? 0.5 * pow(10, -(double)places) : 0;
}

static Table table_of(Arena *arena, const SqlDialect *dialect, Candidate candidate)
{
    const ResultSet *result = candidate.result;
    Table table = {.rows = result->rows.count,
                   .width = result->columns.count,
                   .query = candidate.statement->tree};
    table.cells = ARENA_ARRAY(arena, Cell, table.rows * table.width);
    table.slack = ARENA_ARRAY(arena, double, table.width);
    for (size_t column = 0; column < table.width; column++) {
        const SqlField *field = table.query->fields.items[column];
        table.slack[column] =
            fmax(rounding_slack(field),
                 sql_habits(dialect)->rounds_quotients ? quotient_slack(field, result) : 0);
        for (size_t row = 0; row < table.rows; row++)
            table.cells[row * table.width + column] =
                cell_of(arena, &result->rows.items[row][column]);
    }
    return table;
}

/* Orders cells, and calls those equal that are within `slack` or the tolerance. */
static int compare_cells(const Cell *a, const Cell *b, double slack)
{
    if (isnan(a->number) || isnan(b->number))
        return isnan(a->number) != isnan(b->number) ? (isnan(a->number) ? 1 : -1)
                                                    : g_strcmp0(a->text, b->text);
    if (a->is_whole && b->is_whole)
        return a->number != b->number ? (a->number > b->number) - (a->number < b->number)
                                      : strcmp(a->text, b->text);
    double gap = a->number - b->number;
    double allowed = slack * (1 + TOLERANCE) +
                     fmin(TOLERANCE * fmax(fabs(a->number), fabs(b->number)), WIDEST_TOLERANCE);
    return fabs(gap) <= allowed ? 0 : gap > 0 ? 1 : -1;
}

/* Some of a table's columns, in some order. */
typedef struct {
    const Table *table;
    const size_t *columns;
    const double *slack; /* by position here */
    size_t count;
} View;

static int compare_rows(const View *a, size_t row_a, const View *b, size_t row_b)
{
    /* Rounded columns come last, since rounding can change the order of numbers that are close. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < a->count; i++) {
            int order =
                (a->slack[i] > 0) != pass
                    ? 0
                    : compare_cells(&a->table->cells[row_a * a->table->width + a->columns[i]],
                                    &b->table->cells[row_b * b->table->width + b->columns[i]],
                                    a == b ? 0 : a->slack[i]);
            if (order)
                return order;
        }
    }
    return 0;
}

static int compare_within(const void *a, const void *b, void *view)
{
    return compare_rows(view, *(const size_t *)a, view, *(const size_t *)b);
}

static size_t *row_order(const View *view, bool sorted)
{
    size_t *order = g_new0(size_t, view->table->rows);
    for (size_t i = 0; i < view->table->rows; i++)
        order[i] = i;
    if (sorted)
        g_qsort_with_data(order, (int)view->table->rows, sizeof *order, compare_within,
                          (void *)view);
    return order;
}

typedef struct {
    const Table *narrow, *wide;
    size_t *own,
        *paired; /* column i of the narrow table is matched with paired[i] of the wide one */
    double *slack;
    bool in_order;
    size_t tries;
} Pairing;

static bool first_columns_agree(const Pairing *pairing, size_t count)
{
    View a = {pairing->narrow, pairing->own, pairing->slack, count};
    View b = {pairing->wide, pairing->paired, pairing->slack, count};
    g_autofree size_t *order_a = row_order(&a, !pairing->in_order);
    g_autofree size_t *order_b = row_order(&b, !pairing->in_order);
    for (size_t i = 0; i < pairing->narrow->rows; i++)
        if (compare_rows(&a, order_a[i], &b, order_b[i]))
            return false;
    return true;
}

static const char *alias_of(const Table *table, size_t column)
{
    const SqlItem *item = table->query->fields.items[column]->item;
    return item ? item->alias.text : NULL;
}

/* Names may differ, but a name that both queries chose must mean the same in each. */
static bool names_allow(const Pairing *pairing, size_t own, size_t paired)
{
    const char *alias = alias_of(pairing->narrow, own);
    for (size_t other = 0; other < pairing->wide->width; other++)
        if (text_equal_folded(alias, alias_of(pairing->wide, other)))
            return text_equal_folded(alias, alias_of(pairing->wide, paired));
    return true;
}

/* Finds a column of the wide table for each of the narrow one's, from `next` on. */
static bool pair_columns(Pairing *pairing, size_t next)
{
    if (next == pairing->narrow->width)
        return true;
    for (size_t step = 0; step < pairing->wide->width; step++) {
        size_t column = (next + step) % pairing->wide->width;
        bool is_taken = false;
        for (size_t i = 0; i < next; i++)
            is_taken |= pairing->paired[i] == column;
        pairing->own[next] = next;
        pairing->paired[next] = column;
        pairing->slack[next] = fmax(pairing->narrow->slack[next], pairing->wide->slack[column]);
        if (!is_taken && names_allow(pairing, next, column) && pairing->tries++ < MOST_PAIRINGS &&
            first_columns_agree(pairing, next + 1) && pair_columns(pairing, next + 1))
            return true;
    }
    return false;
}

static bool same_rows(const SqlDialect *dialect, Candidate a, Candidate b, bool in_order)
{
    if (a.result->rows.count != b.result->rows.count || a.result->truncated || b.result->truncated)
        return false;
    g_autoptr(Arena) arena = arena_new();
    Table tables[] = {table_of(arena, dialect, a), table_of(arena, dialect, b)};
    bool a_is_wider = tables[0].width > tables[1].width;
    Pairing pairing = {
        .narrow = &tables[a_is_wider], .wide = &tables[!a_is_wider], .in_order = in_order};
    pairing.own = ARENA_ARRAY(arena, size_t, pairing.narrow->width);
    pairing.paired = ARENA_ARRAY(arena, size_t, pairing.narrow->width);
    pairing.slack = ARENA_ARRAY(arena, double, pairing.narrow->width);
    return pair_columns(&pairing, 0);
}

/* Whether two queries' sort keys are the same column, or the same function of it. */
static bool are_alike(const SqlExpr *a, const SqlExpr *b)
{
    a = sql_unalias(a);
    b = sql_unalias(b);
    if (a->kind == EXPR_CALL && b->kind == EXPR_CALL)
        return sql_is_call(b, sql_last_name(&a->path)) &&
               (sql_is_call(a, "count") ||
                (a->args.count && b->args.count && are_alike(a->args.items[0], b->args.items[0])));
    return a->kind == b->kind && sql_origin(a, NULL) == sql_origin(b, NULL);
}

/* Order is part of the answer when the two sort opposite ways by the same thing; or by different
 * things, if an order was asked for. */
static bool agree(const SqlDialect *dialect, Candidate a, Candidate b, bool order_was_asked)
{
    const SqlOrder *one = &a.statement->tree->order_by;
    const SqlOrder *other = &b.statement->tree->order_by;
    if (!one->count || !other->count)
        return same_rows(dialect, a, b, false);
    return same_rows(dialect, a, b,
                     are_alike(one->items[0].expr, other->items[0].expr)
                         ? one->items[0].descending != other->items[0].descending
                         : order_was_asked);
}

/* Either may have broken a tie at its LIMIT in its own way, or have kept every row that ties. */
static bool agree_but_for_ties(const Request *request, Candidate a, Candidate b)
{
    ResultSet tied[2];
    bool has_cut[] = {check_fetch_with_ties(&tied[0], request, a.statement, 1),
                      check_fetch_with_ties(&tied[1], request, b.statement, 1)};
    return (has_cut[0] || has_cut[1]) &&
           same_rows(request->artifact->dialect,
                     (Candidate){a.statement, has_cut[0] ? &tied[0] : a.result},
                     (Candidate){b.statement, has_cut[1] ? &tied[1] : b.result}, false);
}

Agreement compare_candidates(const Request *request, Candidate a, Candidate b, bool order_was_asked)
{
    const SqlDialect *dialect = request->artifact->dialect;
    if (text_equal(a.statement->sql, b.statement->sql) || agree(dialect, a, b, order_was_asked))
        return AGREEMENT_SAME;
    Error ignored;
    g_autoptr(Database) snapshot = database_snapshot(request->database, &request->task, &ignored);
    Request wider = *request;
    wider.database = snapshot;
    wider.policy.max_rows = MAX(wider.policy.max_rows, MOST_COMPARED_ROWS);
    ResultSet again[2];
    if (!snapshot || !query_fetch(&again[0], &wider, a.statement, &ignored) ||
        !query_fetch(&again[1], &wider, b.statement, &ignored))
        return a.result->truncated && b.result->truncated ? AGREEMENT_UNPROVEN
                                                          : AGREEMENT_DIFFERENT;
    if (again[0].truncated && again[1].truncated)
        return AGREEMENT_UNPROVEN;
    a.result = &again[0];
    b.result = &again[1];
    return agree(dialect, a, b, order_was_asked) || agree_but_for_ties(&wider, a, b)
               ? AGREEMENT_SAME
               : AGREEMENT_DIFFERENT;
}
