/* An inner join to a table that the question does not speak of, and that gives the query nothing
 * but the key it was joined on. It can only drop rows or repeat them. */
#include "check/probe.h"

#include "base/terms.h"
#include "sql/walk.h"

/* The one equality that joins a source to the rest: `own` is its column, `other` its partner's. */
typedef struct {
    const SqlExpr *own, *other;
} Link;

static bool find_only_link(Link *out, const Checker *checker, const SqlQuery *select,
                           const SqlSource *source)
{
    SqlExprList conditions = conditions_of(checker, select, true);
    const SqlExpr *link = NULL;
    VEC_EACH (condition, conditions) {
        SqlSourceList read = sources_read(checker, select, condition);
        if (sources_include(&read, source) && (link || read.count != 2))
            return false;
        link = sources_include(&read, source) ? condition : link;
    }
    if (!link || !sql_is_op(link, OP_EQUAL) || !link->args.items[0]->field ||
        !link->args.items[1]->field)
        return false;
    bool is_left = link->args.items[0]->field->source == source;
    *out = (Link){link->args.items[!is_left], link->args.items[is_left]};
    return out->own->field->column && out->other->field->column;
}

typedef struct {
    Link link;
    bool repeats_rows; /* so that to count the joined rows is to count its own */
    StringList strings;
    Arena *arena;
} Usage;

static SqlWalk stop_at_use(SqlExpr *expr, void *payload)
{
    Usage *usage = payload;
    const SqlField *own = usage->link.own->field;
    if (expr->kind == EXPR_STRING || expr->kind == EXPR_NUMBER)
        VEC_PUSH(usage->arena, &usage->strings, expr->text);
    bool reads = (expr->field && expr->field->source == own->source && expr->field != own) ||
                 expr->whole_row == own->source || expr->kind == EXPR_STAR;
    return reads || (usage->repeats_rows && sql_is_call(expr, "count") && !expr->call->distinct)
               ? WALK_STOP
               : WALK_CONTINUE;
}

/* Any word left over, such as "prescribed" or "staffed", may be what the join is there for. */
static bool is_explained_without(const Checker *checker, const SqlQuery *select,
                                 const SqlSource *source, StringList names)
{
    Arena *arena = checker->arena;
    VEC_PUSH(arena, &names,
             "largest smallest highest lowest biggest maximum minimum sum mean different distinct");
    VEC_EACH (other, select->sources) {
        if (other == source)
            continue;
        VEC_PUSH(arena, &names, source_label(other));
        VEC_EACH (field, other->fields)
            VEC_PUSH(arena, &names, field->name);
    }
    StringList known = terms_of(arena, text_join(arena, &names, " "));
    StringList asked = terms_of(arena, checker->question);
    VEC_EACH (term, asked)
        if (!text_list_has(&known, term))
            return false;
    return !question_has(checker, "have has had with any");
}

static bool may_repeat_rows(const Checker *checker, const SqlQuery *select, const SqlSource *source)
{
    SqlFixed *fixed = sql_fixed_new(checker->arena, select);
    VEC_EACH (other, select->sources)
        if (other != source)
            sql_fix_source(fixed, other);
    return !sql_source_is_fixed(fixed, source);
}

void check_needless_join(Checker *checker, const SqlQuery *select)
{
    if (!checker->question || select != checker->root)
        return;
    VEC_EACH (source, select->sources) {
        Usage usage = {.arena = checker->arena};
        if (!source->relation || source->optional ||
            !find_only_link(&usage.link, checker, select, source))
            continue;
        const Column *own = usage.link.own->field->column;
        const Column *other = usage.link.other->field->column;
        usage.repeats_rows = may_repeat_rows(checker, select, source);
        if (own->relation == other->relation ||
            !sql_walk_clauses((SqlQuery *)select, &(SqlVisitor){stop_at_use, NULL, &usage}) ||
            !is_explained_without(checker, select, source, usage.strings))
            continue;
        const ResultSet *dropped =
            probe_rows(checker, 1,
                       "SELECT 1 FROM %s AS kept WHERE NOT EXISTS (SELECT 1 FROM %s AS joined "
                       "WHERE joined.%s = kept.%s) LIMIT 1",
                       part_table(checker, other->relation), part_table(checker, own->relation),
                       part_column(checker, own), part_column(checker, other));
        if (dropped && dropped->rows.count)
            report(checker, SEVERITY_WARNING,
                   say(checker, "Take %s out of the query.", source_label(source)),
                   "the join to %s, which the question does not mention, drops the rows of %s that "
                   "have none",
                   source_label(source), other->relation->name);
    }
}
