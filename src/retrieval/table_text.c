#include "retrieval/table_text.h"

#include "base/terms.h"
#include "base/text.h"
#include "sql/printer.h"

enum { LONGEST_DESCRIPTION = 240, MOST_VALUES = 30, LONGEST_VALUE = 80 };
enum { CLOSING_BYTES = sizeof "  -- 1000 more columns are not shown\n);\n" };

typedef struct {
    Arena *arena;
    const Artifact *artifact;
    const Relation *relation;
} Writer;

/* The comma goes between the two. `code` is NULL for a line that is left out. */
typedef struct {
    const char *code, *remark;
} Line;

typedef VEC(Line) Lines;

static const char *name_of(const Writer *writer, const char *name)
{
    return sql_quote_name(writer->arena, writer->artifact->dialect, name);
}

static const char *names_of(const Writer *writer, const ColumnList *columns)
{
    StringList names = {0};
    VEC_EACH (column, *columns)
        VEC_PUSH(writer->arena, &names, name_of(writer, column->name));
    return text_join(writer->arena, &names, ", ");
}

const char *quoted_values(Arena *arena, const SqlDialect *dialect, const StringList *values)
{
    StringList quoted = {0};
    for (size_t i = 0; i < MIN(values->count, MOST_VALUES); i++) {
        const char *value = values->items[i];
        bool fits = strlen(value) <= LONGEST_VALUE && !strpbrk(value, "\r\n");
        VEC_PUSH(arena, &quoted,
                 sql_quote_string(arena, dialect,
                                  fits ? value : text_excerpt(arena, value, LONGEST_VALUE)));
    }
    if (values->count > MOST_VALUES)
        VEC_PUSH(arena, &quoted, "…");
    return text_join(arena, &quoted, ", ");
}

static StringList remarks_on(const Writer *writer, const char *description,
                             const StringList *aliases)
{
    Arena *arena = writer->arena;
    StringList remarks = {0};
    if (!text_is_empty(description) && !scope_hides_part_of(&writer->artifact->guard, description))
        VEC_PUSH(arena, &remarks, text_excerpt(arena, description, LONGEST_DESCRIPTION));
    if (aliases->count)
        VEC_PUSH(arena, &remarks,
                 arena_printf(
                     arena, "also called %s",
                     text_excerpt(arena, text_join(arena, aliases, ", "), LONGEST_DESCRIPTION)));
    return remarks;
}

static const char *comment_of(const Writer *writer, const StringList *remarks)
{
    Arena *arena = writer->arena;
    return remarks->count ? arena_printf(arena, " -- %s", text_join(arena, remarks, "; ")) : "";
}

static bool is_visible(const ForeignKey *key)
{
    return columns_are_readable(&key->columns) && columns_are_readable(&key->target_columns);
}

static void append_reference(const Writer *writer, GString *text, const ForeignKey *key)
{
    g_string_append_printf(
        text, " REFERENCES %s(%s)",
        sql_quote_relation(writer->arena, writer->artifact->dialect, key->target),
        names_of(writer, &key->target_columns));
}

static Line column_line(const Writer *writer, const Column *column, const ColumnValues *values)
{
    Arena *arena = writer->arena;
    const Relation *relation = writer->relation;
    GString *line = arena_string(arena);
    g_string_printf(line, "  %s%s%s", name_of(writer, column->name),
                    *column->declared_type ? " " : "", column->declared_type);
    if (relation->primary_key.count == 1 && relation->primary_key.items[0] == column)
        g_string_append(line, " PRIMARY KEY");
    VEC_EACH (key, relation->foreign_keys)
        if (key.columns.count == 1 && key.columns.items[0] == column && is_visible(&key))
            append_reference(writer, line, &key);
    StringList remarks = remarks_on(writer, column->description, &column->aliases);
    if (column->valid_values.count)
        VEC_PUSH(arena, &remarks,
                 quoted_values(arena, writer->artifact->dialect, &column->valid_values));
    else if (values->usual.count)
        VEC_PUSH(arena, &remarks,
                 arena_printf(arena, "%s%s",
                              quoted_values(arena, writer->artifact->dialect, &values->usual),
                              values->may_have_more ? ", …" : ""));
    else if (values->example)
        VEC_PUSH(
            arena, &remarks,
            arena_printf(arena, "like %s",
                         sql_quote_string(arena, writer->artifact->dialect,
                                          text_excerpt(arena, values->example, LONGEST_VALUE))));
    return (Line){line->str, comment_of(writer, &remarks)};
}

static void add_wide_keys(const Writer *writer, Lines *lines)
{
    Arena *arena = writer->arena;
    const Relation *relation = writer->relation;
    if (relation->primary_key.count > 1 && columns_are_readable(&relation->primary_key))
        VEC_PUSH(arena, lines,
                 (Line){arena_printf(arena, "  PRIMARY KEY (%s)",
                                     names_of(writer, &relation->primary_key)),
                        ""});
    VEC_EACH (key, relation->foreign_keys) {
        if (key.columns.count > 1 && is_visible(&key)) {
            GString *code = arena_string(arena);
            g_string_printf(code, "  FOREIGN KEY (%s)", names_of(writer, &key.columns));
            append_reference(writer, code, &key);
            VEC_PUSH(arena, lines, (Line){code->str, ""});
        }
    }
}

static bool is_key(const Column *column)
{
    VEC_EACH (key, column->relation->foreign_keys)
        if (columns_include(&key.columns, column))
            return true;
    return columns_include(&column->relation->primary_key, column);
}

/* Names are often run together, as in "orderdate". */
static bool holds_term(Arena *arena, const char *text, const StringList *terms)
{
    StringList words = text_words(arena, text);
    VEC_EACH (word, words) {
        const char *stem = terms_stem(arena, word);
        VEC_EACH (term, *terms)
            if (text_equal(stem, term) || (strlen(term) > 3 && strstr(word, term)))
                return true;
    }
    return false;
}

static bool is_wanted(const Writer *writer, const Column *column, const Line *line,
                      const ColumnValues *values, const StringList *terms)
{
    return is_key(column) || (values && values[column->index].mentioned.count) ||
           (terms->count && (holds_term(writer->arena, column->name, terms) ||
                             holds_term(writer->arena, line->remark, terms)));
}

static size_t size_of(const Line *line)
{
    return line->code ? strlen(line->code) + strlen(line->remark) + strlen(",\n") : 0;
}

/* Blanks the lines that do not fit in `room`, and returns how many. */
static size_t trim(const Writer *writer, Line *lines, const ColumnValues *values,
                   const StringList *terms, size_t room)
{
    const ColumnList *columns = &writer->relation->columns;
    size_t size = 0;
    size_t dropped = 0;
    VEC_EACH (column, *columns)
        size += size_of(&lines[column->index]);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = columns->count; i-- > 0 && size > room;) {
            if (lines[i].code &&
                (pass == 1 || !is_wanted(writer, columns->items[i], &lines[i], values, terms))) {
                size -= size_of(&lines[i]);
                lines[i].code = NULL;
                dropped++;
            }
        }
    }
    return dropped;
}

static void append_lines(GString *text, const Lines *lines)
{
    size_t left = 0;
    VEC_EACH (line, *lines)
        left += line.code != NULL;
    VEC_EACH (line, *lines)
        if (line.code)
            g_string_append_printf(text, "%s%s%s\n", line.code, --left ? "," : "", line.remark);
}

const char *table_text(Arena *arena, const Artifact *artifact, const Relation *relation,
                       const ColumnValues *values, const StringList *terms, size_t max_bytes)
{
    g_autoptr(Arena) scratch = arena_new();
    Writer writer = {scratch, artifact, relation};
    GString *text = arena_string(arena);
    StringList remarks = remarks_on(&writer, relation->description, &relation->aliases);
    g_string_printf(text, "CREATE %s %s (%s\n", relation->kind == RELATION_VIEW ? "VIEW" : "TABLE",
                    sql_quote_relation(scratch, artifact->dialect, relation),
                    comment_of(&writer, &remarks));
    size_t count = relation->columns.count;
    Lines lines = {ARENA_ARRAY(scratch, Line, count), count, count};
    VEC_EACH (column, relation->columns)
        if (column_is_readable(column) && !column->hidden)
            lines.items[column->index] =
                column_line(&writer, column, values ? &values[column->index] : &(ColumnValues){0});
    max_bytes -= MIN(text->len + CLOSING_BYTES, max_bytes);
    size_t dropped = trim(&writer, lines.items, values, terms, max_bytes);
    add_wide_keys(&writer, &lines);
    append_lines(text, &lines);
    if (dropped)
        g_string_append_printf(text, "  -- %zu more columns are not shown\n", dropped);
    return g_string_append(text, ");\n")->str;
}
