#include "analyst/sentence.h"

#include "base/text.h"

#include <stdlib.h>

enum { MOST_NAME_WORDS = 8, LONGEST_NAME = 120, SHORT_LABEL = 3 };

static const char STARTS_CLAUSE[] =
    "; . ! ? and but while whereas although though however then before after yet";
static const char STARTS_PHRASE[] = ", : ( ) — – from to than versus vs against compared followed "
                                    "ahead behind";

static bool is_word_character(gunichar c)
{
    GUnicodeType type = g_unichar_type(c);
    return g_unichar_isalnum(c) || g_unichar_ismark(c) || type == G_UNICODE_OTHER_NUMBER;
}

/* A number such as 1,204.5 is one word. */
static size_t word_length(const char *text)
{
    const char *at = text;
    while (is_word_character(g_utf8_get_char(at)) ||
           (at > text && (*at == '.' || *at == ',') && g_ascii_isdigit(at[-1]) &&
            g_ascii_isdigit(at[1])))
        at = g_utf8_next_char(at);
    return (size_t)(at - text);
}

/* The words of `text` in lower case. */
static StringList words_of(Arena *arena, const char *text)
{
    StringList words = {0};
    while (*text) {
        size_t length = word_length(text);
        if (length)
            VEC_PUSH(arena, &words, arena_adopt(arena, g_utf8_casefold(text, (gssize)length)));
        text = length ? text + length : g_utf8_next_char(text);
    }
    return words;
}

static void add_name(Vocabulary *vocabulary, Piece name)
{
    if (strlen(name.text) > LONGEST_NAME)
        return;
    g_autoptr(Arena) scratch = arena_new();
    StringList words = words_of(scratch, name.text);
    const char *key = text_join(scratch, &words, " ");
    if (g_hash_table_contains(vocabulary->names, key))
        return;
    Piece *kept = ARENA_NEW(vocabulary->arena, Piece);
    *kept = name;
    g_hash_table_insert(vocabulary->names, arena_strdup(vocabulary->arena, key), kept);
}

static GHashTable *new_table(Arena *arena)
{
    return arena_defer(arena, (GDestroyNotify)g_hash_table_unref,
                       g_hash_table_new(g_str_hash, g_str_equal));
}

Vocabulary vocabulary_new(Arena *arena, const Facts *facts, const char *question)
{
    Vocabulary vocabulary = {arena, facts, new_table(arena), new_table(arena)};
    StringList words = words_of(arena, question);
    VEC_EACH (word, words)
        g_hash_table_add(vocabulary.asked, (char *)word);
    const Shape *shape = &facts->layout.shape;
    for (size_t column = 0; column < shape->result->columns.count; column++) {
        ColumnRole role = shape->columns[column].role;
        for (size_t row = 0; role < COLUMN_MEASURE && row < shape->result->rows.count; row++) {
            const Value *value = layout_cell(&facts->layout, row, column);
            if (role == COLUMN_PERIOD || !value_is_number(value))
                add_name(
                    &vocabulary,
                    (Piece){.text = value->text, .is_label = true, .row = row, .column = column});
        }
    }
    for (size_t column = 0; column < shape->result->columns.count; column++)
        add_name(&vocabulary, (Piece){.text = reference_column_name(arena, facts, column),
                                      .is_heading = true,
                                      .column = column});
    return vocabulary;
}

bool vocabulary_asked(const Vocabulary *vocabulary, const char *words)
{
    g_auto(GStrv) each = g_strsplit(words, " ", -1);
    for (char **word = each; *word; word++)
        if (g_hash_table_contains(vocabulary->asked, *word))
            return true;
    return false;
}

static Piece read_piece(const Vocabulary *vocabulary, const char *text)
{
    Piece piece = {.kind = PIECE_WORD};
    Reference reference;
    size_t length = reference_read(&reference, vocabulary->facts, text);
    if (length) {
        const Fact *fact = reference.fact;
        const ColumnShape *columns = vocabulary->facts->layout.shape.columns;
        piece = (Piece){.kind = PIECE_REFERENCE,
                        .fact = fact,
                        .row = fact && fact->rows.count ? fact->rows.items[0] : reference.row,
                        .column = fact ? fact->column : reference.column};
        piece.is_number = fact || columns[piece.column].role == COLUMN_MEASURE;
        piece.is_label = !piece.is_number;
    } else if (!(length = word_length(text))) {
        piece.kind = PIECE_MARK;
        length = (size_t)(g_utf8_next_char(text) - text);
    }
    piece.text = arena_strndup(vocabulary->arena, text, length);
    piece.word = arena_adopt(vocabulary->arena, g_utf8_casefold(piece.text, -1));
    return piece;
}

/* Marks the longest label or heading that starts at `first`. Returns how many pieces that takes. */
static size_t mark_name(Sentence *sentence, size_t first)
{
    Piece *pieces = sentence->pieces.items;
    g_autoptr(GString) key = g_string_new("");
    const Piece *name = NULL;
    size_t end = first + 1;
    size_t words = 0;
    for (size_t i = first;
         i < sentence->pieces.count && pieces[i].kind != PIECE_REFERENCE && words < MOST_NAME_WORDS;
         i++) {
        if (pieces[i].kind == PIECE_MARK)
            continue;
        g_string_append_printf(key, "%s%s", words++ ? " " : "", pieces[i].word);
        const Piece *found = g_hash_table_lookup(sentence->vocabulary->names, key->str);
        /* The grade "A" is not the word "a", nor the state "IN" the word "in". */
        if (found && (!found->is_label || words > 1 || key->len > SHORT_LABEL ||
                      text_equal(found->text, pieces[i].text))) {
            name = found;
            end = i + 1;
        }
    }
    for (size_t i = first; name && i < end; i++) {
        pieces[i].is_label = name->is_label;
        pieces[i].is_heading = name->is_heading;
        pieces[i].row = name->row;
        pieces[i].column = name->column;
    }
    return end - first;
}

static void mark_divisions(Sentence *sentence)
{
    unsigned phrase = 0;
    unsigned clause = 0;
    for (size_t i = 0; i < sentence->pieces.count; i++) {
        Piece *piece = &sentence->pieces.items[i];
        bool is_plain = !piece->is_label && !piece->is_heading;
        bool joins_labels = text_equal(piece->word, "and") && i > 0 && piece[-1].is_label &&
                            i + 1 < sentence->pieces.count && piece[1].is_label;
        bool divides = is_plain && text_in_words(piece->word, STARTS_CLAUSE);
        piece->clause = clause += divides && !joins_labels;
        piece->phrase = phrase +=
            divides || (is_plain && text_in_words(piece->word, STARTS_PHRASE));
    }
}

Sentence sentence_read(const Vocabulary *vocabulary, const char *text)
{
    Sentence sentence = {.vocabulary = vocabulary, .layout = &vocabulary->facts->layout};
    while (*text) {
        size_t spaces = strspn(text, " ");
        if (!text[spaces])
            break;
        Piece piece = read_piece(vocabulary, text + spaces);
        piece.after_space = spaces > 0;
        VEC_PUSH(vocabulary->arena, &sentence.pieces, piece);
        text += spaces + strlen(piece.text);
    }
    for (size_t i = 0; i < sentence.pieces.count;)
        i += sentence.pieces.items[i].kind == PIECE_WORD ? mark_name(&sentence, i) : 1;
    mark_divisions(&sentence);
    for (size_t i = 0; i < sentence.pieces.count; i++)
        VEC_PUSH(vocabulary->arena, &sentence.each, &sentence.pieces.items[i]);
    return sentence;
}

bool sentence_has_at(const Sentence *sentence, const Piece *piece, int offset, const char *words)
{
    size_t at = (size_t)(piece - sentence->pieces.items + offset);
    return at < sentence->pieces.count && text_in_words(sentence->pieces.items[at].word, words);
}

bool sentence_clause_has(const Sentence *sentence, const Piece *piece, const char *words)
{
    VEC_EACH (other, sentence->each)
        if (other->clause == piece->clause && !other->is_heading &&
            text_in_words(other->word, words))
            return true;
    return false;
}

const Piece *sentence_label_for(const Sentence *sentence, const Piece *piece, size_t column)
{
    const Piece *best = NULL;
    size_t nearest = SIZE_MAX;
    VEC_EACH (label, sentence->each) {
        size_t tier = label->phrase == piece->phrase ? 0 : label < piece ? 1 : 2;
        size_t distance = tier * sentence->pieces.count + (size_t)labs(label - piece);
        if (label->is_label && label->column == column && distance < nearest) {
            best = label;
            nearest = distance;
        }
    }
    return best;
}

void sentence_cite(Sentence *sentence, Reference reference)
{
    if (reference.fact)
        reference = (Reference){.fact = reference.fact};
    VEC_EACH (cited, sentence->evidence)
        if (cited.fact == reference.fact && cited.row == reference.row &&
            cited.column == reference.column)
            return;
    VEC_PUSH(sentence->vocabulary->arena, &sentence->evidence, reference);
}
