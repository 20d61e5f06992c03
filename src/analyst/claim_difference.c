/* Notices a level that is worded as a difference, as in "267 more". */
#include "analyst/claim_internal.h"

#include "base/text.h"

static bool speaks_of_difference(const Sentence *sentence, const Piece *word)
{
    const Sense *sense = claim_sense_of(sentence, word);
    return (sense && sense->direction &&
            (sense->kind == SENSE_COMPARISON || sense->kind == SENSE_MOVEMENT)) ||
           (claim_is_plain_word(word) &&
            text_in_words(word->word, "extra additional further short change"));
}

/* "267 more", "267 visits ahead"; but "267 orders above 100" counts what passes a bound. */
static bool precedes_difference(const Sentence *sentence, const Piece *number)
{
    const Piece *end = sentence->pieces.items + sentence->pieces.count;
    bool may_have_unit = sentence->layout->shape.result->rows.count > 1;
    for (const Piece *word = number + 1; word < end && word->clause == number->clause; word++) {
        if (speaks_of_difference(sentence, word))
            return word == number + 1 || (may_have_unit && !claim_bound_after(sentence, word));
        if (!word->is_heading && !text_equal(word->word, "%") &&
            !(word == number + 1 && claim_is_plain_word(word)))
            break;
    }
    return false;
}

/* "By 267", "up 267", "a gap of 267", "the difference is 267". */
static bool follows_difference(const Sentence *sentence, const Piece *number)
{
    const Piece *piece = claim_before_hedges(sentence, number);
    if (sentence_has_at(sentence, piece, -1, "by"))
        return !sentence_has_at(sentence, piece, -2, "followed");
    if (sentence_has_at(sentence, piece, -1, "of is was"))
        piece--;
    if (piece == sentence->pieces.items)
        return false;
    const Sense *sense = claim_sense_of(sentence, piece - 1);
    return (claim_is_plain_word(piece - 1) && text_in_words(piece[-1].word, "lead margin")) ||
           (speaks_of_difference(sentence, piece - 1) &&
            !(sense && sense->kind == SENSE_COMPARISON));
}

bool claim_gives_level_as_difference(const Sentence *sentence, const Piece *number)
{
    bool is_change = (number->fact && fact_type(number->fact->kind)->is_movement) ||
                     claim_holds_changes(sentence, number->column);
    return !is_change &&
           (precedes_difference(sentence, number) || follows_difference(sentence, number) ||
            sentence_clause_has(sentence, number, "difference gap"));
}
