#include "analyst/grade.h"

#include "base/text.h"

/* The scores rank the error rates in docs/benchmarks.md. They are not probabilities. */
static const struct {
    int score;
    bool is_checked;
    const char *reason;
} SUPPORTS[] = {
    [SUPPORT_APPROVED] = {100, true, "a person approved this query for this question"},
    [SUPPORT_COMPILED] = {100, true, "it was compiled from your definitions, with no model"},
    [SUPPORT_REQUESTED] = {95, true, "it was compiled from your definitions, as a model requested"},
    [SUPPORT_WRITTEN] = {90, true, "you wrote the query, and it was checked for known faults"},
    [SUPPORT_CHOSEN] = {85, true, "you chose this reading"},
    [SUPPORT_TWO_MODELS] = {95, true, "two paths agreed, with different models"},
    [SUPPORT_ONE_MODEL] = {88, true, "two paths agreed, but both used the same model"},
    [SUPPORT_SINGLE_PATH] = {72, false, "only one path was tried"},
    [SUPPORT_NO_SECOND] = {72, false, "the second path could not run"},
    [SUPPORT_UNCOMPARED] = {72, false, "the two paths' results were too large to compare"},
    [SUPPORT_PARTLY_COMPARED] = {72, false, "the two paths agreed, but only one had every figure"},
    [SUPPORT_CONTESTED] = {55, false, "only one of the two paths found a query"},
};

enum { ERROR_COST = 60, WARNING_COST = 40, DOUBT_COST = 10, NOTE_COST = 5, REPAIR_COST = 5 };

static int cost_of(const Finding *finding)
{
    /* These are often meant. The other warnings have proved right far more often than not. */
    bool is_only_a_doubt =
        finding->is_unfinished ||
        text_in_words(finding->check, "empty_result fan_out integer_division grouped_by_name");
    if (finding->severity == SEVERITY_ERROR)
        return ERROR_COST;
    return is_only_a_doubt                         ? DOUBT_COST
           : finding->severity == SEVERITY_WARNING ? WARNING_COST
                                                   : NOTE_COST;
}

void grade_answer(Answer *answer, Arena *arena, Support support, unsigned repairs)
{
    int score = SUPPORTS[support].score;
    bool is_checked = SUPPORTS[support].is_checked;
    StringList charged = {0};
    VEC_PUSH(arena, &answer->reasons, SUPPORTS[support].reason);
    VEC_EACH (finding, answer->findings) {
        is_checked &= finding.severity == SEVERITY_NOTE;
        if (text_list_has(&charged, finding.check))
            continue;
        score -= cost_of(&finding);
        VEC_PUSH(arena, &charged, finding.check);
        VEC_PUSH(arena, &answer->reasons, finding.message);
    }
    score -= REPAIR_COST * (int)repairs;
    if (repairs)
        VEC_PUSH(arena, &answer->reasons,
                 arena_printf(arena, "the query needed %s", text_count(arena, repairs, "repair")));
    Grade best = support <= SUPPORT_COMPILED      ? GRADE_VERIFIED
                 : answer->route == ROUTE_METRICS ? GRADE_GROUNDED
                                                  : GRADE_CHECKED;
    answer->grade = is_checked ? best : GRADE_UNCHECKED;
    answer->confidence = MAX(score, 0);
}

bool grade_permits_rows(const Answer *answer, const Policy *policy, Arena *arena, Error *error)
{
    const Finding *fault = findings_first(&answer->findings, SEVERITY_ERROR);
    if (policy->accept_findings)
        return true;
    if (fault) {
        error_set(error, ERROR_FINDING, "the query would give a wrong answer: %s", fault->message);
        return error_hint(error, "%s", fault->hint);
    }
    if (answer->confidence >= policy->min_confidence)
        return true;
    error_set(error, ERROR_UNCERTAIN, "confidence is %d, under the least of %d: %s",
              answer->confidence, policy->min_confidence, text_join(arena, &answer->reasons, "; "));
    return error_hint(error,
                      "Ask more precisely, or use a stronger model. To see the rows anyway, pass "
                      "--min-confidence %d.",
                      answer->confidence);
}
