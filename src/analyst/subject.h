/* What a word such as "highest" or "rose" is said of: which rows, and which measure. */
#pragma once

#include "analyst/sentence.h"

#define NO_ROW SIZE_MAX

/* The measure that a word is about: the nearest that its clause names, or else quotes. */
size_t subject_measure(const Sentence *sentence, const Piece *word);

/* Whether the piece is a label, or a number that belongs to rows. */
bool subject_is_pointer(const Piece *piece);

/* The row that a label or a number stands for, given the other labels around it; or NO_ROW. */
size_t subject_row(const Sentence *sentence, const Piece *piece);

/* The nearest piece before (-1) or after (1) that points at a row, or NULL. */
const Piece *subject_next(const Sentence *sentence, const Piece *from, int step);

/* The piece that a word is said of, or NULL. */
const Piece *subject_of(const Sentence *sentence, const Piece *word);

/* The rows that a word is said of: its subject's, and those listed with it or in its phrase. */
IndexList subject_rows(const Sentence *sentence, const Piece *word);
