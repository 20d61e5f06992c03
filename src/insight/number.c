#include "insight/number.h"

#include "base/text.h"

#include <math.h>

enum { LONGEST_FRACTION = 4 };

typedef struct {
    const Value *value;
    int sign;
} Term;

static bool is_exact(const Value *value)
{
    return value->kind != VALUE_FLOAT && !value->text[strspn(value->text, "-.0123456789")];
}

static const char *magnitude_of(const Value *value)
{
    return value->text + (value->text[0] == '-');
}

static size_t scale_of(const Value *value)
{
    const char *point = strchr(value->text, '.');
    return point ? strlen(point + 1) : 0;
}

/* Neumaier's summation, which keeps what each addition rounds away. */
static Value add_floats(Arena *arena, const Term *terms, size_t count)
{
    double sum = 0;
    double lost = 0;
    for (size_t i = 0; i < count; i++) {
        double term = terms[i].sign * value_to_double(terms[i].value);
        double next = sum + term;
        lost += fabs(sum) >= fabs(term) ? (sum - next) + term : (term - next) + sum;
        sum = next;
    }
    return number_of_double(arena, sum + lost);
}

/* Writes `sign` times the sum whose places are given, least first. False if that is negative. */
static bool carry(char *digits, const int64_t *places, size_t width, int sign)
{
    int64_t carried = 0;
    for (size_t i = 0; i < width; i++) {
        int64_t place = sign * places[i] + carried;
        int64_t digit = (place % 10 + 10) % 10;
        carried = (place - digit) / 10;
        digits[width - 1 - i] = (char)('0' + digit);
    }
    return carried == 0;
}

/* Adds each decimal place by itself, and carries once at the end. */
static Value add(Arena *arena, const Term *terms, size_t count)
{
    enum { ROOM_FOR_CARRIES = 20 };
    size_t whole = 0;
    size_t scale = 0;
    ValueKind kind = VALUE_INTEGER;
    for (size_t i = 0; i < count; i++) {
        if (!is_exact(terms[i].value))
            return add_floats(arena, terms, count);
        whole = MAX(whole, strcspn(magnitude_of(terms[i].value), "."));
        scale = MAX(scale, scale_of(terms[i].value));
        kind = MAX(kind, terms[i].value->kind);
    }
    whole += ROOM_FOR_CARRIES;
    int64_t *places = ARENA_ARRAY(arena, int64_t, whole + scale);
    for (size_t i = 0; i < count; i++) {
        const char *digit = magnitude_of(terms[i].value);
        int64_t sign = digit == terms[i].value->text ? terms[i].sign : -terms[i].sign;
        for (size_t place = scale + strcspn(digit, "."); *digit; digit++)
            if (*digit != '.')
                places[--place] += sign * (*digit - '0');
    }
    char *digits = arena_alloc(arena, whole + scale + 1);
    bool is_negative = !carry(digits, places, whole + scale, 1);
    if (is_negative)
        carry(digits, places, whole + scale, -1);
    size_t zeroes = MIN(strspn(digits, "0"), whole - 1);
    return value_of_text(kind, arena_printf(arena, "%s%.*s%s%s", is_negative ? "-" : "",
                                            (int)(whole - zeroes), digits + zeroes,
                                            scale ? "." : "", digits + whole));
}

Value number_sum(Arena *arena, const ResultSet *result, size_t column, const IndexList *rows)
{
    Term *terms = ARENA_ARRAY(arena, Term, rows->count);
    for (size_t i = 0; i < rows->count; i++)
        terms[i] = (Term){&result->rows.items[rows->items[i]][column], 1};
    return add(arena, terms, rows->count);
}

Value number_difference(Arena *arena, const Value *a, const Value *b)
{
    return add(arena, (Term[]){{a, 1}, {b, -1}}, 2);
}

int number_sign(const Value *number)
{
    if (strspn(number->text, "-0.") == number->length)
        return 0;
    return number->text[0] == '-' ? -1 : 1;
}

int number_compare(const Value *a, const Value *b)
{
    if (text_equal(a->text, b->text))
        return 0;
    double x = value_to_double(a);
    double y = value_to_double(b);
    if (x != y || !is_exact(a) || !is_exact(b))
        return (x > y) - (x < y);
    g_autoptr(Arena) arena = arena_new();
    Value difference = number_difference(arena, a, b);
    return number_sign(&difference);
}

Value number_of_count(Arena *arena, size_t count)
{
    return value_of_text(VALUE_INTEGER, arena_printf(arena, "%zu", count));
}

Value number_of_double(Arena *arena, double number)
{
    char digits[VALUE_NUMBER_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.14g", number);
    return value_of_float(g_ascii_strtod(digits, NULL), arena_alloc(arena, VALUE_NUMBER_SIZE));
}

const char *number_show(Arena *arena, const Value *number)
{
    double size = fabs(value_to_double(number));
    if (scale_of(number) <= LONGEST_FRACTION || !(size < 1e13))
        return text_group_digits(arena, number->text);
    char digits[VALUE_NUMBER_SIZE];
    g_ascii_formatd(digits, sizeof digits, size < 1 ? "%.3g" : "%.2f", value_to_double(number));
    return text_group_digits(arena, digits);
}
