/* The compiler's faults, questions to the data, and names. */
#include "semantic/compile_internal.h"

#include <stdarg.h>

enum { LONGEST_STEM = 48 }; /* leaves room for a number within any engine's limit on names */

const char *compiler_refuse(Compiler *compiler, ErrorCode code, const char *hint,
                            const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!compiler->failed) {
        error_set(compiler->error, code, "%s", message);
        error_hint(compiler->error, "%s", hint);
    }
    compiler->failed = true;
    return "NULL";
}

const ResultSet *compiler_ask(Compiler *compiler, const char *sql)
{
    static const ResultSet nothing;
    const CompileSetting *setting = compiler->setting;
    const ResultSet *result =
        compiler->failed ? NULL : setting->ask_data(sql, setting->payload, compiler->error);
    compiler->failed = !result;
    return result ? result : &nothing;
}

const char *compiler_quote(const Compiler *compiler, const char *name)
{
    return sql_quote_name(compiler->arena, compiler->setting->dialect, name);
}

const char *compiler_table(const Compiler *compiler, const Relation *table)
{
    return sql_quote_relation(compiler->arena, compiler->setting->dialect, table);
}

static bool is_taken(const Compiler *compiler, const char *name)
{
    VEC_EACH (taken, compiler->names)
        if (text_equal_folded(taken, compiler_quote(compiler, name)))
            return true;
    return false;
}

const char *compiler_name(Compiler *compiler, const char *wanted)
{
    const char *end = wanted + strlen(wanted);
    while (end - wanted > LONGEST_STEM)
        end = g_utf8_prev_char(end);
    const char *stem = arena_strndup(compiler->arena, wanted, (size_t)(end - wanted));
    const char *name = stem;
    for (int number = 2; is_taken(compiler, name); number++)
        name = WRITE(compiler, "%s_%d", stem, number);
    name = compiler_quote(compiler, name);
    VEC_PUSH(compiler->arena, &compiler->names, name);
    return name;
}

const char *compiler_cte_name(Compiler *compiler, const char *stem, const char *suffix)
{
    const char *name = WRITE(compiler, "%s_%s", stem, suffix);
    while (catalog_namesakes(compiler->setting->catalog, name))
        name = WRITE(compiler, "_%s", name);
    return compiler_name(compiler, name);
}

/* A sum of these may not fit in one. */
static bool reads_widest_integers(const Measure *measure)
{
    VEC_EACH (use, measure->call.columns)
        if (text_equal_folded(use.column->declared_type, "bigint"))
            return true;
    return false;
}

const char *compiler_total(const Compiler *compiler, const Measure *measure, const char *values)
{
    const char *phrase = NULL;
    if (text_equal(measure->function, "COUNT"))
        phrase = compiler->phrases->sum_of_counts;
    else if (measure->type == TYPE_INTEGER && !reads_widest_integers(measure))
        phrase = compiler->phrases->sum_of_integers;
    return text_fill(compiler->arena, text_or(phrase, "SUM($1)"), TEXTS(values));
}
