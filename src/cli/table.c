#include "cli/table.h"

#include <string.h>

enum { GAP = 2, NARROWEST_TEXT = 14, WIDEST_PADDING = 200 };

typedef struct {
    const char *name;
    size_t width, least_width;
    bool to_the_right;
} Layout;

static const char *cell_text(Arena *arena, const Value *value)
{
    return value->kind == VALUE_NULL ? "NULL" : terminal_line(arena, value->text, value->length);
}

static Layout measure(Arena *arena, const ResultSet *result, size_t index)
{
    const ResultColumn *column = &result->columns.items[index];
    Layout layout = {.name = terminal_line(arena, column->name, strlen(column->name)),
                     .to_the_right = type_is_number(column->type.kind)};
    bool may_be_cut = !type_is_dated(column->type.kind);
    layout.width = terminal_cells(layout.name);
    layout.least_width = MIN(layout.width, NARROWEST_TEXT);
    VEC_EACH (row, result->rows) {
        size_t cells = terminal_cells(cell_text(arena, &row[index]));
        size_t least =
            may_be_cut && !value_is_number(&row[index]) ? MIN(cells, NARROWEST_TEXT) : cells;
        layout.width = MAX(layout.width, MIN(cells, WIDEST_PADDING));
        layout.least_width = MAX(layout.least_width, least);
    }
    layout.width = MAX(layout.width, layout.least_width);
    return layout;
}

/* Narrows the widest columns until the table fits. Returns false if it cannot. */
static bool fit(Layout *layouts, size_t count, size_t room)
{
    size_t total = 0;
    size_t least = 0;
    for (size_t i = 0; i < count; i++) {
        total += layouts[i].width + (i ? GAP : 0);
        least += layouts[i].least_width + (i ? GAP : 0);
    }
    for (; total > room && least <= room; total--) {
        Layout *widest = NULL;
        for (Layout *layout = layouts; layout < layouts + count; layout++)
            if (layout->width > layout->least_width && (!widest || layout->width > widest->width))
                widest = layout;
        if (widest)
            widest->width--;
    }
    return least <= room;
}

static void print_cell(Terminal *terminal, Arena *arena, const Layout *layout, Style style,
                       const char *text, bool is_last)
{
    text = terminal->is_terminal ? terminal_fit(arena, text, layout->width) : text;
    size_t cells = terminal_cells(text);
    size_t padding = layout->width - MIN(cells, layout->width);
    for (size_t i = 0; layout->to_the_right && i < padding; i++)
        g_string_append_c(terminal->pending, ' ');
    terminal_put(terminal, style, text);
    for (size_t i = 0; !is_last && i < GAP + (layout->to_the_right ? 0 : padding); i++)
        g_string_append_c(terminal->pending, ' ');
    if (is_last)
        g_string_append_c(terminal->pending, '\n');
}

static Style style_of(const Value *value)
{
    return value->kind == VALUE_NULL ? STYLE_DIM : STYLE_PLAIN;
}

static void print_grid(Terminal *terminal, Arena *arena, const ResultSet *result,
                       const Layout *layouts)
{
    size_t count = result->columns.count;
    for (size_t i = 0; i < count; i++)
        print_cell(terminal, arena, &layouts[i], STYLE_BOLD, layouts[i].name, i + 1 == count);
    for (size_t i = 0; i < count; i++) {
        terminal_repeat(terminal, STYLE_DIM, "─", layouts[i].width);
        terminal_put(terminal, STYLE_PLAIN, i + 1 == count ? "\n" : "  ");
    }
    VEC_EACH (row, result->rows)
        for (size_t i = 0; i < count; i++)
            print_cell(terminal, arena, &layouts[i], style_of(&row[i]), cell_text(arena, &row[i]),
                       i + 1 == count);
}

static void print_records(Terminal *terminal, Arena *arena, const ResultSet *result,
                          const Layout *layouts)
{
    Layout names = {0};
    for (size_t i = 0; i < result->columns.count; i++)
        names.width = MAX(names.width, terminal_cells(layouts[i].name));
    for (size_t at = 0; at < result->rows.count; at++) {
        const Value *row = result->rows.items[at];
        terminal_format(terminal, STYLE_DIM, "── row %zu\n", at + 1);
        for (size_t i = 0; i < result->columns.count; i++) {
            print_cell(terminal, arena, &names, STYLE_BOLD, layouts[i].name, false);
            terminal_format(terminal, style_of(&row[i]), "%s\n", cell_text(arena, &row[i]));
        }
    }
}

void table_print(Terminal *terminal, const ResultSet *result)
{
    g_autoptr(Arena) arena = arena_new();
    Layout *layouts = ARENA_ARRAY(arena, Layout, result->columns.count);
    for (size_t i = 0; i < result->columns.count; i++)
        layouts[i] = measure(arena, result, i);
    if (fit(layouts, result->columns.count, terminal->width) || result->rows.count == 0)
        print_grid(terminal, arena, result, layouts);
    else
        print_records(terminal, arena, result, layouts);
}
