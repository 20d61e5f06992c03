#include "analyst/summary_prompt.h"

#include "base/embedded.h"
#include "base/text.h"
#include "insight/reference.h"
#include "query/personal.h"

enum {
    MOST_COLUMNS = 8,
    FIRST_ROWS = 8,
    LONGEST_CELL = 40,
    MOST_ROW_BYTES = 2500,
    MOST_FACT_BYTES = 1800,
};

typedef struct {
    Arena *arena;
    const Facts *facts;
    bool *withheld; /* for each column */
    bool *wanted;   /* for each row */
} Briefing;

static const char *show(const Briefing *briefing, Reference reference)
{
    const Layout *layout = &briefing->facts->layout;
    size_t column = reference.fact ? reference.fact->column : reference.column;
    bool is_private = briefing->withheld[column];
    if (reference.fact)
        is_private &= reference.fact->kind != FACT_ROW_COUNT;
    else if (layout->shape.columns[column].role != COLUMN_MEASURE &&
             layout->shape.columns[column].role != COLUMN_PERIOD)
        is_private |= layout->shape.columns[column].role == COLUMN_OTHER ||
                      privacy_shows_in_value(layout_cell(layout, reference.row, column)->text);
    return is_private ? "(withheld)"
                      : text_excerpt(briefing->arena,
                                     reference_show(briefing->arena, briefing->facts, reference),
                                     LONGEST_CELL);
}

static void describe_fact(GString *text, Briefing *briefing, const Fact *fact)
{
    g_string_append_printf(text, "- %s", fact->wording);
    if (strstr(fact->wording, arena_printf(briefing->arena, "{%s}", fact->id)))
        g_string_append_printf(text, " [{%s}=%s]", fact->id,
                               show(briefing, (Reference){.fact = fact}));
    g_string_append_c(text, '\n');
    for (size_t i = 0; i < MIN(fact->rows.count, 2); i++)
        briefing->wanted[fact->rows.items[i]] = true;
}

/* The headlines come first, so that they are the last to be left out. */
static const char *describe_facts(Briefing *briefing)
{
    GString *text = arena_string(briefing->arena);
    for (int headline = 1; headline >= 0; headline--)
        VEC_EACH (fact, briefing->facts->list)
            if (fact->headline == headline && text->len < MOST_FACT_BYTES)
                describe_fact(text, briefing, fact);
    return text_or(text->str, "(none)\n");
}

/* The columns that name a row, then the first measures, then whatever else there is room for. */
static IndexList choose_columns(const Briefing *briefing)
{
    const Layout *layout = &briefing->facts->layout;
    size_t count = layout->shape.result->columns.count;
    bool *chosen = ARENA_ARRAY(briefing->arena, bool, count);
    size_t room = MOST_COLUMNS - layout->naming.count;
    VEC_EACH (column, layout->naming)
        chosen[column] = true;
    for (size_t i = 0; i < layout->measures.count && room; i++, room--)
        chosen[layout->measures.items[i]] = true;
    IndexList columns = {0};
    for (size_t column = 0; column < count; column++) {
        if (!chosen[column] && room == 0)
            continue;
        room -= !chosen[column];
        VEC_PUSH(briefing->arena, &columns, column);
    }
    return columns;
}

static const char *describe_rows(const Briefing *briefing, const IndexList *columns)
{
    Arena *arena = briefing->arena;
    const ResultSet *result = briefing->facts->layout.shape.result;
    GString *text = arena_string(arena);
    StringList names = {0};
    VEC_EACH (column, *columns)
        VEC_PUSH(arena, &names, reference_column_name(arena, briefing->facts, column));
    g_string_printf(text, "%s\n", text_join(arena, &names, " | "));
    size_t shown = 0;
    for (size_t row = 0; row < result->rows.count && text->len < MOST_ROW_BYTES; row++) {
        if (row >= FIRST_ROWS && !briefing->wanted[row])
            continue;
        StringList cells = {0};
        VEC_EACH (column, *columns)
            VEC_PUSH(arena, &cells,
                     arena_printf(arena, "%s=%s", reference_to_cell(arena, row, column),
                                  show(briefing, (Reference){.row = row, .column = column})));
        g_string_append_printf(text, "%s\n", text_join(arena, &cells, " | "));
        shown++;
    }
    bool has_more = result->truncated || shown < result->rows.count;
    return g_string_append(text, has_more ? "(and more rows)\n" : "")->str;
}

LlmPrompt summary_prompt(Arena *arena, const char *question, const SqlQuery *query,
                         const Facts *facts)
{
    const ResultSet *result = facts->layout.shape.result;
    Briefing briefing = {.arena = arena,
                         .facts = facts,
                         .withheld = ARENA_ARRAY(arena, bool, result->columns.count),
                         .wanted = ARENA_ARRAY(arena, bool, result->rows.count)};
    VEC_EACH (field, query->fields)
        briefing.withheld[field->index] = privacy_of_field(arena, field) != PRIVACY_NONE;
    const char *known = describe_facts(&briefing);
    IndexList columns = choose_columns(&briefing);
    LlmPrompt prompt = {.system = embedded_text("analyst/prompts/summary_system.txt"),
                        .schema = embedded_text("analyst/prompts/summary.json")};
    VEC_PUSH(arena, &prompt.messages,
             (LlmMessage){ROLE_USER, embedded_fill(arena, "analyst/prompts/summary.txt", "rows",
                                                   describe_rows(&briefing, &columns), "facts",
                                                   known, "question", question, NULL)});
    return prompt;
}
