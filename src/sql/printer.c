#include "sql/printer_internal.h"

/* Words that a dialect may allow as names, but that mean something else in some position. */
static const char CONTEXT_WORDS[] =
    "cast cross current_date current_time current_timestamp false full indexed inner left natural "
    "outer raise right true window with";

static void print_quoted(Printer *printer, const char *text, char quote, bool escapes)
{
    g_string_append_c(printer->out, quote);
    for (; *text; text++) {
        if (*text == quote || (escapes && *text == '\\'))
            g_string_append_c(printer->out, *text);
        g_string_append_c(printer->out, *text);
    }
    g_string_append_c(printer->out, quote);
}

void print_string(Printer *printer, const char *text)
{
    print_quoted(printer, text, '\'', printer->dialect->lexis & LEXIS_BACKSLASHES);
}

static void print_quoted_name(Printer *printer, const char *name)
{
    print_quoted(printer, name, printer->dialect->lexis & LEXIS_BACKTICKS ? '`' : '"', false);
}

static bool is_plain_word(const char *name, bool takes_lower, bool takes_upper)
{
    for (const char *c = name; *c; c++)
        if (!((takes_lower && g_ascii_islower(*c)) || (takes_upper && g_ascii_isupper(*c)) ||
              *c == '_' || (c > name && g_ascii_isdigit(*c))))
            return false;
    return *name;
}

void print_name(Printer *printer, SqlName name)
{
    const SqlDialect *dialect = printer->dialect;
    if (name.quoted ||
        !is_plain_word(name.text, !(dialect->names & NAMES_FOLD_UPPER),
                       dialect->names & (NAMES_IGNORE_CASE | NAMES_FOLD_UPPER)) ||
        sql_is_reserved(dialect, name.text) || text_in_words(name.text, CONTEXT_WORDS))
        print_quoted_name(printer, name.text);
    else
        put(printer, name.text);
}

void print_keyword_name(Printer *printer, SqlName name)
{
    if (name.quoted ||
        !is_plain_word(name.text, true,
                       printer->dialect->names & (NAMES_IGNORE_CASE | NAMES_FOLD_UPPER))) {
        print_quoted_name(printer, name.text);
        return;
    }
    for (const char *c = name.text; *c; c++)
        g_string_append_c(printer->out, g_ascii_toupper(*c));
}

void print_names(Printer *printer, const SqlNames *names, const char *separator)
{
    for (size_t i = 0; i < names->count; i++) {
        put(printer, i ? separator : "");
        print_name(printer, names->items[i]);
    }
}

void print_type(Printer *printer, const SqlTypeName *type)
{
    if (type->schema.text) {
        print_name(printer, type->schema);
        put(printer, ".");
    }
    print_keyword_name(printer, type->name);
    put(printer, type->modifiers);
}

static Printer new_printer(Arena *arena, const SqlDialect *dialect)
{
    return (Printer){.out = arena_string(arena), .dialect = dialect};
}

const char *sql_print(Arena *arena, const SqlDialect *dialect, const SqlQuery *query,
                      GDateTime *clock)
{
    Printer printer = new_printer(arena, dialect);
    printer.clock = clock;
    print_query(&printer, query);
    return printer.out->str;
}

const char *sql_print_expr(Arena *arena, const SqlDialect *dialect, const SqlExpr *expr)
{
    Printer printer = new_printer(arena, dialect);
    print_expr(&printer, expr);
    return printer.out->str;
}

static Printer part_printer(Arena *arena, const SqlDialect *dialect, const SqlQuery *of)
{
    return (Printer){
        .out = arena_string(arena), .dialect = dialect, .one_line = true, .part_of = of};
}

const char *sql_part_expr(Arena *arena, const SqlDialect *dialect, const SqlQuery *of,
                          const SqlExpr *expr)
{
    Printer printer = part_printer(arena, dialect, of);
    print_expr(&printer, expr);
    return printer.out->str;
}

const char *sql_part_order(Arena *arena, const SqlDialect *dialect, const SqlQuery *of,
                           const SqlOrder *order)
{
    Printer printer = part_printer(arena, dialect, of);
    print_order(&printer, "", order);
    return printer.out->str;
}

const char *sql_part_source(Arena *arena, const SqlDialect *dialect, const SqlQuery *of,
                            const SqlSource *source)
{
    Printer printer = part_printer(arena, dialect, of);
    print_source(&printer, source);
    return printer.out->str;
}

const char *sql_part_query(Arena *arena, const SqlDialect *dialect, const SqlQuery *of,
                           const SqlQuery *inner)
{
    Printer printer = part_printer(arena, dialect, of);
    print_query(&printer, inner);
    return printer.out->str;
}

const char *sql_part_window(Arena *arena, const SqlDialect *dialect, const SqlQuery *of,
                            const SqlWindow *window)
{
    Printer printer = part_printer(arena, dialect, of);
    print_window(&printer, window);
    return printer.out->str;
}

const char *sql_part_with(Arena *arena, const SqlDialect *dialect, const SqlQuery *of)
{
    Printer printer = part_printer(arena, dialect, of);
    print_with(&printer, of);
    return printer.out->str;
}

const char *sql_quote_name(Arena *arena, const SqlDialect *dialect, const char *name)
{
    Printer printer = new_printer(arena, dialect);
    print_name(&printer, (SqlName){.text = name});
    return printer.out->str;
}

const char *sql_quote_relation(Arena *arena, const SqlDialect *dialect, const Relation *relation)
{
    const char *name = sql_quote_name(arena, dialect, relation->name);
    if (!relation->needs_schema)
        return name;
    return arena_printf(arena, "%s.%s", sql_quote_name(arena, dialect, relation->schema), name);
}

const char *sql_quote_string(Arena *arena, const SqlDialect *dialect, const char *text)
{
    Printer printer = new_printer(arena, dialect);
    print_string(&printer, text);
    return printer.out->str;
}
