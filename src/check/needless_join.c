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

/* Counting the joined rows counts the source's own, which is a use of it. */
static SqlWalk stop_at_use(SqlExpr *expr, void *link)
{
    const SqlField *own = ((const Link *)link)->own->field;
    bool reads = (expr->field && expr->field->source == own->source && expr->field != own) ||
                 expr->whole_row == own->source || expr->kind == EXPR_STAR;
    bool counts = sql_is_call(expr, "count") && !expr->call->distinct;
    return reads || counts ? WALK_STOP : WALK_CONTINUE;
}

/* Its name has a word that the question has, and that its partner's name does not account for. */
static bool is_spoken_of(const Checker *checker, const Relation *relation, const Relation *partner)
{
    StringList words = text_words(checker->arena, relation->name);
    StringList shared = terms_of(checker->arena, partner->name);
    VEC_EACH (alias, relation->aliases)
        VEC_PUSH(checker->arena, &words, alias);
    VEC_EACH (column, relation->columns)
        VEC_PUSH(checker->arena, &words, column->name);
    VEC_EACH (column, partner->columns)
        VEC_PUSH(checker->arena, &shared, column->name);
    StringList own = terms_of(checker->arena, text_join(checker->arena, &words, " "));
    shared = terms_of(checker->arena, text_join(checker->arena, &shared, " "));
    VEC_EACH (term, own)
        if (!text_list_has(&shared, term) && question_names(checker, term))
            return true;
    return false;
}

void check_needless_join(Checker *checker, const SqlQuery *select)
{
    if (!checker->question || select != checker->root)
        return;
    VEC_EACH (source, select->sources) {
        Link link;
        if (!source->relation || source->optional ||
            !find_only_link(&link, checker, select, source) ||
            !sql_walk_clauses((SqlQuery *)select, &(SqlVisitor){stop_at_use, NULL, &link}))
            continue;
        const Column *own = link.own->field->column;
        const Column *other = link.other->field->column;
        if (is_spoken_of(checker, own->relation, other->relation))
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
