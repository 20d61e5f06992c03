/* The hand-written conversions of numbers, against the C library's. */
#include "catalog/result.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 50000 };

static void check_read(ValueKind kind, const char *text)
{
    Value value = value_of_text(kind, text);
    double found = value_to_double(&value);
    double expected = strtod(text, NULL);
    g_assert_cmpmem(&found, sizeof found, &expected, sizeof expected);
}

static void check_float(double number)
{
    char expected[512];
    char buffer[VALUE_NUMBER_SIZE];
    int digits = 15;
    do
        snprintf(expected, sizeof expected, "%.*g", digits++, number);
    while (strtod(expected, NULL) != number);
    Value value = value_of_float(number, buffer);
    g_assert_cmpstr(value.text, ==, expected);
    g_assert_cmpuint(value.length, ==, strlen(expected));
    check_read(VALUE_FLOAT, expected);
}

static void check_around(double number)
{
    check_float(number);
    check_float(-number);
    check_float(nextafter(number, 0));
    check_float(nextafter(number, INFINITY));
}

static uint64_t random_bits(int count)
{
    return ((uint64_t)g_test_rand_int() << 32 | (uint32_t)g_test_rand_int()) >> (64 - count);
}

static void test_floats(void)
{
    check_around(0);
    for (int power = -70; power <= 70; power++) {
        check_around(ldexp(1, power));
        check_around(pow(10, power));
    }
    for (int i = 0; i < TRIALS; i++) {
        int bits = g_test_rand_int_range(1, 54);
        check_around(ldexp((double)random_bits(bits), g_test_rand_int_range(-20, 56) - bits));
        check_float((double)random_bits(bits) / pow(10, g_test_rand_int_range(0, 20)));
    }
}

static void test_integers_and_decimals(void)
{
    char expected[64];
    char buffer[VALUE_NUMBER_SIZE];
    g_assert_cmpstr(value_of_integer(INT64_MIN, buffer).text, ==, "-9223372036854775808");
    check_read(VALUE_FLOAT, "-Infinity");
    check_read(VALUE_DECIMAL, "-0.00");
    check_read(VALUE_DECIMAL, "18446744073709551617");
    for (int i = 0; i < TRIALS; i++) {
        int64_t number = (int64_t)random_bits(g_test_rand_int_range(1, 65));
        snprintf(expected, sizeof expected, "%" PRId64, number);
        g_assert_cmpstr(value_of_integer(number, buffer).text, ==, expected);
        check_read(VALUE_INTEGER, expected);
        snprintf(expected, sizeof expected, "%.*f", i % 22, (double)number / pow(10, i % 19));
        check_read(VALUE_DECIMAL, expected);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/numbers/floats", test_floats);
    g_test_add_func("/numbers/integers-and-decimals", test_integers_and_decimals);
    return g_test_run();
}
