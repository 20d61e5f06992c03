/* The type and nullability of an expression, from those of its children. Where the rules here do
 * not reach, the type is unknown and the value may be NULL. */
#include "sql/binder_internal.h"

static DataType decimal_of_scale(size_t scale)
{
    return (DataType){
        .kind = TYPE_DECIMAL, .has_scale = scale <= UINT8_MAX, .scale = (uint8_t)scale};
}

static DataType type_of_number(const Binder *binder, const char *text)
{
    const char *point = strchr(text, '.');
    if (strpbrk(text, "xX") || !strpbrk(text, ".eE"))
        return DATA_TYPE(TYPE_INTEGER);
    if (!binder->dialect->exact_decimals)
        return DATA_TYPE(TYPE_FLOAT);
    return point && !strpbrk(text, "eE") ? decimal_of_scale(strlen(point + 1))
                                         : DATA_TYPE(TYPE_DECIMAL);
}

DataType infer_named_type(const Binder *binder, const SqlTypeName *name)
{
    g_autofree char *declaration = g_strconcat(name->name.text, name->modifiers, NULL);
    DataType type = type_from_declaration(declaration);
    if (!(binder->dialect->syntax & SYNTAX_FREE_TYPE_NAMES))
        return type;
    /* Such a cast only picks a storage class: CAST(x AS DATE) makes a number, and none rounds. */
    bool is_class = type.kind == TYPE_INTEGER || type.kind == TYPE_FLOAT ||
                    type.kind == TYPE_TEXT || type.kind == TYPE_BINARY;
    return DATA_TYPE(is_class ? type.kind : TYPE_UNKNOWN);
}

static bool any_nullable(const SqlExprList *exprs)
{
    VEC_EACH (expr, *exprs)
        if (expr->nullable)
            return true;
    return false;
}

static bool all_nullable(const SqlExprList *exprs)
{
    VEC_EACH (expr, *exprs)
        if (!expr->nullable)
            return false;
    return true;
}

/* Gathers the type of a value that may come from any of several expressions. */
typedef struct {
    DataType type;
    bool has_string;
} TypeChoice;

static void add_choice(const Binder *binder, TypeChoice *choice, const SqlExpr *expr)
{
    bool adapts = expr->kind == EXPR_STRING && binder->dialect->syntax & SYNTAX_TYPED_LITERALS;
    choice->has_string |= adapts;
    if (!adapts)
        choice->type = type_common(choice->type, expr->type);
}

static DataType chosen_type(const TypeChoice *choice)
{
    return choice->type.kind == TYPE_NULL && choice->has_string ? DATA_TYPE(TYPE_TEXT)
                                                                : choice->type;
}

static DataType common_type(const Binder *binder, const SqlExprList *exprs, size_t first)
{
    TypeChoice choice = {DATA_TYPE(TYPE_NULL), false};
    for (size_t i = first; i < exprs->count; i++)
        add_choice(binder, &choice, exprs->items[i]);
    return chosen_type(&choice);
}

static void infer_case(const Binder *binder, SqlExpr *expr)
{
    TypeChoice choice = {DATA_TYPE(TYPE_NULL), false};
    expr->nullable = !expr->has_else;
    for (size_t i = expr->has_subject; i < expr->args.count; i++) {
        if ((i - expr->has_subject) % 2 == 1 || i == expr->args.count - 1) {
            add_choice(binder, &choice, expr->args.items[i]);
            expr->nullable |= expr->args.items[i]->nullable;
        }
    }
    expr->type = chosen_type(&choice);
}

/* In arithmetic, a truth value counts as the integer that it is where that is allowed at all. */
static DataType as_number(DataType type)
{
    return type.kind == TYPE_BOOLEAN ? DATA_TYPE(TYPE_INTEGER) : type;
}

static DataType type_of_time_arithmetic(SqlOp op, TypeKind left, TypeKind right)
{
    if (type_is_dated(left) && type_is_dated(right) && op == OP_SUBTRACT)
        return DATA_TYPE(left == TYPE_DATE && right == TYPE_DATE ? TYPE_INTEGER : TYPE_INTERVAL);
    TypeKind moment = type_is_dated(left) ? left : right;
    TypeKind step = type_is_dated(left) ? right : left;
    if (!type_is_dated(moment))
        return DATA_TYPE(left == TYPE_INTERVAL || right == TYPE_INTERVAL ? TYPE_INTERVAL
                                                                         : TYPE_UNKNOWN);
    if (step == TYPE_INTEGER)
        return DATA_TYPE(moment);
    return DATA_TYPE(step == TYPE_INTERVAL || step == TYPE_TIME ? MAX(moment, TYPE_TIMESTAMP)
                                                                : TYPE_UNKNOWN);
}

static DataType type_of_arithmetic(const Binder *binder, SqlOp op, DataType left, DataType right)
{
    bool exact = binder->dialect->exact_decimals;
    if (!type_is_number(left.kind) || !type_is_number(right.kind)) {
        if (left.kind == TYPE_FLOAT && right.kind != TYPE_INTERVAL)
            return DATA_TYPE(TYPE_FLOAT);
        if (right.kind == TYPE_FLOAT && left.kind != TYPE_INTERVAL)
            return DATA_TYPE(TYPE_FLOAT);
        return exact ? type_of_time_arithmetic(op, left.kind, right.kind) : DATA_TYPE(TYPE_UNKNOWN);
    }
    DataType type = type_common(left, right);
    if (op == OP_DIVIDE && binder->dialect->division != DIVISION_WHOLE)
        return DATA_TYPE(binder->dialect->division == DIVISION_FLOAT
                             ? TYPE_FLOAT
                             : MAX(type.kind, TYPE_DECIMAL));
    if (type.kind == TYPE_DECIMAL && op == OP_DIVIDE)
        return DATA_TYPE(exact ? TYPE_DECIMAL : TYPE_FLOAT);
    if (type.has_scale && op == OP_MULTIPLY)
        return decimal_of_scale((size_t)left.scale + right.scale);
    return type;
}

static DataType type_of_operation(const Binder *binder, const SqlExpr *expr)
{
    const SqlOperator *op = expr->op;
    DataType left = expr->args.items[0]->type;
    DataType right = expr->args.items[expr->args.count - 1]->type;
    if (op->result != TYPE_UNKNOWN)
        return DATA_TYPE(op->result);
    if (op->meaning >= OP_ADD && op->meaning <= OP_MODULO)
        return type_of_arithmetic(binder, op->meaning, as_number(left), as_number(right));
    if (op->meaning == OP_AT_TIME_ZONE)
        return DATA_TYPE(left.kind == TYPE_TIMESTAMP ? TYPE_TIMESTAMP_TZ : TYPE_TIMESTAMP);
    if (op->meaning == OP_CONCAT)
        return left.kind >= TYPE_JSON && left.kind != TYPE_UUID ? left : DATA_TYPE(TYPE_TEXT);
    return op->meaning == OP_SIGN || op->form == FORM_COLLATE ? left : DATA_TYPE(TYPE_UNKNOWN);
}

static bool operation_is_nullable(const SqlExpr *expr)
{
    SqlOp meaning = expr->op->meaning;
    if (meaning == OP_SAME || meaning == OP_IS_NULL || meaning == OP_TEST)
        return false;
    if (expr->query)
        VEC_EACH (field, expr->query->fields)
            if (field->nullable)
                return true;
    /* Some engines answer a division by zero with NULL. */
    bool may_fail = (meaning == OP_OTHER && expr->op->form != FORM_COLLATE) ||
                    ((meaning == OP_DIVIDE || meaning == OP_MODULO) &&
                     expr->args.items[1]->kind != EXPR_NUMBER);
    return may_fail || any_nullable(&expr->args);
}

static DataType type_of_rounding(const Binder *binder, const SqlExpr *call, DataType value)
{
    int64_t places = 0;
    bool places_known = call->args.count == 1 || sql_integer_value(&places, call->args.items[1]);
    if (value.kind == TYPE_DECIMAL || (binder->dialect->exact_decimals && call->args.count == 2))
        return places_known ? decimal_of_scale((size_t)MAX(places, 0)) : DATA_TYPE(TYPE_DECIMAL);
    return DATA_TYPE(TYPE_FLOAT);
}

static DataType type_of_moment(const Binder *binder, const SqlExpr *call)
{
    VEC_EACH (argument, call->args)
        if (type_is_dated(argument->type.kind))
            return DATA_TYPE(argument->type.kind == TYPE_DATE && binder->dialect->widens_dates
                                 ? TYPE_TIMESTAMP_TZ
                                 : argument->type.kind);
    return DATA_TYPE(TYPE_UNKNOWN);
}

static DataType type_of_call(const Binder *binder, const SqlExpr *call, const SqlFunction *function)
{
    if (function->returns == RETURNS_FIXED || call->args.count == 0)
        return DATA_TYPE(function->type);
    DataType first = call->args.items[0]->type;
    bool exact = binder->dialect->exact_decimals;
    switch (function->returns) {
    case RETURNS_COMMON:
    case RETURNS_FIRST_NON_NULL: return common_type(binder, &call->args, 0);
    case RETURNS_BRANCH: return common_type(binder, &call->args, 1);
    case RETURNS_SUM:
        return exact || type_is_number(as_number(first).kind) ? as_number(first)
                                                              : DATA_TYPE(TYPE_UNKNOWN);
    case RETURNS_FRACTION:
        if (!exact || first.kind == TYPE_FLOAT ||
            (binder->dialect->division == DIVISION_FLOAT && type_is_number(first.kind)))
            return DATA_TYPE(TYPE_FLOAT);
        return type_is_number(first.kind) ? DATA_TYPE(TYPE_DECIMAL) : first;
    case RETURNS_ROUNDED: return type_of_rounding(binder, call, first);
    case RETURNS_MOMENT: return type_of_moment(binder, call);
    default: return first;
    }
}

static bool call_is_nullable(const Binder *binder, const SqlExpr *expr, const SqlFunction *function)
{
    const SqlCall *call = expr->call;
    if (function->flags & FUNCTION_NEVER_NULL)
        return false;
    if (function->returns == RETURNS_FIRST_NON_NULL)
        return all_nullable(&expr->args);
    bool may_have_no_rows = call->filter ||
                            (call->over && (call->over->frame_unit || call->over->base)) ||
                            (call->aggregates && binder->query->group_by.count == 0);
    return !(function->flags & FUNCTION_TOTAL) || may_have_no_rows || any_nullable(&expr->args);
}

static void set(SqlExpr *expr, DataType type, bool nullable)
{
    expr->type = type;
    expr->nullable = nullable;
}

static void infer_subquery(SqlExpr *expr)
{
    const SqlQuery *query = expr->query;
    if (query->fields.count != 1) {
        set(expr, DATA_TYPE(TYPE_UNKNOWN), true);
        return;
    }
    bool has_a_row = query->aggregated && !query->group_by.count && !query->having &&
                     !query->qualify && !query->limit && !query->skip;
    set(expr, query->fields.items[0]->type, query->fields.items[0]->nullable || !has_a_row);
}

void infer_expr(const Binder *binder, SqlExpr *expr)
{
    const SqlFunction *function = expr->call ? expr->call->function : NULL;
    switch (expr->kind) {
    case EXPR_COLUMN:
    case EXPR_STAR: break;
    case EXPR_NULL: set(expr, DATA_TYPE(TYPE_NULL), true); break;
    case EXPR_BOOLEAN:
    case EXPR_EXISTS: set(expr, DATA_TYPE(TYPE_BOOLEAN), false); break;
    case EXPR_NUMBER: set(expr, type_of_number(binder, expr->text), false); break;
    case EXPR_STRING:
    case EXPR_KEYWORD: set(expr, DATA_TYPE(TYPE_TEXT), false); break;
    case EXPR_BYTES: set(expr, DATA_TYPE(TYPE_BINARY), false); break;
    case EXPR_ARRAY: set(expr, DATA_TYPE(TYPE_ARRAY), false); break;
    case EXPR_STRUCT:
    case EXPR_ROW: set(expr, DATA_TYPE(TYPE_OTHER), any_nullable(&expr->args)); break;
    case EXPR_CASE: infer_case(binder, expr); break;
    case EXPR_SUBQUERY: infer_subquery(expr); break;
    case EXPR_CAST:
        set(expr, infer_named_type(binder, expr->target), expr->text || any_nullable(&expr->args));
        break;
    case EXPR_OPERATOR:
        set(expr, type_of_operation(binder, expr), operation_is_nullable(expr));
        break;
    default:
        if (function)
            set(expr, type_of_call(binder, expr, function),
                call_is_nullable(binder, expr, function));
        else
            set(expr, DATA_TYPE(TYPE_UNKNOWN), true);
    }
}
