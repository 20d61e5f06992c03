#include "db/duckdb/file_label.h"

#include "base/text.h"

enum { LONGEST_LABEL = 48, LONGEST_PREPOSITION = 4 };

static const char TOTALS[] =
    "total,totals,subtotal,subtotals,sum,totaal,subtotaal,eindtotaal,totale,subtotale,totales,"
    "totalt,totaux,summe,gesamt,insgesamt,gesamtsumme,zwischensumme,ergebnis,gesamtergebnis,"
    "teilergebnis,summa,totalsumma,delsumma,totalsum,hovedtotal,yhteensä,suma,somme,"
    "razem,celkem,součet,összesen,összeg,végösszeg,toplam,σύνολο,άθροισμα,итог,итого,всего,"
    "підсумок,合计,合計,总计,總計,総計,小计,小計,汇总,集計,합계,총합계,소계,요약";
static const char QUALIFIERS[] = "grand,sub,sous,général,general,generale,geral,complessivo,genel,"
                                 "kaikki,końcowa,celkový,γενικό,общий,загальний";
static const char OPENINGS[] =
    "opening balance,beginning balance,starting balance,previous balance,balance forward,"
    "brought forward,balance brought forward,balance b/f,balance b/d,b/f,anfangssaldo,"
    "anfangsbestand,eröffnungssaldo,saldovortrag,alter saldo,alter kontostand,solde initial,"
    "ancien solde,solde précédent,saldo inicial,saldo anterior,saldo iniziale,beginsaldo";
/* Not "new balance", which is also a make of shoe. */
static const char CLOSINGS[] =
    "closing balance,ending balance,final balance,carried forward,"
    "balance carried forward,balance c/f,balance c/d,c/f,endsaldo,endbestand,schlusssaldo,"
    "neuer saldo,neuer kontostand,solde final,nouveau solde,saldo final,saldo finale,eindsaldo";

struct CsvLabels {
    GHashTable *meanings; /* from a word or phrase to its Label */
    GHashTable *qualifiers;
};

/* The tables fold only ASCII, so as to be quick for every cell; other letters go in three ways. */
static void add_phrases(GHashTable *table, Arena *arena, const char *list, Label label)
{
    char **phrases = arena_defer(arena, (GDestroyNotify)g_strfreev, g_strsplit(list, ",", 0));
    for (; *phrases; phrases++) {
        char *upper = arena_adopt(arena, g_utf8_strup(*phrases, -1));
        const char *title = arena_printf(arena, "%.*s%s", (int)(g_utf8_next_char(upper) - upper),
                                         upper, g_utf8_next_char(*phrases));
        g_hash_table_insert(table, *phrases, GINT_TO_POINTER(label));
        g_hash_table_insert(table, upper, GINT_TO_POINTER(label));
        g_hash_table_insert(table, (char *)title, GINT_TO_POINTER(label));
    }
}

static GHashTable *new_table(Arena *arena)
{
    return arena_defer(arena, (GDestroyNotify)g_hash_table_unref,
                       g_hash_table_new(text_folded_hash, text_folded_key_equal));
}

CsvLabels *csv_labels_new(Arena *arena)
{
    CsvLabels *labels = ARENA_NEW(arena, CsvLabels);
    *labels = (CsvLabels){new_table(arena), new_table(arena)};
    add_phrases(labels->meanings, arena, TOTALS, LABEL_TOTAL);
    add_phrases(labels->meanings, arena, OPENINGS, LABEL_OPENING);
    add_phrases(labels->meanings, arena, CLOSINGS, LABEL_CLOSING);
    add_phrases(labels->qualifiers, arena, QUALIFIERS, LABEL_NONE);
    return labels;
}

static Label meaning_of(const CsvLabels *labels, const char *phrase)
{
    return (Label)GPOINTER_TO_INT(g_hash_table_lookup(labels->meanings, phrase));
}

/* Short words may stand between a balance and its date: "Closing balance as of 31 Jan". */
static Label balance_before(const CsvLabels *labels, const char *text, size_t length)
{
    char phrase[LONGEST_LABEL] = "";
    if (!length || length >= sizeof phrase)
        return LABEL_NONE;
    memcpy(phrase, text, length);
    for (;;) {
        Label label = meaning_of(labels, g_strchomp(phrase));
        if (label == LABEL_OPENING || label == LABEL_CLOSING)
            return label;
        char *space = strrchr(phrase, ' ');
        if (!space || strlen(space + 1) > LONGEST_PREPOSITION)
            return LABEL_NONE;
        *space = '\0';
    }
}

Label csv_label_exact(const CsvLabels *labels, const char *text)
{
    size_t length = strcspn(text, G_CSET_DIGITS ":(");
    return text[length] ? balance_before(labels, text, length) : meaning_of(labels, text);
}

Label csv_label_leading(const CsvLabels *labels, const char *text)
{
    static const char GAPS[] = " :-*()";
    if (text_in_words(text, "average mean"))
        return LABEL_AVERAGE;
    Label exact = csv_label_exact(labels, text);
    if (exact)
        return exact;
    bool has_total = false, has_other = false;
    for (size_t length; *(text += strspn(text, GAPS)); text += length) {
        char word[LONGEST_LABEL] = "";
        length = strcspn(text, GAPS);
        if (length < sizeof word && !g_ascii_isdigit(*text))
            memcpy(word, text, length);
        if (*word && meaning_of(labels, word) == LABEL_TOTAL)
            has_total = true;
        else
            has_other = has_other || !g_hash_table_contains(labels->qualifiers, word);
    }
    return !has_total ? LABEL_NONE : has_other ? LABEL_PARTLY_TOTAL : LABEL_TOTAL;
}
