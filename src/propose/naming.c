#include "propose/naming.h"

#include "base/text.h"

static const char *singular(Arena *arena, const char *word)
{
    static const struct {
        const char *plural, *single;
    } endings[] = {{"people", "person"},
                   {"children", "child"},
                   {"movies", "movie"},
                   {"cookies", "cookie"},
                   {"series", "series"},
                   {"species", "species"},
                   {"news", "news"},
                   {"ouses", "ouse"},
                   {"auses", "ause"},
                   {"uses", "us"},
                   {"aliases", "alias"},
                   {"analyses", "analysis"},
                   {"ies", "y"},
                   {"sses", "ss"},
                   {"shes", "sh"},
                   {"ches", "ch"},
                   {"xes", "x"},
                   {"ss", "ss"},
                   {"menus", "menu"},
                   {"skus", "sku"},
                   {"us", "us"},
                   {"sis", "sis"},
                   {"s", ""}};
    size_t length = strlen(word);
    for (size_t i = 0; length > 2 && i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(word, endings[i].plural))
            return arena_printf(arena, "%.*s%s", (int)(length - strlen(endings[i].plural)), word,
                                endings[i].single);
    return word;
}

const char *naming_noun(Arena *arena, const char *table)
{
    StringList words = text_words(arena, table);
    if (words.count == 0)
        return table;
    if (words.count > 1 && text_in_words(words.items[0], "dim fact fct tbl stg raw ref"))
        words = (StringList){.items = words.items + 1, .count = words.count - 1};
    words.items[words.count - 1] = singular(arena, words.items[words.count - 1]);
    return text_join(arena, &words, " ");
}

const char *naming_squash(Arena *arena, const char *name)
{
    StringList words = text_words(arena, name);
    return text_join(arena, &words, "");
}

bool naming_ends_with(Arena *arena, const char *name, const char *words)
{
    StringList own = text_words(arena, name);
    return own.count && text_in_words(own.items[own.count - 1], words);
}

bool naming_is_own(Arena *arena, const char *name, const char *noun, const char *words)
{
    const char *squashed = naming_squash(arena, name);
    const char *prefix = naming_squash(arena, noun);
    return text_in_words(squashed, words) ||
           (g_str_has_prefix(squashed, prefix) && text_in_words(squashed + strlen(prefix), words));
}

bool naming_is_surrogate(Arena *arena, const char *name)
{
    return naming_ends_with(arena, name, "id uuid guid sk") ||
           g_str_has_suffix(naming_squash(arena, name), "key");
}

bool naming_is_category(Arena *arena, const char *name)
{
    return naming_ends_with(arena, name,
                            "status state type kind category class segment tier level priority "
                            "stage channel source method reason country region city currency "
                            "language genre brand department plan role color colour year rating");
}

bool naming_is_flag(Arena *arena, const char *name)
{
    StringList words = text_words(arena, name);
    return (words.count > 1 && text_in_words(words.items[0], "is has can was")) ||
           naming_ends_with(arena, name, "flag active enabled deleted archived");
}

const char *naming_aggregate(Arena *arena, const char *name)
{
    if (text_has_word(arena, name, "price rate ratio percent pct score duration age unit"))
        return "AVG";
    return text_has_word(arena, name,
                         "amount total revenue sales quantity qty units cost fee tax profit "
                         "spend value cents")
               ? "SUM"
               : NULL;
}

bool naming_is_time(Arena *arena, const char *name)
{
    return naming_ends_with(arena, name, "at on date timestamp datetime");
}
