/* Which columns to hide, which are worth grouping by, and which hold only a few values. */
#include "propose/survey_internal.h"

#include "base/calendar.h"
#include "base/text.h"
#include "propose/naming.h"
#include "query/personal.h"
#include "sql/habits.h"

#include <stdlib.h>

enum {
    SAMPLE_ROWS = 1000,
    SAMPLE_COLUMNS = 25, /* to a query, so that it stays within a probe's bytes */
    LONGEST_VALUE = 60,
    NESTED_ROWS = 100,
    LONGEST_NESTED = 2000,
    MOST_VALUES = 25,
    MOST_GROUPS = 250, /* in the sample */
};
static const char ALSO_SECRET[] = "pay wage wages compensation";

typedef VEC(SkeletonColumn *) SkeletonColumns;

void survey_privacy(Survey *survey, SkeletonTable *table)
{
    Arena *arena = survey->scratch;
    ColumnList readable = {0};
    StringList names = {0};
    VEC_EACH (column, table->relation->columns) {
        if (column_is_readable(column) && !column->hidden) {
            VEC_PUSH(arena, &readable, column);
            VEC_PUSH(arena, &names, survey_column_sql(survey, column));
        }
    }
    /* This is never run: binding it traces a view's columns to their sources. */
    const char *sql = arena_printf(arena, "SELECT %s FROM %s", text_join(arena, &names, ", "),
                                   survey_table_sql(survey, table->relation));
    Statement statement;
    if (!readable.items || !query_prepare_own(&statement, &survey->request, sql, &(Error){0})) {
        table->is_studied = false;
        return;
    }
    VEC_EACH (field, statement.tree->fields) {
        const Column *column = readable.items[field->index];
        Privacy privacy = naming_ends_with(arena, column->name, ALSO_SECRET)
                              ? PRIVACY_SECRET
                              : privacy_of_field(arena, field);
        bool is_tally = type_is_number(column->type.kind) &&
                        naming_ends_with(arena, column->name, "count tokens");
        table->columns[column->index].is_secret = privacy == PRIVACY_SECRET && !is_tally;
        table->columns[column->index].names_people = privacy != PRIVACY_NONE;
        table->columns[column->index].may_be_flag =
            column->type.kind == TYPE_INTEGER && privacy_is_of_contact(arena, field);
    }
}

/* One character more than is kept, so that a longer value shows as such. As the result of a
 * function it also loses any collation, under which two spellings would count as one. */
static const char *short_text(const Survey *survey, const Column *column)
{
    return arena_printf(survey->scratch, "SUBSTR(CAST(%s AS TEXT), 1, %d)",
                        survey_column_sql(survey, column), LONGEST_VALUE + 1);
}

typedef struct {
    StringList values; /* each once */
    size_t present, dates, contacts, nested;
    bool has_long, has_unfit;
} Tally;

static Tally tally_of(Arena *arena, const ResultSet *rows, size_t index)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    Tally tally = {0};
    VEC_EACH (row, rows->rows) {
        const char *text = row[index].text;
        tally.present += row[index].kind != VALUE_NULL;
        if (row[index].kind == VALUE_NULL || !g_hash_table_add(seen, (char *)text))
            continue;
        bool is_personal = privacy_shows_in_value(text);
        VEC_PUSH(arena, &tally.values, text);
        tally.dates += calendar_starts_with_date(text);
        tally.contacts += is_personal && (strchr(text, '@') || *text == '+');
        tally.nested += *text == '{' || *text == '[';
        tally.has_long |= g_utf8_strlen(text, -1) > LONGEST_VALUE;
        /* Bytes that were not UTF-8 arrive replaced, and would no longer match. */
        tally.has_unfit |= is_personal || strstr(text, "\uFFFD");
    }
    return tally;
}

static bool is_small_set(const Tally *tally)
{
    return tally->values.count > 0 && tally->values.count <= MOST_VALUES && !tally->has_long &&
           !tally->has_unfit;
}

static int alphabetically(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void keep_values(Survey *survey, SkeletonTable *table, SkeletonColumn *notes, Tally tally,
                        bool is_whole)
{
    Arena *arena = survey->scratch;
    ResultSet all;
    if (!is_whole) {
        const char *text = short_text(survey, notes->column);
        const char *spelling = sql_habits(survey->skeleton->dialect)->spelling;
        const char *sql = arena_printf(
            arena, "SELECT DISTINCT %s%s%s FROM %s WHERE %s IS NOT NULL LIMIT %d", text,
            spelling ? ", " : "", text_fill(arena, text_or(spelling, ""), TEXTS(text)),
            survey_table_sql(survey, table->relation), survey_column_sql(survey, notes->column),
            MOST_VALUES + 1);
        if (!survey_probe(&all, survey, table, PROBE_ALL_ROWS, MOST_VALUES + 1, sql))
            return;
        tally = tally_of(arena, &all, 0);
    }
    if (!is_small_set(&tally))
        return;
    qsort(tally.values.items, tally.values.count, sizeof *tally.values.items, alphabetically);
    VEC_EACH (value, tally.values)
        VEC_PUSH(survey->arena, &notes->values, arena_strdup(survey->arena, value));
}

static bool mark_if_contacts(SkeletonColumn *notes, const Tally *tally)
{
    bool is_mostly_contacts = tally->contacts * 2 > tally->values.count;
    if (is_mostly_contacts)
        *notes = (SkeletonColumn){notes->column, .is_secret = true, .is_sensitive = true};
    return is_mostly_contacts;
}

/* An address may lie deep in an array or a JSON document, so more of each value is read. */
static bool mark_if_nested_contacts(Survey *survey, SkeletonTable *table, SkeletonColumn *notes)
{
    const char *phrase = notes->column->type.kind == TYPE_TEXT
                             ? NULL
                             : sql_habits(survey->skeleton->dialect)->nested_as_text;
    const char *text = text_fill(survey->scratch, text_or(phrase, "CAST($1 AS TEXT)"), TEXTS("c"));
    const char *sql =
        arena_printf(survey->scratch,
                     "SELECT SUBSTR(%s, 1, %d) FROM (SELECT %s AS c FROM %s LIMIT %d) AS head "
                     "WHERE LENGTH(%s) > 2 LIMIT %d",
                     text, LONGEST_NESTED, survey_column_sql(survey, notes->column),
                     survey_table_sql(survey, table->relation), SAMPLE_ROWS, text, NESTED_ROWS);
    ResultSet sample;
    if (!survey_probe(&sample, survey, table, PROBE_FIRST_ROWS, NESTED_ROWS, sql))
        return false;
    Tally tally = tally_of(survey->scratch, &sample, 0);
    return mark_if_contacts(notes, &tally);
}

/* No value leaves the database, in case they are phone numbers after all. */
static bool holds_only_flags(Survey *survey, SkeletonTable *table, const Column *column)
{
    const char *name = survey_column_sql(survey, column);
    const char *sql = arena_printf(
        survey->scratch, "SELECT CASE WHEN MIN(%s) >= 0 AND MAX(%s) <= 1 THEN 1 END FROM %s", name,
        name, survey_table_sql(survey, table->relation));
    ResultSet verdict;
    return survey_probe(&verdict, survey, table, PROBE_ALL_ROWS, 1, sql) && verdict.rows.count &&
           verdict.rows.items[0][0].kind != VALUE_NULL;
}

static void judge_sample(Survey *survey, SkeletonTable *table, SkeletonColumn *notes,
                         const ResultSet *sample, size_t index)
{
    Tally tally = tally_of(survey->scratch, sample, index);
    size_t distinct = tally.values.count;
    if (mark_if_contacts(notes, &tally) || (tally.nested * 2 > distinct && tally.has_long &&
                                            mark_if_nested_contacts(survey, table, notes)))
        return;
    bool repeats = distinct > 0 && distinct * 2 <= tally.present && tally.dates * 2 < distinct &&
                   !tally.has_long;
    notes->is_dimension |= repeats && distinct <= MOST_GROUPS && !tally.has_unfit;
    /* The names of things may be people's, unless the things are plainly categories. */
    bool is_closed = notes->alias
                         ? naming_is_category(survey->scratch, table->noun)
                         : repeats || naming_is_category(survey->scratch, notes->column->name);
    if (notes->is_dimension && is_closed && !notes->names_people && is_small_set(&tally))
        keep_values(survey, table, notes, tally, !sample->truncated);
}

static void sample_columns(Survey *survey, SkeletonTable *table, SkeletonColumn **columns,
                           size_t count)
{
    Arena *arena = survey->scratch;
    StringList items = {0};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arena, &items, short_text(survey, columns[i]->column));
    const char *sql =
        arena_printf(arena, "SELECT %s FROM %s LIMIT %d", text_join(arena, &items, ", "),
                     survey_table_sql(survey, table->relation), SAMPLE_ROWS + 1);
    ResultSet sample;
    if (survey_probe(&sample, survey, table, PROBE_FIRST_ROWS, SAMPLE_ROWS, sql))
        for (size_t i = 0; i < count; i++)
            judge_sample(survey, table, columns[i], &sample, i);
}

static bool holds_text(const Column *column)
{
    return column->type.kind == TYPE_TEXT || column->type.kind == TYPE_UNKNOWN;
}

static bool is_nested(Arena *arena, const Column *column)
{
    TypeKind kind = column->type.kind;
    return kind == TYPE_ARRAY || kind == TYPE_JSON ||
           (kind == TYPE_OTHER &&
            text_has_word(arena, column->declared_type, "struct row map object variant"));
}

static bool lists_people(const Survey *survey, const SkeletonTable *table)
{
    VEC_EACH (column, table->relation->columns)
        if (table->columns[column->index].names_people &&
            g_str_has_suffix(naming_squash(survey->scratch, column->name), "name"))
            return true;
    return false;
}

static void find_name_column(Survey *survey, SkeletonTable *table)
{
    static const char *const endings[] = {"name", "fullname displayname", "title label"};
    /* A person's title is not their name. */
    size_t count = G_N_ELEMENTS(endings) - lists_people(survey, table);
    for (size_t i = 0; i < count; i++) {
        VEC_EACH (column, table->relation->columns) {
            SkeletonColumn *notes = &table->columns[column->index];
            if (holds_text(column) && column_is_readable(column) && !notes->is_secret &&
                naming_is_own(survey->scratch, column->name, table->noun, endings[i])) {
                notes->is_dimension = true;
                notes->alias = table->noun;
                return;
            }
        }
    }
}

/* Lists the column if its name or type is reason enough. Returns whether to look at its values. */
static bool judge_name(Arena *arena, SkeletonColumn *notes)
{
    const Column *column = notes->column;
    const char *name = column->name;
    if (notes->is_secret || !column_is_readable(column) || column->hidden)
        return false;
    if (notes->alias)
        return !notes->names_people;
    if (naming_is_surrogate(arena, name) || (notes->is_joined && !holds_text(column)))
        return false;
    bool is_named_so = naming_is_category(arena, name) || naming_is_flag(arena, name);
    notes->is_dimension =
        column->type.kind == TYPE_BOOLEAN ||
        (is_named_so && (holds_text(column) || column->type.kind == TYPE_INTEGER));
    bool is_other_text = naming_aggregate(arena, name) || naming_is_time(arena, name) ||
                         text_has_word(arena, name, "note notes comment comments description");
    return holds_text(column) && !notes->is_joined && (is_named_so || !is_other_text);
}

void survey_columns(Survey *survey, SkeletonTable *table)
{
    Arena *arena = survey->scratch;
    SkeletonColumns to_sample = {0};
    if (table->is_studied)
        find_name_column(survey, table);
    VEC_EACH (column, table->relation->columns) {
        SkeletonColumn *notes = &table->columns[column->index];
        if (notes->may_be_flag && holds_only_flags(survey, table, column))
            notes->is_secret = false;
        if (is_nested(arena, column) && table->is_studied && !notes->is_secret &&
            column_is_readable(column) && !column->hidden)
            mark_if_nested_contacts(survey, table, notes);
        bool passes_on_key = !table->is_studied && naming_ends_with(arena, column->name, "id sk");
        notes->is_sensitive =
            column->sensitive || (notes->is_secret && !notes->is_joined && !passes_on_key);
        if (table->is_studied && judge_name(arena, notes))
            VEC_PUSH(arena, &to_sample, notes);
    }
    for (size_t first = 0; first < to_sample.count; first += SAMPLE_COLUMNS)
        sample_columns(survey, table, to_sample.items + first,
                       MIN(SAMPLE_COLUMNS, to_sample.count - first));
}
