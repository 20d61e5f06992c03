#include "guard/scope.h"

#include "base/text.h"
#include "sql/binder.h"
#include "sql/lexer.h"
#include "sql/lineage.h"

static bool glob_matches(const char *glob, const Relation *relation)
{
    g_autofree char *pattern = g_utf8_casefold(glob, -1);
    g_autofree char *name = g_utf8_casefold(relation->name, -1);
    g_autofree char *schema = g_utf8_casefold(relation->schema, -1);
    g_autofree char *full_name = g_strconcat(schema, ".", name, NULL);
    return g_pattern_match_simple(pattern, name) || g_pattern_match_simple(pattern, full_name);
}

static bool refuse_rule(const Catalog *catalog, const char *verb, const char *rule, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    StringList names = {0};
    VEC_EACH (relation, catalog->relations)
        if (relation_in_scope(relation))
            VEC_PUSH(arena, &names, relation_label(arena, relation));
    error_set(error, ERROR_CONFIG, "there is no table or view \"%s\" to %s", rule, verb);
    return error_hint(error, "%s", text_suggest(arena, rule, &names, "tables"));
}

/* The relation and all that hold its rows or hold some of them; not its siblings. */
static void add_relatives(Arena *arena, RelationList *family, const Relation *relation, bool upward)
{
    const RelationList *next = upward ? &relation->parents : &relation->children;
    VEC_EACH (relative, *next) {
        VEC_PUSH(arena, family, relative);
        add_relatives(arena, family, relative, upward);
    }
}

static RelationList family_of(Arena *arena, Relation *relation)
{
    RelationList family = {0};
    VEC_PUSH(arena, &family, relation);
    add_relatives(arena, &family, relation, false);
    for (size_t i = 0, descendants = family.count; i < descendants; i++)
        add_relatives(arena, &family, family.items[i], true);
    return family;
}

static bool exclude_matching(Arena *arena, const Catalog *catalog, const char *glob, Error *error)
{
    bool matched = false;
    VEC_EACH (relation, catalog->relations) {
        if (!glob_matches(glob, relation))
            continue;
        matched = true;
        RelationList family = family_of(arena, relation);
        VEC_EACH (member, family)
            member->excluded = true;
    }
    return matched || refuse_rule(catalog, "exclude", glob, error);
}

static void spread_to_family(Arena *arena, const Column *column)
{
    RelationList family = family_of(arena, column->relation);
    VEC_EACH (member, family) {
        Column *namesake = relation_find_column(member, column->name);
        if (namesake)
            namesake->sensitive = true;
    }
}

static bool is_derived_from(Arena *arena, const SqlDialect *dialect, const Column *column,
                            const Column *other)
{
    if (column->hidden) /* such as a full-text table's own column, which matches against all */
        return true;
    if (!column->generated)
        return false;
    SqlTokens tokens = sql_tokenize(arena, dialect, column->generated);
    VEC_EACH (token, tokens)
        if (token.kind != TOKEN_STRING && text_equal_folded(token.text, other->name))
            return true;
    return false;
}

static void spread_from(Arena *arena, const SqlDialect *dialect, const Column *sensitive)
{
    spread_to_family(arena, sensitive);
    VEC_EACH (column, sensitive->relation->columns) {
        if (!column->sensitive && is_derived_from(arena, dialect, column, sensitive)) {
            column->sensitive = true;
            spread_from(arena, dialect, column);
        }
    }
}

static bool is_opaque(SqlBinding *binding, const Relation *relation)
{
    return relation->kind != RELATION_TABLE && !sql_bind_view(binding, relation);
}

static bool reads_excluded(const SqlLineage *lineage)
{
    VEC_EACH (table, lineage->tables)
        if (table->relation->excluded)
            return true;
    return false;
}

/* Lineage reaches through nested views, so the order in which views are judged does not matter. */
static void judge_view(Relation *view, SqlQuery *definition)
{
    g_autoptr(Arena) arena = arena_new();
    SqlLineage *whole = sql_lineage_new(arena);
    sql_lineage_add_rows(whole, definition);
    view->sensitive_rows = sql_lineage_sensitive(whole, 0);
    VEC_EACH (field, definition->fields)
        sql_lineage_add_field(whole, field);
    view->excluded |= reads_excluded(whole);
    if (!sql_lineage_sensitive(whole, 0))
        return;
    VEC_EACH (field, definition->fields) {
        SqlLineage *own = sql_lineage_new(arena);
        sql_lineage_add_field(own, field);
        view->columns.items[field->index]->sensitive |= sql_lineage_sensitive(own, 0) != NULL;
    }
}

static void judge_views(SqlBinding *binding, const StringList *include)
{
    const Catalog *catalog = binding->catalog;
    g_autoptr(GHashTable) trusted = g_hash_table_new(NULL, NULL);
    VEC_EACH (name, *include)
        g_hash_table_add(trusted, catalog_find(catalog, name));
    VEC_EACH (relation, catalog->relations) {
        if (is_opaque(binding, relation) && !g_hash_table_contains(trusted, relation)) {
            RelationList family = family_of(binding->arena, relation);
            VEC_EACH (member, family)
                member->excluded = member->opaque = true;
        }
    }
    VEC_EACH (relation, catalog->relations)
        if (sql_bind_view(binding, relation))
            judge_view(relation, sql_bind_view(binding, relation));
}

static GHashTable *find_hidden_names(const Catalog *catalog)
{
    GHashTable *names = g_hash_table_new(text_folded_hash, text_folded_key_equal);
    VEC_EACH (relation, catalog->relations) {
        if (relation->excluded)
            g_hash_table_add(names, (char *)relation->name);
        VEC_EACH (column, relation->columns)
            if (column->sensitive)
                g_hash_table_add(names, (char *)column->name);
    }
    VEC_EACH (relation, catalog->relations) {
        if (relation_in_scope(relation))
            g_hash_table_remove(names, relation->name);
        VEC_EACH (column, relation->columns)
            if (column_is_readable(column))
                g_hash_table_remove(names, column->name);
    }
    return arena_defer(catalog->arena, (GDestroyNotify)g_hash_table_unref, names);
}

bool scope_apply(Guard *guard, Catalog *catalog, const SqlDialect *dialect, const ScopeRules *rules,
                 Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    *guard = (Guard){.dialect = dialect, .catalog = catalog};
    VEC_EACH (name, rules->allowed_functions)
        VEC_PUSH(catalog->arena, &guard->allowed_functions, arena_strdup(catalog->arena, name));
    VEC_EACH (glob, rules->exclude)
        if (!exclude_matching(arena, catalog, glob, error))
            return false;
    ColumnList marked = {0};
    VEC_EACH (relation, catalog->relations)
        VEC_EACH (column, relation->columns)
            if (column->sensitive)
                VEC_PUSH(arena, &marked, column);
    VEC_EACH (column, marked)
        spread_from(arena, dialect, column);
    guard->has_sensitive = marked.count > 0;
    SqlBinding binding = {.arena = arena,
                          .dialect = dialect,
                          .catalog = catalog,
                          .allowed_functions = guard->allowed_functions};
    VEC_EACH (name, rules->include)
        if (!catalog_find(catalog, name))
            return refuse_rule(catalog, "include", name, error);
    if (marked.count || rules->exclude.count) {
        judge_views(&binding, &rules->include);
        guard->hidden_names = find_hidden_names(catalog);
    }
    return true;
}

static bool names_hidden_column(const Catalog *catalog, const char *table, const char *name)
{
    for (const Relation *relation = catalog_namesakes(catalog, table); relation;
         relation = relation->namesake) {
        const Column *column = relation_find_column(relation, name);
        if (column && column->sensitive)
            return true;
    }
    return false;
}

bool scope_hides_part_of(const Guard *guard, const char *text)
{
    if (!guard->hidden_names)
        return false;
    g_auto(GStrv) words = g_strsplit_set(text, " \t\r\n.,;:()[]\"'`=<>+-*/|!?", -1);
    const char *previous = "";
    for (char **word = words; *word; word++) {
        if (g_hash_table_contains(guard->hidden_names, *word) ||
            names_hidden_column(guard->catalog, previous, *word))
            return true;
        previous = text_or(*word, previous);
    }
    return false;
}
