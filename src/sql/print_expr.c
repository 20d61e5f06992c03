/* Expressions. */
#include "sql/printer_internal.h"

static void print_bare_expr(Printer *printer, const SqlExpr *expr);

static void print_enclosed(Printer *printer, const SqlExpr *expr, bool parentheses)
{
    put(printer, parentheses ? "(" : "");
    print_bare_expr(printer, expr);
    put(printer, parentheses ? ")" : "");
}

/* Prints `expr` in a place that takes only operators that bind tighter than `floor`. */
static void print_above(Printer *printer, const SqlExpr *expr, SqlPrecedence floor)
{
    const SqlFieldList *aliases = printer->part_of ? &printer->part_of->fields : NULL;
    const SqlField *field = expr->field;
    if (aliases && field && field->index < aliases->count && aliases->items[field->index] == field)
        expr = sql_unalias(expr);
    print_enclosed(printer, expr,
                   expr->kind == EXPR_OPERATOR &&
                       (expr->parenthesized || expr->op->precedence <= floor));
}

void print_expr(Printer *printer, const SqlExpr *expr)
{
    print_above(printer, expr, BINDS_ANY);
}

void print_list(Printer *printer, const char *first, const SqlExprList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        put_separator(printer, i, first);
        print_expr(printer, list->items[i]);
    }
}

static void print_enclosed_list(Printer *printer, const SqlExprList *list)
{
    put(printer, "(");
    print_list(printer, "", list);
    put(printer, ")");
}

/* Where NULLS LAST cannot be written, a term goes before this one that sorts by IS NULL. */
static void print_null_test(Printer *printer, SqlOrderTerm term)
{
    const SqlExpr *key = sql_unalias(term.expr);
    if (key->field && !key->field->source)
        print_name(printer, (SqlName){.text = key->field->name});
    else
        print_above(printer, key, BINDS_MEMBERSHIP);
    put(printer, term.nulls == NULLS_LAST ? " IS NULL, " : " IS NOT NULL, ");
}

void print_order(Printer *printer, const char *first, const SqlOrder *order)
{
    static const char *const nulls[] = {
        [NULLS_DEFAULT] = "", [NULLS_FIRST] = " NULLS FIRST", [NULLS_LAST] = " NULLS LAST"};
    bool has_words = !writes(printer, LACKS_NULLS_ORDER);
    for (size_t i = 0; i < order->count; i++) {
        SqlOrderTerm term = order->items[i];
        put_separator(printer, i, first);
        if (!has_words && term.nulls &&
            (term.nulls == NULLS_FIRST) != sql_nulls_lead(printer->dialect, term.descending))
            print_null_test(printer, term);
        print_expr(printer, term.expr);
        put(printer, term.descending ? " DESC" : "");
        put(printer, has_words ? nulls[term.nulls] : "");
    }
}

static void print_operands(Printer *printer, const SqlExpr *expr, SqlPrecedence floor)
{
    const SqlOperator *op = expr->op;
    const char *third = op->form == FORM_BETWEEN ? "AND" : "ESCAPE";
    for (size_t i = 1; i < expr->args.count; i++) {
        if (i > 1)
            g_string_append_printf(printer->out, " %s",
                                   op->form == FORM_CHAIN ? op->spelling : third);
        put(printer, " ");
        print_above(printer, expr->args.items[i], floor);
    }
}

static void print_operator(Printer *printer, const SqlExpr *expr)
{
    const SqlOperator *op = expr->op;
    /* Engines disagree on how comparisons nest, so one inside another is always in parentheses. */
    bool compares = op->precedence >= BINDS_TEST && op->precedence <= BINDS_MEMBERSHIP;
    SqlPrecedence floor = compares ? BINDS_MEMBERSHIP : op->precedence;
    if (op->form == FORM_PREFIX) {
        put(printer, op->spelling);
        put(printer, op->precedence == BINDS_SIGN ? "" : " ");
        print_above(printer, expr->args.items[0], floor);
        return;
    }
    print_above(printer, expr->args.items[0], compares ? floor : floor - 1);
    put(printer, " ");
    put(printer, op->spelling);
    if (op->form != FORM_IN && op->form != FORM_COLLATE) {
        print_operands(printer, expr, floor);
        return;
    }
    put(printer, " ");
    if (op->form == FORM_COLLATE)
        print_names(printer, &expr->path, ".");
    else if (expr->query)
        print_inline_query(printer, expr->query);
    else
        print_enclosed_list(printer, &(SqlExprList){expr->args.items + 1, expr->args.count - 1, 0});
}

static void print_frame_edge(Printer *printer, const char *before, SqlFrameEdge edge)
{
    put(printer, before);
    if (edge.distance) {
        print_above(printer, edge.distance, BINDS_AND);
        put(printer, " ");
    }
    put(printer, edge.words);
}

void print_window(Printer *printer, const SqlWindow *window)
{
    if (window->bare) {
        print_name(printer, window->base_name);
        return;
    }
    put(printer, "(");
    size_t start = printer->out->len;
    if (window->base_name.text)
        print_name(printer, window->base_name);
    print_list(printer, " PARTITION BY ", &window->partition_by);
    print_order(printer, " ORDER BY ", &window->order_by);
    if (window->frame_unit) {
        put(printer, " ");
        put(printer, window->frame_unit);
        print_frame_edge(printer, window->end.words ? " BETWEEN " : " ", window->start);
        if (window->end.words)
            print_frame_edge(printer, " AND ", window->end);
        if (window->exclusion)
            g_string_append_printf(printer->out, " %s", window->exclusion);
    }
    if (printer->out->str[start] == ' ')
        g_string_erase(printer->out, (gssize)start, 1);
    put(printer, ")");
}

static void print_arguments(Printer *printer, const SqlExpr *call)
{
    bool wordy = call->args.count > 1 && call->args.items[1]->lead;
    for (size_t i = 0; i < call->args.count; i++) {
        const SqlExpr *argument = call->args.items[i];
        if (argument->lead)
            g_string_append_printf(printer->out, "%s%s%s", i ? " " : "", argument->lead,
                                   *argument->lead ? " " : "");
        else
            put_separator(printer, i, "");
        put(printer, argument->variadic ? "VARIADIC " : "");
        if (argument->parameter) {
            (printer->dialect->names & NAMES_FOLD_UPPER ? print_keyword_name : print_name)(
                printer, *argument->parameter);
            put(printer, " => ");
        }
        print_above(printer, argument, wordy ? BINDS_MEMBERSHIP : BINDS_ANY);
    }
}

static void print_call(Printer *printer, const SqlExpr *expr)
{
    const SqlCall *call = expr->call;
    if (call->needs_schema)
        g_string_append_printf(printer->out, "%s.", printer->dialect->builtin_schema);
    if (expr->path.count == 1)
        print_keyword_name(printer, expr->path.items[0]);
    else
        print_names(printer, &expr->path, ".");
    if (call->bare)
        return;
    put(printer, call->distinct ? "(DISTINCT " : "(");
    put(printer, call->star ? "*" : "");
    print_arguments(printer, expr);
    print_order(printer, call->within_group ? ") WITHIN GROUP (ORDER BY " : " ORDER BY ",
                &call->order_by);
    if (call->separator) {
        put(printer, " SEPARATOR ");
        print_string(printer, call->separator);
    }
    if (call->nulls)
        g_string_append_printf(printer->out, writes(printer, WRITES_NULLS_INSIDE) ? " %s)" : ") %s",
                               call->nulls);
    else
        put(printer, ")");
    if (call->filter) {
        put(printer, " FILTER (WHERE ");
        print_expr(printer, call->filter);
        put(printer, ")");
    }
    if (call->over) {
        put(printer, " OVER ");
        print_window(printer, call->over);
    }
}

static void print_case(Printer *printer, const SqlExpr *expr)
{
    put(printer, "CASE");
    for (size_t i = 0; i < expr->args.count; i++) {
        if (expr->has_subject && i == 0)
            put(printer, " ");
        else if (expr->has_else && i == expr->args.count - 1)
            put(printer, " ELSE ");
        else
            put(printer, (i - expr->has_subject) % 2 ? " THEN " : " WHEN ");
        print_expr(printer, expr->args.items[i]);
    }
    put(printer, " END");
}

static void print_cast(Printer *printer, const SqlExpr *expr)
{
    const SqlTypeName *type = expr->target;
    if (!expr->spelled_out) {
        put(printer, text_or(expr->text, "CAST"));
        put(printer, "(");
        print_expr(printer, expr->args.items[0]);
        put(printer, " AS ");
        print_type(printer, type);
        put(printer, ")");
        return;
    }
    bool fields_follow = text_equal_folded(type->name.text, "interval") && *type->modifiers == ' ';
    print_keyword_name(printer, type->name);
    put(printer, fields_follow ? "" : type->modifiers);
    put(printer, " ");
    print_enclosed(printer, expr->args.items[0], !sql_is_literal(expr->args.items[0]));
    put(printer, fields_follow ? type->modifiers : "");
}

static void print_subscript(Printer *printer, const SqlExpr *expr)
{
    const SqlExpr *array = expr->args.items[0];
    bool is_direct = array->kind == EXPR_COLUMN || array->kind == EXPR_SUBSCRIPT;
    print_enclosed(printer, array, !is_direct || array->parenthesized);
    for (size_t i = 1; i < expr->args.count; i++) {
        put(printer, i == 1 ? "[" : ":");
        print_expr(printer, expr->args.items[i]);
    }
    put(printer, "]");
}

static void print_array(Printer *printer, const SqlExpr *expr)
{
    put(printer,
        expr->query || !(printer->dialect->syntax & SYNTAX_BRACKET_LITERALS) ? "ARRAY" : "");
    if (expr->query) {
        print_inline_query(printer, expr->query);
        return;
    }
    put(printer, "[");
    print_list(printer, "", &expr->args);
    put(printer, "]");
}

static void print_struct(Printer *printer, const SqlExpr *expr)
{
    put(printer, "{");
    for (size_t i = 0; i < expr->args.count; i++) {
        put(printer, i % 2 ? ": " : i ? ", " : "");
        print_expr(printer, expr->args.items[i]);
    }
    put(printer, "}");
}

static void print_lambda(Printer *printer, const SqlExpr *expr)
{
    bool has_word = writes(printer, WRITES_LAMBDA_WORD);
    bool is_enclosed = !has_word && expr->path.count > 1;
    put(printer, has_word ? "LAMBDA " : is_enclosed ? "(" : "");
    print_names(printer, &expr->path, ", ");
    put(printer, has_word ? ": " : is_enclosed ? ") -> " : " -> ");
    print_expr(printer, expr->args.items[0]);
}

/* A word, then a subquery or a list. */
static void print_introduced(Printer *printer, const char *word, const SqlExpr *expr)
{
    put(printer, word);
    put(printer, *word ? " " : "");
    if (expr->query)
        print_inline_query(printer, expr->query);
    else
        print_enclosed_list(printer, &expr->args);
}

/* Only a star that has not been bound still has them. */
static void print_star_changes(Printer *printer, const SqlExpr *star)
{
    for (size_t i = 0; i < star->args.count; i++) {
        const SqlExpr *change = star->args.items[i];
        bool opens = i == 0 || (change->parameter && !star->args.items[i - 1]->parameter);
        put(printer, opens && i ? ")" : "");
        put(printer, !opens ? ", " : change->parameter ? " REPLACE (" : " EXCLUDE (");
        print_expr(printer, change);
        if (change->parameter) {
            put(printer, " AS ");
            print_name(printer, *change->parameter);
        }
    }
    put(printer, star->args.count ? ")" : "");
}

static void print_clock(Printer *printer, const SqlExpr *expr)
{
    bool is_utc = expr->clock == CLOCK_UTC_DATE || expr->clock == CLOCK_UTC_TIMESTAMP;
    g_autoptr(GDateTime) moment = is_utc ? g_date_time_to_utc(printer->clock)
                                         : g_date_time_add_days(printer->clock, expr->clock_days);
    g_autofree char *literal = g_date_time_format(moment ? moment : printer->clock,
                                                  printer->dialect->clock_literals[expr->clock]);
    put(printer, literal);
}

static void print_bare_expr(Printer *printer, const SqlExpr *expr)
{
    if (expr->clock && printer->clock) {
        print_clock(printer, expr);
        return;
    }
    switch (expr->kind) {
    case EXPR_NULL: put(printer, "NULL"); break;
    case EXPR_BOOLEAN:
    case EXPR_NUMBER:
    case EXPR_BYTES:
    case EXPR_KEYWORD: put(printer, expr->text); break;
    case EXPR_STRING: print_string(printer, expr->text); break;
    case EXPR_COLUMN: print_names(printer, &expr->path, "."); break;
    case EXPR_STAR:
        print_names(printer, &expr->path, ".");
        put(printer, expr->path.count ? ".*" : "*");
        print_star_changes(printer, expr);
        break;
    case EXPR_OPERATOR: print_operator(printer, expr); break;
    case EXPR_CALL: print_call(printer, expr); break;
    case EXPR_CASE: print_case(printer, expr); break;
    case EXPR_CAST: print_cast(printer, expr); break;
    case EXPR_QUANTIFIED:
    case EXPR_GROUPING: print_introduced(printer, expr->text, expr); break;
    case EXPR_SUBQUERY: print_introduced(printer, "", expr); break;
    case EXPR_EXISTS: print_introduced(printer, "EXISTS", expr); break;
    case EXPR_ROW: print_introduced(printer, expr->spelled_out ? "ROW" : "", expr); break;
    case EXPR_ARRAY: print_array(printer, expr); break;
    case EXPR_STRUCT: print_struct(printer, expr); break;
    case EXPR_LAMBDA: print_lambda(printer, expr); break;
    case EXPR_SUBSCRIPT: print_subscript(printer, expr); break;
    case EXPR_MEMBER:
        print_enclosed(printer, expr->args.items[0], expr->args.items[0]->kind != EXPR_MEMBER);
        put(printer, ".");
        print_names(printer, &expr->path, ".");
        break;
    }
}
