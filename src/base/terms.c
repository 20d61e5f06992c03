#include "base/terms.h"

#include "base/text.h"

static const char FILLER[] =
    "a about all an and any are as at average be been by can count did do does each every find for "
    "from get give had has have how i in is it its least list many me more most much my no not "
    "number of on or our per please return s show than that the their them there these they this "
    "to top total us was we were what when where which who whose with";

bool terms_is_filler(const char *word)
{
    return text_in_words(word, FILLER);
}

const char *terms_stem(Arena *arena, const char *word)
{
    static const char *const endings[] = {"ies", "ing", "ed", "es", "s", "y", "e"};
    enum { SHORTEST_STEM = 3 };
    size_t length = strlen(word);
    for (size_t i = 0; i < G_N_ELEMENTS(endings) && !g_str_has_suffix(word, "ss"); i++)
        if (length >= SHORTEST_STEM + strlen(endings[i]) && g_str_has_suffix(word, endings[i]))
            return arena_strndup(arena, word, length - strlen(endings[i]));
    return word;
}

StringList terms_of(Arena *arena, const char *text)
{
    StringList terms = {0};
    StringList words = text_words(arena, text);
    VEC_EACH (word, words) {
        const char *stem = terms_stem(arena, word);
        if (!terms_is_filler(word) && !text_list_has(&terms, stem))
            VEC_PUSH(arena, &terms, stem);
    }
    return terms;
}

/* Scripts that do not put spaces between words have a boundary everywhere. */
static bool joins_a_word(const char *at)
{
    gunichar c = g_utf8_get_char(at);
    return g_unichar_isalnum(c) && !g_unichar_iswide(c);
}

bool terms_contain(const char *text, const char *phrase)
{
    size_t length = strlen(phrase);
    for (const char *at = text; length && (at = strstr(at, phrase)); at++) {
        const char *end = at + length;
        end += length > 2 && *end == 's';
        if ((at == text || !joins_a_word(g_utf8_prev_char(at))) && !joins_a_word(end))
            return true;
    }
    return false;
}

int64_t terms_number(const char *word)
{
    static const char *const names[] = {
        "zero",     "one",     "two",     "three",     "four",     "five",     "six",
        "seven",    "eight",   "nine",    "ten",       "eleven",   "twelve",   "thirteen",
        "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (text_equal(word, names[i]))
            return (int64_t)i;
    guint64 number = 0;
    return g_ascii_string_to_unsigned(word, 10, 0, INT32_MAX, &number, NULL) ? (int64_t)number : -1;
}
