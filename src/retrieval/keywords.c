#include "retrieval/keywords.h"

#include "base/terms.h"
#include "base/text.h"

enum {
    MOST_WORDS = 48,
    LONGEST_PHRASE = 4,    /* words of a value */
    SHORTEST_COMPOUND = 6, /* bytes of a word that may be two */
    SHORTEST_PART = 4,     /* bytes of a stem that is looked for inside others */
    SHORTEST_ABBREVIATION = 3,
    LONGEST_ABBREVIATION = 6,
};

/* What a match is worth, beside that of a whole word among a table's columns. */
static const double IN_NAME = 1.6, AS_PART = 0.6, AS_ABBREVIATION = 0.5;
/* BM25 gives nothing for a word that most documents have, so it is not worked out for them. */
static const double LEAST_SCORE = 0.05;

static const struct {
    const char *table, *tokenizer;
} FIELDS[FIELD_COUNT] = {
    {"names", "porter unicode61 remove_diacritics 2"},
    {"bodies", "porter unicode61 remove_diacritics 2"},
    {"name_parts", "trigram"},
    {"body_parts", "trigram"},
    {"stored_values", "porter unicode61 remove_diacritics 2"},
};

struct KeywordWriter {
    sqlite3_stmt *inserts[FIELD_COUNT];
};

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

KeywordWriter *keywords_create(Arena *arena, sqlite3 *file, Error *error)
{
    KeywordWriter *writer = ARENA_NEW(arena, KeywordWriter);
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const char *table = FIELDS[field].table;
        const char *create = arena_printf(
            arena, "CREATE VIRTUAL TABLE %s USING fts5(text, content='', tokenize='%s')", table,
            FIELDS[field].tokenizer);
        const char *insert =
            arena_printf(arena, "INSERT INTO %s (rowid, text) VALUES (?, ?)", table);
        if (!cache_file_run(file, create, error))
            return NULL;
        writer->inserts[field] =
            arena_defer(arena, finalize, cache_file_prepare(file, insert, error));
        if (!writer->inserts[field])
            return NULL;
    }
    return writer;
}

static void append_word(GString *text, const char *word)
{
    g_string_append_c(g_string_append(text, word), ' ');
}

/* "address2" is also an address. */
static void append_words(Arena *arena, GString *whole, GString *parts, const StringList *texts)
{
    VEC_EACH (text, *texts) {
        StringList words = text_words(arena, text);
        VEC_EACH (word, words) {
            size_t letters = strcspn(word, G_CSET_DIGITS);
            append_word(whole, word);
            if (letters >= SHORTEST_ABBREVIATION && word[letters])
                append_word(whole, arena_strndup(arena, word, letters));
            if (letters >= SHORTEST_COMPOUND)
                append_word(parts, word);
        }
    }
}

bool keywords_add(KeywordWriter *writer, size_t number, const Document *document, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    GString *texts[FIELD_COUNT];
    for (Field field = 0; field < FIELD_COUNT; field++)
        texts[field] = arena_string(arena);
    append_words(arena, texts[FIELD_NAME], texts[FIELD_NAME_PARTS], &document->names);
    append_words(arena, texts[FIELD_BODY], texts[FIELD_BODY_PARTS], &document->body);
    VEC_EACH (value, document->values) {
        StringList words = text_words(arena, value);
        if (words.count && words.count <= LONGEST_PHRASE)
            append_word(texts[FIELD_VALUES], text_join(arena, &words, ""));
    }
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (document->is_prose && field != FIELD_BODY)
            continue;
        sqlite3_stmt *insert = writer->inserts[field];
        sqlite3_bind_int64(insert, 1, (int64_t)number);
        sqlite3_bind_text(insert, 2, texts[field]->str, -1, SQLITE_TRANSIENT);
        if (!cache_file_step(insert, error))
            return false;
    }
    return true;
}

typedef struct {
    Arena *arena;
    sqlite3_stmt *selects[FIELD_COUNT];
    StringList words; /* of the question, in order */
    size_t *slots;    /* each one's place among those that are scored, or SIZE_MAX */
    Matches matches;
    Error *error;
} Matcher;

/* Filler is dropped, unless there is nothing else: a table may be called "show". */
static size_t assign_slots(Matcher *matcher)
{
    const StringList *words = &matcher->words;
    bool all_filler = true;
    VEC_EACH (word, *words)
        all_filler &= terms_is_filler(word);
    matcher->slots = ARENA_ARRAY(matcher->arena, size_t, words->count);
    StringList stems = {0};
    for (size_t i = 0; i < words->count; i++) {
        const char *stem = terms_stem(matcher->arena, words->items[i]);
        bool counts = (all_filler || !terms_is_filler(words->items[i])) &&
                      stems.count < MOST_WORDS && !text_list_has(&stems, stem);
        matcher->slots[i] = counts ? stems.count : SIZE_MAX;
        if (counts)
            VEC_PUSH(matcher->arena, &stems, stem);
    }
    return stems.count;
}

/* Runs one FTS5 query. Each document keeps its best match for a word, not the sum of them all. */
static bool credit(const Matcher *matcher, Field field, const char *query, double weight,
                   size_t first, size_t last)
{
    const Matches *matches = &matcher->matches;
    sqlite3_stmt *select = matcher->selects[field];
    sqlite3_reset(select);
    sqlite3_bind_text(select, 1, query, -1, SQLITE_TRANSIENT);
    int step;
    while ((step = sqlite3_step(select)) == SQLITE_ROW) {
        size_t document = (size_t)sqlite3_column_int64(select, 0);
        float score = (float)(weight * MAX(-sqlite3_column_double(select, 1), LEAST_SCORE));
        for (size_t i = first; i <= last && document < matches->documents; i++) {
            if (matcher->slots[i] == SIZE_MAX)
                continue;
            float *best = &matches->scores[document * matches->words + matcher->slots[i]];
            *best = MAX(*best, score);
        }
    }
    return step == SQLITE_DONE || cache_file_fail(sqlite3_db_handle(select), matcher->error);
}

/* Words hold only letters and digits, so there is nothing to escape. */
static const char *quoted(const Matcher *matcher, const char *word)
{
    return arena_printf(matcher->arena, "\"%s\"", word);
}

/* "employee" may be written "emp". */
static bool match_abbreviations(const Matcher *matcher, size_t at)
{
    const char *word = matcher->words.items[at];
    size_t length = g_str_is_ascii(word) && g_ascii_isalpha(*word) ? strlen(word) : 0;
    StringList starts = {0};
    for (size_t i = SHORTEST_ABBREVIATION; i <= LONGEST_ABBREVIATION && i + 2 < length; i++)
        VEC_PUSH(matcher->arena, &starts, quoted(matcher, arena_strndup(matcher->arena, word, i)));
    const char *query = text_join(matcher->arena, &starts, " OR ");
    return !starts.count ||
           (credit(matcher, FIELD_NAME, query, AS_ABBREVIATION * IN_NAME, at, at) &&
            credit(matcher, FIELD_BODY, query, AS_ABBREVIATION, at, at));
}

static bool match_word(const Matcher *matcher, size_t at)
{
    const char *word = matcher->words.items[at];
    const char *stem = terms_stem(matcher->arena, word);
    const char *whole = quoted(matcher, word);
    const char *part = quoted(matcher, stem);
    return credit(matcher, FIELD_NAME, whole, IN_NAME, at, at) &&
           credit(matcher, FIELD_BODY, whole, 1, at, at) && match_abbreviations(matcher, at) &&
           (strlen(stem) < SHORTEST_PART ||
            (credit(matcher, FIELD_NAME_PARTS, part, AS_PART * IN_NAME, at, at) &&
             credit(matcher, FIELD_BODY_PARTS, part, AS_PART, at, at)));
}

/* The runs of words that end at `last`, as values: "New York". */
static bool match_phrases(const Matcher *matcher, size_t last)
{
    const char *phrase = "";
    for (size_t length = 1; length <= MIN(LONGEST_PHRASE, last + 1); length++) {
        size_t first = last + 1 - length;
        phrase = arena_printf(matcher->arena, "%s%s", matcher->words.items[first], phrase);
        const char *query = quoted(matcher, phrase);
        if (!credit(matcher, FIELD_VALUES, query, 1, first, last))
            return false;
    }
    return true;
}

bool keywords_match(Matches *out, Arena *arena, sqlite3 *file, size_t documents,
                    const char *question, Error *error)
{
    g_autoptr(Arena) scratch = arena_new();
    Matcher matcher = {.arena = scratch, .words = text_words(scratch, question), .error = error};
    size_t words = assign_slots(&matcher);
    *out = matcher.matches =
        (Matches){documents, words, ARENA_ARRAY(arena, float, documents *words)};
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const char *table = FIELDS[field].table;
        const char *sql = arena_printf(scratch,
                                       "SELECT rowid, CASE WHEN (SELECT count(*) FROM %s(?1)) > "
                                       "%zu THEN 0 ELSE bm25(%s) END FROM %s(?1)",
                                       table, documents / 2, table, table);
        matcher.selects[field] =
            arena_defer(scratch, finalize, cache_file_prepare(file, sql, error));
        if (!matcher.selects[field])
            return false;
    }
    for (size_t i = 0; i < matcher.words.count; i++)
        if (matcher.slots[i] != SIZE_MAX &&
            !(match_word(&matcher, i) && match_phrases(&matcher, i)))
            return false;
    return true;
}

bool keywords_match_in_memory(Matches *out, Arena *arena, const Document *documents, size_t count,
                              const char *question, Error *error)
{
    g_autoptr(sqlite3) file = cache_file_open(NULL, error);
    g_autoptr(Arena) scratch = arena_new();
    KeywordWriter *writer =
        file && cache_file_run(file, "BEGIN", error) ? keywords_create(scratch, file, error) : NULL;
    for (size_t i = 0; writer && i < count; i++)
        if (!keywords_add(writer, i, &documents[i], error))
            return false;
    return writer && cache_file_run(file, "COMMIT", error) &&
           keywords_match(out, arena, file, count, question, error);
}

double matches_total(const Matches *matches, size_t document)
{
    double total = 0;
    for (size_t i = 0; i < matches->words; i++)
        total += matches_of(matches, document)[i];
    return total;
}
