/* Words of rank, change and comparison, held against the rows and the facts. */
#include "analyst/claim.h"

#include "analyst/claim_internal.h"
#include "analyst/subject.h"
#include "base/text.h"
#include "insight/number.h"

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

const char *claim_bound_after(const Sentence *sentence, const Piece *word)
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
    const char *bound = claim_bound_after(sentence, word);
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

bool claim_holds_changes(const Sentence *sentence, size_t column)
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
           value_is_number(layout_cell(layout, row, column)) &&
           claim_holds_changes(sentence, column) &&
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

static bool (*const HOLDS[])(Sentence *sentence, const Piece *word, const Sense *sense) = {
    [SENSE_EXTREME] = is_extreme,
    [SENSE_MOVEMENT] = is_movement,
    [SENSE_COMPARISON] = is_comparison,
    [SENSE_NEXT] = is_next,
    [SENSE_OUTLIER] = is_outlier,
    [SENSE_MAJORITY] = is_majority,
    [SENSE_RESTATEMENT] = restates_question,
    [SENSE_ASKED] = was_asked,
    [SENSE_UNFOUNDED] = never_holds,
};

/* A change is filled in without its sign, so a word has to carry that. */
static bool has_direction(const Sentence *sentence, const Piece *change)
{
    VEC_EACH (word, sentence->each) {
        const Sense *sense = word->clause == change->clause ? claim_sense_of(sentence, word) : NULL;
        if (sense && sense->kind == SENSE_MOVEMENT)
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
        if (piece->is_number && claim_gives_level_as_difference(sentence, piece))
            return "gives as a difference a number that the facts do not bear out as one";
        const Sense *sense = claim_sense_of(sentence, piece);
        if (sense && (sentence_clause_has(sentence, piece, "not no never neither nor t without") ||
                      !HOLDS[sense->kind](sentence, piece, sense)))
            return "makes a comparison that the facts do not bear out";
    }
    return NULL;
}
