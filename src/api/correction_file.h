/* Corrections as the text of a semantic model. */
#pragma once

#include "analyst/corrections.h"

/* Each becomes an example, under a comment with its author and date. `connection` may be NULL. */
const char *correction_file(Arena *arena, const char *connection, const Corrections *corrections);
