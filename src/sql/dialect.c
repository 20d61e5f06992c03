#include "sql/dialect.h"

#include "base/text.h"

const SqlDialect *const SQL_DIALECTS[] = {&SQL_SQLITE, &SQL_POSTGRES,  &SQL_DUCKDB, &SQL_MYSQL,
                                          &SQL_TRINO,  &SQL_SNOWFLAKE, NULL};

const SqlDialect *sql_dialect_named(const char *name, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    StringList names = {0};
    name = text_equal_folded(name, "mariadb") ? SQL_MYSQL.name : name;
    for (size_t i = 0; SQL_DIALECTS[i]; i++) {
        if (text_equal_folded(name, SQL_DIALECTS[i]->name) ||
            text_equal_folded(name, SQL_DIALECTS[i]->title))
            return SQL_DIALECTS[i];
        VEC_PUSH(arena, &names, SQL_DIALECTS[i]->name);
    }
    error_set(error, ERROR_USAGE, "unknown dialect \"%s\"", name);
    error_hint(error, "%s", text_suggest(arena, name, &names, "dialects"));
    return NULL;
}

static void index_words(GHashTable *table, const char *words, const void *value)
{
    g_autofree char **split = g_strsplit(words, " ", -1);
    for (char **word = split; *word; word++)
        g_hash_table_insert(table, *word, (void *)value);
}

static GHashTable *new_word_table(void)
{
    return g_hash_table_new_full(text_folded_hash, text_folded_key_equal, g_free, NULL);
}

static const SqlDialectIndex *index_of(const SqlDialect *dialect)
{
    SqlDialectIndex *index = dialect->index;
    if (g_once_init_enter(&index->built)) {
        index->reserved = new_word_table();
        index->functions = new_word_table();
        index_words(index->reserved, dialect->reserved, dialect);
        for (const SqlFunction *group = dialect->functions; group->names; group++)
            index_words(index->functions, group->names, group);
        g_once_init_leave(&index->built, 1);
    }
    return index;
}

bool sql_is_reserved(const SqlDialect *dialect, const char *word)
{
    return g_hash_table_contains(index_of(dialect)->reserved, word);
}

const SqlFunction *sql_function_named(const SqlDialect *dialect, const char *name)
{
    void *spelling = NULL;
    void *function = NULL;
    bool found =
        g_hash_table_lookup_extended(index_of(dialect)->functions, name, &spelling, &function);
    if (found && dialect->names & NAMES_FOLD_UPPER)
        return strpbrk(name, G_CSET_a_2_z) ? NULL : function;
    return found && sql_names_match(dialect, spelling, name) ? function : NULL;
}

const SqlDialect *sql_dialect_with_function(const char *name)
{
    for (size_t i = 0; SQL_DIALECTS[i]; i++)
        if (g_hash_table_contains(index_of(SQL_DIALECTS[i])->functions, name))
            return SQL_DIALECTS[i];
    return NULL;
}

StringList sql_function_names(Arena *arena, const SqlDialect *dialect)
{
    guint count = 0;
    void *names = g_hash_table_get_keys_as_array(index_of(dialect)->functions, &count);
    return (StringList){arena_adopt(arena, names), count, count};
}

const SqlOperator *sql_operator_for(const SqlDialect *dialect, SqlOp meaning, bool negated)
{
    for (const SqlOperator *op = dialect->operators; op->spelling; op++)
        if (op->meaning == meaning && op->negated == negated)
            return op;
    g_error("%s has no operator %d", dialect->title, meaning);
}

bool sql_names_match(const SqlDialect *dialect, const char *a, const char *b)
{
    if (!a || !b)
        return false;
    return dialect->names & NAMES_IGNORE_CASE ? text_equal_folded(a, b) : text_equal(a, b);
}
