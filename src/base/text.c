#include "base/text.h"

enum { LONGEST_COMPARED = 64, MOST_SUGGESTED = 3, MOST_LISTED = 12 };

static uint64_t stir(uint64_t hash)
{
    hash *= 0x9e3779b97f4a7c15; /* 2^64 over the golden ratio */
    return hash ^ hash >> 32;
}

guint text_hash(const char *text, size_t length, uint64_t seed)
{
    uint64_t hash = stir(seed);
    uint64_t bytes = 0;
    for (; length >= sizeof bytes; text += sizeof bytes, length -= sizeof bytes) {
        memcpy(&bytes, text, sizeof bytes);
        hash = stir(hash ^ bytes);
    }
    for (bytes = 0; length; length--)
        bytes = bytes << 8 | (unsigned char)*text++;
    return (guint)stir(hash ^ bytes);
}

guint text_folded_hash(gconstpointer text)
{
    guint hash = 5381;
    for (const unsigned char *c = text; *c; c++)
        hash = hash * 33 + (*c | ' ');
    return hash;
}

gboolean text_folded_key_equal(gconstpointer a, gconstpointer b)
{
    return text_equal_folded(a, b);
}

bool text_in_words(const char *word, const char *words)
{
    for (const char *at = words; at && *at; at += *at == ' ') {
        const char *letter = word;
        for (; *letter && *at != ' ' &&
               (*letter == *at || ((*letter ^ *at) == 'a' - 'A' && g_ascii_isalpha(*at)));
             at++)
            letter++;
        if (!*letter && (!*at || *at == ' '))
            return true;
        while (*at && *at != ' ')
            at++;
    }
    return false;
}

bool text_list_has(const StringList *list, const char *text)
{
    VEC_EACH (item, *list)
        if (text_equal(item, text))
            return true;
    return false;
}

const char *text_join(Arena *arena, const StringList *list, const char *separator)
{
    GString *joined = arena_string(arena);
    for (size_t i = 0; i < list->count; i++)
        g_string_append(g_string_append(joined, i ? separator : ""), list->items[i]);
    return joined->str;
}

const char *text_group_digits(Arena *arena, const char *number)
{
    GString *grouped = g_string_append(arena_string(arena), number);
    size_t sign = *number == '-';
    size_t digits = strspn(number + sign, G_CSET_DIGITS);
    for (; digits > 3 && !strpbrk(number, "eE"); digits -= 3)
        g_string_insert_c(grouped, (gssize)(sign + digits - 3), ',');
    return grouped->str;
}

const char *text_count(Arena *arena, size_t count, const char *noun)
{
    return arena_printf(arena, "%s %s%s",
                        text_group_digits(arena, arena_printf(arena, "%zu", count)), noun,
                        count == 1 ? "" : "s");
}

/* These spare ASCII a search of Unicode's tables. */
static inline gunichar character_at(const char *at)
{
    return *at & 0x80 ? g_utf8_get_char(at) : (gunichar)*at;
}

static inline bool is_word_character(gunichar c)
{
    return c < 0x80 ? g_ascii_isalnum(c) : g_unichar_isalnum(c) || g_unichar_ismark(c);
}

static inline bool is_upper(gunichar c)
{
    return c < 0x80 ? g_ascii_isupper(c) : g_unichar_isupper(c);
}

static inline bool is_lower(gunichar c)
{
    return c < 0x80 ? g_ascii_islower(c) : g_unichar_islower(c);
}

static inline bool is_blank(gunichar c)
{
    return c < 0x80 ? !g_ascii_isgraph(c) : g_unichar_isspace(c) || g_unichar_iscntrl(c);
}

/* The end of the word that starts at `at`: "HTTPServerLog" holds HTTP, Server and Log. */
static const char *word_end(const char *at)
{
    gunichar previous = character_at(at);
    for (at = g_utf8_next_char(at); is_word_character(character_at(at));) {
        gunichar c = character_at(at);
        const char *next = g_utf8_next_char(at);
        if (is_upper(c) &&
            (is_lower(previous) || (is_lower(character_at(next)) && g_ascii_islower(next[1]))))
            break;
        previous = c;
        at = next;
    }
    return at;
}

static const char *folded(Arena *arena, const char *text, size_t length)
{
    char *word = arena_strndup(arena, text, length);
    for (char *c = word; *c; c++) {
        if (*c & 0x80)
            return arena_adopt(arena, g_utf8_casefold(text, (gssize)length));
        if (g_ascii_isupper(*c))
            *c += 'a' - 'A';
    }
    return word;
}

/* The next lowercase word, or NULL. Moves `*at` past it. */
static const char *next_word(Arena *arena, const char **at)
{
    const char *start = text_or(*at, "");
    while (*start && !is_word_character(character_at(start)))
        start = g_utf8_next_char(start);
    if (!*start)
        return NULL;
    *at = word_end(start);
    return folded(arena, start, (size_t)(*at - start));
}

StringList text_words(Arena *arena, const char *text)
{
    StringList words = {0};
    for (const char *word; (word = next_word(arena, &text));)
        VEC_PUSH(arena, &words, word);
    return words;
}

bool text_has_word(Arena *arena, const char *text, const char *words)
{
    for (const char *word; (word = next_word(arena, &text));)
        if (text_in_words(word, words))
            return true;
    return false;
}

const char *text_excerpt(Arena *arena, const char *text, size_t most)
{
    GString *excerpt = arena_string(arena);
    bool after_space = false;
    size_t count = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = character_at(at);
        if (is_blank(c)) {
            after_space = count > 0;
            continue;
        }
        count += 1 + after_space;
        if (count > most)
            return g_string_append(excerpt, "…")->str;
        if (after_space)
            g_string_append_c(excerpt, ' ');
        if (c < 0x80)
            g_string_append_c(excerpt, (char)c);
        else
            g_string_append_unichar(excerpt, c);
        after_space = false;
    }
    return excerpt->str;
}

size_t text_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_COMPARED);
    size_t columns = strnlen(b, LONGEST_COMPARED);
    unsigned char cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (unsigned char)(i + j);
                continue;
            }
            char x = g_ascii_tolower(a[i - 1]);
            char y = g_ascii_tolower(b[j - 1]);
            int best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + (x != y));
            if (i > 1 && j > 1 && x == g_ascii_tolower(b[j - 2]) && y == g_ascii_tolower(a[i - 2]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[rows][columns];
}

/* How far `candidate` is from `name`, or SIZE_MAX when it is too far to suggest. */
static size_t remoteness(const char *name, const char *candidate)
{
    g_autofree char *wanted = g_ascii_strdown(name, -1);
    g_autofree char *offered = g_ascii_strdown(candidate, -1);
    size_t distance = text_distance(wanted, offered);
    size_t tolerance = MIN(strlen(wanted), LONGEST_COMPARED) / 3;
    if (distance <= MAX(tolerance, 1))
        return distance;
    bool overlaps = (strlen(wanted) > 2 && strstr(offered, wanted)) ||
                    (strlen(offered) > 3 && strstr(wanted, offered));
    return overlaps ? distance : SIZE_MAX;
}

static StringList nearest(Arena *arena, const char *name, const StringList *candidates)
{
    size_t *distances = ARENA_ARRAY(arena, size_t, candidates->count);
    for (size_t i = 0; i < candidates->count; i++)
        distances[i] = remoteness(name, candidates->items[i]);
    StringList chosen = {0};
    while (chosen.count < MOST_SUGGESTED) {
        size_t best = 0;
        for (size_t i = 1; i < candidates->count; i++)
            if (distances[i] < distances[best])
                best = i;
        if (distances[best] == SIZE_MAX)
            break;
        distances[best] = SIZE_MAX;
        if (!text_list_has(&chosen, candidates->items[best]))
            VEC_PUSH(arena, &chosen, candidates->items[best]);
    }
    return chosen;
}

const char *text_suggest(Arena *arena, const char *name, const StringList *candidates,
                         const char *plural)
{
    if (candidates->count == 0)
        return "";
    StringList near = nearest(arena, name, candidates);
    if (near.count)
        return arena_printf(arena, "Did you mean %s?", text_join(arena, &near, " or "));
    StringList listed = *candidates;
    listed.count = MIN(listed.count, MOST_LISTED);
    return arena_printf(arena, "The %s %s %s.", plural,
                        listed.count < candidates->count ? "include" : "are",
                        text_join(arena, &listed, ", "));
}

const char *text_fill_marks(Arena *arena, const char *text, const char *mark,
                            const StringList *values)
{
    GString *filled = arena_string(arena);
    for (const char *at; (at = strstr(text, mark));) {
        char *end = (char *)at + strlen(mark);
        size_t number = g_ascii_isdigit(*end) ? g_ascii_strtoull(end, &end, 10) : 0;
        bool is_known = number >= 1 && number <= values->count;
        g_string_append_len(filled, text, (is_known ? at : end) - text);
        g_string_append(filled, is_known ? values->items[number - 1] : "");
        text = end;
    }
    return g_string_append(filled, text)->str;
}
