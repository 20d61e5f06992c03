/* Numbers to and from their text. The common ones are done by hand, because printf and strtod would
 * be most of the cost of a row; the results are the same as theirs. */
#include "catalog/result.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

typedef unsigned __int128 Wide;

static const double POWERS_OF_TEN[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                       1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};

/* `digits` over 10^`scale`. */
typedef struct {
    uint64_t digits;
    int scale;
} Decimal;

static Value write_decimal(ValueKind kind, bool is_negative, Decimal decimal,
                           char buffer[VALUE_NUMBER_SIZE])
{
    char *end = buffer + VALUE_NUMBER_SIZE - 1;
    char *start = end;
    *end = '\0';
    for (int place = 0; place < decimal.scale; place++, decimal.digits /= 10)
        *--start = (char)('0' + decimal.digits % 10);
    if (decimal.scale)
        *--start = '.';
    do
        *--start = (char)('0' + decimal.digits % 10);
    while (decimal.digits /= 10);
    if (is_negative)
        *--start = '-';
    return (Value){start, (uint32_t)(end - start), kind};
}

Value value_of_integer(int64_t number, char buffer[VALUE_NUMBER_SIZE])
{
    Decimal size = {number < 0 ? -(uint64_t)number : (uint64_t)number, 0};
    return write_decimal(VALUE_INTEGER, number < 0, size, buffer);
}

/* The first rounding of `size` to 15, 16 or 17 digits that reads back the same. `size` is at least
 * 1e-4 and under 1e15.
 *
 * At each scale, size * 10^scale is exactly `scaled` / 2^`shift`, and the doubles on either side
 * are `gap` away. (The one below a power of two is nearer, but those here have 15 digits at most.)
 */
static Decimal round_trip(double size)
{
    int exponent = 0;
    uint64_t mantissa = (uint64_t)(frexp(size, &exponent) * 0x1p53);
    uint64_t gap = 1;
    int scale = 0;
    /* Starts at 14 digits: if they read back the same, then 15 only add a zero. */
    for (; size * POWERS_OF_TEN[scale] < 1e13; scale++)
        gap *= 5;
    for (;; scale++, gap *= 5) {
        Wide scaled = (Wide)mantissa * gap;
        int shift = DBL_MANT_DIG - exponent - scale;
        uint64_t whole = (uint64_t)(scaled >> shift);
        Wide below = scaled - ((Wide)whole << shift);
        Wide above = ((Wide)1 << shift) - below;
        if (2 * MIN(below, above) < gap)
            return (Decimal){whole + (above < below || (above == below && whole % 2)), scale};
    }
}

static Decimal without_last_zeroes(Decimal decimal)
{
    while (decimal.scale >= 4 && decimal.digits % 10000 == 0)
        decimal = (Decimal){decimal.digits / 10000, decimal.scale - 4};
    while (decimal.scale && decimal.digits % 10 == 0)
        decimal = (Decimal){decimal.digits / 10, decimal.scale - 1};
    return decimal;
}

Value value_of_float(double number, char buffer[VALUE_NUMBER_SIZE])
{
    double size = fabs(number);
    if (size == 0 || (size >= 1e-4 && size < 1e15)) { /* where %g writes no exponent */
        Decimal decimal = size == 0 ? (Decimal){0} : without_last_zeroes(round_trip(size));
        return write_decimal(VALUE_FLOAT, signbit(number), decimal, buffer);
    }
    if (isnan(number))
        return value_of_text(VALUE_FLOAT, "NaN");
    if (isinf(number))
        return value_of_text(VALUE_FLOAT, number < 0 ? "-Infinity" : "Infinity");
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(buffer, VALUE_NUMBER_SIZE, "%.*g", digits, number);
        if (g_ascii_strtod(buffer, NULL) == number)
            break;
    }
    return value_of_text(VALUE_FLOAT, buffer);
}

/* Digits, with at most one point among them. Past 19 of them `out->digits` wraps round. */
static bool read_decimal(Decimal *out, const char *text)
{
    const char *at = text;
    const char *point = NULL;
    uint64_t digits = 0;
    for (; (*at >= '0' && *at <= '9') || (*at == '.' && !point); at++) {
        if (*at == '.')
            point = at;
        else
            digits = digits * 10 + (uint64_t)(*at - '0');
    }
    *out = (Decimal){digits, point ? (int)(at - point - 1) : 0};
    return !*at;
}

double value_to_double(const Value *value)
{
    if (!value_is_number(value))
        return NAN;
    bool is_negative = *value->text == '-';
    Decimal decimal;
    if (value->length > G_N_ELEMENTS(POWERS_OF_TEN) ||
        !read_decimal(&decimal, value->text + is_negative) || decimal.digits >> DBL_MANT_DIG)
        return g_ascii_strtod(value->text, NULL);
    /* Both are exact as doubles, so the division is the only rounding. */
    double size = (double)decimal.digits / POWERS_OF_TEN[decimal.scale];
    return is_negative ? -size : size;
}
