/* Whether a sentence that a model wrote may reach the user. When in doubt, it may not. */
#pragma once

#include "analyst/sentence.h"

/* NULL if the sentence may be shown, and its evidence is then complete. Otherwise its fault, as the
 * words that follow "it", which hold nothing that the model wrote. */
const char *claim_fault(Sentence *sentence);

/* The part of that which judges words of rank, change and comparison. */
const char *claim_comparison_fault(Sentence *sentence);
