/* Words of rank, change and comparison, held against the rows and the facts. */
#include "analyst/claim.h"

#include "analyst/subject.h"
#include "base/text.h"
#include "insight/number.h"

typedef struct Sense Sense;
struct Sense {
    bool (*holds)(Sentence *sentence, const Piece *word, const Sense *sense);
    int direction;
    const char *words;
};

/* How many ranked rows are ahead of this one; SIZE_MAX if it has no rank itself. */
static size_t rank_of(const Layout *layout, size_t row, size_t column, int direction)
{
    if (row == NO_ROW || !layout_ranks(layout, row, column, direction))
        return SIZE_MAX;
    size_t ahead = 0;
    for (size_t other = 0; other < layout->shape.result->rows.count; other++)
        ahead += layout_ranks(layout, other, column, direction) &&
                 number_compare(layout_cell(layout, other, column),
                                layout_cell(layout, row, column)) == direction;
    return ahead;
}

static bool was_asked(Sentence *sentence, const Piece *word, const Sense *sense)
{
    (void)sense;
    return vocabulary_asked(sentence->vocabulary, word->word);
}

/* With nothing to compare, the first row is whatever the question asked for. */
static bool restates_question(Sentence *sentence, const Piece *word, const Sense *sense)
{
    const Layout *layout = sentence->layout;
    const ResultSet *result = layout->shape.result;
    IndexList rows = subject_rows(sentence, word);
    bool is_first = rows.count == 0 || rows.items[0] == 0;
    bool is_sorted = layout->measures.count == 0 || (!sense->direction && layout->sorted);
    return is_first && !result->truncated && (result->rows.count == 1 || is_sorted) &&
           vocabulary_asked(sentence->vocabulary, sense->direction ? sense->words : word->word);
}

static bool is_extreme(Sentence *sentence, const Piece *word, const Sense *sense)
{
    size_t column = subject_measure(sentence, word);
    const Fact *extreme = NULL;
    bool has_extremes = false;
    VEC_EACH (fact, sentence->vocabulary->facts->list) {
        if ((fact->kind != FACT_HIGHEST && fact->kind != FACT_LOWEST) || fact->column != column)
            continue;
        has_extremes = true;
        extreme = fact->direction == sense->direction ? fact : extreme;
    }
    if (!extreme)
        return !has_extremes && restates_question(sentence, word, sense);
    /* Several rows may be "the top" together, if the first is and none is passed over. */
    IndexList rows = subject_rows(sentence, word);
    for (size_t i = 0; i < rows.count; i++)
        if (rank_of(sentence->layout, rows.items[i], column, sense->direction) > i)
            return false;
    sentence_cite(sentence, (Reference){.fact = extreme});
    return rows.count > 0;
}

/* "Most of the visits" is over half of them, which the highest need not be. */
static bool is_majority(Sentence *sentence, const Piece *word, const Sense *sense)
{
    (void)sense;
    IndexList rows = subject_rows(sentence, word);
    VEC_EACH (fact, sentence->vocabulary->facts->list) {
        if (fact->kind != FACT_SHARE || fact->column != subject_measure(sentence, word))
            continue;
        sentence_cite(sentence, (Reference){.fact = fact});
        return rows.count == 1 && rows.items[0] == fact->rows.items[0] &&
               value_to_double(&fact->value) > 50;
    }
    return false;
}

static bool never_holds(Sentence *sentence, const Piece *word, const Sense *sense)
{
    (void)sentence, (void)word, (void)sense;
    return false;
}

static bool is_outlier(Sentence *sentence, const Piece *word, const Sense *sense)
{
    (void)sense;
    IndexList rows = subject_rows(sentence, word);
    size_t found = 0;
    VEC_EACH (row, rows)
        VEC_EACH (fact, sentence->vocabulary->facts->list)
            if (fact->kind == FACT_OUTLIER && fact->rows.items[0] == row &&
                fact->column == subject_measure(sentence, word)) {
                sentence_cite(sentence, (Reference){.fact = fact});
                found++;
            }
    return found > 0 && found == rows.count;
}

/* Whether cell `a` is above (1), level with (0) or below (-1) cell `b`. Cites them if so. */
static bool cells_compare(Sentence *sentence, Reference a, Reference b, int direction)
{
    const Layout *layout = sentence->layout;
    if (a.row == NO_ROW || b.row == NO_ROW || (a.row == b.row && a.column == b.column))
        return false;
    const Value *x = layout_cell(layout, a.row, a.column);
    const Value *y = layout_cell(layout, b.row, b.column);
    bool is_open =
        layout->states[a.row] == ROW_UNFINISHED || layout->states[b.row] == ROW_UNFINISHED;
    bool is_uneven = is_open && !layout_same(layout, a.row, b.row, layout->period);
    if (is_uneven || !value_is_number(x) || !value_is_number(y) ||
        number_compare(x, y) != direction)
        return false;
    sentence_cite(sentence, a);
    sentence_cite(sentence, b);
    return true;
}

static Reference cell_for(const Sentence *sentence, const Piece *piece, const Piece *word)
{
    return (Reference){.row = subject_row(sentence, piece),
                       .column =
                           piece->is_number ? piece->column : subject_measure(sentence, word)};
}

/* The number after "more than" or "above", which must have come from the question; or NULL. */
static const char *bound_after(const Sentence *sentence, const Piece *word)
{
    VEC_EACH (piece, sentence->each)
        if (piece > word && piece->kind != PIECE_MARK && !text_equal(piece->word, "than"))
            return !piece->is_label && g_ascii_isdigit(piece->word[0]) ? piece->word : NULL;
    return NULL;
}

static bool passes_bound(const Sentence *sentence, Reference cell, const char *bound, int direction)
{
    g_autoptr(GString) digits = g_string_new(bound);
    g_string_replace(digits, ",", "", 0);
    Value limit = value_of_text(VALUE_FLOAT, digits->str);
    return cell.row != NO_ROW &&
           number_compare(layout_cell(sentence->layout, cell.row, cell.column), &limit) ==
               direction;
}

static bool is_comparison(Sentence *sentence, const Piece *word, const Sense *sense)
{
    const Layout *layout = sentence->layout;
    const Piece *left = subject_next(sentence, word, -1);
    const Piece *right = subject_next(sentence, word, 1);
    const char *bound = bound_after(sentence, word);
    /* With no rows to compare, the word can only repeat the question's condition. */
    if (layout->measures.count == 0 || (!left && (bound || !right)) ||
        (layout->shape.result->rows.count == 1 && (bound || !left || !right)))
        return vocabulary_asked(sentence->vocabulary, sense->words);
    if (bound)
        return passes_bound(sentence, cell_for(sentence, left, word), bound, sense->direction);
    if (!left || !right)
        return is_extreme(sentence, word, sense);
    Reference a = cell_for(sentence, left, word);
    Reference b = cell_for(sentence, right, word);
    if (left->is_label || right->is_label)
        a.column = b.column = subject_measure(sentence, word);
    return cells_compare(sentence, a, b, sense->direction);
}

/* "A, followed by B and C": each comes straight after the last, from one end or the other. */
static bool is_next(Sentence *sentence, const Piece *word, const Sense *sense)
{
    (void)sense;
    const Layout *layout = sentence->layout;
    const Piece *left = subject_next(sentence, word, -1);
    if (!left || layout->shape.result->truncated)
        return false;
    size_t column = subject_measure(sentence, word);
    int direction = sentence_clause_has(sentence, word, "lowest least fewest smallest") ? -1 : 1;
    size_t last = subject_row(sentence, left);
    size_t start = rank_of(layout, last, column, direction);
    size_t count = 0;
    for (const Piece *piece = word;
         start != SIZE_MAX && (piece = subject_next(sentence, piece, 1));) {
        size_t row = subject_row(sentence, piece);
        if (row == last || (piece->fact && piece->fact->rows.count > 1))
            continue;
        size_t rank = rank_of(layout, row, column, direction);
        if (rank < start || rank > start + ++count)
            return false;
        sentence_cite(sentence, (Reference){.row = row, .column = column});
        last = row;
    }
    return count > 0;
}

/* Whether the labels of the word's clause leave room for it to be about this span of time. */
static bool is_about(const Sentence *sentence, const Piece *word, const Fact *fact)
{
    const Layout *layout = sentence->layout;
    VEC_EACH (column, layout->grouping) {
        const Piece *label = sentence_label_for(sentence, word, column);
        if (!label || !layout_same(layout, label->row, fact->rows.items[1], column))
            return false;
    }
    const Piece *period = sentence_label_for(sentence, word, layout->period);
    if (!period || period->clause != word->clause)
        return fact->kind == FACT_TREND;
    return fact->kind == FACT_CHANGE &&
           layout_same(layout, period->row, fact->rows.items[1], layout->period);
}

/* The query may have worked a change out itself. */
static bool holds_changes(const Sentence *sentence, size_t column)
{
    return text_has_word(sentence->vocabulary->arena,
                         sentence->layout->shape.result->columns.items[column].name,
                         "change growth delta increase difference diff");
}

/* For a clause that gives neither the change nor both of its ends. */
static bool facts_show_movement(Sentence *sentence, const Piece *word, int direction)
{
    size_t column = subject_measure(sentence, word);
    VEC_EACH (fact, sentence->vocabulary->facts->list) {
        if (!fact_type(fact->kind)->is_movement || fact->column != column ||
            !is_about(sentence, word, fact))
            continue;
        sentence_cite(sentence, (Reference){.fact = fact});
        return fact->direction == direction && (direction || fact->kind != FACT_TREND);
    }
    const Piece *subject = subject_of(sentence, word);
    size_t row = subject ? subject_row(sentence, subject) : NO_ROW;
    const Layout *layout = sentence->layout;
    return row != NO_ROW && layout->states[row] != ROW_UNFINISHED &&
           value_is_number(layout_cell(layout, row, column)) && holds_changes(sentence, column) &&
           number_sign(layout_cell(layout, row, column)) == direction;
}

static bool cells_show_movement(Sentence *sentence, const Piece *word, const Piece *from,
                                const Piece *to, int direction)
{
    const Layout *layout = sentence->layout;
    bool ends_first = sentence_has_at(sentence, to, -1, "from since");
    Reference a = cell_for(sentence, ends_first ? to : from, word);
    Reference b = cell_for(sentence, ends_first ? from : to, word);
    if (a.row == NO_ROW || b.row == NO_ROW)
        return false;
    bool is_in_order = a.row == b.row || (layout->has_period && a.column == b.column &&
                                          layout->steps[a.row] < layout->steps[b.row] &&
                                          layout_agree(layout, a.row, b.row, &layout->grouping));
    return is_in_order && cells_compare(sentence, b, a, direction);
}

static bool is_movement(Sentence *sentence, const Piece *word, const Sense *sense)
{
    const Layout *layout = sentence->layout;
    const Piece *cells[2] = {0};
    const Piece *periods[2] = {0};
    bool quotes_change = false;
    /* No fact says that every step went one way. */
    if (sentence_clause_has(sentence, word, "every throughout"))
        return false;
    VEC_EACH (piece, sentence->each) {
        if (piece->clause != word->clause)
            continue;
        if (piece->fact && fact_type(piece->fact->kind)->is_movement) {
            if (piece->fact->direction != sense->direction)
                return false;
            quotes_change = true;
        } else if (piece->is_number && subject_is_pointer(piece)) {
            cells[cells[0] != NULL] = piece;
        } else if (piece->is_label && layout->has_period && piece->column == layout->period) {
            periods[periods[0] && periods[0]->row != piece->row] = piece;
        }
    }
    const Piece **ends = cells[1] ? cells : periods;
    if (ends[1] && !(quotes_change && ends == periods))
        return cells_show_movement(sentence, word, ends[0], ends[1], sense->direction);
    return quotes_change || facts_show_movement(sentence, word, sense->direction);
}

static const Sense SENSES[] = {
    {is_extreme, 1,
     "highest largest biggest greatest most top tops topped best lead leads leading led leader "
     "peak "
     "peaks peaked maximum strongest longest busiest dominates dominated dominant high"},
    {is_extreme, -1,
     "lowest smallest least fewest bottom worst minimum weakest shortest cheapest quietest trough "
     "low"},
    {is_movement, 1,
     "rose rise rises rising risen grew grow grows growing grown growth increase increases "
     "increased increasing climb climbs climbed climbing up upward upwards gain gains gained jump "
     "jumps jumped surge surged soared spike spiked improved improving rebounded recovered uptick"},
    {is_movement, -1,
     "fell fall falls falling fallen drop drops dropped dropping decline declines declined "
     "declining decrease decreases decreased decreasing down downward downwards dip dips dipped "
     "shrank shrunk shrinking slid slipped slumped plunged plummeted sank tumbled collapsed "
     "reduced reduction worsened downturn"},
    {is_movement, 0, "unchanged flat stable steady constant"},
    {is_comparison, 1,
     "more higher greater larger bigger busier better above ahead exceeds exceeded exceeding "
     "outsold "
     "outsells outperformed outperforms surpassed surpasses beat beats"},
    {is_comparison, -1,
     "less lower fewer smaller quieter worse below behind trails trailed lags lagged"},
    {is_comparison, 0, "equal equals tied ties matches matched same identical"},
    {is_next, 0, "followed"},
    {is_outlier, 0, "outlier outliers unusual unusually anomaly anomalous exceptional"},
    {never_holds, 0, "bulk mostly mainly largely predominantly lion sliver fraction"},
    /* No fact bears these out. */
    {was_asked, 0, "steadily consistently continuously always record because caused runner"},
};

/* Whether the word is part of a turn of phrase that compares nothing. */
static bool is_idiom(const Sentence *sentence, const Piece *word)
{
    if (text_in_words(word->word, "least most"))
        return sentence_has_at(sentence, word, -1, "at") ||
               sentence_has_at(sentence, word, 1, "recent recently");
    return text_equal(word->word, "up") &&
           sentence_has_at(sentence, word, -1,
                           "add adds added make makes made making sum sums signed");
}

static const Sense *listed_sense(const Sentence *sentence, const Piece *piece)
{
    const char *word = piece->word;
    if (text_in_words(word, "first last") &&
        sentence_has_at(sentence, piece, -1, "rank ranks ranked comes came is was placed"))
        word = text_equal(word, "first") ? "highest" : "lowest";
    for (const Sense *sense = SENSES; sense < SENSES + G_N_ELEMENTS(SENSES); sense++)
        if (text_in_words(word, sense->words))
            return sense;
    return NULL;
}

/* Lists of words that compare are never complete. What follows knows a comparison by its form, and
 * lists only the words that are harmless, so that a gap in a list drops a true sentence. */

static bool is_plain_word(const Piece *piece)
{
    return piece->kind == PIECE_WORD && !piece->is_label && !piece->is_heading;
}

static bool has_superlative_form(const Piece *word)
{
    return g_str_has_suffix(word->word, "est") &&
           !text_in_words(word->word,
                          "latest earliest interest request guest test rest west "
                          "midwest northwest southwest forest harvest contest invest suggest");
}

static bool has_comparative_form(const Sentence *sentence, const Piece *word)
{
    bool is_adjective = sentence_has_at(sentence, word, -1,
                                        "is are was were been got gets became looks seems much "
                                        "far even slightly somewhat") ||
                        sentence_has_at(sentence, word, 1, "day week month quarter year period");
    return is_adjective && g_str_has_suffix(word->word, "er") &&
           !text_in_words(word->word, "per over under after other another either together earlier "
                                      "later order customer user number");
}

/* "The most affordable" may be the lowest, while "the most visits" is the highest. */
static bool grades_an_adjective(const Sentence *sentence, const Piece *word)
{
    const Piece *next = word + 1;
    if (!text_in_words(word->word, "most least more less") ||
        next == sentence->pieces.items + sentence->pieces.count || !is_plain_word(next))
        return false;
    bool is_plural = g_str_has_suffix(next->word, "s") && !g_str_has_suffix(next->word, "ous") &&
                     !g_str_has_suffix(next->word, "less");
    return !is_plural && !vocabulary_asked(sentence->vocabulary, next->word) &&
           !text_in_words(next->word,
                          "than of in at on with for and but overall revenue money profit "
                          "popular common frequent frequently often active expensive");
}

static bool claims_the_whole(const Sentence *sentence, const Piece *word)
{
    if (!text_in_words(word->word, "all everything entire whole"))
        return false;
    const Piece *subject = subject_next(sentence, word, -1);
    return sentence_has_at(sentence, word, -1, "nearly almost virtually practically essentially") ||
           (subject && subject->is_label && subject->phrase == word->phrase &&
            sentence->layout->measures.count &&
            !sentence_has_at(sentence, word, -1, "over across of among in than"));
}

static bool lacks_its_comparative(const Sentence *sentence, const Piece *word)
{
    if (text_equal(word->word, "as"))
        return sentence_has_at(sentence, word, 1, "many much few little") ||
               (sentence_has_at(sentence, word, 2, "as") &&
                !sentence_has_at(sentence, word, 1, "well"));
    if (!text_equal(word->word, "than") || sentence_has_at(sentence, word, -1, "rather other"))
        return false;
    for (const Piece *piece = word; piece > sentence->pieces.items;) {
        piece--;
        const Sense *sense = listed_sense(sentence, piece);
        if (sense || piece->phrase + 1 != word->phrase)
            return !sense || sense->holds != is_comparison;
    }
    return true;
}

/* Verbs that give a value, and say nothing of its direction. */
static const char NEUTRAL_VERBS[] =
    "come comes came amount amounts amounted sum sums summed total totals totaled totalled range "
    "ranges ranged ranging vary varies varied varying compared followed recorded reached finished "
    "listed included covered trended";

static const Piece *before_hedges(const Sentence *sentence, const Piece *number)
{
    while (sentence_has_at(sentence, number, -1,
                           "about around roughly approximately nearly almost "
                           "just only some another over"))
        number--;
    return number;
}

/* The verb of "eased in June to 27", given the number; NULL if it follows no such preposition. */
static const Piece *verb_leading_to(const Sentence *sentence, const Piece *number)
{
    const Piece *piece = before_hedges(sentence, number);
    if (!sentence_has_at(sentence, piece, -1, "to by from"))
        return NULL;
    while (--piece > sentence->pieces.items) {
        bool is_unit = piece[-1].is_number && !g_str_has_suffix(piece->word, "ed");
        if (is_plain_word(piece) && !is_unit && !g_str_has_suffix(piece->word, "ly") &&
            !text_in_words(piece->word, "to by from in on at for the"))
            return piece;
    }
    return is_plain_word(piece) && !text_equal(piece->word, "from") ? piece : NULL;
}

/* "Eased to 27" or, of a period and with no number at all, "eased in June". */
static bool may_be_movement(const Sentence *sentence, const Piece *word)
{
    bool has_number = false;
    if (text_in_words(word->word, NEUTRAL_VERBS))
        return false;
    VEC_EACH (number, sentence->each) {
        if (number->is_number && verb_leading_to(sentence, number) == word)
            return true;
        has_number |= number->is_number && number->clause == word->clause;
    }
    return sentence->layout->has_period && sentence->layout->measures.count && !has_number &&
           g_str_has_suffix(word->word, "ed");
}

static const Sense *sense_of(const Sentence *sentence, const Piece *piece)
{
    static const Sense majority = {is_majority, 1, ""};
    static const Sense unknown_rank = {restates_question, 0, ""};
    static const Sense unknown = {never_holds, 0, ""};
    if (piece->kind != PIECE_WORD || is_idiom(sentence, piece))
        return NULL;
    const Sense *sense = listed_sense(sentence, piece);
    if (piece->is_heading)
        return sense && sense->holds == is_extreme ? sense : NULL;
    if (grades_an_adjective(sentence, piece))
        return &unknown;
    if (text_equal(piece->word, "most") && !sentence_has_at(sentence, piece, -1, "the its their s"))
        return &majority;
    if (sense || piece->is_label)
        return sense;
    if (has_superlative_form(piece) || has_comparative_form(sentence, piece))
        return &unknown_rank;
    return claims_the_whole(sentence, piece) || lacks_its_comparative(sentence, piece) ||
                   may_be_movement(sentence, piece)
               ? &unknown
               : NULL;
}

static bool speaks_of_difference(const Sentence *sentence, const Piece *word)
{
    const Sense *sense = sense_of(sentence, word);
    return (sense && sense->direction &&
            (sense->holds == is_comparison || sense->holds == is_movement)) ||
           (is_plain_word(word) &&
            text_in_words(word->word, "extra additional further short change"));
}

/* "267 more", "267 visits ahead"; but "267 orders above 100" counts what passes a bound. */
static bool precedes_difference(const Sentence *sentence, const Piece *number)
{
    const Piece *end = sentence->pieces.items + sentence->pieces.count;
    bool may_have_unit = sentence->layout->shape.result->rows.count > 1;
    for (const Piece *word = number + 1; word < end && word->clause == number->clause; word++) {
        if (speaks_of_difference(sentence, word))
            return word == number + 1 || (may_have_unit && !bound_after(sentence, word));
        if (!word->is_heading && !text_equal(word->word, "%") &&
            !(word == number + 1 && is_plain_word(word)))
            break;
    }
    return false;
}

/* "By 267", "up 267", "a gap of 267", "the difference is 267". */
static bool follows_difference(const Sentence *sentence, const Piece *number)
{
    const Piece *piece = before_hedges(sentence, number);
    if (sentence_has_at(sentence, piece, -1, "by"))
        return !sentence_has_at(sentence, piece, -2, "followed");
    if (sentence_has_at(sentence, piece, -1, "of is was"))
        piece--;
    if (piece == sentence->pieces.items)
        return false;
    const Sense *sense = sense_of(sentence, piece - 1);
    return (is_plain_word(piece - 1) && text_in_words(piece[-1].word, "lead margin")) ||
           (speaks_of_difference(sentence, piece - 1) && !(sense && sense->holds == is_comparison));
}

static bool gives_level_as_difference(const Sentence *sentence, const Piece *number)
{
    bool is_change = (number->fact && fact_type(number->fact->kind)->is_movement) ||
                     holds_changes(sentence, number->column);
    return !is_change &&
           (precedes_difference(sentence, number) || follows_difference(sentence, number) ||
            sentence_clause_has(sentence, number, "difference gap"));
}

/* A change is filled in without its sign, so a word has to carry that. */
static bool has_direction(const Sentence *sentence, const Piece *change)
{
    VEC_EACH (word, sentence->each) {
        const Sense *sense = word->clause == change->clause ? sense_of(sentence, word) : NULL;
        if (sense && sense->holds == is_movement)
            return true;
    }
    return false;
}

const char *claim_comparison_fault(Sentence *sentence)
{
    VEC_EACH (piece, sentence->each) {
        if (piece->fact && fact_type(piece->fact->kind)->is_movement &&
            !has_direction(sentence, piece))
            return "gives a change without its direction";
        if (piece->is_number && gives_level_as_difference(sentence, piece))
            return "gives as a difference a number that the facts do not bear out as one";
        const Sense *sense = sense_of(sentence, piece);
        if (sense && (sentence_clause_has(sentence, piece, "not no never neither nor t without") ||
                      !sense->holds(sentence, piece, sense)))
            return "makes a comparison that the facts do not bear out";
    }
    return NULL;
}
