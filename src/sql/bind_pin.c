/* The guard judges what the binder resolves, and the engine runs what is printed. Where an engine's
 * rules are not settled, these rewrite the tree so that it has only the binder's reading. */
#include "sql/binder_internal.h"

#include "base/calendar.h"

static bool is_unsettled(const Binder *binder)
{
    return follows(binder, NAMES_UNSETTLED) && !binder->failed;
}

static gunichar folded(const char *at)
{
    return g_unichar_tolower(g_unichar_toupper(g_utf8_get_char(at)));
}

void pin_note_doubt(const Binder *binder, const char *a, const char *b)
{
    const char *name = a;
    for (; *a && *b && folded(a) == folded(b); b = g_utf8_next_char(b))
        a = g_utf8_next_char(a);
    if (!*a && !*b)
        *binder->doubtful_name = name;
}

static void qualify(Binder *binder, SqlNames *path, const char *qualifier)
{
    SqlNames rest = *path;
    *path = (SqlNames){0};
    VEC_PUSH(binder->arena, path, (SqlName){qualifier, rest.items[0].offset, false});
    VEC_EACH (name, rest)
        VEC_PUSH(binder->arena, path, name);
}

/* Engines differ on whether a CTE hides a table before it is defined, and in which case. */
void pin_table(Binder *binder, SqlSource *table)
{
    SqlNames *path = &table->path;
    const char *database = binder->binding->catalog->database;
    if (!is_unsettled(binder))
        return;
    if (table->cte) {
        path->items[0].text = table->cte->name.text;
        return;
    }
    if (path->count == 1 &&
        (table->relation->needs_schema || bind_has_cte(binder, path->items[0].text)))
        qualify(binder, path, table->relation->schema);
    if (path->count == 2 && follows(binder, NAMES_DATABASE_SCHEMA) &&
        same_name(binder, path->items[0].text, database))
        qualify(binder, path, database);
}

/* A bare name might be caught on its way out, by a column or alias that only the engine sees. */
void pin_outer_column(Binder *binder, SqlExpr *column)
{
    const SqlSource *source = column->field->source;
    if (is_unsettled(binder) && column->path.count == 1 && source && sql_source_name(source) &&
        !column->field->is_merged)
        qualify(binder, &column->path, sql_source_name(source));
}

static void check_not_a_table(Binder *binder, SqlName name, const Scope *scope)
{
    for (; scope; scope = scope->outer)
        VEC_EACH (source, scope->query->sources)
            if (bind_spend(binder, 1) && same_name(binder, sql_source_name(source), name.text))
                bind_fail(binder, ERROR_UNKNOWN_NAME, name.offset, "Give the table another alias.",
                          "\"%s\" may be a table or a value with members", name.text);
}

/* An engine may drop the parentheses of (a).b, and then take a for a table. */
void pin_member(Binder *binder, const SqlExpr *member, const Scope *scope)
{
    const SqlExpr *record = member->args.items[0];
    if (!is_unsettled(binder) || record->whole_row)
        return;
    if (record->kind == EXPR_COLUMN || record->kind == EXPR_MEMBER)
        check_not_a_table(binder, record->path.items[record->path.count - 1], scope);
    for (size_t i = 0; i + 1 < member->path.count; i++)
        check_not_a_table(binder, member->path.items[i], scope);
}

/* A record or a map unnests to columns that cannot be counted here, which would shift the others.
 * `source` is NULL for a select item. */
void pin_unnest(Binder *binder, const SqlExpr *call, const SqlSource *source)
{
    if (!is_unsettled(binder) || !sql_is_call(call, "unnest") || !call->args.count)
        return;
    if (follows(binder, NAMES_ANONYMOUS)) {
        if (source && !source->column_aliases.count)
            bind_fail(binder, ERROR_SYNTAX, call->offset, "Name them, as in UNNEST(a) AS t (x).",
                      "the columns of UNNEST have no names");
    } else if (call->args.count > 1 || (!source && call->args.items[0]->type.kind != TYPE_ARRAY)) {
        bind_fail(binder, ERROR_SYNTAX, call->offset,
                  "Name a struct's members one by one, as in address.city. A list can also be "
                  "unnested in FROM.",
                  "UNNEST here takes one list, and no options");
    }
}

void pin_date_strings(Binder *binder, const SqlExpr *comparison)
{
    bool has_moment = false;
    VEC_EACH (operand, comparison->args)
        has_moment |= type_is_dated(operand->type.kind);
    if (!has_moment || !(binder->dialect->writing & LACKS_DATE_STRINGS) ||
        sql_is_op(comparison, OP_LIKE))
        return;
    VEC_EACH (operand, comparison->args) {
        if (operand->kind != EXPR_STRING || !calendar_starts_with_date(operand->text))
            continue;
        char *text = arena_strdup(binder->arena, operand->text);
        bool has_time = text[CALENDAR_DATE_LENGTH] != '\0';
        if (text[CALENDAR_DATE_LENGTH] == 'T')
            text[CALENDAR_DATE_LENGTH] = ' ';
        *operand = (SqlExpr){EXPR_CAST, operand->offset,
                             .target = ARENA_NEW(binder->arena, SqlTypeName), .spelled_out = true};
        *operand->target =
            (SqlTypeName){.name.text = has_time ? "timestamp" : "date", .modifiers = ""};
        VEC_PUSH(binder->arena, &operand->args, sql_literal(binder->arena, EXPR_STRING, text));
        infer_expr(binder, operand);
    }
}

/* Of two columns called a, an engine may rename the second a_1, and then one called a_1 is not
 * what it seems. */
void pin_distinct_names(Binder *binder, const SqlSource *source)
{
    const SqlFieldList *fields = &source->fields;
    if (!is_unsettled(binder) || !source->query || source->relation)
        return;
    for (size_t at = 0; at < fields->count && bind_spend(binder, fields->count); at++) {
        const char *name = fields->items[at]->name;
        const char *mark = strrchr(name, '_');
        if (!mark || !mark[1] || mark[1 + strspn(mark + 1, G_CSET_DIGITS)])
            continue;
        const char *stem = arena_strndup(binder->arena, name, (size_t)(mark - name));
        size_t count = 0;
        VEC_EACH (field, *fields)
            count += same_name(binder, field->name, stem);
        if (count > 1)
            bind_fail(binder, ERROR_UNKNOWN_NAME, source->offset,
                      "Give its columns different aliases.",
                      "the subquery's column names are ambiguous");
    }
}

/* Whether a join merges columns; or with a `field`, whether that is one of the merged. */
static bool merges(const SqlSource *source, const SqlField *field)
{
    if (!source || source->kind != SOURCE_JOIN)
        return false;
    VEC_EACH (merged, source->using_fields)
        if (!field || merged == field)
            return true;
    return merges(source->left, field) || merges(source->right, field);
}

static SqlExpr *name_of(Binder *binder, const SqlQuery *select, const SqlField *field,
                        uint32_t offset)
{
    SqlExpr *column = sql_new_expr(binder->arena, EXPR_COLUMN, offset);
    VEC_PUSH(binder->arena, &column->path, (SqlName){field->name, offset, false});
    if (!merges(select->from, field) && sql_source_name(field->source))
        qualify(binder, &column->path, sql_source_name(field->source));
    return column;
}

static bool is_about(const Binder *binder, const SqlExpr *change, const SqlField *field)
{
    if (change->parameter)
        return same_name(binder, change->parameter->text, field->name);
    const SqlNames *path = &change->path;
    return same_name(binder, sql_last_name(path), field->name) &&
           (path->count == 1 || same_table_name(binder, path->items[path->count - 2].text,
                                                sql_source_name(field->source)));
}

static void check_changes(Binder *binder, const SqlExpr *star, const SqlFieldList *fields)
{
    VEC_EACH (change, star->args) {
        size_t count = 0;
        VEC_EACH (field, *fields)
            count += is_about(binder, change, field);
        const char *name =
            change->parameter ? change->parameter->text : sql_last_name(&change->path);
        if (bind_spend(binder, 2 * fields->count) && (!count || (count > 1 && change->parameter)))
            bind_fail(binder, ERROR_UNKNOWN_NAME, change->offset,
                      "Name one column that * stands for.",
                      count ? "column \"%s\" is ambiguous" : "unknown column \"%s\"", name);
    }
}

static void spell_out(Binder *binder, SqlQuery *select, const SqlExpr *star,
                      const SqlFieldList *fields)
{
    check_changes(binder, star, fields);
    VEC_EACH (field, *fields) {
        SqlExpr *changed = NULL;
        VEC_EACH (change, star->args)
            changed = !changed && is_about(binder, change, field) ? change : changed;
        if (changed && changed->parameter)
            sql_add_item(binder->arena, select, changed, field->name);
        else if (!changed && !field->hidden && bind_spend(binder, select->sources.count))
            sql_add_item(binder->arena, select, name_of(binder, select, field, star->offset), NULL);
    }
}

/* Engines put the columns of USING in different places. */
void pin_stars(Binder *binder, SqlQuery *select, const Scope *scope)
{
    if (!is_unsettled(binder))
        return;
    __typeof__(select->items) written = select->items;
    select->items = (__typeof__(written)){0};
    VEC_EACH (item, written) {
        bool needs_it =
            item->expr->kind == EXPR_STAR && (item->expr->args.count || merges(select->from, NULL));
        const SqlFieldList *fields = needs_it ? bind_star(binder, item->expr, scope) : NULL;
        if (fields && !binder->failed)
            spell_out(binder, select, item->expr, fields);
        else
            VEC_PUSH(binder->arena, &select->items, item);
    }
    if (!select->items.count)
        bind_fail(binder, ERROR_SYNTAX, select->offset, "Exclude fewer.", "no column is left");
}
