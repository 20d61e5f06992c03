/* Metrics that the schema suggests, as comments: what a metric means is a person's decision. */
#include "propose/survey_internal.h"

#include "base/text.h"
#include "base/yaml_text.h"
#include "propose/naming.h"

enum { MOST_TABLES = 6 };

typedef struct {
    const SkeletonTable *table;
    const Column *measure, *time;
    int promise;
} Subject;

static int promise_as_measure(Arena *arena, const Column *column)
{
    const char *aggregate = naming_aggregate(arena, column->name);
    if (!type_is_number(column->type.kind) || naming_is_surrogate(arena, column->name) ||
        !aggregate)
        return 0;
    return text_equal(aggregate, "SUM") ? 4 : 1;
}

static int promise_as_time(Arena *arena, const Column *column)
{
    bool is_text = column->type.kind == TYPE_TEXT || column->type.kind == TYPE_UNKNOWN;
    if (!type_is_dated(column->type.kind) && !(is_text && naming_is_time(arena, column->name)))
        return 0;
    return text_has_word(arena, column->name, "updated update modified deleted") ? 1 : 2;
}

static const Column *most_promising(int *total, const SkeletonTable *table,
                                    int (*promise_of)(Arena *, const Column *))
{
    g_autoptr(Arena) arena = arena_new();
    const Column *best = NULL;
    int greatest = 0;
    VEC_EACH (column, table->relation->columns) {
        const SkeletonColumn *notes = &table->columns[column->index];
        bool is_usable = column_is_readable(column) && !notes->is_sensitive && !notes->is_joined;
        int promise = is_usable ? promise_of(arena, column) : 0;
        best = promise > greatest ? column : best;
        greatest = MAX(greatest, promise);
    }
    *total += greatest;
    return best;
}

typedef struct {
    GString *out;
    Arena *arena;
    const Skeleton *skeleton;
    StringList names;
} Writer;

static void write_metric(Writer *writer, const Subject *subject, const char *phrase,
                         const char *calculation)
{
    Arena *arena = writer->arena;
    StringList words = text_words(arena, phrase);
    const char *name = text_join(arena, &words, "_");
    if (text_list_has(&writer->names, name))
        return;
    VEC_PUSH(arena, &writer->names, name);
    g_string_append_printf(writer->out, "#   - name: %s\n#     calculation: %s\n#     table: %s\n",
                           yaml_scalar(arena, name), yaml_scalar(arena, calculation),
                           yaml_scalar(arena, relation_label(arena, subject->table->relation)));
    if (subject->time)
        g_string_append_printf(
            writer->out, "#     time: %s\n",
            yaml_scalar(arena, skeleton_column_sql(arena, writer->skeleton, subject->time)));
}

static void write_subject(Writer *writer, const Subject *subject)
{
    Arena *arena = writer->arena;
    const char *noun = subject->table->noun;
    if (subject->measure) {
        const char *name = subject->measure->name;
        const char *aggregate = naming_aggregate(arena, name);
        bool has_noun = g_str_has_prefix(naming_squash(arena, name), naming_squash(arena, noun));
        write_metric(writer, subject,
                     arena_printf(arena, "%s %s %s", text_equal(aggregate, "AVG") ? "average" : "",
                                  has_noun ? "" : noun, name),
                     arena_printf(arena, "%s(%s)", aggregate,
                                  skeleton_column_sql(arena, writer->skeleton, subject->measure)));
    }
    write_metric(writer, subject, arena_printf(arena, "%s count", noun), "COUNT(*)");
}

void write_example_metrics(GString *out, Arena *arena, const Skeleton *skeleton)
{
    VEC(Subject) subjects = {0};
    int greatest = 0;
    VEC_EACH (table, skeleton->tables) {
        if (!table->is_studied)
            continue;
        Subject subject = {.table = table};
        subject.measure = most_promising(&subject.promise, table, promise_as_measure);
        subject.time = most_promising(&subject.promise, table, promise_as_time);
        greatest = MAX(greatest, subject.promise);
        VEC_PUSH(arena, &subjects, subject);
    }
    if (subjects.count)
        g_string_append(out,
                        "\n# What a metric means is your decision, so these are only examples. "
                        "Keep those that are\n# right, and add their filters, as in: "
                        "SUM(t.amount) WHERE t.status = 'paid'\n#\n# metrics:\n");
    Writer writer = {out, arena, skeleton, {0}};
    size_t written = 0;
    for (int promise = greatest; promise >= 0; promise--)
        VEC_EACH (subject, subjects)
            if (subject.promise == promise && written++ < MOST_TABLES)
                write_subject(&writer, &subject);
}
