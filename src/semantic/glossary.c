/* Tries every way to cover the question with terms. A cover that fits the grammar is a reading; and
 * any doubt about one reading, or a second one, ends the attempt. */
#include "semantic/glossary.h"

#include "base/terms.h"
#include "base/text.h"
#include "semantic/glossary_words.h"
#include "semantic/names.h"

enum { MOST_COVERS = 4096 };

/* In the letters of TermKind. "The" may not come before a period: "the last month" may be 30 days.
 */
#define SUBJECT "E?T?Q?(V[ND]?|[JP])*T?M(AE?T?M)*"
#define NARROWING "(I?P|[IF]E?(DV|V[ND]?))"
#define GROUPING "B[DG](AB?[DG])*"
static const char GRAMMAR[] = "^([LSHU]?" SUBJECT "(X|YV)?(" NARROWING "|" GROUPING ")*"
                              "|[LS]?E?[KO]9[DG]" NARROWING "*BE?T?V*M" NARROWING "*"
                              "|WE?T?V*M" NARROWING "*[RZC]" NARROWING "*)$";

typedef struct {
    Arena *arena;
    const SemanticModel *model;
    Terms terms;
    GRegex *grammar;
    const Term *cover[GLOSSARY_MOST_WORDS];
    char kinds[GLOSSARY_MOST_WORDS + 1];
    size_t covers_tried;
    bool is_in_doubt;
    const char *meaning; /* of the one reading so far */
    GlossaryReading reading;
} Parser;

typedef struct {
    const Parser *parser;
    Arena *arena;
    MetricRequest *request;
    RelationList reach;
} Builder;

static bool has(const Parser *parser, TermKind kind)
{
    return strchr(parser->kinds, (int)kind) != NULL;
}

static bool is_base(const MetricRequest *request, const Relation *table)
{
    VEC_EACH (metric, request->metrics)
        VEC_EACH (measure, metric->formula->measures)
            if (measure.base != table)
                return false;
    return true;
}

/* The one listed column that the term can mean. Splitting revenue by the status that defines it
 * would show one status, so that is not what was meant. */
static Column *dimension_of(const Builder *builder, const Term *term)
{
    ColumnList found = columns_called(builder->arena, &builder->reach, term->phrase);
    bool is_sure = found.count == 1 &&
                   columns_include(&builder->parser->model->listed, found.items[0]) &&
                   !request_defines_by(builder->request, found.items[0]);
    return is_sure ? found.items[0] : NULL;
}

static bool add_dimension(const Builder *builder, const Term *term)
{
    Dimension dimension = {.column =
                               term->kind == TERM_DIMENSION ? dimension_of(builder, term) : NULL,
                           .grain = term->kind == TERM_DIMENSION ? UNIT_NONE : term->unit};
    VEC_EACH (taken, builder->request->by)
        if (taken.column == dimension.column)
            return false;
    VEC_PUSH(builder->arena, &builder->request->by, dimension);
    return dimension.column || dimension.grain;
}

/* Whether the word beside a value, as in "gold customers" or "tier gold", allows it to be this
 * column's. */
static bool fits(Arena *arena, const Column *column, const Term *qualifier)
{
    return !qualifier || (qualifier->kind == TERM_TABLE
                              ? table_is_called(arena, column->relation, qualifier->phrase)
                              : column_is_called(arena, column, qualifier->phrase));
}

/* "Pending refunds" are not the refunds of pending orders. */
static bool is_said_of_another(const Builder *builder, const Column *column)
{
    return !is_base(builder->request, column->relation) &&
           text_has_word(builder->arena, column->name, "status state stage type kind");
}

static bool add_value(const Builder *builder, const Term *term, const Term *qualifier)
{
    Filter filter = {.test = OP_IN};
    VEC_EACH (table, builder->reach) {
        VEC_EACH (column, table->columns) {
            const char *value = column_is_readable(column)
                                    ? glossary_value(builder->arena, column, term->phrase)
                                    : NULL;
            if (value && fits(builder->arena, column, qualifier)) {
                filter.dimension.column = column;
                VEC_PUSH(builder->arena, &filter.values, value);
            }
        }
    }
    const Column *column = filter.dimension.column;
    VEC_EACH (taken, builder->request->filters)
        if (taken.dimension.column == column)
            return false;
    VEC_PUSH(builder->arena, &builder->request->filters, filter);
    return filter.values.count == 1 && !request_defines_by(builder->request, column) &&
           (qualifier || !is_said_of_another(builder, column));
}

/* The table or column that is named beside the value at `at`, if any. */
static const Term *qualifier_of(const Parser *parser, size_t at)
{
    const char *kinds = parser->kinds;
    if (kinds[at + 1] == TERM_TABLE || kinds[at + 1] == TERM_DIMENSION)
        return parser->cover[at + 1];
    return at && kinds[at - 1] == TERM_DIMENSION ? parser->cover[at - 1] : NULL;
}

static bool add_term(const Builder *builder, size_t at)
{
    const Parser *parser = builder->parser;
    const Term *term = parser->cover[at];
    MetricRequest *request = builder->request;
    switch (term->kind) {
    case TERM_PERIOD:
        if (request->period.start)
            return false;
        request->period = term->period;
        return true;
    case TERM_NUMBER: request->limit = (size_t)terms_number(term->phrase); return true;
    case TERM_VALUE: return add_value(builder, term, qualifier_of(parser, at));
    case TERM_DIMENSION:
        return parser->kinds[at + 1] == TERM_VALUE || (at && parser->kinds[at - 1] == TERM_VALUE) ||
               add_dimension(builder, term);
    case TERM_GRAIN:
    case TERM_RECURRING: return add_dimension(builder, term);
    default: return true;
    }
}

/* "Show the orders in March" may be asking for them, not for their number. */
static bool may_ask_for_rows(const Parser *parser)
{
    bool is_summed_up =
        strpbrk(parser->kinds, "BJTQ") && !text_equal(parser->cover[0]->phrase, "list");
    return (has(parser, TERM_SHOWING) || has(parser, TERM_ASKING)) && !is_summed_up;
}

/* "Churned accounts in May" may be those that churned then, if the table says when they did. */
static bool has_date_of_its_own(Arena *arena, const Filter *filter, const Measure *measure)
{
    StringList said = terms_of(arena, filter->values.items[0]);
    VEC_EACH (column, filter->dimension.column->relation->columns) {
        StringList named = terms_of(arena, column->name);
        VEC_EACH (term, named)
            VEC_EACH (word, said)
                if (column != measure->time && MIN(strlen(term), strlen(word)) > 3 &&
                    (g_str_has_prefix(term, word) || g_str_has_prefix(word, term)) &&
                    (type_is_dated(column->type.kind) ||
                     text_has_word(arena, column->name, "at on date time")))
                    return true;
    }
    return false;
}

/* Whether it is sure what the period or grain is about. "How many customers do we have today?" is
 * not about those who came today. */
static bool suits_time(const Builder *builder, const Formula *formula)
{
    const Parser *parser = builder->parser;
    if (!strpbrk(parser->kinds, "PGJ"))
        return true;
    VEC_EACH (measure, formula->measures) {
        if (!measure.time)
            return false;
        VEC_EACH (filter, builder->request->filters)
            if (has_date_of_its_own(builder->arena, &filter, &measure))
                return false;
    }
    return !(strpbrk(parser->kinds, "XY") && !has(parser, TERM_HOW_MUCH));
}

/* Whether the words around the metric ask for what it is. */
static bool suits(const Builder *builder, const Term *term)
{
    const Parser *parser = builder->parser;
    const Formula *formula = term->metric->formula;
    bool is_count = formula_is_a_count(builder->arena, formula);
    if (!suits_time(builder, formula))
        return false;
    VEC_EACH (table, builder->reach)
        if (may_ask_for_rows(parser) && table_is_called(builder->arena, table, term->phrase))
            return false;
    return !(strpbrk(parser->kinds, "HQ") && !is_count) &&
           !(has(parser, TERM_HOW_MUCH) && is_count) &&
           !(has(parser, TERM_TOTAL) && !is_count && !formula->is_additive);
}

/* "Web sales and refunds", or "sales and refunds in Spain": only the first leaves open what is
 * narrowed. */
static bool has_open_scope(const Parser *parser, const MetricRequest *request)
{
    return request->metrics.count > 1 && strcspn(parser->kinds, "VP") < strcspn(parser->kinds, "M");
}

static bool build(GlossaryReading *out, const Parser *parser, size_t length)
{
    *out = (GlossaryReading){.asks_why = has(parser, TERM_WHY),
                             .presumed = has(parser, TERM_ROSE) - has(parser, TERM_FELL)};
    MetricRequest *request = &out->request;
    for (size_t i = 0; i < length; i++) {
        const Metric *metric =
            parser->cover[i]->kind == TERM_METRIC ? parser->cover[i]->metric : NULL;
        VEC_EACH (taken, request->metrics)
            if (taken == metric)
                return false;
        if (metric && !metric->formula)
            return false;
        if (metric)
            VEC_PUSH(parser->arena, &request->metrics, metric);
    }
    Builder builder = {parser, parser->arena, request,
                       request_surroundings(parser->arena, parser->model, request)};
    for (size_t i = 0; i < length; i++)
        if (!add_term(&builder, i))
            return false;
    for (size_t i = 0; i < length; i++)
        if (parser->cover[i]->kind == TERM_METRIC && !suits(&builder, parser->cover[i]))
            return false;
    if (request->limit)
        VEC_PUSH(parser->arena, &request->order, (Sort){request->by.count, has(parser, TERM_TOP)});
    return !has_open_scope(parser, request) && (!out->asks_why || request->period.start);
}

/* In "gold customers", the second word is a table's name and a column's, and only one has "gold".
 */
static bool values_fit_their_qualifiers(const Parser *parser)
{
    for (const char *kind = parser->kinds; (kind = strchr(kind, TERM_VALUE)); kind++) {
        size_t at = (size_t)(kind - parser->kinds);
        bool has_column = false;
        VEC_EACH (column, parser->model->listed)
            has_column =
                has_column || (glossary_value(parser->arena, column, parser->cover[at]->phrase) &&
                               fits(parser->arena, column, qualifier_of(parser, at)));
        if (!has_column)
            return false;
    }
    return true;
}

static void take_cover(Parser *parser, size_t length)
{
    parser->kinds[length] = '\0';
    if (!g_regex_match(parser->grammar, parser->kinds, 0, NULL) ||
        !values_fit_their_qualifiers(parser))
        return;
    GlossaryReading reading;
    const char *meaning =
        build(&reading, parser, length) ? request_text(parser->arena, &reading.request) : NULL;
    parser->is_in_doubt |= !meaning || (parser->meaning && !text_equal(parser->meaning, meaning));
    parser->meaning = meaning;
    parser->reading = reading;
}

static void cover_from(Parser *parser, size_t word, size_t length)
{
    parser->is_in_doubt |= ++parser->covers_tried > MOST_COVERS;
    if (word == parser->terms.word_count)
        take_cover(parser, length);
    for (size_t i = 0; i < parser->terms.terms.count && !parser->is_in_doubt; i++) {
        const Term *term = &parser->terms.terms.items[i];
        if (term->start != word)
            continue;
        parser->cover[length] = term;
        parser->kinds[length] = (char)term->kind;
        cover_from(parser, term->end, length + 1);
    }
}

bool glossary_read(GlossaryReading *out, Arena *arena, const SemanticModel *model,
                   const Calendar *calendar, const char *question)
{
    Parser parser = {
        .arena = arena, .model = model, .terms = glossary_terms(arena, model, calendar, question)};
    if (parser.terms.terms.count == 0)
        return false;
    g_autoptr(GRegex) grammar = g_regex_new(GRAMMAR, 0, 0, NULL);
    parser.grammar = grammar;
    cover_from(&parser, 0, 0);
    *out = parser.reading;
    return parser.meaning && !parser.is_in_doubt;
}

bool glossary_supersedes(const MetricRequest *later, const MetricRequest *earlier)
{
    VEC_EACH (filter, earlier->filters) {
        bool is_replaced = false;
        VEC_EACH (own, later->filters)
            is_replaced |= own.dimension.column == filter.dimension.column;
        if (!is_replaced)
            return false;
    }
    return (later->period.start || !earlier->period.start) &&
           (later->by.count || !earlier->by.count) && (later->limit || !earlier->limit);
}
