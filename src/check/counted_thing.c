/* "How many customers…" answered by a COUNT(*) of joined rows, in which customers repeat. */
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

static const SqlSource *source_called(const Checker *checker, const SqlQuery *select,
                                      const char *word)
{
    VEC_EACH (source, select->sources)
        if (source->relation &&
            text_equal_folded(terms_stem(checker->arena, word),
                              terms_stem(checker->arena,
                                         arena_adopt(checker->arena,
                                                     g_ascii_strdown(source->relation->name, -1)))))
            return source;
    return NULL;
}

/* The table that the question's one "how many" or "number of" is about, named in the plural. */
static const SqlSource *counted_source(const Checker *checker, const SqlQuery *select)
{
    StringList words = text_words(checker->arena, checker->question);
    const SqlSource *counted = NULL;
    size_t counts = 0;
    for (size_t at = 0; at < words.count; at++) {
        if (!asks_count_at(&words, at) || counts++)
            continue;
        size_t noun = at;
        while (noun + 1 < words.count && noun < at + MOST_ADJECTIVES &&
               !g_str_has_suffix(words.items[noun], "s"))
            noun++;
        if (g_str_has_suffix(words.items[noun], "s"))
            counted = source_called(checker, select, words.items[noun]);
    }
    return counts == 1 ? counted : NULL;
}

void check_counted_thing(Checker *checker, const Site *site)
{
    const SqlQuery *select = site->select;
    if (!checker->question || select != checker->root || site->clause != IN_ITEMS ||
        select->sources.count < 2 || !sql_is_call(site->expr, "count") || !site->expr->call->star ||
        !site->expr->call->aggregates)
        return;
    const SqlSource *counted = counted_source(checker, select);
    const ColumnList *key = counted ? &counted->relation->primary_key : NULL;
    if (!key || key->count != 1 || !columns_are_readable(key))
        return;
    SqlFixed *fixed = fixed_by_group(checker, select);
    sql_fix_source(fixed, counted);
    const char *identity =
        part(checker, select,
             sql_field_reference(checker->arena, counted->fields.items[key->items[0]->index], 0));
    if (!sql_row_is_fixed(fixed) &&
        probe(checker, select, "SELECT COUNT(*) %s%s HAVING COUNT(%s) > COUNT(DISTINCT %s) LIMIT 1",
              part_rows(checker, select, NULL, NULL), part_groups(checker, select), identity,
              identity))
        report(
            checker, SEVERITY_WARNING, say(checker, "Write COUNT(DISTINCT %s).", identity),
            "the question counts %s, but COUNT(*) counts joined rows, in which some of them repeat",
            source_label(counted));
}
