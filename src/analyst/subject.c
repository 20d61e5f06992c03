#include "analyst/subject.h"

#include <stdlib.h>

size_t subject_measure(const Sentence *sentence, const Piece *word)
{
    const Layout *layout = sentence->layout;
    size_t column = layout->measures.count ? layout->measures.items[0] : 0;
    size_t nearest = SIZE_MAX;
    VEC_EACH (piece, sentence->each) {
        if (!(piece->is_heading || piece->is_number) ||
            (piece->fact && piece->fact->kind == FACT_ROW_COUNT) ||
            layout->shape.columns[piece->column].role != COLUMN_MEASURE)
            continue;
        size_t tier = (piece->clause != word->clause ? 2U : 0U) + piece->is_number;
        size_t distance = tier * sentence->pieces.count + (size_t)labs(piece - word);
        if (distance < nearest) {
            column = piece->column;
            nearest = distance;
        }
    }
    return column;
}

bool subject_is_pointer(const Piece *piece)
{
    return piece->is_label || (piece->is_number && (!piece->fact || piece->fact->rows.count));
}

size_t subject_row(const Sentence *sentence, const Piece *piece)
{
    const Layout *layout = sentence->layout;
    if (piece->is_number || layout->naming.count == 0 || layout->shape.result->rows.count == 1 ||
        (layout->naming.count == 1 && layout->naming.items[0] == piece->column))
        return piece->row;
    for (size_t row = 0; row < layout->shape.result->rows.count; row++) {
        bool fits = layout_same(layout, row, piece->row, piece->column);
        VEC_EACH (column, layout->naming) {
            const Piece *label = fits ? sentence_label_for(sentence, piece, column) : NULL;
            fits = label && layout_same(layout, row, label->row, column);
        }
        if (fits)
            return row;
    }
    return NO_ROW;
}

const Piece *subject_next(const Sentence *sentence, const Piece *from, int step)
{
    for (size_t at = (size_t)(from - sentence->pieces.items + step); at < sentence->pieces.count;
         at += (size_t)step)
        if (subject_is_pointer(&sentence->pieces.items[at]))
            return &sentence->pieces.items[at];
    return NULL;
}

const Piece *subject_of(const Sentence *sentence, const Piece *word)
{
    const Piece *before = subject_next(sentence, word, -1);
    const Piece *after = subject_next(sentence, word, 1);
    if (!before || !after)
        return before ? before : after;
    if (before->phrase == word->phrase || after->phrase == word->phrase)
        return before->phrase == word->phrase ? before : after;
    return before->clause == word->clause || after->clause != word->clause ? before : after;
}

IndexList subject_rows(const Sentence *sentence, const Piece *word)
{
    IndexList rows = {0};
    const Piece *subject = subject_of(sentence, word);
    if (!subject)
        return rows;
    int before = 0;
    int after = 0;
    while (
        subject + before > sentence->pieces.items &&
        (subject[before - 1].is_label || sentence_has_at(sentence, subject, before - 1, ", and /")))
        before--;
    while (
        subject + after + 1 < sentence->pieces.items + sentence->pieces.count &&
        (subject[after + 1].is_label || sentence_has_at(sentence, subject, after + 1, ", and /")))
        after++;
    VEC_EACH (piece, sentence->each) {
        bool is_listed = piece >= subject + before && piece <= subject + after &&
                         piece->clause == subject->clause;
        if (!subject_is_pointer(piece) || !(is_listed || piece->phrase == word->phrase))
            continue;
        size_t row = subject_row(sentence, piece);
        bool is_new = true;
        VEC_EACH (known, rows)
            is_new &= known != row;
        if (is_new)
            VEC_PUSH(sentence->vocabulary->arena, &rows, row);
    }
    return rows;
}
