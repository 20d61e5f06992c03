#include "analyst/fixed_dates_literal.h"

#include <string.h>

enum { FIRST_YEAR = 1901, LAST_YEAR = 2098 };

bool fixed_dates_is_year(int64_t number)
{
    return number >= FIRST_YEAR && number <= LAST_YEAR;
}

static FixedDate from_year_onward(const char *text, int year)
{
    if (text[4] != '-' && text[4] != '/')
        return (FixedDate){.year = year};
    char *end = NULL;
    int month = (int)g_ascii_strtoull(text + 5, &end, 10);
    int day = *end == text[4] ? (int)g_ascii_strtoull(end + 1, NULL, 10) : 0;
    return month >= 1 && month <= 12 ? (FixedDate){year, month, day} : (FixedDate){.year = year};
}

static FixedDate from_packed(int year, int month, int day)
{
    return month >= 1 && month <= 12 && day <= 31 ? (FixedDate){year, month, day} : (FixedDate){0};
}

/* A round number is an amount. */
static FixedDate from_epoch(int64_t seconds)
{
    FixedDate date = {0};
    g_autoptr(GDateTime) moment = seconds % 1000000 ? g_date_time_new_from_unix_utc(seconds) : NULL;
    if (moment)
        g_date_time_get_ymd(moment, &date.year, &date.month, &date.day);
    return date;
}

static FixedDate from_digits(const char *text, size_t length)
{
    int64_t number = g_ascii_strtoll(text, NULL, 10);
    switch (length) {
    case 4: return from_year_onward(text, (int)number);
    case 6: return from_packed((int)(number / 100), (int)(number % 100), 0);
    case 8:
        return from_packed((int)(number / 10000), (int)(number / 100 % 100), (int)(number % 100));
    case 10: return from_epoch(number);
    case 13: return from_epoch(number / 1000);
    default: return (FixedDate){0};
    }
}

void fixed_dates_in_literal(FixedDates *dates, Arena *arena, const char *text)
{
    for (const char *at = text; *(at += strcspn(at, G_CSET_DIGITS));) {
        size_t length = strspn(at, G_CSET_DIGITS);
        FixedDate date = from_digits(at, length);
        bool is_epoch = date.year == 1970 && date.month == 1 && date.day == 1;
        if (fixed_dates_is_year(date.year) && !is_epoch)
            VEC_PUSH(arena, dates, date);
        at += length;
    }
}
