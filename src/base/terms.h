/* The words of a question, as they are matched against names and values. */
#pragma once

#include "base/arena.h"

/* A word without its plural or verb ending. */
const char *terms_stem(Arena *arena, const char *word);

bool terms_is_filler(const char *word);

/* The distinct stems of the words in `text` that carry meaning. */
StringList terms_of(Arena *arena, const char *text);

/* Whether `phrase` stands in `text` as whole words, perhaps with a plural ending. Both are folded.
 */
bool terms_contain(const char *text, const char *phrase);

/* The whole number that a word is, in digits or in English up to twenty; otherwise -1. */
int64_t terms_number(const char *word);
