/* Shared by printer.c (names), print_expr.c and print_query.c. */
#pragma once

#include "base/text.h"
#include "sql/printer.h"

typedef struct {
    GString *out;
    const SqlDialect *dialect;
    GDateTime *clock;
    unsigned indent;
    bool one_line;
    const SqlQuery *part_of; /* when printing a piece of this query for use in another */
} Printer;

static inline void put(Printer *printer, const char *text)
{
    g_string_append(printer->out, text);
}

/* Writes `first` before the first element of a list, and a comma before each of the others. */
static inline void put_separator(Printer *printer, size_t index, const char *first)
{
    put(printer, index ? ", " : first);
}

static inline bool writes(const Printer *printer, unsigned way)
{
    return printer->dialect->writing & way;
}

void print_string(Printer *printer, const char *text);
void print_name(Printer *printer, SqlName name);
/* A name that the engine knows, such as a function's, in upper case unless it was quoted. */
void print_keyword_name(Printer *printer, SqlName name);
void print_names(Printer *printer, const SqlNames *names, const char *separator);
void print_type(Printer *printer, const SqlTypeName *type);

void print_expr(Printer *printer, const SqlExpr *expr);
/* Nothing for an empty list or order; otherwise `first`, then the elements. */
void print_list(Printer *printer, const char *first, const SqlExprList *list);
void print_order(Printer *printer, const char *first, const SqlOrder *order);
void print_window(Printer *printer, const SqlWindow *window);

void print_source(Printer *printer, const SqlSource *source);
void print_with(Printer *printer, const SqlQuery *query);
void print_query(Printer *printer, const SqlQuery *query);
/* A query inside an expression: in parentheses, on one line. */
void print_inline_query(Printer *printer, const SqlQuery *query);
