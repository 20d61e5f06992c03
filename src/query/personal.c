#include "query/personal.h"

#include "base/calendar.h"
#include "base/text.h"
#include "sql/lineage.h"

typedef enum { HOLDS_NOTHING, HOLDS_NAME, HOLDS_CONTACT, HOLDS_SECRET } Holding;

/* Parts are found anywhere in a column's name, with its separators removed. */
static const char *const CONTACT_PARTS[] = {"email",  "phone",    "mobile",     "address",
                                            "street", "postcode", "postalcode", "zipcode"};
static const char CONTACT_WORDS[] = "ip tel fax zip addr mail";
static const char *const SECRET_PARTS[] = {
    "password",
    "passwd",
    "secret",
    "token",
    "apikey",
    "privatekey",
    "accesskey",
    "credential",
    "passport",
    "birth",
    "salary",
    "cardnumber",
    "creditcard",
    "accountnumber",
    "socialsecurity",
    "nationalid",
    "taxid",
    "licensenumber",
    "licencenumber",
    "diagnosis",
    "cookie",
    "nationalinsurance",
    "socialinsurance",
    "insurancenumber",
    "nhsn",
    "medicalrecord",
    "medicalhistory",
    "patientnumber",
    "mentalhealth",
    "pregnan",
    "disabilit",
    "sexual",
    "criminal",
    "ethnic",
    "religio",
};
static const char SECRET_WORDS[] = "ssn sin nino iban bic cvv cvc pin otp pwd pass hash salt dob "
                                   "born jwt vin mrn hiv hepatitis icd icd9 icd10 snomed";
/* Whatever text such a table holds, under any name, is about someone's health. */
static const char HEALTH_TABLES[] =
    "diagnosis diagnoses allergy allergies prescription prescriptions symptom symptoms";
/* Last words that say something about a contact detail, and do not give it. */
static const char ABOUT_CONTACT[] =
    "type kind status optin optout consent verified confirmed enabled flag count";
/* Last words, but for "name", of columns that tend to hold people's names without saying so. */
static const char ROLES[] =
    "by owner author assignee manager rep agent user customer client "
    "employee contact person patient doctor sender recipient kin nextofkin guardian "
    "spouse husband wife mother father carer caregiver beneficiary dependant "
    "holder cardholder physician nurse teacher supervisor witness";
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

static bool has_word(const StringList *words, const char *listed)
{
    VEC_EACH (word, *words)
        if (text_in_words(word, listed))
            return true;
    return false;
}

static bool is_about_contact(const Column *column, const StringList *words, const char *joined)
{
    return column->type.kind == TYPE_BOOLEAN ||
           text_in_words(words->items[words->count - 1], ABOUT_CONTACT) ||
           g_str_has_suffix(joined, "optin") || g_str_has_suffix(joined, "optout");
}

static bool names_people(Arena *arena, const Column *column, const StringList *words,
                         const char *joined)
{
    size_t last = words->count - 1;
    last -= last > 0 && text_equal(words->items[last], "name");
    bool may_be_text = !type_is_number(column->type.kind) && column->type.kind != TYPE_BOOLEAN;
    return has_part(joined, NAME_PARTS, G_N_ELEMENTS(NAME_PARTS)) ||
           (may_be_text && text_in_words(words->items[last], ROLES)) ||
           (has_word(words, "name login") &&
            (has_word(words, PEOPLE) || text_has_word(arena, column->relation->name, PEOPLE)));
}

static Holding holding_of_column(Arena *arena, const Column *column)
{
    StringList words = text_words(arena, column->name);
    if (words.count == 0)
        return HOLDS_NOTHING;
    const char *joined = text_join(arena, &words, "");
    if (has_part(joined, SECRET_PARTS, G_N_ELEMENTS(SECRET_PARTS)) ||
        has_word(&words, SECRET_WORDS) ||
        (column->type.kind == TYPE_TEXT &&
         text_has_word(arena, column->relation->name, HEALTH_TABLES)))
        return HOLDS_SECRET;
    if ((has_part(joined, CONTACT_PARTS, G_N_ELEMENTS(CONTACT_PARTS)) ||
         has_word(&words, CONTACT_WORDS)) &&
        !is_about_contact(column, &words, joined))
        return HOLDS_CONTACT;
    return names_people(arena, column, &words, joined) ? HOLDS_NAME : HOLDS_NOTHING;
}

static Holding holding_of_field(Arena *arena, SqlField *field)
{
    if (field->expr && sql_is_call(field->expr, "count"))
        return HOLDS_NOTHING;
    SqlLineage *lineage = sql_lineage_new(arena);
    sql_lineage_add_field(lineage, field);
    Holding greatest = HOLDS_NOTHING;
    VEC_EACH (column, lineage->columns) {
        Holding holding = holding_of_column(arena, column);
        greatest = MAX(greatest, holding);
    }
    return greatest;
}

Privacy privacy_of_field(Arena *arena, SqlField *field)
{
    Holding holding = holding_of_field(arena, field);
    return holding == HOLDS_NOTHING ? PRIVACY_NONE
           : holding == HOLDS_NAME  ? PRIVACY_NAME
                                    : PRIVACY_SECRET;
}

bool privacy_is_of_contact(Arena *arena, SqlField *field)
{
    return holding_of_field(arena, field) == HOLDS_CONTACT;
}

static bool holds_email(const char *value)
{
    for (const char *at = strchr(value, '@'); at; at = strchr(at + 1, '@'))
        if (at > value && g_ascii_isalnum(at[-1]) && at[1 + strcspn(at + 1, " @.")] == '.')
            return true;
    return false;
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
