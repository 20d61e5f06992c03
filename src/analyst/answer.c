#include "analyst/answer.h"

void answer_fail(Answer *answer, const Error *error)
{
    answer->error = *error;
    answer->status =
        error_exit_status(error->code) == EXIT_REFUSED ? STATUS_REFUSED : STATUS_FAILED;
    answer->result = (ResultSet){0};
    answer->grade = GRADE_UNCHECKED;
    answer->explanation = NULL;
    answer->chart = NULL;
}

void answer_add_note(Answer *answer, Arena *arena, const char *check, const Error *reason)
{
    VEC_PUSH(arena, &answer->findings,
             (Finding){.check = check,
                       .severity = SEVERITY_NOTE,
                       .message = arena_strdup(arena, reason->message),
                       .hint = arena_strdup(arena, reason->hint)});
}

StringList answer_assumptions(Arena *arena, const Answer *answer)
{
    StringList all = {0};
    VEC_EACH (assumption, answer->assumptions)
        VEC_PUSH(arena, &all, assumption);
    for (size_t i = 0; answer->compiled && i < answer->compiled->remarks.count; i++)
        VEC_PUSH(arena, &all, answer->compiled->remarks.items[i]);
    return all;
}

ExitStatus answer_exit_status(const Answer *answer)
{
    return answer->status == STATUS_CLARIFY ? EXIT_REFUSED : error_exit_status(answer->error.code);
}

const char *answer_status_name(AnswerStatus status)
{
    static const char *const names[] = {[STATUS_FAILED] = "failed",
                                        [STATUS_REFUSED] = "refused",
                                        [STATUS_CLARIFY] = "clarify",
                                        [STATUS_ANSWERED] = "answered",
                                        [STATUS_VALID] = "valid"};
    return names[status];
}

const char *answer_grade_name(Grade grade)
{
    static const char *const names[] = {[GRADE_UNCHECKED] = "unchecked",
                                        [GRADE_CHECKED] = "checked",
                                        [GRADE_GROUNDED] = "grounded",
                                        [GRADE_VERIFIED] = "verified"};
    return names[grade];
}

const char *answer_route_name(Route route)
{
    static const char *const names[] = {[ROUTE_SQL] = "sql",
                                        [ROUTE_METRICS] = "metrics",
                                        [ROUTE_GLOSSARY] = "glossary",
                                        [ROUTE_APPROVED] = "approved"};
    return names[route];
}
