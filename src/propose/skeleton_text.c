/* A skeleton as YAML. It is written as text, since libyaml cannot write comments. */
#include "propose/survey_internal.h"

#include "base/text.h"
#include "base/yaml_text.h"
#include "sql/printer.h"

static const char TABLES_HEADING[] =
    "\n# The columns listed here are those that questions can group and filter by without a "
    "model.\n"
    "# valid_values are all that a column held when this was written; keep them up to date.\n"
    "# No query can read a sensitive column. Those marks are guesses: check them, and add others.\n"
    "tables:\n";
static const char INFERRED_HEADING[] =
    "# A join with \"status: inferred\" is not declared in the database, but its names and data "
    "fit.\n"
    "# Metrics will not use it until you change that to \"status: confirmed\".\n";

const char *skeleton_column_sql(Arena *arena, const Skeleton *skeleton, const Column *column)
{
    return arena_printf(arena, "%s.%s",
                        sql_quote_relation(arena, skeleton->dialect, column->relation),
                        sql_quote_name(arena, skeleton->dialect, column->name));
}

static const char *table_scalar(Arena *arena, const Relation *relation)
{
    return yaml_scalar(arena, relation_label(arena, relation));
}

static void write_column(GString *out, Arena *arena, const SkeletonColumn *notes)
{
    const char *name = yaml_scalar(arena, notes->column->name);
    if (!notes->is_sensitive && !notes->is_dimension)
        return;
    g_string_append_printf(out, "      - name: %s\n", name);
    if (notes->is_sensitive)
        g_string_append(out, "        sensitive: true\n");
    if (notes->alias && !text_equal_folded(notes->alias, notes->column->name))
        g_string_append_printf(out, "        aliases: [%s]\n", yaml_scalar(arena, notes->alias));
    if (notes->values.count)
        g_string_append_printf(out, "        valid_values: %s\n",
                               yaml_scalars(arena, &notes->values));
}

static void write_table(GString *out, const SkeletonTable *table)
{
    g_autoptr(Arena) arena = arena_new();
    GString *columns = arena_string(arena);
    StringList key = {0};
    VEC_EACH (column, table->relation->columns)
        write_column(columns, arena, &table->columns[column->index]);
    VEC_EACH (column, table->key)
        VEC_PUSH(arena, &key, column->name);
    if (!table->is_studied && columns->len == 0)
        return;
    g_string_append_printf(out, "  - name: %s%s\n", table_scalar(arena, table->relation),
                           table->is_unfinished ? "  # not all of its data could be read" : "");
    if (key.count)
        g_string_append_printf(out, "    primary_key: %s%s\n", yaml_scalars(arena, &key),
                               table->key_is_inferred ? "  # not declared, but unique in the data"
                                                      : "");
    VEC_EACH (column, table->relation->columns)
        if (table->columns[column->index].is_secret && !table->columns[column->index].is_sensitive)
            g_string_append_printf(out, "    # %s looks personal, but joins need it.\n",
                                   yaml_scalar(arena, column->name));
    if (columns->len)
        g_string_append_printf(out, "    columns:\n%s", columns->str);
}

static const char *condition_scalar(Arena *arena, const Skeleton *skeleton,
                                    const SkeletonJoin *join)
{
    StringList pairs = {0};
    for (size_t i = 0; i < join->left.count; i++)
        VEC_PUSH(arena, &pairs,
                 arena_printf(arena, "%s = %s",
                              skeleton_column_sql(arena, skeleton, join->left.items[i]),
                              skeleton_column_sql(arena, skeleton, join->right.items[i])));
    return yaml_scalar(arena, text_join(arena, &pairs, " AND "));
}

static void write_join(GString *out, const Skeleton *skeleton, const SkeletonJoin *join)
{
    g_autoptr(Arena) arena = arena_new();
    const char *condition = condition_scalar(arena, skeleton, join);
    if (join->evidence == EVIDENCE_MOST_ROWS) {
        g_string_append_printf(out, "  # Left out, as only %zu of %zu values match: %s\n",
                               join->matched, join->values, condition);
        return;
    }
    if (!skeleton_join_is_written(join)) {
        g_string_append_printf(out, "  # Left out, as it joins a table to itself: %s\n", condition);
        return;
    }
    g_string_append_printf(out, "  - left: %s\n    right: %s\n    on: %s\n    type: LEFT JOIN\n",
                           table_scalar(arena, join->left.items[0]->relation),
                           table_scalar(arena, join->right.items[0]->relation), condition);
    if (join->cardinality)
        g_string_append_printf(out, "    cardinality: %s\n", join->cardinality);
    if (join->evidence != EVIDENCE_DECLARED)
        g_string_append_printf(out, "    status: inferred  # %s%s, none unmatched\n",
                               text_count(arena, join->values, "value"),
                               join->evidence == EVIDENCE_FIRST_ROWS ? " in the first rows" : "");
}

static void write_joins(GString *out, const Skeleton *skeleton)
{
    bool has_written = false;
    bool has_inferred = false;
    VEC_EACH (join, skeleton->joins) {
        has_written |= skeleton_join_is_written(&join);
        has_inferred |= skeleton_join_is_written(&join) && join.evidence != EVIDENCE_DECLARED;
    }
    if (skeleton->joins.count)
        g_string_append_printf(out, "\n%s%s", has_inferred ? INFERRED_HEADING : "",
                               has_written ? "joins:\n" : "");
    VEC_EACH (join, skeleton->joins)
        write_join(out, skeleton, &join);
}

const GString *skeleton_text(Arena *arena, const Skeleton *skeleton, const char *connection)
{
    GString *out =
        g_string_append(arena_string(arena),
                        "# A semantic model, begun by \"querent init\". It is yours to edit.\n");
    GString *tables = arena_string(arena);
    VEC_EACH (warning, skeleton->warnings)
        g_string_append_printf(out, "# Warning: %s\n", yaml_scalar(arena, warning));
    if (connection)
        g_string_append_printf(out, "database: %s\n", yaml_scalar(arena, connection));
    write_example_metrics(out, arena, skeleton);
    VEC_EACH (table, skeleton->tables)
        write_table(tables, table);
    if (tables->len)
        g_string_append(g_string_append(out, TABLES_HEADING), tables->str);
    write_joins(out, skeleton);
    return out;
}
