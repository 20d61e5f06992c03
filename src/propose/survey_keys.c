#include "propose/survey_internal.h"

#include "propose/naming.h"

typedef enum { UNTESTED, EMPTY, REPEATS, UNIQUE_WITH_NULLS, UNIQUE } Uniqueness;

enum { FIRST_ROWS = 1000 };

bool key_is_enforced(const ColumnList *columns)
{
    if (columns->items[0]->relation->key_is_claimed)
        return false;
    VEC_EACH (key, columns->items[0]->relation->unique_keys) {
        size_t covered = 0;
        VEC_EACH (column, key)
            covered += columns_include(columns, column);
        if (covered == key.count)
            return true;
    }
    return false;
}

/* A guess must not make a card number readable, as being part of a join would; but address_id only
 * sounds personal. */
bool survey_may_be_key(const Survey *survey, const Column *column)
{
    TypeKind kind = column->type.kind;
    bool fits = kind == TYPE_INTEGER || kind == TYPE_TEXT || kind == TYPE_UUID ||
                kind == TYPE_UNKNOWN || (kind == TYPE_DECIMAL && column->type.scale == 0);
    return fits && column_is_readable(column) && !column->hidden &&
           (!survey_column(survey, column)->is_secret ||
            naming_ends_with(survey->scratch, column->name, "id sk"));
}

static Uniqueness count_values(Survey *survey, const Column *column, ProbeReach reach, size_t *rows)
{
    const char *sql = arena_printf(
        survey->scratch,
        "SELECT COUNT(*), COUNT(v), COUNT(DISTINCT v) FROM (SELECT %s AS v FROM %s %s) AS part",
        survey_column_sql(survey, column), survey_table_sql(survey, column->relation),
        reach == PROBE_ALL_ROWS ? "" : arena_printf(survey->scratch, "LIMIT %d", FIRST_ROWS));
    ResultSet result;
    if (!survey_probe(&result, survey, survey_table(survey, column->relation), reach, 1, sql))
        return UNTESTED;
    const Value *counts = result.rows.items[0];
    size_t present = (size_t)value_to_double(&counts[1]);
    *rows = (size_t)value_to_double(&counts[0]);
    if (present == 0)
        return EMPTY;
    if ((size_t)value_to_double(&counts[2]) < present)
        return REPEATS;
    return present == *rows ? UNIQUE : UNIQUE_WITH_NULLS;
}

static Uniqueness uniqueness_of(Survey *survey, const Column *column)
{
    Uniqueness found = GPOINTER_TO_INT(g_hash_table_lookup(survey->unique, column));
    if (found != UNTESTED)
        return found;
    size_t rows = 0;
    found = count_values(survey, column, PROBE_FIRST_ROWS, &rows);
    if (found > REPEATS && rows == FIRST_ROWS)
        found = count_values(survey, column, PROBE_ALL_ROWS, &rows);
    g_hash_table_insert(survey->unique, (Column *)column, GINT_TO_POINTER(found));
    return found;
}

bool survey_is_unique(Survey *survey, const Column *column)
{
    return key_is_enforced(&(ColumnList){.items = (Column **)&column, .count = 1}) ||
           uniqueness_of(survey, column) > REPEATS;
}

/* Only a column that is named as the table's own key: another may be unique just by chance. */
void survey_key(Survey *survey, SkeletonTable *table)
{
    table->key = table->relation->primary_key;
    if (table->key.count == 1 && table->relation->key_is_claimed &&
        column_is_readable(table->key.items[0]) &&
        uniqueness_of(survey, table->key.items[0]) == REPEATS)
        table->key = (ColumnList){0};
    VEC_EACH (column, table->relation->columns) {
        if (table->key.count == 0 && survey_may_be_key(survey, column) &&
            naming_is_own(survey->scratch, column->name, table->noun, "id key sk uuid") &&
            uniqueness_of(survey, column) == UNIQUE) {
            VEC_PUSH(survey->arena, &table->key, column);
            table->key_is_inferred = true;
        }
    }
}
