#include "check/checker.h"

#include "sql/walk.h"

#include <stdarg.h>

enum { LONGEST_SHOWN = 70, MOST_FINDINGS = 20 };

void report(Checker *checker, Severity severity, const char *hint, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_adopt(checker->arena, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    size_t as_grave = 0;
    VEC_EACH (finding, checker->findings) {
        if (text_equal(finding.message, message))
            return;
        as_grave += finding.severity == severity;
    }
    if (as_grave < MOST_FINDINGS)
        VEC_PUSH(
            checker->arena, &checker->findings,
            (Finding){
                .check = checker->check, .severity = severity, .message = message, .hint = hint});
}

void report_unfinished(Checker *checker, const char *reason)
{
    report(checker, SEVERITY_WARNING, "The answer may be right, but this was not shown.",
           "the %s check could not finish: %s", checker->check, reason);
    Finding *last = &checker->findings.items[checker->findings.count - 1];
    last->is_unfinished |= g_str_has_suffix(last->message, reason);
}

const char *phrase(const Checker *checker, const char *template, const char *operand)
{
    return text_fill(checker->arena, template, TEXTS(operand));
}

const char *shown(const Checker *checker, const SqlExpr *expr)
{
    return text_excerpt(checker->arena,
                        sql_print_expr(checker->arena, checker->dialect, sql_unalias(expr)),
                        LONGEST_SHOWN);
}

const char *column_label(const Checker *checker, const Column *column)
{
    return say(checker, "%s.%s", relation_label(checker->arena, column->relation), column->name);
}

const char *source_label(const SqlSource *source)
{
    if (source->kind == SOURCE_TABLE)
        return sql_last_name(&source->path);
    return text_or(sql_source_name(source), "the subquery");
}

bool question_has(const Checker *checker, const char *words)
{
    return text_has_word(checker->arena, checker->question, words);
}

static SqlWalk stop_at_variable(SqlExpr *expr, G_GNUC_UNUSED void *payload)
{
    const SqlCall *call = expr->call;
    bool varies = expr->field || expr->whole_row || expr->query ||
                  (call && (!call->function || call->function->kind != FUNCTION_SCALAR ||
                            call->function->flags & FUNCTION_VOLATILE));
    return varies ? WALK_STOP : WALK_CONTINUE;
}

bool is_constant(const SqlExpr *expr)
{
    return sql_walk_expr((SqlExpr *)expr, &(SqlVisitor){.on_expr = stop_at_variable});
}

static SqlWalk stop_at_other_rows(SqlExpr *expr, G_GNUC_UNUSED void *payload)
{
    const SqlCall *call = expr->call;
    if (sql_unalias(expr) != expr)
        return is_of_one_row(sql_unalias(expr)) ? WALK_PRUNE : WALK_STOP;
    bool reaches_out = expr->query || sql_is_call(expr, "grouping") ||
                       (call && (!call->function || call->aggregates || call->over ||
                                 call->function->kind == FUNCTION_ROWS));
    return reaches_out ? WALK_STOP : WALK_CONTINUE;
}

bool is_of_one_row(const SqlExpr *expr)
{
    return sql_walk_expr((SqlExpr *)expr, &(SqlVisitor){.on_expr = stop_at_other_rows});
}

bool sources_include(const SqlSourceList *sources, const SqlSource *source)
{
    VEC_EACH (member, *sources)
        if (member == source)
            return true;
    return false;
}

typedef struct {
    Arena *arena;
    const SqlQuery *select;
    SqlSourceList found;
} SourceSearch;

static void note_source(SourceSearch *search, SqlSource *source)
{
    if (source && sources_include(&search->select->sources, source) &&
        !sources_include(&search->found, source))
        VEC_PUSH(search->arena, &search->found, source);
}

static void note_field(SourceSearch *search, const SqlField *field)
{
    note_source(search, field->source);
    if (field->source && field->source->kind == SOURCE_JOIN)
        VEC_EACH (input, field->inputs)
            note_field(search, input);
}

static SqlWalk note_sources(SqlExpr *expr, void *search)
{
    SqlExpr *value = sql_unalias(expr);
    if (value != expr)
        sql_walk_expr(value, &(SqlVisitor){note_sources, NULL, search});
    else if (expr->field)
        note_field(search, expr->field);
    note_source(search, expr->whole_row);
    return WALK_CONTINUE;
}

SqlSourceList sources_read(const Checker *checker, const SqlQuery *select, const SqlExpr *expr)
{
    SourceSearch search = {checker->arena, select, {0}};
    sql_walk_expr((SqlExpr *)expr, &(SqlVisitor){note_sources, NULL, &search});
    return search.found;
}

static void add_join_conditions(Arena *arena, SqlExprList *conditions, const SqlSource *source,
                                bool outer_too)
{
    if (!source || source->kind != SOURCE_JOIN)
        return;
    add_join_conditions(arena, conditions, source->left, outer_too);
    add_join_conditions(arena, conditions, source->right, outer_too);
    if (outer_too || (source->join <= JOIN_INNER && !source->optional))
        VEC_EACH (condition, source->conditions)
            VEC_PUSH(arena, conditions, condition);
}

SqlExprList conditions_of(const Checker *checker, const SqlQuery *select, bool joins)
{
    SqlExprList conditions = {0};
    sql_add_conjuncts(checker->arena, &conditions, select->where);
    if (joins)
        add_join_conditions(checker->arena, &conditions, select->from, true);
    return conditions;
}

SqlFixed *fix_group(SqlFixed *fixed, const SqlQuery *select)
{
    VEC_EACH (term, select->group_by)
        sql_fix_expr(fixed, term);
    return fixed;
}

bool site_is_grouped(const Site *site)
{
    for (const Site *above = site->parent; above; above = above->parent)
        if (above->expr->call && above->expr->call->aggregates)
            return false;
    return site->select->aggregated && (site->clause == IN_ITEMS || site->clause >= IN_HAVING);
}

bool rejects_null(const SqlExpr *condition, const SqlExpr *value)
{
    bool is_strict = (sql_is_comparison(condition) && !sql_is_op(condition, OP_SAME) &&
                      !(condition->query && condition->op->negated)) ||
                     (sql_is_op(condition, OP_IS_NULL) && condition->op->negated);
    size_t subjects = sql_is_op(condition, OP_IN) ? 1 : condition->args.count;
    for (size_t i = 0; is_strict && i < subjects; i++)
        if (sql_same_expr(condition->args.items[i], value))
            return true;
    return false;
}

bool is_filtered_non_null(const Checker *checker, const SqlQuery *select, const SqlExpr *value)
{
    SqlExprList conditions = conditions_of(checker, select, false);
    add_join_conditions(checker->arena, &conditions, select->from, false);
    sql_add_conjuncts(checker->arena, &conditions, select->having);
    VEC_EACH (condition, conditions)
        if (rejects_null(condition, value))
            return true;
    return false;
}
