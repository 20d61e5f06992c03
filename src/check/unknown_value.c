/* A filter on a value that the column does not hold: 'Gold' where the data says 'gold'. Or on
 * one that it holds in more ways than one. */
#include "check/probe.h"

enum { SAMPLE_ROWS = 200 * 1000, MOST_VALUES = 5000, SMALL_SET = 12, MOST_LISTED_VALUES = 50 };

typedef struct {
    Checker *checker;
    const SqlQuery *select;
    const SqlExpr *subject; /* the column, or a function of it such as LOWER */
    const SqlExpr *reference;
    const Column *column;
    SqlExprList literals; /* all that it is compared with here */
} Filter;

static const char *fold(const Checker *checker, const char *text)
{
    StringList words =
        text_words(checker->arena, arena_adopt(checker->arena, g_utf8_casefold(text, -1)));
    return words.count ? text_join(checker->arena, &words, "") : text;
}

static bool is_listed(const Filter *filter, const char *value)
{
    VEC_EACH (literal, filter->literals)
        if (text_equal(literal->text, value))
            return true;
    return false;
}

static const char *subject_in_table(const Filter *filter, const SqlExpr *expr)
{
    if (expr == filter->reference)
        return part_column(filter->checker, filter->column);
    return say(filter->checker, "%s(%s)", sql_last_name(&expr->path),
               subject_in_table(filter, expr->args.items[0]));
}

/* Also true when the probe could not finish, which has then been reported. */
static bool may_hold(Checker *checker, const Relation *table, const char *subject, const char *op,
                     const char *value)
{
    const ResultSet *found =
        probe_rows(checker, 1, "SELECT 1 FROM %s WHERE %s %s %s LIMIT 1",
                   part_table(checker, table), subject, op, part_string(checker, value));
    return !found || found->rows.count > 0;
}

/* One slip of the keyboard apart. Short words and codes differ by a letter without any slip. */
static bool is_misspelling(const char *wanted, const char *held, size_t most_edits)
{
    size_t length = strlen(wanted);
    return length > 3 + most_edits && wanted[0] == held[0] && !strpbrk(wanted, G_CSET_DIGITS) &&
           (size_t)ABS((ptrdiff_t)length - (ptrdiff_t)strlen(held)) <= most_edits &&
           text_distance(wanted, held) <= most_edits;
}

typedef enum { UNLIKE, RESEMBLES, MISSPELT, RESPELT } Likeness;

static Likeness likeness(const char *wanted, const char *held)
{
    if (text_equal(wanted, held))
        return RESPELT;
    if (is_misspelling(wanted, held, 1))
        return MISSPELT;
    return is_misspelling(wanted, held, 2) || (strlen(wanted) > 3 && g_str_has_prefix(held, wanted))
               ? RESEMBLES
               : UNLIKE;
}

static Likeness find_nearest(const char **nearest, const Filter *filter, const ResultSet *values,
                             const char *value)
{
    const char *wanted = fold(filter->checker, value);
    Likeness best = UNLIKE;
    VEC_EACH (row, values->rows) {
        g_autoptr(Arena) scratch = arena_new();
        Likeness found = likeness(wanted, fold(&(Checker){.arena = scratch}, row->text));
        if (found > best) {
            best = found;
            *nearest = row->text;
        }
    }
    return best;
}

/* Among many values, a sample would miss the one that differs only in case or spaces. */
static const char *find_in_another_case(const Filter *filter, const char *value)
{
    Checker *checker = filter->checker;
    const char *name = part_column(checker, filter->column);
    const ResultSet *found = probe_rows(
        checker, 1,
        "SELECT %s FROM %s WHERE LOWER(TRIM(CAST(%s AS TEXT))) = LOWER(TRIM(%s)) LIMIT 1", name,
        part_table(checker, filter->column->relation), name, part_string(checker, value));
    return found && found->rows.count ? found->rows.items[0]->text : NULL;
}

/* Another text column of the query's tables that does hold the value. */
static const Column *find_holder(const Filter *filter, const char *value)
{
    Checker *checker = filter->checker;
    VEC_EACH (source, filter->select->sources) {
        ColumnList columns = {0};
        StringList tests = {0};
        for (size_t i = 0; source->relation && i < source->relation->columns.count; i++) {
            Column *column = source->relation->columns.items[i];
            if (column->type.kind != TYPE_TEXT || column == filter->column || column->hidden ||
                !column_is_readable(column))
                continue;
            VEC_PUSH(checker->arena, &tests,
                     say(checker, "WHEN CAST(%s AS TEXT) = %s THEN %zu",
                         part_column(checker, column), part_string(checker, value), columns.count));
            VEC_PUSH(checker->arena, &columns, column);
        }
        const ResultSet *found =
            !columns.count ? NULL
                           : probe_rows(checker, 1,
                                        "SELECT n FROM (SELECT CASE %s END AS n FROM %s LIMIT %d) "
                                        "AS head WHERE n IS NOT NULL LIMIT 1",
                                        text_join(checker->arena, &tests, " "),
                                        part_table(checker, source->relation), SAMPLE_ROWS);
        if (found && found->rows.count)
            return columns.items[(size_t)value_to_double(found->rows.items[0])];
    }
    return NULL;
}

static const char *hint_from_values(const Filter *filter, const ResultSet *values)
{
    StringList listed = {0};
    if (values->truncated || values->rows.count > SMALL_SET)
        return NULL;
    VEC_EACH (row, values->rows)
        VEC_PUSH(filter->checker->arena, &listed,
                 shown_value(filter->checker, filter->reference, row->text));
    if (listed.count == 0 || text_list_has(&listed, "a value"))
        return NULL;
    return say(filter->checker, "Its values are %s.",
               text_join(filter->checker->arena, &listed, ", "));
}

static void diagnose(const Filter *filter, const char *value)
{
    Checker *checker = filter->checker;
    const ResultSet *values = probe_values(checker, filter->column, SAMPLE_ROWS, MOST_VALUES);
    if (!values || values->rows.count == 0)
        return;
    const char *absent =
        say(checker, "no row has %s = %s",
            filter->subject == filter->reference ? column_label(checker, filter->column)
                                                 : shown(checker, filter->subject),
            part_string(checker, text_excerpt(checker->arena, value, 60)));
    const char *listing = hint_from_values(filter, values);
    const char *nearest = NULL;
    Likeness near = find_nearest(&nearest, filter, values, value);
    const char *recased =
        near < RESPELT && values->truncated ? find_in_another_case(filter, value) : NULL;
    if (recased) {
        near = RESPELT;
        nearest = recased;
    }
    bool is_declared = text_list_has(&filter->column->valid_values, value);
    if (near && text_equal(nearest, value)) {
        report(checker, SEVERITY_ERROR, "Apply the same function to both sides.",
               "%s, because the function changes the stored value", absent);
        return;
    }
    if (near && is_listed(filter, nearest))
        return;
    if (near >= MISSPELT && !is_declared) {
        report(checker, SEVERITY_ERROR, "Write the value as it is stored.", "%s, but there is %s%s",
               absent, shown_value(checker, filter->reference, nearest),
               near == RESPELT ? ", written another way" : ", which is close");
        return;
    }
    const Column *holder = is_declared ? NULL : find_holder(filter, value);
    bool is_made_up =
        checker->question && !strstr(fold(checker, checker->question), fold(checker, value));
    if (holder)
        report(checker, SEVERITY_ERROR, text_or(listing, "Filter on the column that holds it."),
               "%s; that is a value of %s", absent, column_label(checker, holder));
    else if (near && !is_declared)
        report(checker, SEVERITY_WARNING, text_or(listing, "Check which is meant."),
               "%s, but there is %s", absent, shown_value(checker, filter->reference, nearest));
    else
        report(checker, !is_declared && listing && is_made_up ? SEVERITY_WARNING : SEVERITY_NOTE,
               text_or(listing, "Check the spelling if rows were expected."), "%s", absent);
}

static void check_pattern(const Filter *filter, const SqlExpr *like)
{
    Checker *checker = filter->checker;
    const char *pattern = like->args.items[1]->text;
    const char *subject = subject_in_table(filter, filter->subject);
    const Relation *table = filter->column->relation;
    if (like->args.count > 2 ||
        !text_equal(like->op->spelling, like->op->negated ? "NOT LIKE" : "LIKE") ||
        may_hold(checker, table, subject, "LIKE", pattern))
        return;
    bool case_matters = may_hold(checker, table, say(checker, "LOWER(%s)", subject), "LIKE",
                                 arena_adopt(checker->arena, g_utf8_strdown(pattern, -1)));
    report(
        checker, case_matters ? SEVERITY_ERROR : SEVERITY_NOTE,
        case_matters ? "Match without regard to case." : "Check the pattern if rows were expected.",
        "no row of %s is like %s%s", column_label(checker, filter->column),
        shown(checker, like->args.items[1]), case_matters ? ", but some are in another case" : "");
}

static SqlExprList compared_strings(Arena *arena, const SqlExpr **subject, const SqlExpr *expr)
{
    SqlExprList strings = {0};
    bool is_case = expr->kind == EXPR_CASE && expr->has_subject;
    bool is_symmetric =
        sql_is_op(expr, OP_EQUAL) || sql_is_op(expr, OP_NOT_EQUAL) || sql_is_op(expr, OP_SAME);
    if (!is_case && !is_symmetric && !sql_is_op(expr, OP_IN) && !sql_is_op(expr, OP_LIKE))
        return strings;
    *subject = expr->args.items[is_symmetric && expr->args.items[0]->kind == EXPR_STRING];
    const SqlExpr *last = expr->args.items[expr->args.count - 1];
    bool has_array = is_symmetric && last->kind == EXPR_QUANTIFIED && last->args.count &&
                     last->args.items[0]->kind == EXPR_ARRAY;
    const SqlExprList *operands = has_array ? &last->args.items[0]->args : &expr->args;
    for (size_t i = 0; i < operands->count && strings.count < MOST_LISTED_VALUES; i++) {
        SqlExpr *operand = operands->items[i];
        if (operand->kind == EXPR_STRING && *operand->text &&
            (!is_case || (i % 2 == 1 && i + 1 < expr->args.count)))
            VEC_PUSH(arena, &strings, operand);
    }
    return strings;
}

/* Whether the first rows show every listed value. They are needed anyway, and are the same for any
 * filter on the column, so a warehouse is spared a scan. */
static bool head_shows_all(const Filter *filter)
{
    if (filter->subject != filter->reference)
        return false;
    const ResultSet *head = probe_values(filter->checker, filter->column, SAMPLE_ROWS, MOST_VALUES);
    VEC_EACH (literal, filter->literals) {
        bool is_shown = false;
        for (size_t i = 0; head && i < head->rows.count; i++)
            is_shown |= text_equal(head->rows.items[i]->text, literal->text);
        if (!is_shown)
            return false;
    }
    return true;
}

/* One row, with a value for each listed one that the column holds; NULL if the probe could not
 * finish. A lookup for each can stop early and use an index, but a warehouse would scan for each.
 */
static const ResultSet *find_held(const Filter *filter)
{
    Checker *checker = filter->checker;
    const char *table = part_table(checker, filter->column->relation);
    const char *subject = subject_in_table(filter, filter->subject);
    bool scans_once = request_is_on_warehouse(checker->request);
    StringList tests = {0};
    StringList values = {0};
    VEC_EACH (literal, filter->literals) {
        const char *value = part_string(checker, literal->text);
        VEC_PUSH(checker->arena, &values, value);
        VEC_PUSH(
            checker->arena, &tests,
            scans_once
                ? say(checker, "NULLIF(COUNT(CASE WHEN %s = %s THEN 1 END), 0)", subject, value)
                : say(checker, "(SELECT 1 FROM %s WHERE %s = %s LIMIT 1)", table, subject, value));
    }
    return probe_rows(checker, 1, "SELECT %s%s", text_join(checker->arena, &tests, ", "),
                      scans_once ? say(checker, " FROM %s WHERE %s IN (%s)", table, subject,
                                       text_join(checker->arena, &values, ", "))
                                 : "");
}

/* What the filter compares, when the column holds `stored`. */
static const char *subject_value(const Filter *filter, Arena *arena, const SqlExpr *expr,
                                 const char *stored)
{
    if (expr == filter->reference)
        return stored;
    const char *inner = subject_value(filter, arena, expr->args.items[0], stored);
    return sql_is_call(expr, "trim")
               ? g_strstrip(arena_strdup(arena, inner))
               : arena_adopt(arena, (sql_is_call(expr, "lower") ? g_utf8_strdown
                                                                : g_utf8_strup)(inner, -1));
}

static bool differ_only_in_case_or_ends(const char *a, const char *b)
{
    a += strspn(a, " \t");
    b += strspn(b, " \t");
    if (g_unichar_tolower(g_utf8_get_char(a)) != g_unichar_tolower(g_utf8_get_char(b)))
        return false;
    g_autofree char *one = g_strchomp(g_utf8_casefold(a, -1));
    g_autofree char *other = g_strchomp(g_utf8_casefold(b, -1));
    return text_equal(one, other);
}

/* Only the engine knows whether its collation already takes the two for the same. */
static bool is_passed_over(const Filter *filter, const char *stored, const char *value)
{
    Checker *checker = filter->checker;
    const ResultSet *found =
        probe_rows(checker, 1, "SELECT 1 FROM %s WHERE %s = %s AND %s <> %s LIMIT 1",
                   part_table(checker, filter->column->relation),
                   part_column(checker, filter->column), part_string(checker, stored),
                   subject_in_table(filter, filter->subject), part_string(checker, value));
    return found && found->rows.count;
}

static void check_other_spellings(const Filter *filter, const char *value)
{
    Checker *checker = filter->checker;
    if (filter->column->type.kind != TYPE_TEXT ||
        columns_are_unique(&(ColumnList){(Column **)&filter->column, 1, 1}))
        return;
    const ResultSet *values = probe_values(checker, filter->column, SAMPLE_ROWS, MOST_VALUES);
    for (size_t i = 0; values && i < values->rows.count; i++) {
        const char *stored = values->rows.items[i]->text;
        if (!differ_only_in_case_or_ends(stored, value) ||
            is_listed(filter, subject_value(filter, checker->arena, filter->subject, stored)) ||
            !is_passed_over(filter, stored, value))
            continue;
        /* Short codes may well differ by case alone. */
        bool is_word = g_utf8_strlen(value, -1) > 2 && !strpbrk(value, G_CSET_DIGITS);
        report(checker, is_word ? SEVERITY_ERROR : SEVERITY_WARNING,
               say(checker, "List every spelling, or compare LOWER(TRIM(%s)).",
                   shown(checker, filter->reference)),
               "%s holds %s as well, which a filter on %s passes over",
               column_label(checker, filter->column),
               shown_value(checker, filter->reference, stored),
               part_string(checker, text_excerpt(checker->arena, value, 60)));
        return;
    }
}

void check_unknown_value(Checker *checker, const Site *site)
{
    Filter filter = {.checker = checker, .select = site->select};
    filter.literals = compared_strings(checker->arena, &filter.subject, site->expr);
    if (filter.literals.count == 0)
        return;
    filter.reference = filter.subject;
    while (sql_is_call(filter.reference, "lower upper trim") && filter.reference->args.count == 1)
        filter.reference = filter.reference->args.items[0];
    filter.column = sql_origin(filter.reference, NULL);
    /* An engine with fixed types refuses text for a number or a date itself. */
    bool may_hold_text =
        filter.column &&
        (filter.column->type.kind == TYPE_TEXT ||
         (checker->habits->is_loosely_typed && !type_is_dated(filter.column->type.kind)));
    if (!may_hold_text || !column_is_readable(filter.column) || filter.column->hidden)
        return;
    if (sql_is_op(site->expr, OP_LIKE)) {
        if (site->expr->args.items[1]->kind == EXPR_STRING)
            check_pattern(&filter, site->expr);
        return;
    }
    bool holds_all = request_is_on_warehouse(checker->request) && head_shows_all(&filter);
    const ResultSet *held = holds_all ? NULL : find_held(&filter);
    for (size_t i = 0; (holds_all || held) && i < filter.literals.count; i++)
        if (held && held->rows.items[0][i].kind == VALUE_NULL)
            diagnose(&filter, filter.literals.items[i]->text);
        else
            check_other_spellings(&filter, filter.literals.items[i]->text);
}
