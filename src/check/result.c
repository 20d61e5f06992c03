/* What may well be intended, but is worth a look: no rows, repeated rows, a tie at the cut, or a
 * result whose shape does not fit the question. */
#include "check/probe.h"

/* Finding a tie runs the query again, which only a quick one can afford. */
enum { QUICK_MS = 100, MOST_TIED = 1000 };

static void check_empty(Checker *checker, const ResultSet *result)
{
    bool is_blank = result->rows.count == 1;
    for (size_t i = 0; is_blank && i < result->columns.count; i++)
        is_blank = result->rows.items[0][i].kind == VALUE_NULL;
    if (result->rows.count == 0 || is_blank)
        report(checker, SEVERITY_NOTE, "Check the filters if something was expected.",
               is_blank ? "the result is only NULL" : "the result has no rows");
}

static const char *row_identity(Arena *arena, const Value *row, size_t count)
{
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size += row[i].length + 2;
    char *identity = arena_alloc(arena, size);
    char *end = identity;
    for (size_t i = 0; i < count; i++) {
        end = stpcpy(end, row[i].kind == VALUE_NULL ? "\x1e" : row[i].text);
        *end++ = '\x1f';
    }
    return identity;
}

static guint hash_identity(gconstpointer identity)
{
    return text_hash(identity, strlen(identity), 0);
}

static void check_duplicates(Checker *checker, const ResultSet *result)
{
    if (result->rows.count < 2 || sql_find_keys(checker->arena, checker->root).count)
        return;
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_identity, g_str_equal);
    size_t repeats = 0;
    VEC_EACH (row, result->rows)
        repeats +=
            !g_hash_table_add(seen, (char *)row_identity(scratch, row, result->columns.count));
    if (repeats)
        report(checker, SEVERITY_NOTE, "Use DISTINCT if each is wanted once.",
               "%s of %zu repeat%s an earlier one", text_count(checker->arena, repeats, "row"),
               result->rows.count, repeats == 1 ? "s" : "");
}

/* The compiler groups things by their keys, and shows only their names. */
static void check_labels(Checker *checker, const ResultSet *result, size_t label_count)
{
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    VEC_EACH (row, result->rows) {
        if (g_hash_table_add(seen, (char *)row_identity(scratch, row, label_count)))
            continue;
        report(checker, SEVERITY_NOTE,
               "Each has its own row. A filter on that name takes them together.",
               "different things in this result share a name");
        return;
    }
}

static void check_shape(Checker *checker, const ResultSet *result)
{
    StringList words = text_words(checker->arena, checker->question);
    bool has_number = false;
    VEC_EACH (column, result->columns)
        has_number |= type_is_number(column.type.kind) || column.type.kind == TYPE_INTERVAL;
    bool asks_amount =
        words.count > 1 &&
        (text_equal(words.items[0], "count") ||
         (text_equal(words.items[0], "how") && text_in_words(words.items[1], "many much")));
    bool asks_breakdown = question_has(checker, "each per every");
    bool is_one_total = checker->root->aggregated && !checker->root->group_by.count;
    if (asks_amount && !has_number && result->rows.count)
        report(checker, SEVERITY_NOTE, "Count or add up the rows.",
               "the question asks for an amount, but the result has no number");
    else if (asks_breakdown && is_one_total && !question_has(checker, "average mean avg"))
        report(checker, SEVERITY_NOTE, "Add GROUP BY if a figure for each is wanted.",
               "the question asks about each of something, but the result is one total");
}

static bool has_cut(int64_t *limit, const SqlQuery *select)
{
    return select->kind == QUERY_SELECT && select->order_by.count && select->limit &&
           !select->skip && !select->qualify && !select->with_ties && !select->distinct &&
           !select->distinct_on.count && sql_integer_value(limit, select->limit);
}

bool check_fetch_with_ties(ResultSet *out, const Request *request, const Statement *statement,
                           size_t keys)
{
    const SqlQuery *select = statement->tree;
    Checker *checker = &(Checker){.request = request,
                                  .arena = request->task.arena,
                                  .dialect = request->artifact->dialect,
                                  .habits = sql_habits(request->artifact->dialect)};
    int64_t limit = 0;
    if (!has_cut(&limit, select))
        return false;
    StringList items = {0};
    StringList names = {0};
    VEC_EACH (field, select->fields) {
        VEC_PUSH(checker->arena, &names, say(checker, "c%zu", field->index));
        VEC_PUSH(checker->arena, &items,
                 say(checker, "%s AS c%zu", part(checker, select, field->expr), field->index));
    }
    const char *sql = say(
        checker,
        "SELECT %s FROM (SELECT %s, RANK() OVER (ORDER BY %s) AS place %s) AS ranked WHERE "
        "place <= %" G_GINT64_FORMAT,
        text_join(checker->arena, &names, ", "), text_join(checker->arena, &items, ", "),
        sql_part_order(checker->arena, checker->dialect, select,
                       &(SqlOrder){select->order_by.items, MIN(keys, select->order_by.count), 0}),
        part_body(checker, select), limit);
    Request bounded = *request;
    bounded.task = task_within(&request->task, query_patience(request));
    bounded.policy.max_rows = (size_t)CLAMP(limit, 0, INT32_MAX) + MOST_TIED;
    Statement tied;
    Error ignored;
    return query_prepare_own(&tied, &bounded, part_within(checker, select, sql), &ignored) &&
           query_fetch(out, &bounded, &tied, &ignored);
}

static void check_tie(Checker *checker, const Statement *statement, const ResultSet *result)
{
    const SqlQuery *select = checker->root;
    int64_t limit = 0;
    if (!has_cut(&limit, select) || (size_t)limit != result->rows.count)
        return;
    SqlFixed *fixed = sql_fixed_proven(checker->arena, select);
    VEC_EACH (term, select->order_by)
        sql_fix_expr(fixed, term.expr);
    ResultSet tied;
    if (!sql_row_is_fixed(fixed) &&
        check_fetch_with_ties(&tied, checker->request, statement, SIZE_MAX) &&
        tied.rows.count > result->rows.count)
        report(checker, SEVERITY_NOTE, "Add a tie-breaker to ORDER BY, or show all that tie.",
               "%s%s that LIMIT cut off tie%s with the last one shown",
               tied.truncated ? "at least " : "",
               text_count(checker->arena, tied.rows.count - result->rows.count, "row"),
               tied.rows.count - result->rows.count == 1 ? "s" : "");
}

void check_result(Checker *checker, const Statement *statement, const ResultSet *result,
                  double milliseconds)
{
    checker->check = "null_first";
    check_null_first_in_result(checker, result);
    checker->check = "not_in_null";
    check_not_in_null_in_result(checker, result);
    checker->check = "ranking_size";
    check_ranking_size(checker, result);
    checker->check = "empty_result";
    check_empty(checker, result);
    checker->check = "duplicate_rows";
    check_duplicates(checker, result);
    checker->check = "shared_label";
    if (statement->label_count)
        check_labels(checker, result, statement->label_count);
    checker->check = "result_shape";
    check_shape(checker, result);
    checker->check = "tie_at_limit";
    if (milliseconds < QUICK_MS && !request_is_on_warehouse(checker->request))
        check_tie(checker, statement, result);
}
