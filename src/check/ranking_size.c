/* "The 3 dearest" answered by some other number of rows, from a query that has no 3 in it. */
#include "check/checker.h"

#include "base/terms.h"
#include "sql/walk.h"

static bool is_superlative(const char *word)
{
    return text_in_words(word, "most least best worst top") ||
           (strlen(word) > strlen("guest") && g_str_has_suffix(word, "est") &&
            !text_in_words(word, "interest request contest harvest forest invest"));
}

/* The N of "top N", "the first N" or "the N largest"; otherwise 0. */
static int64_t size_asked(const Checker *checker)
{
    StringList words = text_words(checker->arena, checker->question);
    for (size_t i = 1; i < words.count; i++) {
        const char *next = i + 1 < words.count ? words.items[i + 1] : "";
        bool is_a_span =
            text_in_words(next, "percent pct days weeks months quarters years hours minutes") ||
            strchr(checker->question, '%');
        bool ranks = text_in_words(words.items[i - 1], "top bottom") ||
                     (text_in_words(words.items[i - 1], "the our") && is_superlative(next));
        int64_t size = terms_number(words.items[i]);
        if (ranks && !is_a_span && size > 1 && size < 1000)
            return size;
    }
    return 0;
}

static SqlWalk stop_at_size(SqlExpr *expr, void *size)
{
    int64_t value = 0;
    /* As in "rank < 4". */
    return sql_integer_value(&value, expr) &&
                   (value == *(int64_t *)size || value - 1 == *(int64_t *)size)
               ? WALK_STOP
               : WALK_CONTINUE;
}

void check_ranking_size(Checker *checker, const ResultSet *result)
{
    int64_t size = checker->question ? size_asked(checker) : 0;
    if (size && (size_t)size != result->rows.count &&
        sql_walk_query((SqlQuery *)checker->root, &(SqlVisitor){stop_at_size, NULL, &size}))
        report(checker, SEVERITY_WARNING,
               say(checker, "Sort with ORDER BY, and end with LIMIT %d.", (int)size),
               "the question asks for %d, but the query takes no such number and gives %s",
               (int)size, text_count(checker->arena, result->rows.count, "row"));
}
