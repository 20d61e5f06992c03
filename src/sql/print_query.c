/* Queries and their sources, a clause to a line. */
#include "sql/printer_internal.h"

static void begin_line(Printer *printer, const char *words)
{
    if (printer->one_line)
        put(printer, " ");
    else
        g_string_append_printf(printer->out, "\n%*s", (int)printer->indent, "");
    put(printer, words);
}

void print_inline_query(Printer *printer, const SqlQuery *query)
{
    Printer flat = *printer;
    flat.one_line = true;
    put(printer, "(");
    print_query(&flat, query);
    put(printer, ")");
}

static void print_block_query(Printer *printer, const SqlQuery *query)
{
    if (printer->one_line) {
        print_inline_query(printer, query);
        return;
    }
    Printer indented = *printer;
    indented.indent += 2;
    put(printer, "(");
    begin_line(&indented, "");
    print_query(&indented, query);
    begin_line(printer, ")");
}

static void print_named(Printer *printer, const char *before, SqlName name)
{
    if (name.text) {
        put(printer, before);
        print_name(printer, name);
    }
}

static void print_between(Printer *printer, const char *before, const SqlExpr *expr,
                          const char *after)
{
    if (expr) {
        put(printer, before);
        print_expr(printer, expr);
        put(printer, after);
    }
}

static void print_name_list(Printer *printer, const char *before, const SqlNames *names,
                            const char *after)
{
    if (names->count) {
        put(printer, before);
        print_names(printer, names, ", ");
        put(printer, after);
    }
}

static void print_alias(Printer *printer, const SqlSource *source)
{
    print_named(printer, " AS ", source->alias);
    for (size_t i = 0; i < source->column_aliases.count; i++) {
        const SqlColumnAlias *column = &source->column_aliases.items[i];
        put_separator(printer, i, source->alias.text ? " (" : " AS (");
        print_name(printer, column->name);
        if (column->type) {
            put(printer, " ");
            print_type(printer, column->type);
        }
    }
    put(printer, source->column_aliases.count ? ")" : "");
}

static void print_table(Printer *printer, const SqlSource *table)
{
    put(printer, table->only ? "ONLY " : "");
    if (table->relation && (table->relation->needs_schema || printer->part_of) &&
        table->path.count == 1) {
        print_name(printer, (SqlName){.text = table->relation->schema});
        put(printer, ".");
    }
    print_names(printer, &table->path, ".");
    print_alias(printer, table);
    put(printer, table->not_indexed ? " NOT INDEXED" : "");
    print_named(printer, " INDEXED BY ", table->index_name);
    if (table->sample.method)
        g_string_append_printf(printer->out, " TABLESAMPLE %s", table->sample.method);
    print_between(printer, " (", table->sample.percent, ")");
    print_between(printer, " REPEATABLE (", table->sample.seed, ")");
}

static void print_join(Printer *printer, const SqlSource *join);

static void print_enclosed_join(Printer *printer, const SqlSource *join)
{
    Printer flat = *printer;
    flat.one_line = true;
    put(printer, "(");
    print_join(&flat, join);
    put(printer, ")");
}

static void print_join(Printer *printer, const SqlSource *join)
{
    static const char *const words[] = {[JOIN_CROSS] = "CROSS JOIN ",
                                        [JOIN_INNER] = "JOIN ",
                                        [JOIN_LEFT] = "LEFT JOIN ",
                                        [JOIN_RIGHT] = "RIGHT JOIN ",
                                        [JOIN_FULL] = "FULL JOIN "};
    print_source(printer, join->left);
    if (join->join == JOIN_COMMA) {
        put(printer, ", ");
    } else {
        begin_line(printer, join->natural ? "NATURAL " : "");
        put(printer, words[join->join]);
    }
    bool binds_tighter =
        join->join == JOIN_COMMA && !(printer->dialect->syntax & SYNTAX_FLAT_JOINS);
    if (join->right->kind == SOURCE_JOIN && !join->right->alias.text && !binds_tighter)
        print_enclosed_join(printer, join->right);
    else
        print_source(printer, join->right);
    print_between(printer, " ON ", join->on, "");
    print_name_list(printer, " USING (", &join->using, ")");
    print_named(printer, " AS ", join->using_alias);
}

void print_source(Printer *printer, const SqlSource *source)
{
    put(printer, source->lateral ? "LATERAL " : "");
    switch (source->kind) {
    case SOURCE_TABLE: print_table(printer, source); return;
    case SOURCE_SUBQUERY: print_block_query(printer, source->query); break;
    case SOURCE_FUNCTION:
        print_list(printer,
                   source->rows_from  ? "ROWS FROM ("
                   : source->in_table ? "TABLE("
                                      : "",
                   &source->calls);
        put(printer, source->rows_from || source->in_table ? ")" : "");
        put(printer, source->with_ordinality ? " WITH ORDINALITY" : "");
        break;
    case SOURCE_JOIN:
        (source->alias.text ? print_enclosed_join : print_join)(printer, source);
        break;
    }
    print_alias(printer, source);
}

static void print_clause(Printer *printer, const char *words, const SqlExpr *expr)
{
    if (expr) {
        begin_line(printer, words);
        print_expr(printer, expr);
    }
}

static void print_group_by(Printer *printer, const SqlQuery *select)
{
    const SqlExprList *terms = &select->group_by;
    if (!terms->count && !select->groups_by_all)
        return;
    begin_line(printer, select->groups_by_all ? "GROUP BY ALL" : "GROUP BY ");
    bool rolls_up = writes(printer, WRITES_WITH_ROLLUP) && terms->count == 1 &&
                    terms->items[0]->kind == EXPR_GROUPING &&
                    text_equal(terms->items[0]->text, "ROLLUP");
    print_list(printer, select->group_distinct ? "DISTINCT " : "",
               rolls_up ? &terms->items[0]->args : terms);
    put(printer, rolls_up ? " WITH ROLLUP" : "");
}

static void print_select(Printer *printer, const SqlQuery *select)
{
    put(printer, select->distinct ? "SELECT DISTINCT" : "SELECT");
    print_list(printer, " DISTINCT ON (", &select->distinct_on);
    put(printer, select->distinct_on.count ? ")" : "");
    for (size_t i = 0; i < select->items.count; i++) {
        put_separator(printer, i, " ");
        print_expr(printer, select->items.items[i]->expr);
        print_named(printer, " AS ", select->items.items[i]->alias);
    }
    if (select->from) {
        begin_line(printer, "FROM ");
        print_source(printer, select->from);
    }
    print_clause(printer, "WHERE ", select->where);
    print_group_by(printer, select);
    print_clause(printer, "HAVING ", select->having);
    if (select->windows.count)
        begin_line(printer, "WINDOW");
    for (size_t i = 0; i < select->windows.count; i++) {
        print_named(printer, i ? ", " : " ", select->windows.items[i]->name);
        put(printer, " AS ");
        print_window(printer, select->windows.items[i]);
    }
    print_clause(printer, "QUALIFY ", select->qualify);
}

static void print_compound(Printer *printer, const SqlQuery *compound)
{
    static const char *const words[] = {
        [SET_UNION] = "UNION", [SET_INTERSECT] = "INTERSECT", [SET_EXCEPT] = "EXCEPT"};
    bool nests = printer->dialect->syntax & SYNTAX_NESTED_TERMS;
    for (size_t i = 0; i < compound->terms.count; i++) {
        const SqlQuery *term = compound->terms.items[i];
        if (i) {
            begin_line(printer, words[compound->set_operator]);
            put(printer, compound->all ? " ALL" : "");
            begin_line(printer, "");
        }
        bool has_clauses = term->ctes.count || term->order_by.count || term->limit || term->skip;
        if (has_clauses || (term->kind == QUERY_COMPOUND && (nests || i > 0))) {
            put(printer, nests ? "" : "SELECT * FROM ");
            print_block_query(printer, term);
        } else {
            print_query(printer, term);
        }
    }
}

static void print_cte(Printer *printer, const SqlCte *cte)
{
    print_name(printer, cte->name);
    print_name_list(printer, " (", &cte->columns, ")");
    put(printer, " AS ");
    if (cte->materialization)
        g_string_append_printf(printer->out, "%s ", cte->materialization);
    print_block_query(printer, cte->query);
    if (cte->search.order)
        g_string_append_printf(printer->out, " SEARCH %s", cte->search.order);
    print_name_list(printer, " FIRST BY ", &cte->search.by, "");
    print_named(printer, " SET ", cte->search.column);
    print_name_list(printer, " CYCLE ", &cte->cycle.by, "");
    print_named(printer, " SET ", cte->cycle.mark);
    print_between(printer, " TO ", cte->cycle.marked, "");
    print_between(printer, " DEFAULT ", cte->cycle.unmarked, "");
    print_named(printer, " USING ", cte->cycle.path);
}

static void print_limit(Printer *printer, const SqlQuery *query)
{
    bool skips_first = query->with_ties || writes(printer, WRITES_OFFSET_FIRST);
    if (skips_first)
        print_clause(printer, "OFFSET ", query->skip);
    if (query->with_ties) {
        bool is_plain = query->limit->kind == EXPR_NUMBER;
        print_clause(printer, is_plain ? "FETCH FIRST " : "FETCH FIRST (", query->limit);
        put(printer, is_plain ? " ROWS WITH TIES" : ") ROWS WITH TIES");
    } else if (query->limit) {
        print_clause(printer, "LIMIT ", query->limit);
    } else if (query->skip && writes(printer, LACKS_BARE_OFFSET)) {
        begin_line(printer, "LIMIT NULL");
    }
    if (!skips_first)
        print_clause(printer, "OFFSET ", query->skip);
}

void print_with(Printer *printer, const SqlQuery *query)
{
    for (size_t i = 0; i < query->ctes.count; i++) {
        put_separator(printer, i, query->recursive ? "WITH RECURSIVE " : "WITH ");
        print_cte(printer, query->ctes.items[i]);
    }
    if (query->ctes.count)
        begin_line(printer, "");
}

/* A few rows share a line; more get one each. */
static void print_values(Printer *printer, const SqlExprList *rows)
{
    enum { FEW = 3 };
    if (rows->count <= FEW || printer->one_line) {
        print_list(printer, "VALUES ", rows);
        return;
    }
    put(printer, "VALUES");
    for (size_t i = 0; i < rows->count; i++) {
        put(printer, i ? "," : "");
        begin_line(printer, "  ");
        print_expr(printer, rows->items[i]);
    }
}

void print_query(Printer *printer, const SqlQuery *query)
{
    print_with(printer, query);
    switch (query->kind) {
    case QUERY_SELECT: print_select(printer, query); break;
    case QUERY_VALUES: print_values(printer, &query->rows); break;
    case QUERY_COMPOUND: print_compound(printer, query); break;
    }
    if (query->order_by.count) {
        begin_line(printer, "ORDER BY ");
        print_order(printer, "", &query->order_by);
    }
    print_limit(printer, query);
}
