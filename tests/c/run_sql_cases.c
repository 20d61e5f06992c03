/* Reads SQL on standard input, and prints what the front end makes of it. The cases, and what each
 * should print, are in tests/sql.
 *
 * Usage: run_sql_cases DIALECT print|types|keys|lineage */
#include "test_catalog.h"

#include "base/calendar.h"
#include "base/file.h"
#include "base/text.h"
#include "sql/keys.h"
#include "sql/lexer.h"
#include "sql/lineage.h"
#include "sql/printer.h"

static const char *describe_types(Arena *arena, const SqlQuery *query)
{
    StringList parts = {0};
    VEC_EACH (field, query->fields) {
        const char *scale =
            field->type.has_scale ? arena_printf(arena, "(%d)", field->type.scale) : "";
        VEC_PUSH(arena, &parts,
                 arena_printf(arena, "%s %s%s%s", field->name, type_name(field->type.kind), scale,
                              field->nullable ? "?" : ""));
    }
    return text_join(arena, &parts, ", ");
}

static const char *describe_keys(Arena *arena, const SqlQuery *query)
{
    StringList parts = {0};
    SqlKeys keys = sql_find_keys(arena, query);
    VEC_EACH (key, keys) {
        StringList names = {0};
        VEC_EACH (field, query->fields)
            VEC_EACH (position, key)
                if (position == field->index)
                    VEC_PUSH(arena, &names, field->name);
        VEC_PUSH(arena, &parts, arena_printf(arena, "(%s)", text_join(arena, &names, ", ")));
    }
    return text_or(text_join(arena, &parts, " "), "none");
}

static const char *describe_lineage(Arena *arena, const Catalog *catalog, SqlQuery *query)
{
    StringList parts = {0};
    for (size_t i = 0; i <= query->fields.count; i++) {
        SqlLineage *lineage = sql_lineage_new(arena);
        if (i < query->fields.count)
            sql_lineage_add_field(lineage, query->fields.items[i]);
        else
            sql_lineage_add_rows(lineage, query);
        GString *part = g_string_append(
            arena_string(arena), i < query->fields.count ? query->fields.items[i]->name : "rows");
        g_string_append_c(part, ':');
        VEC_EACH (relation, catalog->relations)
            VEC_EACH (column, relation->columns)
                if (g_hash_table_contains(lineage->seen, column))
                    g_string_append_printf(part, " %s.%s", relation->name, column->name);
        VEC_PUSH(arena, &parts, part->str);
    }
    return text_join(arena, &parts, "; ");
}

int main(int count, char **words)
{
    g_autoptr(Arena) arena = arena_new();
    Error error;
    g_assert_cmpint(count, ==, 3);
    Guard guard = test_guard(arena, sql_dialect_named(words[1], &error));
    SqlQuery *query =
        guard_admit(arena, &guard, file_read_stream(arena, stdin, SQL_LONGEST_TEXT)->str, &error);
    if (!query)
        printf("%s: %s. %s\n", error_code_name(error.code), error.message, error.hint);
    else if (text_equal(words[2], "types"))
        puts(describe_types(arena, query));
    else if (text_equal(words[2], "keys"))
        puts(describe_keys(arena, query));
    else if (text_equal(words[2], "lineage"))
        puts(describe_lineage(arena, guard.catalog, query));
    else
        puts(sql_print(arena, guard.dialect, query,
                       calendar_moment(arena, "2026-12-15T09:30", "UTC", &error)));
    return 0;
}
