/* References to cells and facts, which stand in a sentence where a value will go.
 *
 * {r2c3} is the cell in the second row and third column; {f4} is the value of the fact f4. */
#pragma once

#include "insight/facts.h"

typedef struct {
    const Fact *fact;   /* NULL for a cell */
    size_t row, column; /* of a cell, from 0 */
} Reference;

/* Where a value was put, in characters; the end is exclusive. */
typedef struct {
    size_t start, end;
    Reference reference;
} Filling;

typedef VEC(Filling) Fillings;

const char *reference_to_cell(Arena *arena, size_t row, size_t column);

/* The length of the reference that `text` starts with; 0 if it is none, or refers to nothing. */
size_t reference_read(Reference *out, const Facts *facts, const char *text);

/* The value as a sentence gives it, on one line. */
const char *reference_show(Arena *arena, const Facts *facts, Reference reference);

/* A column's name as words for a sentence, short and without braces. */
const char *reference_column_name(Arena *arena, const Facts *facts, size_t column);

/* Appends `wording` to `out` with its references filled in, and says where unless `fillings` is
 * NULL. Values are not searched for further references. */
void reference_fill(GString *out, Fillings *fillings, Arena *arena, const Facts *facts,
                    const char *wording);
