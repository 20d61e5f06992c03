/* "How many customers…" answered by a count of rows in which customers repeat. */
#include "check/probe.h"

#include "base/terms.h"
#include "sql/build.h"

enum { MOST_ADJECTIVES = 2 };

static bool asks_count_at(const StringList *words, size_t at)
{
    return at >= 2 &&
           ((text_equal(words->items[at - 2], "how") && text_equal(words->items[at - 1], "many")) ||
            (text_in_words(words->items[at - 2], "number count") &&
             text_equal(words->items[at - 1], "of")));
}

static bool is_called(const Checker *checker, const Relation *relation, const char *word)
{
    const char *name = arena_adopt(checker->arena, g_ascii_strdown(relation->name, -1));
    return text_equal(terms_stem(checker->arena, word), terms_stem(checker->arena, name));
}

/* The field that tells apart the things called `word`: their own key, or else a reference to it. */
static SqlField *identity_of(const Checker *checker, const SqlQuery *select, const char *word)
{
    SqlField *reference = NULL;
    VEC_EACH (source, select->sources) {
        const Relation *relation = source->relation;
        if (!relation)
            continue;
        if (is_called(checker, relation, word))
            return relation->primary_key.count == 1
                       ? source->fields.items[relation->primary_key.items[0]->index]
                       : NULL;
        VEC_EACH (key, relation->foreign_keys)
            if (key.columns.count == 1 && is_called(checker, key.target, word))
                reference = source->fields.items[key.columns.items[0]->index];
    }
    return reference;
}

/* The plural that the question's one "how many" or "number of" is about, or NULL. */
static const char *counted_noun(const Checker *checker)
{
    StringList words = text_words(checker->arena, checker->question);
    const char *counted = NULL;
    size_t counts = 0;
    for (size_t at = 0; at < words.count; at++) {
        if (!asks_count_at(&words, at) || counts++)
            continue;
        size_t noun = at;
        while (noun + 1 < words.count && noun < at + MOST_ADJECTIVES &&
               !g_str_has_suffix(words.items[noun], "s"))
            noun++;
        counted = g_str_has_suffix(words.items[noun], "s") ? words.items[noun] : NULL;
    }
    return counts == 1 ? counted : NULL;
}

void check_counted_thing(Checker *checker, const Site *site)
{
    const SqlQuery *select = site->select;
    const SqlExpr *count = site->expr;
    if (!checker->question || select != checker->root || site->clause != IN_ITEMS || site->parent ||
        !sql_is_call(count, "count") || count->call->distinct || !count->call->aggregates ||
        question_has(checker, "repeat repeats duplicates times total"))
        return;
    const char *noun = counted_noun(checker);
    SqlField *field = noun ? identity_of(checker, select, noun) : NULL;
    /* Of groups, "how many drugs on each visit" may well mean the rows. */
    if (!field || !column_is_readable(field->column) ||
        (select->group_by.count && !is_called(checker, field->column->relation, noun)))
        return;
    const SqlExpr *reference = sql_field_reference(checker->arena, field, 0);
    SqlFixed *fixed = fix_group(sql_fixed_proven(checker->arena, select), select);
    sql_fix_expr(fixed, reference);
    const char *identity = part(checker, select, reference);
    if (!sql_row_is_fixed(fixed) &&
        probe(checker, select, "SELECT COUNT(*) %s%s HAVING COUNT(%s) > COUNT(DISTINCT %s) LIMIT 1",
              part_rows(checker, select, NULL, NULL), part_groups(checker, select), identity,
              identity))
        report(checker, SEVERITY_WARNING,
               say(checker, "Write COUNT(DISTINCT %s).", shown(checker, reference)),
               "the question counts %s, but %s counts rows in which some of them repeat", noun,
               shown(checker, count));
}
