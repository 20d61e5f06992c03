/* Arithmetic on the numbers of a result. Integers and decimals of any length stay exact; a float
 * among them makes the outcome a float. Every number given must be finite. */
#pragma once

#include "catalog/result.h"

/* The sum of a column over the listed rows. */
Value number_sum(Arena *arena, const ResultSet *result, size_t column, const IndexList *rows);

Value number_difference(Arena *arena, const Value *a, const Value *b);

/* -1, 0 or 1, as `a` is less than, equal to or greater than `b`. */
int number_compare(const Value *a, const Value *b);
int number_sign(const Value *number);

Value number_of_count(Arena *arena, size_t count);

/* A float, without the last digits, in which the noise of arithmetic collects. */
Value number_of_double(Arena *arena, double number);

/* For a sentence: thousands are grouped, and a long fraction is rounded. */
const char *number_show(Arena *arena, const Value *number);
