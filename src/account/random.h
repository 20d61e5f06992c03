/* Values that cannot be guessed, in lowercase hexadecimal. */
#pragma once

#include "base/arena.h"

/* Readies libsodium. Any thread may call it, any number of times. */
void random_prepare(void);

/* A name for something, which will not come up again. */
const char *random_id(Arena *arena);

/* 256 bits: so many that a plain digest is a safe way to keep it. Its prefix lets a scanner
 * recognize one that has leaked. */
const char *random_secret(Arena *arena);
