#include "base/text.h"
#include "db/duckdb/file_value.h"

#include <math.h>

enum { MOST_EXPONENT = 240, SHORTEST_PHONE = 8 };

static const char CURRENCIES[] =
    "USD EUR GBP JPY CNY RMB INR CHF CAD AUD NZD SEK NOK DKK PLN CZK HUF RON BRL MXN ARS CLP COP "
    "ZAR NGN KRW SGD HKD TWD THB IDR MYR PHP VND AED SAR ILS TRY RUB UAH";
static const char SHORT_CURRENCIES[] = "kr kr. zł Kč Ft Rs Rs. Rp Fr. lei руб. 円 元";

bool csv_is_missing(const char *text)
{
    return *text && strchr("nN#-?.\\0\xE2", *text) &&
           (*text == '0'
                ? g_str_has_prefix(text, "0000-00-00")
                : text_in_words(text, "na n/a n.a. #n/a nan null none nil - -- – — ? . \\N"));
}

static bool take(const char **at, const char *text)
{
    size_t length = strlen(text);
    if (**at != *text || strncmp(*at, text, length) != 0)
        return false;
    *at += length;
    return true;
}

static bool take_minus(const char **at)
{
    return take(at, "-") || take(at, "−") || take(at, "–");
}

static const char *skip_spaces(const char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

static bool is_currency(const char *unit)
{
    size_t letters = strspn(unit, G_CSET_A_2_Z); /* as in US$ */
    if (unit[letters] && letters <= 2 && !*g_utf8_next_char(unit + letters))
        return g_unichar_type(g_utf8_get_char(unit + letters)) == G_UNICODE_CURRENCY_SYMBOL;
    return text_in_words(unit, letters == 3 ? CURRENCIES : SHORT_CURRENCIES);
}

/* Takes a currency, or after the digits also a percent sign or a word that stands apart. */
static void take_unit(CsvNumber *number, const char **at, bool follows_digits)
{
    const char *start = skip_spaces(*at);
    if (number->unit_kind || !*start || g_ascii_isdigit(*start))
        return;
    size_t length = strcspn(start, G_CSET_DIGITS " ()+-");
    const char *minus = g_strstr_len(start, (gssize)length, "−");
    length = minus ? (size_t)(minus - start) : length;
    if (!follows_digits && length == 2 && g_str_has_prefix(start, "$."))
        length = 1;
    if (!length || length >= CSV_UNIT_SIZE || (!follows_digits && !start[length]))
        return;
    memcpy(number->unit, start, length);
    number->unit[length] = '\0';
    if (is_currency(number->unit))
        number->unit_kind = UNIT_CURRENCY;
    else if (follows_digits && text_equal(number->unit, "%"))
        number->unit_kind = UNIT_PERCENT;
    else if (follows_digits && start > *at && !g_ascii_ispunct(*start) &&
             !text_in_words(number->unit, "am pm a.m. p.m. cr dr cr. dr."))
        number->unit_kind = UNIT_WORD;
    if (number->unit_kind)
        *at = skip_spaces(start + length);
    else
        *number->unit = '\0';
}

static void take_side(CsvNumber *number, const char **at)
{
    const char *start = skip_spaces(*at);
    char first = g_ascii_toupper(*start);
    if (number->side || (first != 'C' && first != 'D') || g_ascii_toupper(start[1]) != 'R' ||
        g_ascii_isalpha(start[2]))
        return;
    number->side = first == 'C' ? SIDE_CREDIT : SIDE_DEBIT;
    *at = skip_spaces(start + 2 + (start[2] == '.'));
}

static int take_digits(CsvNumber *number, const char **at)
{
    int count = 0;
    for (; g_ascii_isdigit(**at) && number->length < CSV_MOST_DIGITS; count++)
        number->digits[number->length++] = *(*at)++;
    return count;
}

static size_t grouping_length(const char *at, DecimalMark mark)
{
    size_t length = *at == ",."[mark] || *at == ' ' || *at == '\'' ? 1
                    : *at == *"’" && g_str_has_prefix(at, "’")     ? strlen("’")
                                                                   : 0;
    return length && g_ascii_isdigit(at[length]) ? length : 0;
}

/* Groups have three digits, but for those before the last in India's 12,34,567. */
static bool take_whole_part(CsvNumber *number, const char **at, DecimalMark mark)
{
    int group = take_digits(number, at);
    char separator = **at;
    if (!group || !grouping_length(*at, mark))
        return true;
    if (group > 3 || *number->digits == '0')
        return false;
    for (size_t length; **at == separator && (length = grouping_length(*at, mark));) {
        *at += length;
        group = take_digits(number, at);
        if (group != 3 && !(group == 2 && separator == ','))
            return false;
    }
    number->has_mark = separator == ",."[mark];
    return group == 3;
}

static bool take_exponent(CsvNumber *number, const char **at)
{
    const char *digits = *at + 1;
    if (**at != 'e' && **at != 'E')
        return true;
    if (!g_ascii_isdigit(digits[*digits == '-' || *digits == '+']))
        return true;
    char *end = NULL;
    gint64 exponent = g_ascii_strtoll(digits, &end, 10);
    if (exponent > MOST_EXPONENT || exponent < -2 * MOST_EXPONENT)
        return false;
    number->scale -= (int)exponent;
    *at = end;
    return true;
}

static bool take_magnitude(CsvNumber *number, const char **at, DecimalMark mark)
{
    if (!take_whole_part(number, at, mark))
        return false;
    if (**at == ".,"[mark] && g_ascii_isdigit((*at)[1])) {
        ++*at;
        number->has_mark = true;
        number->scale = take_digits(number, at);
    }
    return number->length && take_exponent(number, at);
}

/* A spreadsheet's accounting format shows zero as "$ -". */
static bool is_accounting_zero(const CsvNumber *number, const char *rest)
{
    return number->negative && number->unit_kind == UNIT_CURRENCY && !*rest;
}

static bool read_dressed(CsvNumber *number, const char *at, DecimalMark mark)
{
    take_side(number, &at);
    bool starts_with_side = number->side;
    bool bracketed = take(&at, "("), has_plus = take(&at, "+");
    number->negative = !has_plus && take_minus(&at);
    take_unit(number, &at, false);
    bracketed = bracketed || take(&at, "(");
    number->negative = number->negative || take_minus(&at);
    if (is_accounting_zero(number, at)) {
        number->digits[number->length++] = '0';
        return true;
    }
    at = skip_spaces(at);
    if (!take_magnitude(number, &at, mark))
        return false;
    bool is_spaced = *at == ' ' && !starts_with_side;
    number->is_code =
        has_plus && !number->has_mark && !number->unit_kind && number->length >= SHORTEST_PHONE;
    take_unit(number, &at, true);
    if (bracketed && (number->negative || !take(&at, ")")))
        return false;
    number->negative = number->negative || bracketed || take_minus(&at);
    take_unit(number, &at, true);
    take_side(number, &at);
    number->scale += number->unit_kind == UNIT_PERCENT ? 2 : 0;
    if (!number->side)
        return !*at;
    number->has_two_signs = number->negative;
    number->negative = number->side == SIDE_DEBIT;
    /* 12CR and CR 12 are codes. */
    return !*at &&
           (number->unit_kind ? number->unit_kind == UNIT_CURRENCY : number->has_mark || is_spaced);
}

static void clear(CsvNumber *number)
{
    number->length = number->scale = 0;
    number->negative = number->has_mark = number->is_plain = number->is_code = false;
    number->has_two_signs = false;
    number->side = SIDE_NONE;
    number->unit_kind = UNIT_NONE;
    *number->unit = '\0';
}

bool csv_number_read(CsvNumber *out, const char *text, DecimalMark mark)
{
    clear(out);
    out->negative = *text == '-';
    const char *digits = text + out->negative, *at = digits;
    if (take_magnitude(out, &at, mark) && !*at) {
        out->is_plain = at - digits == out->length;
        out->is_code = out->is_plain && out->length > 1 && *text == '0';
        return true;
    }
    clear(out);
    return strpbrk(text, G_CSET_DIGITS "-") && read_dressed(out, text, mark);
}

double csv_number_value(const CsvNumber *number)
{
    double value = 0;
    for (int i = 0; i < number->length; i++)
        value = value * 10 + (number->digits[i] - '0');
    if (number->scale)
        value /= pow(10, number->scale);
    return number->negative ? -value : value;
}

void csv_number_write(GString *out, const CsvNumber *number)
{
    int whole = CLAMP(number->length - number->scale, 0, number->length);
    if (number->negative)
        g_string_append_c(out, '-');
    g_string_append_len(out, whole ? number->digits : "0", MAX(whole, 1));
    for (int i = number->scale; i < 0; i++)
        g_string_append_c(out, '0');
    if (number->scale <= 0)
        return;
    g_string_append_c(out, '.');
    for (int i = number->length; i < number->scale; i++)
        g_string_append_c(out, '0');
    g_string_append_len(out, number->digits + whole, number->length - whole);
}

CellKind csv_cell_kind(const char *text)
{
    CsvNumber number;
    CsvMoment moment;
    if (!*text || csv_is_missing(text))
        return CELL_EMPTY;
    if (csv_number_read(&number, text, MARK_POINT) || csv_number_read(&number, text, MARK_COMMA))
        return number.unit_kind == UNIT_WORD ? CELL_TEXT : CELL_NUMBER;
    return csv_moment_read(&moment, text) ? CELL_MOMENT : CELL_TEXT;
}
