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

void print_order(Printer *printer, const char *first, const SqlOrder *order)
{
    static const char *const nulls[] = {
        [NULLS_DEFAULT] = "", [NULLS_FIRST] = " NULLS FIRST", [NULLS_LAST] = " NULLS LAST"};
    for (size_t i = 0; i < order->count; i++) {
        put_separator(printer, i, first);
        print_expr(printer, order->items[i].expr);
        put(printer, order->items[i].descending ? " DESC" : "");
        put(printer, nulls[order->items[i].nulls]);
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
            print_name(printer, *argument->parameter);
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
        put(printer, "CAST(");
        print_expr(printer, expr->args.items[0]);
        put(printer, " AS ");
        print_type(printer, type);
        put(printer, ")");
        return;
    }
    bool fields_follow = text_equal(type->name.text, "interval") && *type->modifiers == ' ';
    print_keyword_name(printer, type->name);
    put(printer, fields_follow ? "" : type->modifiers);
    put(printer, " ");
    print_expr(printer, expr->args.items[0]);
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
    put(printer, "ARRAY");
    if (expr->query) {
        print_inline_query(printer, expr->query);
        return;
    }
    put(printer, "[");
    print_list(printer, "", &expr->args);
    put(printer, "]");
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

static void print_clock(Printer *printer, const SqlExpr *expr)
{
    g_autoptr(GDateTime) moment = g_date_time_add_days(printer->clock, expr->clock_days);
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
    case EXPR_STRING: print_quoted(printer, expr->text, '\''); break;
    case EXPR_COLUMN: print_names(printer, &expr->path, "."); break;
    case EXPR_STAR:
        print_names(printer, &expr->path, ".");
        put(printer, expr->path.count ? ".*" : "*");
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
    case EXPR_SUBSCRIPT: print_subscript(printer, expr); break;
    case EXPR_MEMBER:
        print_enclosed(printer, expr->args.items[0], true);
        put(printer, ".");
        print_names(printer, &expr->path, ".");
        break;
    }
}
