/* Expressions, and the functions and types that they name. */
#include "sql/binder_internal.h"

static bool is_allowed_by_name(const Binder *binder, const SqlNames *path)
{
    VEC_EACH (name, binder->binding->allowed_functions)
        if (text_equal_folded(name, bind_spell(binder, path)))
            return true;
    return false;
}

static void refuse_function(Binder *binder, const SqlExpr *call)
{
    const char *name = sql_last_name(&call->path);
    StringList known = sql_function_names(binder->arena, binder->dialect);
    StringList near = {0};
    VEC_EACH (candidate, known)
        if (!binder->view && text_distance(name, candidate) <= 2)
            VEC_PUSH(binder->arena, &near, candidate);
    const char *suggestion = text_suggest(binder->arena, name, &near, "");
    const SqlDialect *owner = sql_dialect_with_function(name);
    const char *hint = "Use a built-in function. Admit one of your own with --allow-function.";
    if (owner && owner != binder->dialect)
        hint = arena_printf(binder->arena, "It belongs to %s. %s", owner->title,
                            binder->dialect->advice);
    else if (g_str_has_suffix(suggestion, "?"))
        hint = suggestion;
    bind_fail(binder, ERROR_FUNCTION, call->offset, hint,
              "function \"%s\" is not a pure built-in of %s", bind_spell(binder, &call->path),
              binder->dialect->title);
}

static bool is_overloaded(const Binder *binder, const char *name)
{
    VEC_EACH (overloaded, binder->binding->catalog->overloaded_functions)
        if (same_name(binder, overloaded, name))
            return true;
    return false;
}

static void resolve_function(Binder *binder, const SqlExpr *expr)
{
    const SqlNames *path = &expr->path;
    const char *name = sql_last_name(path);
    bool is_builtin =
        path->count == 1 ||
        same_name(binder, bind_spell(binder, &(SqlNames){path->items, path->count - 1, 0}),
                  binder->dialect->builtin_schema);
    const SqlFunction *function = is_builtin ? sql_function_named(binder->dialect, name) : NULL;
    expr->call->function = function;
    if (is_allowed_by_name(binder, path))
        return;
    if (!function) {
        refuse_function(binder, expr);
        return;
    }
    /* With no schema to reach the built-in by, the engine might call the user's. In a view, MySQL
     * quotes only those. */
    if (binder->dialect->lexis & LEXIS_BACKTICKS &&
        (is_overloaded(binder, name) || (binder->view && path->items[0].quoted)))
        bind_fail(binder, ERROR_FUNCTION, expr->offset, "Admit it with --allow-function.",
                  "function \"%s\" is also the name of a stored function", name);
    bool is_grammar =
        function->flags & (FUNCTION_GRAMMAR | FUNCTION_BARE) && !path->items[0].quoted;
    /* In quotes, the name could reach a user's function. */
    path->items[0].quoted &= !follows(binder, NAMES_UNSETTLED);
    expr->call->needs_schema = path->count == 1 && !is_grammar && binder->dialect->builtin_schema &&
                               is_overloaded(binder, name);
    /* A query is printed so as to reach the built-in, but a view may already call the other. */
    if (expr->call->needs_schema && binder->view)
        refuse_function(binder, expr);
}

void bind_window(Binder *binder, SqlWindow *window, const Scope *scope)
{
    bind_exprs(binder, &window->partition_by, scope);
    VEC_EACH (term, window->order_by)
        bind_expr(binder, term.expr, scope);
    bind_expr(binder, window->start.distance, scope);
    bind_expr(binder, window->end.distance, scope);
    if (!window->base_name.text)
        return;
    StringList names = {0};
    VEC_EACH (defined, scope->query->windows) {
        if (defined == window || !bind_spend(binder, 16))
            break;
        VEC_PUSH(binder->arena, &names, defined->name.text);
        if (same_name(binder, defined->name.text, window->base_name.text)) {
            if (window->base)
                bind_fail(binder, ERROR_SYNTAX, defined->name.offset, "Give each its own name.",
                          "two windows are called \"%s\"", defined->name.text);
            window->base = defined;
        }
    }
    if (!window->base)
        bind_fail(binder, ERROR_UNKNOWN_NAME, window->base_name.offset,
                  text_or(text_suggest(binder->arena, window->base_name.text, &names, "windows"),
                          "Define it in a WINDOW clause."),
                  "unknown window \"%s\"", window->base_name.text);
}

static void bind_call(Binder *binder, SqlExpr *expr, const Scope *scope)
{
    SqlCall *call = expr->call;
    resolve_function(binder, expr);
    /* Such an engine may hand the function every column. */
    if (call->star && follows(binder, NAMES_UNSETTLED) && !sql_is_call(expr, "count"))
        bind_fail(binder, ERROR_SYNTAX, expr->offset, "Name the columns.", "only COUNT takes *");
    /* What an aggregate takes is a row's columns, whatever the clause around it prefers. */
    Scope of_rows = *scope;
    of_rows.prefers_aliases = false;
    bool folds_rows = call->function && call->function->kind == FUNCTION_AGGREGATE && !call->over;
    scope = folds_rows && scope->prefers_aliases ? &of_rows : scope;
    bind_exprs(binder, &expr->args, scope);
    VEC_EACH (term, call->order_by)
        bind_expr(binder, term.expr, scope);
    bind_expr(binder, call->filter, scope);
    if (call->over)
        bind_window(binder, call->over, scope);
    const SqlFunction *function = call->function;
    if (!function)
        return;
    bool is_scalar = function->flags & FUNCTION_SCALAR_IF_MANY && expr->args.count > 1;
    call->aggregates =
        !call->over && !is_scalar && (function->kind == FUNCTION_AGGREGATE || call->within_group);
    scope->query->aggregated |= call->aggregates;
    scope->query->expands_rows |= function->kind == FUNCTION_ROWS;
}

void bind_type_name(Binder *binder, const SqlTypeName *type)
{
    const char *name = type->name.text;
    const char *schema = type->schema.text;
    if (!binder->dialect->types)
        return;
    bool is_builtin = text_in_words(name, binder->dialect->types) &&
                      (!schema || same_name(binder, schema, binder->dialect->builtin_schema));
    const char *full_name = schema ? arena_printf(binder->arena, "%s.%s", schema, name) : name;
    if (is_builtin || text_list_has(&binder->binding->catalog->user_types, full_name))
        return;
    StringList known = text_words(binder->arena, binder->dialect->types);
    bind_fail(binder, ERROR_UNKNOWN_NAME, type->name.offset,
              text_suggest(binder->arena, name, &known, "types"), "unknown type \"%s\"", full_name);
}

/* Rewrites "word" as 'word' if the dialect would read it so. */
static void read_as_string(Binder *binder, SqlExpr *expr, const Scope *scope)
{
    if (expr->kind != EXPR_COLUMN || expr->path.count > 1 || !expr->path.items[0].quoted ||
        !follows(binder, NAMES_QUOTED_STRINGS) || bind_try_column(binder, expr, scope))
        return;
    expr->kind = EXPR_STRING;
    expr->text = expr->path.items[0].text;
    expr->path = (SqlNames){0};
}

/* Binds values that are compared with each other. An unresolved "word" is a string only when it
 * stands against something real: against a literal, it is far more likely a misspelt column. */
static void bind_compared(Binder *binder, const SqlExprList *operands, const Scope *scope)
{
    SqlExpr *subject = operands->items[0];
    if (operands->count == 2 && operands->items[1]->kind == EXPR_COLUMN &&
        follows(binder, NAMES_QUOTED_STRINGS) && bind_try_column(binder, operands->items[1], scope))
        read_as_string(binder, subject, scope);
    bind_expr(binder, subject, scope);
    for (size_t i = 1; i < operands->count; i++) {
        if (!sql_is_literal(subject))
            read_as_string(binder, operands->items[i], scope);
        bind_expr(binder, operands->items[i], scope);
    }
}

static void bind_case(Binder *binder, const SqlExpr *choice, const Scope *scope)
{
    for (size_t i = 0; i < choice->args.count; i++) {
        if (choice->has_subject && i % 2 == 1 && i + 1 < choice->args.count &&
            !sql_is_literal(choice->args.items[0]))
            read_as_string(binder, choice->args.items[i], scope);
        bind_expr(binder, choice->args.items[i], scope);
    }
}

/* Its parameters are the columns of a table that has no name, in a scope of its own. */
static void bind_lambda(Binder *binder, SqlExpr *lambda, const Scope *scope)
{
    SqlSource *parameters = sql_new_source(binder->arena, SOURCE_SUBQUERY, lambda->offset);
    VEC_EACH (name, lambda->path)
        bind_add_field(binder, &parameters->fields, parameters, name.text);
    bind_exprs(binder, &lambda->args,
               &(Scope){scope, scope->query, .sources = {&parameters, 1, 1}});
}

static void bind_parts(Binder *binder, SqlExpr *expr, const Scope *scope)
{
    if (expr->kind == EXPR_COLUMN) {
        bind_column(binder, expr, scope);
    } else if (expr->kind == EXPR_STAR) {
        if (!follows(binder, NAMES_WHOLE_ROWS) || follows(binder, NAMES_UNSETTLED))
            bind_fail(binder, ERROR_SYNTAX, expr->offset, "Name a column, or write COUNT(*).",
                      "\"%s.*\" is not a value", bind_spell(binder, &expr->path));
        bind_star(binder, expr, scope);
    } else if (expr->kind == EXPR_CALL) {
        bind_call(binder, expr, scope);
    } else if (expr->kind == EXPR_LAMBDA) {
        bind_lambda(binder, expr, scope);
    } else if (expr->kind == EXPR_CASE) {
        bind_case(binder, expr, scope);
    } else if (sql_is_comparison(expr)) {
        bind_compared(binder, &expr->args, scope);
        pin_date_strings(binder, expr);
    } else {
        bind_exprs(binder, &expr->args, scope);
    }
    if (expr->query)
        bind_query(binder, expr->query, scope);
    if (expr->target)
        bind_type_name(binder, expr->target);
}

/* (x).name also calls a function called name, if x has no such member. */
static void check_member(Binder *binder, const SqlExpr *member)
{
    const SqlExpr *record = member->args.items[0];
    const char *name = sql_last_name(&member->path);
    const SqlFunction *function = record->call ? record->call->function : NULL;
    if ((record->whole_row &&
         bind_find_field(binder, &record->whole_row->fields, member->path.items[0])) ||
        (function && function->columns && text_in_words(name, function->columns)) ||
        (record->field && record->type.kind == TYPE_OTHER &&
         text_list_has(&binder->binding->catalog->record_members, name)))
        return;
    bind_fail(binder, ERROR_UNKNOWN_NAME, member->path.items[0].offset,
              "Only a value of a composite type has members.", "unknown member \"%s\"", name);
}

void bind_expr(Binder *binder, SqlExpr *expr, const Scope *scope)
{
    if (!expr || !bind_spend(binder, 1) || !bind_enter(binder, expr->offset))
        return;
    if (binder->view)
        read_as_string(binder, expr, scope);
    bind_parts(binder, expr, scope);
    if (expr->kind == EXPR_MEMBER)
        pin_member(binder, expr, scope);
    if (expr->kind == EXPR_MEMBER && !binder->failed && !follows(binder, NAMES_MEMBERS))
        check_member(binder, expr);
    if (!binder->failed) {
        bind_clock(binder, expr);
        infer_expr(binder, expr);
    }
    bind_leave(binder);
}

void bind_exprs(Binder *binder, const SqlExprList *exprs, const Scope *scope)
{
    VEC_EACH (expr, *exprs)
        bind_expr(binder, expr, scope);
}
