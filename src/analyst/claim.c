#include "analyst/claim.h"

#include "base/text.h"

static const char *const SMALL_NUMBERS[] = {
    "zero",     "one",     "two",     "three",     "four",     "five",     "six",
    "seven",    "eight",   "nine",    "ten",       "eleven",   "twelve",   "thirteen",
    "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"};
static const char NUMBER_WORDS[] =
    "thirty forty fifty sixty seventy eighty ninety hundred hundreds thousand thousands million "
    "millions billion billions trillion trillions lakh crore bn mn dozen dozens tens half halved "
    "halves twice thrice double doubled doubles doubling triple tripled triples tripling quadruple "
    "quadrupled second third thirds fourth fifth fifths sixth seventh eighth ninth tenth tenths "
    "majority minority nil";
/* These would change the size of a number that they follow. */
static const char SCALES[] = "k m b bn mn x × times hundred thousand million billion trillion";

/* What a sentence must and must not say about a fact, lest it be taken for another. */
static const struct {
    FactKind kind;
    const char *needs, *forbids;
} FRAMING[] = {
    {FACT_TOTAL, NULL, "average mean median typical each"},
    {FACT_SERIES_TOTAL, NULL, "average mean median typical each"},
    {FACT_SUBTOTAL, "shown listed these those together combined", "total overall all average mean"},
    {FACT_MEDIAN, "median", NULL},
    {FACT_TREND, "per each", NULL},
    {FACT_GAP, "missing", NULL},
    {FACT_OUTLIER, "score", NULL},
};

static bool has_digit(const char *word)
{
    for (; *word; word = g_utf8_next_char(word)) {
        GUnicodeType type = g_unichar_type(g_utf8_get_char(word));
        if (type >= G_UNICODE_DECIMAL_NUMBER && type <= G_UNICODE_OTHER_NUMBER)
            return true;
    }
    return false;
}

/* A number from the question may set the scene ("in 2026", "the top 5"), but never be a value. */
static bool sets_the_scene(const Sentence *sentence, const Piece *piece)
{
    if (piece == sentence->pieces.items || sentence_has_at(sentence, piece, 1, "times"))
        return false;
    const Piece *before = piece - 1;
    if (before->kind == PIECE_MARK)
        return !piece->after_space && !before->after_space; /* the rest of "1,000" or of a date */
    return text_in_words(before->word, "the these top bottom first last past in for since until "
                                       "during before after between and "
                                       "than over under above below least most") ||
           (vocabulary_asked(sentence->vocabulary, before->word) &&
            !text_in_words(before->word,
                           "has have had is are was were of with at by to from sold made"));
}

static bool is_own_number(const Sentence *sentence, const Piece *piece)
{
    const Vocabulary *vocabulary = sentence->vocabulary;
    for (size_t i = 0; i < G_N_ELEMENTS(SMALL_NUMBERS); i++) {
        const char *spellings = arena_printf(vocabulary->arena, "%zu %s", i, SMALL_NUMBERS[i]);
        if (text_in_words(piece->word, spellings))
            return !vocabulary_asked(vocabulary, spellings) || !sets_the_scene(sentence, piece);
    }
    bool is_fraction = text_in_words(piece->word, "quarter quarters") &&
                       sentence_has_at(sentence, piece, -1, "a") &&
                       sentence_has_at(sentence, piece, 1, "of");
    bool is_number = has_digit(piece->word) || text_in_words(piece->word, NUMBER_WORDS) ||
                     g_str_has_suffix(piece->word, "fold");
    /* "No revenue" is a number too. */
    bool is_none = text_in_words(piece->word, "no none nothing") &&
                   !sentence_has_at(sentence, piece, 1, "label row rows") &&
                   !vocabulary_asked(vocabulary, "no none nothing not never without");
    return is_fraction || is_none ||
           (is_number &&
            !(vocabulary_asked(vocabulary, piece->word) && sets_the_scene(sentence, piece)));
}

/* Whether what surrounds a number would make it read as another: {f1}k, -{f1}, {f1}.{f2}. */
static bool is_altered(const Sentence *sentence, const Piece *piece)
{
    const Piece *first = sentence->pieces.items;
    const Piece *last = first + sentence->pieces.count - 1;
    bool is_percent = piece->fact && fact_type(piece->fact->kind)->is_percent;
    bool is_amount = !is_percent && sentence->layout->shape.columns[piece->column].additive;
    if (piece > first && !piece->after_space &&
        (piece[-1].kind != PIECE_MARK || text_in_words(piece[-1].word, "- − + . ,")))
        return true;
    if (piece < last && !piece[1].after_space && piece[1].kind != PIECE_MARK)
        return true;
    return sentence_has_at(sentence, piece, 1, SCALES) ||
           (is_amount && sentence_has_at(sentence, piece, 1, "% percent"));
}

static const char *wording_fault(const Sentence *sentence, const Piece *piece)
{
    gunichar initial = g_utf8_get_char(piece->text);
    if (piece->kind == PIECE_MARK)
        return text_in_words(piece->word, "{ }") ? "refers to a cell or fact that does not exist"
               : g_unichar_iszerowidth(initial) || text_in_words(piece->word, "< > [ ] ` = \\")
                   ? "is not plain prose"
                   : NULL;
    if (piece->kind == PIECE_REFERENCE)
        return piece->is_number && is_altered(sentence, piece) ? "alters a number" : NULL;
    if (is_own_number(sentence, piece))
        return "has a number of the model's own";
    bool is_name = g_unichar_isupper(initial) && piece > sentence->pieces.items &&
                   !sentence_has_at(sentence, piece, -1, ". ! ?");
    if (is_name && !piece->is_label && !piece->is_heading &&
        !vocabulary_asked(sentence->vocabulary, piece->word))
        return "has a name that is in neither the question nor the result";
    return NULL;
}

/* The rows that a number is about. */
static IndexList rows_of(const Piece *number)
{
    return number->fact ? number->fact->rows : (IndexList){(size_t *)&number->row, 1, 1};
}

static bool label_fits(const Sentence *sentence, const Piece *label, const Piece *number)
{
    if (number->fact && number->fact->kind == FACT_SERIES_TOTAL &&
        label->column == sentence->layout->period)
        return false;
    IndexList rows = rows_of(number);
    VEC_EACH (row, rows)
        if (layout_same(sentence->layout, row, label->row, label->column))
            return true;
    return false;
}

/* Whether the label is that of a number in its phrase, or is the same in every row. */
static bool is_spoken_for(const Sentence *sentence, const Piece *label)
{
    VEC_EACH (number, sentence->each)
        if (number->is_number && number->phrase == label->phrase &&
            label_fits(sentence, label, number))
            return true;
    for (size_t row = 0; row < sentence->layout->shape.result->rows.count; row++)
        if (!layout_same(sentence->layout, row, label->row, label->column))
            return false;
    return true;
}

static bool names_row(const Sentence *sentence, size_t row, const IndexList *columns)
{
    VEC_EACH (column, *columns) {
        bool is_named = false;
        VEC_EACH (label, sentence->each)
            is_named |= label->is_label && label->column == column &&
                        layout_same(sentence->layout, row, label->row, column);
        if (!is_named)
            return false;
    }
    return true;
}

/* For a number that belongs to one row, or to each of several that tie. */
static bool is_beside_its_row(const Sentence *sentence, const Piece *number)
{
    VEC_EACH (label, sentence->each) {
        bool is_read_with =
            label->is_label && (label->phrase == number->phrase ||
                                label == sentence_label_for(sentence, number, label->column));
        if (is_read_with && !label_fits(sentence, label, number))
            return false;
    }
    IndexList rows = rows_of(number);
    VEC_EACH (row, rows)
        if (names_row(sentence, row, &sentence->layout->naming))
            return true;
    return false;
}

/* For a fact about several rows together, or about the whole result. */
static bool covers_its_rows(const Sentence *sentence, const Piece *number)
{
    const Fact *fact = number->fact;
    const Layout *layout = sentence->layout;
    VEC_EACH (label, sentence->each) {
        bool is_aside = fact->rows.count == 0 && label->phrase > number->phrase;
        if (label->is_label && !is_aside && !label_fits(sentence, label, number) &&
            !is_spoken_for(sentence, label))
            return false;
    }
    /* "It rose in March" is clear enough about February. */
    size_t implied = fact->kind == FACT_CHANGE || fact->kind == FACT_CHANGE_PERCENT;
    for (size_t i = implied; i < fact->rows.count; i++)
        if (!names_row(sentence, fact->rows.items[i],
                       fact->kind == FACT_SERIES_TOTAL ? &layout->grouping : &layout->naming))
            return false;
    return true;
}

static bool is_under_its_heading(const Sentence *sentence, const Piece *number)
{
    bool counts_rows = number->fact && number->fact->kind == FACT_ROW_COUNT;
    bool has_other = false;
    VEC_EACH (heading, sentence->each) {
        if (!heading->is_heading || heading->phrase != number->phrase ||
            sentence->layout->shape.columns[heading->column].role != COLUMN_MEASURE)
            continue;
        if (heading->column == number->column && !counts_rows)
            return true;
        has_other = true;
    }
    return !has_other;
}

static bool is_framed(const Sentence *sentence, const Piece *number)
{
    const Shape *shape = &sentence->layout->shape;
    FactKind kind = number->fact->kind;
    if (kind == FACT_ROW_COUNT && (shape->limited || shape->result->truncated || shape->has_totals))
        return sentence_clause_has(sentence, number, "shows shown listed included");
    for (size_t i = 0; i < G_N_ELEMENTS(FRAMING); i++)
        if (FRAMING[i].kind == kind)
            return (!FRAMING[i].needs || sentence_clause_has(sentence, number, FRAMING[i].needs)) &&
                   !sentence_clause_has(sentence, number, FRAMING[i].forbids);
    return true;
}

/* A cell that adds up is a sum or a count, whatever the sentence would like it to be. */
static bool calls_a_sum_a_rate(const Sentence *sentence, const Piece *number)
{
    return !number->fact && sentence->layout->shape.columns[number->column].additive &&
           (sentence_clause_has(sentence, number, "average mean median typical") ||
            sentence_has_at(sentence, number, 1, "per each"));
}

static const char *number_fault(const Sentence *sentence, const Piece *number)
{
    const Fact *fact = number->fact;
    bool is_of_one_row = !fact || fact->kind == FACT_HIGHEST || fact->kind == FACT_LOWEST ||
                         (fact->rows.count == 1 && fact->kind != FACT_SERIES_TOTAL);
    if (!(is_of_one_row ? is_beside_its_row(sentence, number) : covers_its_rows(sentence, number)))
        return "does not give a number with the label of its own row";
    if (!is_under_its_heading(sentence, number) || calls_a_sum_a_rate(sentence, number) ||
        (fact && !is_framed(sentence, number)))
        return "calls a number something that it is not";
    return NULL;
}

const char *claim_fault(Sentence *sentence)
{
    bool has_reference = false;
    VEC_EACH (piece, sentence->each) {
        const char *fault = wording_fault(sentence, piece);
        if (fault)
            return fault;
        has_reference |= piece->kind == PIECE_REFERENCE;
    }
    if (!has_reference)
        return "refers to nothing in the result";
    VEC_EACH (piece, sentence->each) {
        const char *fault = piece->is_number ? number_fault(sentence, piece) : NULL;
        if (fault)
            return fault;
        if (piece->is_number || piece->is_label)
            sentence_cite(sentence, (Reference){piece->fact, piece->row, piece->column});
    }
    return claim_comparison_fault(sentence);
}
