#include "semantic/names.h"

#include "base/terms.h"
#include "base/text.h"

const char *name_fold(Arena *arena, const char *name)
{
    bool is_ascii = g_str_is_ascii(name);
    g_autofree char *folded = is_ascii ? NULL : g_utf8_casefold(name, -1);
    char *text = is_ascii
                     ? arena_strdup(arena, name)
                     : arena_adopt(arena, g_utf8_normalize(folded, -1, G_NORMALIZE_ALL_COMPOSE));
    char *out = text;
    for (const char *at = text; *at; at++) {
        bool parts = *at == '_' || g_ascii_isspace(*at);
        if (!parts || (out > text && out[-1] != ' '))
            *out++ = g_ascii_tolower((char)(parts ? ' ' : *at));
    }
    *out = '\0';
    return g_strchomp(text);
}

static bool is_plural_of(const char *plural, const char *singular)
{
    size_t stem = strlen(singular) - g_str_has_suffix(singular, "y");
    if (strncmp(plural, singular, stem) != 0)
        return false;
    return singular[stem] ? text_in_words(plural + stem, "ies ys")
                          : text_in_words(plural + stem, "s es");
}

static bool is_name(Arena *arena, const char *name, const char *phrase)
{
    /* The words of CamelCase are words too. */
    StringList words = text_words(arena, name);
    const char *forms[] = {name_fold(arena, name), text_join(arena, &words, " ")};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (*forms[i] && (text_equal(forms[i], phrase) || is_plural_of(forms[i], phrase) ||
                          is_plural_of(phrase, forms[i])))
            return true;
    return false;
}

static bool is_among(Arena *arena, const char *name, const StringList *aliases, const char *phrase)
{
    VEC_EACH (alias, *aliases)
        if (is_name(arena, alias, phrase))
            return true;
    return is_name(arena, name, phrase);
}

bool metric_is_called(Arena *arena, const Metric *metric, const char *phrase)
{
    VEC_EACH (alias, metric->aliases)
        if (text_equal(name_fold(arena, alias), phrase))
            return true;
    return text_equal(name_fold(arena, metric->name), phrase);
}

bool name_is_in(Arena *arena, const char *text, const char *name, const StringList *aliases)
{
    const char *folded = name_fold(arena, text);
    VEC_EACH (alias, *aliases)
        if (terms_contain(folded, name_fold(arena, alias)))
            return true;
    return terms_contain(folded, name_fold(arena, name));
}

bool table_is_called(Arena *arena, const Relation *table, const char *phrase)
{
    return is_among(arena, table->name, &table->aliases, phrase);
}

bool column_is_called(Arena *arena, const Column *column, const char *phrase)
{
    if (is_among(arena, column->name, &column->aliases, phrase))
        return true;
    for (const char *space = phrase; (space = strchr(space, ' ')); space++)
        if (is_name(arena, column->name, space + 1) &&
            table_is_called(arena, column->relation,
                            arena_strndup(arena, phrase, (size_t)(space - phrase))))
            return true;
    return table_is_called(arena, column->relation, phrase) && column_names_its_row(arena, column);
}

RelationList request_reach(Arena *arena, const SemanticModel *model, const MetricRequest *request)
{
    RelationList common = {0};
    bool is_first = true;
    VEC_EACH (metric, request->metrics) {
        VEC_EACH (measure, metric->formula->measures) {
            RelationList reached = joins_reach(arena, model, measure.base);
            RelationList kept = {0};
            VEC_EACH (table, reached)
                if (is_first || relations_include(&common, table))
                    VEC_PUSH(arena, &kept, table);
            common = kept;
            is_first = false;
        }
    }
    return common;
}

RelationList request_surroundings(Arena *arena, const SemanticModel *model,
                                  const MetricRequest *request)
{
    RelationList all = {0};
    VEC_EACH (metric, request->metrics) {
        VEC_EACH (measure, metric->formula->measures) {
            RelationList reached = joins_reach(arena, model, measure.base);
            VEC_EACH (table, reached)
                if (!relations_include(&all, table))
                    VEC_PUSH(arena, &all, table);
        }
    }
    return all;
}

ColumnList columns_called(Arena *arena, const RelationList *tables, const char *phrase)
{
    ColumnList found = {0};
    VEC_EACH (table, *tables) {
        g_autoptr(Arena) scratch = arena_new();
        VEC_EACH (column, table->columns)
            if (column_is_readable(column) && !column->hidden &&
                column_is_called(scratch, column, phrase))
                VEC_PUSH(arena, &found, column);
    }
    return found;
}

bool request_defines_by(const MetricRequest *request, const Column *column)
{
    VEC_EACH (metric, request->metrics)
        VEC_EACH (measure, metric->formula->measures)
            VEC_EACH (condition, measure.conditions)
                VEC_EACH (use, condition.columns)
                    if (use.column == column)
                        return true;
    return false;
}
