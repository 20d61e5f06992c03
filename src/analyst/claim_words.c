/* Which words rank, compare or tell of change, and in what sense. */
#include "analyst/claim_internal.h"

#include "analyst/subject.h"
#include "base/text.h"

static const Sense SENSES[] = {
    {SENSE_EXTREME, 1,
     "highest largest biggest greatest most top tops topped best lead leads leading led leader "
     "peak "
     "peaks peaked maximum strongest longest busiest dominates dominated dominant high"},
    {SENSE_EXTREME, -1,
     "lowest smallest least fewest bottom worst minimum weakest shortest cheapest quietest trough "
     "low"},
    {SENSE_MOVEMENT, 1,
     "rose rise rises rising risen grew grow grows growing grown growth increase increases "
     "increased increasing climb climbs climbed climbing up upward upwards gain gains gained jump "
     "jumps jumped surge surged soared spike spiked improved improving rebounded recovered uptick"},
    {SENSE_MOVEMENT, -1,
     "fell fall falls falling fallen drop drops dropped dropping decline declines declined "
     "declining decrease decreases decreased decreasing down downward downwards dip dips dipped "
     "shrank shrunk shrinking slid slipped slumped plunged plummeted sank tumbled collapsed "
     "reduced reduction worsened downturn"},
    {SENSE_MOVEMENT, 0, "unchanged flat stable steady constant"},
    {SENSE_COMPARISON, 1,
     "more higher greater larger bigger busier better above ahead exceeds exceeded exceeding "
     "outsold "
     "outsells outperformed outperforms surpassed surpasses beat beats"},
    {SENSE_COMPARISON, -1,
     "less lower fewer smaller quieter worse below behind trails trailed lags lagged"},
    {SENSE_COMPARISON, 0, "equal equals tied ties matches matched same identical"},
    {SENSE_NEXT, 0, "followed"},
    {SENSE_OUTLIER, 0, "outlier outliers unusual unusually anomaly anomalous exceptional"},
    {SENSE_UNFOUNDED, 0, "bulk mostly mainly largely predominantly lion sliver fraction"},
    /* No fact bears these out. */
    {SENSE_ASKED, 0, "steadily consistently continuously always record because caused runner"},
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

bool claim_is_plain_word(const Piece *piece)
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
        next == sentence->pieces.items + sentence->pieces.count || !claim_is_plain_word(next))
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
            return !sense || sense->kind != SENSE_COMPARISON;
    }
    return true;
}

/* Verbs that give a value, and say nothing of its direction. */
static const char NEUTRAL_VERBS[] =
    "come comes came amount amounts amounted sum sums summed total totals totaled totalled range "
    "ranges ranged ranging vary varies varied varying compared followed recorded reached finished "
    "listed included covered trended";

const Piece *claim_before_hedges(const Sentence *sentence, const Piece *number)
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
    const Piece *piece = claim_before_hedges(sentence, number);
    if (!sentence_has_at(sentence, piece, -1, "to by from"))
        return NULL;
    while (--piece > sentence->pieces.items) {
        bool is_unit = piece[-1].is_number && !g_str_has_suffix(piece->word, "ed");
        if (claim_is_plain_word(piece) && !is_unit && !g_str_has_suffix(piece->word, "ly") &&
            !text_in_words(piece->word, "to by from in on at for the"))
            return piece;
    }
    return claim_is_plain_word(piece) && !text_equal(piece->word, "from") ? piece : NULL;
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

const Sense *claim_sense_of(const Sentence *sentence, const Piece *piece)
{
    static const Sense majority = {SENSE_MAJORITY, 1, ""};
    static const Sense unknown_rank = {SENSE_RESTATEMENT, 0, ""};
    static const Sense unknown = {SENSE_UNFOUNDED, 0, ""};
    if (piece->kind != PIECE_WORD || is_idiom(sentence, piece))
        return NULL;
    const Sense *sense = listed_sense(sentence, piece);
    if (piece->is_heading)
        return sense && sense->kind == SENSE_EXTREME ? sense : NULL;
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
