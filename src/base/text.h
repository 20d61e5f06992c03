/* Small operations on UTF-8 text. */
#pragma once

#include "base/arena.h"

#include <string.h>

static inline bool text_equal(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

/* Equality that ignores the case of ASCII letters, as SQL engines do for names. */
static inline bool text_equal_folded(const char *a, const char *b)
{
    return a && b && (a[0] | ' ') == (b[0] | ' ') && g_ascii_strcasecmp(a, b) == 0;
}

static inline bool text_is_empty(const char *text)
{
    return !text || !*text;
}

/* `text`, or `fallback` when it is NULL or empty. */
static inline const char *text_or(const char *text, const char *fallback)
{
    return text_is_empty(text) ? fallback : text;
}

/* Takes eight bytes at a step, and so suits texts that may be long. */
guint text_hash(const char *text, size_t length, uint64_t seed);

/* For a GHashTable whose keys compare with text_equal_folded. */
guint text_folded_hash(gconstpointer text);
gboolean text_folded_key_equal(gconstpointer a, gconstpointer b);

/* Whether `word` is one of the space-separated `words`, ignoring ASCII case. */
bool text_in_words(const char *word, const char *words);

bool text_list_has(const StringList *list, const char *text);
const char *text_join(Arena *arena, const StringList *list, const char *separator);

/* `text` with the Nth of `values`, from 1, in place of each `mark` that a number N follows. Values
 * are not searched for further marks. */
const char *text_fill_marks(Arena *arena, const char *text, const char *mark,
                            const StringList *values);

/* The same for $1, $2… */
static inline const char *text_fill(Arena *arena, const char *text, const StringList *values)
{
    return text_fill_marks(arena, text, "$", values);
}

/* A list of the texts that are given, which lasts as long as the enclosing block. */
#define TEXTS(...)                                \
    (&(StringList){(const char *[]){__VA_ARGS__}, \
                   sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *), 0})

/* The digits of a plain number with commas between its thousands; any other text is unchanged. */
const char *text_group_digits(Arena *arena, const char *number);

/* "1 row", "1,204 rows". */
const char *text_count(Arena *arena, size_t count, const char *noun);

/* The lowercase words of `text`, split at punctuation and inside CamelCase. */
StringList text_words(Arena *arena, const char *text);

/* Whether any of the text_words of `text` is one of the space-separated `words`. */
bool text_has_word(Arena *arena, const char *text, const char *words);

/* `text` on one line, cut to `most` characters with an ellipsis. */
const char *text_excerpt(Arena *arena, const char *text, size_t most);

/* Edits needed to turn one text into the other, ignoring ASCII case; a swap of neighbours is one.
 */
size_t text_distance(const char *a, const char *b);

/* A hint that offers up to three of `candidates` for a misspelt `name`, or else lists the first few
 * as the `plural` that exist. Empty when there are no candidates. */
const char *text_suggest(Arena *arena, const char *name, const StringList *candidates,
                         const char *plural);
