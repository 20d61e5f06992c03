/* A record is a JSON object from each definition's fingerprint to its label, and from NAMED to the
 * ways in which the question named metrics. */
#include "analyst/basis.h"

#include "base/digest.h"
#include "base/json.h"
#include "base/terms.h"
#include "base/text.h"
#include "semantic/snippet.h"
#include "sql/lineage.h"

enum { FINGERPRINT_LENGTH = 12 };
static const char NAMED[] = "named";

typedef struct {
    const char *label, *fingerprint;
    const Metric *metric; /* or else */
    const JoinNotes *join;
    const char *text;
    StringList phrases; /* by which a question may name a metric */
} Definition;

struct Definitions {
    const Catalog *catalog;
    VEC(Definition) all;
    GHashTable *known; /* every label and fingerprint */
};

static const char *phrase_of(Arena *arena, const char *text)
{
    StringList words = text_words(arena, text);
    return text_join(arena, &words, " ");
}

static void add(Definitions *definitions, Arena *arena, Definition definition)
{
    const char *whole = arena_printf(arena, "%s %s", definition.label, definition.text);
    definition.fingerprint = arena_strndup(
        arena, digest_text(arena, text_excerpt(arena, whole, SIZE_MAX)), FINGERPRINT_LENGTH);
    g_hash_table_add(definitions->known, (char *)definition.label);
    g_hash_table_add(definitions->known, (char *)definition.fingerprint);
    VEC_PUSH(arena, &definitions->all, definition);
}

static Definition of_metric(Arena *arena, const Metric *metric)
{
    Definition definition = {
        .label = arena_printf(arena, "metric \"%s\"", metric->name),
        .metric = metric,
        .text = arena_printf(arena, "%s %s %s", metric_definition(arena, metric),
                             text_or(metric->table, ""), text_join(arena, &metric->tables, " "))};
    VEC_PUSH(arena, &definition.phrases, phrase_of(arena, metric->name));
    VEC_EACH (alias, metric->aliases)
        VEC_PUSH(arena, &definition.phrases, phrase_of(arena, alias));
    return definition;
}

static Definition of_join(Arena *arena, const JoinNotes *join)
{
    return (Definition){
        .label = arena_printf(arena, "the join of \"%s\" and \"%s\"", join->left, join->right),
        .join = join,
        .text = arena_printf(arena, "%s %s %s", join->on, text_or(join->type, ""),
                             text_or(join->cardinality, ""))};
}

Definitions *definitions_new(Arena *arena, const Artifact *artifact)
{
    Definitions *definitions = ARENA_NEW(arena, Definitions);
    definitions->catalog = artifact->catalog;
    definitions->known = arena_defer(arena, (GDestroyNotify)g_hash_table_unref,
                                     g_hash_table_new(g_str_hash, g_str_equal));
    VEC_EACH (metric, artifact->semantics.metrics)
        add(definitions, arena, of_metric(arena, metric));
    VEC_EACH (join, artifact->semantics.joins)
        add(definitions, arena, of_join(arena, join));
    return definitions;
}

static bool is_named(const Definition *definition, const char *question_phrase)
{
    VEC_EACH (phrase, definition->phrases)
        if (terms_contain(question_phrase, phrase))
            return true;
    return false;
}

/* A phrase for each name or alias of a metric that the question uses. Records hold these, so to
 * reword them is to suspend corrections. */
static StringList namings_in(Arena *arena, const Definitions *definitions,
                             const char *question_phrase)
{
    StringList namings = {0};
    VEC_EACH (definition, definitions->all)
        VEC_EACH (phrase, definition.phrases)
            if (terms_contain(question_phrase, phrase))
                VEC_PUSH(arena, &namings,
                         arena_printf(arena, "\"%s\" now means %s", phrase, definition.label));
    return namings;
}

/* The relations that a query reads, through views too. */
static RelationList tables_read(Arena *arena, SqlQuery *query)
{
    SqlLineage *lineage = sql_lineage_new(arena);
    sql_lineage_add_rows(lineage, query);
    VEC_EACH (field, query->fields)
        sql_lineage_add_field(lineage, field);
    RelationList tables = {0};
    VEC_EACH (source, lineage->tables)
        VEC_PUSH(arena, &tables, (Relation *)source->relation);
    return tables;
}

static bool is_read(const Catalog *catalog, const RelationList *tables, const char *name)
{
    return relations_include(tables, catalog_find(catalog, name));
}

/* Whether `name` stands in `text` as a whole SQL name, in any case. */
static bool mentions(const char *text, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = text; *at; at++)
        if ((at == text || !(g_ascii_isalnum(at[-1]) || at[-1] == '_')) &&
            g_ascii_strncasecmp(at, name, length) == 0 && !g_ascii_isalnum(at[length]) &&
            at[length] != '_')
            return true;
    return false;
}

static bool is_over(const Definition *definition, const Catalog *catalog,
                    const RelationList *tables)
{
    if (definition->join)
        return is_read(catalog, tables, definition->join->left) &&
               is_read(catalog, tables, definition->join->right);
    VEC_EACH (table, *tables)
        if (mentions(definition->text, table->name))
            return true;
    return false;
}

/* A metric that names its own tables is made from no other. */
static bool is_made_from(const Definition *whole, const Definition *part)
{
    return !whole->metric->table && !whole->metric->tables.count &&
           mentions(whole->text, part->metric->name);
}

static void take_related(bool *is_under, IndexList *pending, Arena *arena,
                         const Definitions *definitions, const Definition *taken)
{
    for (size_t i = 0; taken->metric && i < definitions->all.count; i++) {
        const Definition *other = &definitions->all.items[i];
        if (is_under[i] || !other->metric)
            continue;
        is_under[i] = is_made_from(other, taken) || is_made_from(taken, other);
        if (is_under[i])
            VEC_PUSH(arena, pending, i);
    }
}

const char *basis_record(Arena *arena, const Definitions *definitions, const char *question,
                         SqlQuery *query)
{
    const Definition *all = definitions->all.items;
    const char *phrase = phrase_of(arena, question);
    RelationList tables = tables_read(arena, query);
    bool *is_under = ARENA_ARRAY(arena, bool, definitions->all.count);
    IndexList under = {0};
    for (size_t i = 0; i < definitions->all.count; i++) {
        is_under[i] = is_over(&all[i], definitions->catalog, &tables) || is_named(&all[i], phrase);
        if (is_under[i])
            VEC_PUSH(arena, &under, i);
    }
    g_autoptr(json_t) record = json_object();
    for (size_t i = 0; i < under.count; i++) {
        const Definition *taken = &all[under.items[i]];
        json_object_set_new(record, taken->fingerprint, json_string(taken->label));
        take_related(is_under, &under, arena, definitions, taken);
    }
    StringList namings = namings_in(arena, definitions, phrase);
    json_object_set_new(record, NAMED, json_from_strings(&namings));
    return json_text(arena, record);
}

const char *basis_change(Arena *arena, const Definitions *definitions, const char *question,
                         const char *record)
{
    json_t *recorded = json_parse(arena, record);
    const char *fingerprint = NULL;
    json_t *value = NULL;
    json_object_foreach (recorded, fingerprint, value) {
        const char *label = text_or(json_string_value(value), "a definition");
        if (!text_equal(fingerprint, NAMED) &&
            !g_hash_table_contains(definitions->known, fingerprint))
            return arena_printf(arena, "%s %s", label,
                                g_hash_table_contains(definitions->known, label)
                                    ? "has changed"
                                    : "is no longer defined");
    }
    const char *phrase = phrase_of(arena, question);
    VEC_EACH (definition, definitions->all)
        if (is_named(&definition, phrase) && !json_object_get(recorded, definition.fingerprint))
            return arena_printf(arena, "%s has been defined since", definition.label);
    StringList before = json_to_strings(arena, json_object_get(recorded, NAMED));
    StringList namings = namings_in(arena, definitions, phrase);
    VEC_EACH (naming, namings)
        if (!text_list_has(&before, naming))
            return naming;
    return NULL;
}
