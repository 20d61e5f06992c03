/* What the files that judge comparisons share. explain.h maps them. */
#pragma once

#include "analyst/sentence.h"

typedef enum {
    SENSE_EXTREME,
    SENSE_MOVEMENT,
    SENSE_COMPARISON,
    SENSE_NEXT,
    SENSE_OUTLIER,
    SENSE_MAJORITY,
    SENSE_RESTATEMENT, /* a rank of unknown direction, which can only repeat the question's */
    SENSE_ASKED,       /* allowed only if the question has the word */
    SENSE_UNFOUNDED,
} SenseKind;

typedef struct {
    SenseKind kind;
    int direction;
    const char *words;
} Sense;

/* NULL for a piece that compares nothing. */
const Sense *claim_sense_of(const Sentence *sentence, const Piece *piece);

/* Whether it is a word, and neither a label nor a heading. */
bool claim_is_plain_word(const Piece *piece);

/* The first of the words such as "about" that lead up to a number, or else the number. */
const Piece *claim_before_hedges(const Sentence *sentence, const Piece *number);

/* The number after "more than" or "above", which must have come from the question; or NULL. */
const char *claim_bound_after(const Sentence *sentence, const Piece *word);

/* Whether the query has worked a change out itself, in that column. */
bool claim_holds_changes(const Sentence *sentence, size_t column);

bool claim_gives_level_as_difference(const Sentence *sentence, const Piece *number);
