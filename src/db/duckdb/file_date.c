#include "base/text.h"
#include "db/duckdb/file_value.h"

static const char *const MONTHS[] = {"january",  "february", "march",  "april",     "may",
                                     "june",     "july",     "august", "september", "october",
                                     "november", "december", NULL};
static const char *const WEEKDAYS[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday",    NULL};

/* One of the three parts of a date. */
typedef struct {
    int value;
    int digits; /* 0 for the name of a month */
} Part;

static int take_number(int *out, const char **at, int most_digits)
{
    int digits = 0;
    for (*out = 0; digits < most_digits && g_ascii_isdigit(**at); digits++)
        *out = *out * 10 + (*(*at)++ - '0');
    return digits;
}

static bool take_word(const char **at, const char *word)
{
    size_t length = strlen(word);
    if (g_ascii_tolower(**at) != *word || g_ascii_strncasecmp(*at, word, length) != 0 ||
        g_ascii_isalpha((*at)[length]))
        return false;
    *at += length;
    return true;
}

/* The place, from 1, of the name of which at least three letters come next; or 0. */
static int take_name(const char **at, const char *const *names)
{
    size_t length = 0;
    while (g_ascii_isalpha((*at)[length]))
        length++;
    for (int i = 0; length >= 3 && names[i]; i++)
        if ((**at | ' ') == *names[i] && g_ascii_strncasecmp(*at, names[i], length) == 0) {
            *at += length;
            return i + 1;
        }
    return 0;
}

static bool take_part(Part *out, const char **at)
{
    if (!(out->digits = take_number(&out->value, at, 4)))
        return (out->value = take_name(at, MONTHS)) != 0;
    if (g_ascii_islower(**at))
        (void)(take_word(at, "st") || take_word(at, "nd") || take_word(at, "rd") ||
               take_word(at, "th"));
    return out->digits != 3 && !g_ascii_isdigit(**at);
}

/* Returns the first of the characters that it passed, or NUL. */
static char take_gap(const char **at)
{
    const char *start = *at;
    while (**at == '-' || **at == '/' || **at == '.' || **at == ',' || **at == ' ')
        ++*at;
    return (char)(*at > start ? *start : '\0');
}

static bool set_date(CsvMoment *moment, Part year, Part month, Part day)
{
    moment->parts[0] = year.value;
    moment->parts[1] = month.value;
    moment->parts[2] = day.value;
    moment->short_year = year.digits == 2;
    return year.digits >= 2 && day.digits && day.digits <= 2 && month.digits <= 2;
}

static bool arrange_digits(CsvMoment *moment, const Part *parts, char gap)
{
    if (parts[0].digits == 4)
        return set_date(moment, parts[0], parts[1], parts[2]);
    bool is_padded = parts[0].digits == 2 && parts[1].digits == 2;
    for (size_t i = 0; i < 3; i++)
        moment->parts[i] = parts[i].value;
    moment->needs_order = true;
    moment->short_year = parts[2].digits == 2;
    moment->may_start_with_year = moment->short_year && is_padded;
    /* 1.2.10 is more likely a version. */
    return parts[1].digits <= 2 && parts[2].digits >= 2 &&
           (gap != '.' || !moment->short_year || is_padded);
}

static bool take_date(CsvMoment *moment, const char **at)
{
    Part parts[3];
    char gaps[2];
    if (take_name(at, WEEKDAYS))
        take_gap(at);
    for (size_t i = 0; i < 3; i++) {
        if (!take_part(&parts[i], at))
            return false;
        if (i < 2)
            gaps[i] = take_gap(at);
    }
    if (!parts[0].digits)
        return set_date(moment, parts[2], parts[0], parts[1]);
    if (!parts[1].digits)
        return parts[0].digits == 4 ? set_date(moment, parts[0], parts[1], parts[2])
                                    : set_date(moment, parts[2], parts[1], parts[0]);
    return parts[2].digits && gaps[0] == gaps[1] && gaps[0] != ' ' && gaps[0] != ',' &&
           arrange_digits(moment, parts, gaps[0]);
}

static bool take_half_day(CsvMoment *moment, const char **at)
{
    bool is_late = take_word(at, "pm") || take_word(at, "p.m.");
    if (!is_late && !take_word(at, "am") && !take_word(at, "a.m."))
        return true;
    bool is_valid = moment->hour <= 12;
    moment->hour = moment->hour % 12 + (is_late ? 12 : 0);
    return is_valid;
}

static bool take_offset(CsvMoment *moment, const char **at)
{
    moment->has_offset = take_word(at, "z") || take_word(at, "utc") || take_word(at, "gmt");
    if (**at != '+' && **at != '-')
        return true;
    int sign = *(*at)++ == '-' ? -1 : 1, hours, minutes;
    if (!take_number(&hours, at, 2))
        return false;
    *at += **at == ':';
    int digits = take_number(&minutes, at, 2);
    moment->has_offset = true;
    moment->offset_minutes = sign * (hours * 60 + minutes);
    return hours < 16 && minutes < 60 && digits != 1;
}

static void take_fraction(CsvMoment *moment, const char **at)
{
    if ((**at != '.' && **at != ',') || !g_ascii_isdigit((*at)[1]))
        return;
    ++*at;
    for (int digits = take_number(&moment->microsecond, at, 6); digits < 6; digits++)
        moment->microsecond *= 10;
    *at += strspn(*at, G_CSET_DIGITS);
}

static bool read_time(CsvMoment *moment, const char *at)
{
    if (!take_number(&moment->hour, &at, 2) || *at++ != ':' ||
        take_number(&moment->minute, &at, 2) != 2)
        return false;
    if (*at == ':') {
        at++;
        if (take_number(&moment->second, &at, 2) != 2)
            return false;
        take_fraction(moment, &at);
    }
    at += *at == ' ';
    if (!take_half_day(moment, &at))
        return false;
    at += *at == ' ';
    moment->has_time = true;
    return (!moment->has_date || take_offset(moment, &at)) && !*at && moment->hour < 24 &&
           moment->minute < 60 && moment->second < 60;
}

bool csv_moment_read(CsvMoment *out, const char *text)
{
    *out = (CsvMoment){0};
    if (g_ascii_isdigit(*text) && text[1] && (text[1] == ':' || text[2] == ':'))
        return read_time(out, text);
    if (!take_date(out, &text))
        return false;
    out->has_date = true;
    if (!*text)
        return true;
    text += *text == 'T' ? 1 : strspn(text, ", ");
    if (take_word(&text, "at"))
        text += *text == ' ';
    return read_time(out, text);
}

int csv_moment_day(const CsvMoment *moment, DateOrder order)
{
    static const int PLACES[ORDER_COUNT][3] = {
        [ORDER_DMY] = {2, 1, 0}, [ORDER_MDY] = {2, 0, 1}, [ORDER_YMD] = {0, 1, 2}};
    if (moment->needs_order && order == ORDER_YMD && !moment->may_start_with_year)
        return 0;
    const int *places = PLACES[moment->needs_order ? order : ORDER_YMD];
    int year = moment->parts[places[0]], month = moment->parts[places[1]];
    int day = moment->parts[places[2]];
    if (moment->short_year)
        year += year < FIRST_DOUBTFUL_YEAR ? 2000 : 1900;
    return g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year)
               ? year * 10000 + month * 100 + day
               : 0;
}

/* printf would take a third of the time of a load. */
static void write_padded(GString *out, char before, int number, int digits)
{
    char text[8];
    for (int i = digits; i-- > 0; number /= 10)
        text[i] = (char)('0' + number % 10);
    if (before)
        g_string_append_c(out, before);
    for (int i = 0; i < digits; i++)
        g_string_append_c(out, text[i]);
}

void csv_moment_write(GString *out, const CsvMoment *moment, DateOrder order)
{
    if (moment->has_date) {
        int day = csv_moment_day(moment, order);
        write_padded(out, '\0', day / 10000, 4);
        write_padded(out, '-', day / 100, 2);
        write_padded(out, '-', day, 2);
    }
    if (moment->has_time) {
        write_padded(out, moment->has_date ? ' ' : '\0', moment->hour, 2);
        write_padded(out, ':', moment->minute, 2);
        write_padded(out, ':', moment->second, 2);
    }
    if (moment->microsecond)
        write_padded(out, '.', moment->microsecond, 6);
    if (moment->has_offset) {
        write_padded(out, moment->offset_minutes < 0 ? '-' : '+', ABS(moment->offset_minutes) / 60,
                     2);
        write_padded(out, ':', ABS(moment->offset_minutes) % 60, 2);
    }
}
