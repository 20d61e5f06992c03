/* A sentence that a model wrote, taken apart so that what it says can be checked. */
#pragma once

#include "analyst/explain.h"

typedef enum { PIECE_WORD, PIECE_MARK, PIECE_REFERENCE } PieceKind;

typedef struct {
    PieceKind kind;
    const char *text; /* as written */
    const char *word; /* the same in lower case */
    bool after_space;
    /* Pieces of one phrase belong together: "{r1c1} sold {r1c2}". A clause has one or more. */
    unsigned phrase, clause;

    bool is_label;   /* names `row` by `column`, as a reference or in the model's own letters */
    bool is_number;  /* a measure's cell, or a fact */
    bool is_heading; /* part of the name of `column` */
    size_t row, column;
    const Fact *fact;
} Piece;

/* What the sentences about one result are read against. */
typedef struct {
    Arena *arena;
    const Facts *facts;
    GHashTable *asked; /* the words of the question */
    GHashTable *names; /* from the words of a label or a heading to the Piece that they make */
} Vocabulary;

typedef struct {
    const Vocabulary *vocabulary;
    const Layout *layout;
    VEC(Piece) pieces;
    VEC(const Piece *) each; /* points at them, for loops that look at a piece's neighbours */
    Evidence evidence;
} Sentence;

Vocabulary vocabulary_new(Arena *arena, const Facts *facts, const char *question);

/* Whether the question has any of the space-separated lowercase `words`. */
bool vocabulary_asked(const Vocabulary *vocabulary, const char *words);

/* `text` must not be empty. A reference to nothing is read as marks and words. */
Sentence sentence_read(const Vocabulary *vocabulary, const char *text);

/* Whether the piece `offset` places from `piece` exists and is one of the `words`. */
bool sentence_has_at(const Sentence *sentence, const Piece *piece, int offset, const char *words);

/* Whether one of the `words` is in the clause of `piece`, other than as a column's name. */
bool sentence_clause_has(const Sentence *sentence, const Piece *piece, const char *words);

/* The label from `column` that a reader would take `piece` to be about: the nearest in its phrase,
 * or else the last before it, or else the next. NULL if the sentence has none. */
const Piece *sentence_label_for(const Sentence *sentence, const Piece *piece, size_t column);

/* Adds to the evidence what it does not yet hold. */
void sentence_cite(Sentence *sentence, Reference reference);
