#include "query/personal.h"

#include "base/calendar.h"
#include "base/text.h"
#include "sql/lineage.h"

/* Found anywhere in a column's name, with its separators removed. */
static const char *const SECRET_PARTS[] = {
    "email",      "phone",         "mobile",        "address",       "street",         "postcode",
    "postalcode", "zipcode",       "password",      "passwd",        "secret",         "token",
    "apikey",     "privatekey",    "accesskey",     "credential",    "passport",       "birth",
    "salary",     "cardnumber",    "creditcard",    "accountnumber", "socialsecurity", "nationalid",
    "taxid",      "licensenumber", "licencenumber", "diagnosis",     "cookie",
};
static const char SECRET_WORDS[] = "ssn sin nino iban bic cvv cvc pin otp pwd pass hash salt dob "
                                   "born ip tel fax zip addr mail jwt vin";
static const char *const NAME_PARTS[] = {"firstname", "lastname",  "fullname",   "middlename",
                                         "surname",   "givenname", "familyname", "username",
                                         "nickname",  "fname",     "lname"};
static const char PEOPLE[] = "user users customer customers cust client clients employee employees "
                             "emp staff person persons people "
                             "patient patients member members contact contacts student students "
                             "candidate candidates applicant "
                             "applicants guest guests subscriber subscribers";

static bool has_part(const char *name, const char *const *parts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strstr(name, parts[i]))
            return true;
    return false;
}

static Privacy privacy_of_column(Arena *arena, const Column *column)
{
    StringList words = text_words(arena, column->name);
    const char *joined = text_join(arena, &words, "");
    if (has_part(joined, SECRET_PARTS, G_N_ELEMENTS(SECRET_PARTS)) ||
        text_has_word(arena, column->name, SECRET_WORDS))
        return PRIVACY_SECRET;
    bool names_a_person = text_has_word(arena, column->name, "name login") &&
                          (text_has_word(arena, column->name, PEOPLE) ||
                           text_has_word(arena, column->relation->name, PEOPLE));
    return names_a_person || has_part(joined, NAME_PARTS, G_N_ELEMENTS(NAME_PARTS)) ? PRIVACY_NAME
                                                                                    : PRIVACY_NONE;
}

Privacy privacy_of_field(Arena *arena, SqlField *field)
{
    if (field->expr && sql_is_call(field->expr, "count"))
        return PRIVACY_NONE;
    SqlLineage *lineage = sql_lineage_new(arena);
    sql_lineage_add_field(lineage, field);
    Privacy greatest = PRIVACY_NONE;
    VEC_EACH (column, lineage->columns) {
        Privacy privacy = privacy_of_column(arena, column);
        greatest = MAX(greatest, privacy);
    }
    return greatest;
}

static bool holds_email(const char *value)
{
    const char *at = strchr(value, '@');
    return at && at > value && g_ascii_isalnum(at[-1]) && memchr(at, '.', strcspn(at, " "));
}

/* Nine digits or more, with only the separators of a phone or card number between them. */
static bool holds_long_number(const char *value)
{
    size_t digits = 0;
    for (const char *c = value; *c && digits < 9; c++) {
        if (digits == 0 && calendar_starts_with_date(c))
            c += CALENDAR_DATE_LENGTH - 1;
        else if (*c == '.' && g_ascii_isdigit(c[1]) && !strchr(c + 1, '.'))
            c += strspn(c + 1, G_CSET_DIGITS); /* a fraction */
        else
            digits = g_ascii_isdigit(*c) ? digits + 1 : strchr(" -()", *c) ? digits : 0;
    }
    return digits >= 9;
}

/* A long unbroken run that mixes letters and digits. */
static bool is_token(const char *value)
{
    enum { SHORTEST = 20, FEWEST_SWITCHES = 4 };
    size_t switches = 0;
    for (const char *c = value; *c && c[1]; c++)
        switches += g_ascii_isdigit(c[0]) && g_ascii_isalpha(c[1]);
    return !strchr(value, ' ') && strlen(value) >= SHORTEST &&
           (switches >= FEWEST_SWITCHES || g_str_has_prefix(value, "sk"));
}

bool privacy_shows_in_value(const char *value)
{
    return holds_email(value) || holds_long_number(value) || is_token(value);
}
