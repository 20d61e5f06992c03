#include "semantic/glossary_words.h"

#include "base/terms.h"
#include "base/text.h"
#include "semantic/names.h"

enum { LONGEST_PHRASE = 6 };

/* None of these can change a result by being passed over. "Per", "of" and "from March" can. */
static const struct {
    TermKind kind;
    const char *phrases;
} FILLER[] = {
    {TERM_ASKING, "|what is|what was|what are|what were|what's|whats|tell me|"},
    {TERM_SHOWING, "|show|show me|give me|list|get|please show|please show me|"},
    {TERM_HOW_MANY, "|how many|"},
    {TERM_HOW_MUCH, "|how much|how much was|how much is|"},
    {TERM_NUMBER_OF, "|number of|count of|"},
    {TERM_ARE, "|are|were|"},
    {TERM_THE, "|the|our|"},
    {TERM_TOTAL, "|total|overall|"},
    {TERM_AND, "|and|,|, and|"},
    {TERM_BY, "|by|for each|each|broken down by|split by|grouped by|"},
    {TERM_IN, "|in|for|during|on|"},
    {TERM_FROM, "|from|via|through|"},
    {TERM_HAD, "|did we have|did we make|do we have|were there|are there|was there|"},
    {TERM_TOP, "|top|"},
    {TERM_BOTTOM, "|bottom|"},
    {TERM_WHY, "|why is|why was|why are|why were|why did|why has|why have|"},
    {TERM_ROSE,
     "|up|rise|risen|grow|grown|increase|increased|high|higher|go up|gone up|jump|jumped|"},
    {TERM_FELL, "|down|fall|fallen|drop|dropped|decrease|decreased|decline|declined|low|lower|go "
                "down|gone down|"},
    {TERM_CHANGED, "|change|changed|different|"},
};

static const char *const RECURRING[] = {[UNIT_DAY] = "daily",
                                        [UNIT_WEEK] = "weekly",
                                        [UNIT_MONTH] = "monthly",
                                        [UNIT_QUARTER] = "quarterly",
                                        [UNIT_YEAR] = "yearly annual"};

/* Only closing punctuation is dropped. Any other mark stays in its word, and makes it unknown. */
static StringList words_of(Arena *arena, const char *question)
{
    GString *text = g_string_append(arena_string(arena), name_fold(arena, question));
    while (text->len && strchr("?.! ", text->str[text->len - 1]))
        g_string_truncate(text, text->len - 1);
    g_string_replace(text, "’", "'", 0);
    g_string_replace(text, ", ", " , ", 0);
    char **words =
        arena_defer(arena, (GDestroyNotify)g_strfreev,
                    g_strsplit(name_fold(arena, text->str), " ", GLOSSARY_MOST_WORDS + 1));
    return (StringList){(const char **)words, g_strv_length(words), 0};
}

const char *glossary_value(Arena *arena, const Column *column, const char *phrase)
{
    const char *found = NULL;
    VEC_EACH (value, column->valid_values) {
        if (!text_equal(name_fold(arena, value), phrase))
            continue;
        if (found) /* two values that differ only in case */
            return NULL;
        found = value;
    }
    return found;
}

static void add(Terms *terms, Arena *arena, Term term, TermKind kind)
{
    term.kind = kind;
    VEC_PUSH(arena, &terms->terms, term);
}

static void add_common_words(Terms *terms, Arena *arena, Term term, const Calendar *calendar)
{
    const char *phrase = term.phrase;
    const char *listed = arena_printf(arena, "|%s|", phrase);
    for (size_t i = 0; i < G_N_ELEMENTS(FILLER) && !strchr(phrase, '|'); i++)
        if (strstr(FILLER[i].phrases, listed))
            add(terms, arena, term, FILLER[i].kind);
    size_t owner = g_str_has_suffix(phrase, "'s") ? strlen("'s") : 0;
    if (period_read_exact(&term.period, arena_strndup(arena, phrase, strlen(phrase) - owner),
                          calendar))
        add(terms, arena, term, TERM_PERIOD);
    if (terms_number(phrase) > 0)
        add(terms, arena, term, TERM_NUMBER);
    for (term.unit = UNIT_DAY; term.unit <= UNIT_YEAR; term.unit++) {
        if (unit_named(phrase) == term.unit)
            add(terms, arena, term, TERM_GRAIN);
        if (text_in_words(phrase, RECURRING[term.unit]))
            add(terms, arena, term, TERM_RECURRING);
    }
}

/* "Us" is a country, and "no" is Norway, only in capitals. */
static bool may_be_a_value(Arena *arena, const char *phrase, const char *question)
{
    if (!terms_is_filler(phrase) &&
        !text_in_words(phrase, "am go he hi if so up yes y n true false none other"))
        return true;
    return strlen(phrase) > 1 && strpbrk(question, G_CSET_a_2_z) &&
           terms_contain(question, arena_adopt(arena, g_ascii_strup(phrase, -1)));
}

static void add_data_names(Terms *terms, Arena *arena, Term term, const ColumnList *columns,
                           const char *question)
{
    g_autoptr(Arena) scratch = arena_new();
    bool is_dimension = false;
    bool is_value = false;
    bool is_table = false;
    VEC_EACH (column, *columns) {
        is_dimension = is_dimension || column_is_called(scratch, column, term.phrase);
        is_value = is_value || glossary_value(scratch, column, term.phrase);
        is_table = is_table || table_is_called(scratch, column->relation, term.phrase);
    }
    if (is_dimension)
        add(terms, arena, term, TERM_DIMENSION);
    if (is_value && may_be_a_value(arena, term.phrase, question))
        add(terms, arena, term, TERM_VALUE);
    if (is_table)
        add(terms, arena, term, TERM_TABLE);
}

/* The listed columns that any metric in the question leads to. */
static ColumnList columns_in_reach(Arena *arena, const SemanticModel *model, const Terms *terms)
{
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    VEC_EACH (term, terms->terms) {
        if (!term.metric->formula)
            continue;
        RelationList tables =
            joins_reach(arena, model, term.metric->formula->measures.items[0].base);
        VEC_EACH (table, tables)
            g_hash_table_add(reached, table);
    }
    ColumnList columns = {0};
    VEC_EACH (column, model->listed)
        if (g_hash_table_contains(reached, column->relation))
            VEC_PUSH(arena, &columns, column);
    return columns;
}

Terms glossary_terms(Arena *arena, const SemanticModel *model, const Calendar *calendar,
                     const char *question)
{
    StringList words = model->metrics.count ? words_of(arena, question) : (StringList){0};
    Terms terms = {.word_count = words.count};
    VEC(Term) stretches = {0};
    for (size_t start = 0; words.count <= GLOSSARY_MOST_WORDS && start < words.count; start++)
        for (size_t end = start + 1; end <= MIN(words.count, start + LONGEST_PHRASE); end++)
            VEC_PUSH(arena, &stretches,
                     (Term){.start = start,
                            .end = end,
                            .phrase = text_join(
                                arena, &(StringList){words.items + start, end - start, 0}, " ")});
    VEC_EACH (metric, model->metrics) {
        g_autoptr(Arena) scratch = arena_new();
        VEC_EACH (term, stretches) {
            term.metric = metric;
            if (metric_is_called(scratch, metric, term.phrase))
                add(&terms, arena, term, TERM_METRIC);
        }
    }
    if (terms.terms.count == 0)
        return terms;
    ColumnList columns = columns_in_reach(arena, model, &terms);
    VEC_EACH (term, stretches) {
        add_common_words(&terms, arena, term, calendar);
        add_data_names(&terms, arena, term, &columns, question);
    }
    return terms;
}
