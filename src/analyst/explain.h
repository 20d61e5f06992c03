/* What an answer says about its rows: facts, and a summary whose every value is ours.
 *
 *   explain.c          the model call, and what is kept of its reply
 *   summary_prompt.c   what the model is shown
 *   sentence.c         a sentence as words, labels and numbers
 *   claim.c            whether its numbers are ours, and beside their own labels
 *   subject.c          what a word in it is said of
 *   claim_words.c      which words compare, as "highest" and "rose" do
 *   claim_compare.c    whether those are true
 *   claim_difference.c whether a number is passed off as a difference */
#pragma once

#include "analyst/answer.h"
#include "insight/reference.h"

typedef VEC(Reference) Evidence;

/* One sentence of the summary. Offsets count characters of the summary; ends are exclusive. */
typedef struct {
    const char *text;
    size_t start, end;
    Fillings values;
    Evidence evidence; /* the cells and facts that it quotes, or that bear out its words */
} Claim;

typedef struct Explanation {
    const Facts *facts;
    VEC(const Fact *) listed; /* those that the answer gives */
    bool every_fact;
    const char *summary; /* NULL when there is none */
    VEC(Claim) claims;
} Explanation;

/* Sets the explanation of an answer that has rows; any other is left as it is. With `llm`, makes
 * one call for a summary and adds it to the receipt. If no summary comes of that, the answer gets
 * a note that says why. It lists every fact, or only the headlines and those that claims cite.
 * Everything lives in the request's arena, and borrows `answer->result`, which must stay put. */
void analyst_explain(Answer *answer, const Request *request, Llm *llm, bool every_fact);
