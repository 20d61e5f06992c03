#include "guard/guard.h"

#include "sql/binder.h"
#include "sql/lineage.h"
#include "sql/parser.h"
#include "sql/walk.h"

typedef struct {
    Arena *arena;
    const char *sql;
    SqlLineage *lineage;
    size_t columns_cleared;
    Error *error;
} Inspection;

/* Fails if what was last added to the lineage holds a sensitive column. */
static bool clear(Inspection *inspection, uint32_t offset, const char *hint)
{
    const Column *column = sql_lineage_sensitive(inspection->lineage, inspection->columns_cleared);
    inspection->columns_cleared = inspection->lineage->columns.count;
    if (!column)
        return true;
    error_set(inspection->error, ERROR_SENSITIVE,
              "column \"%s.%s\" is sensitive and cannot be read",
              relation_label(inspection->arena, column->relation), column->name);
    error_hint(inspection->error, "%s", hint);
    sql_locate_error(inspection->error, inspection->sql, offset);
    return false;
}

/* Naming a sensitive column is refused wherever it happens. A star only names it by accident, so
 * what a star brings in is judged by where it goes. */
static SqlWalk inspect_name(SqlExpr *expr, void *payload)
{
    Inspection *inspection = payload;
    if (expr->kind != EXPR_COLUMN)
        return WALK_CONTINUE;
    sql_lineage_add_expr(inspection->lineage, expr);
    const char *hint = expr->whole_row
                           ? "A whole row holds it. Name the other columns."
                           : "Leave it out: it cannot be shown, filtered, joined or sorted on.";
    return clear(inspection, expr->offset, hint) ? WALK_CONTINUE : WALK_STOP;
}

static SqlWalk inspect_views(SqlQuery *query, void *payload)
{
    Inspection *inspection = payload;
    VEC_EACH (source, query->sources) {
        if (source->relation && source->relation->sensitive_rows) {
            error_set(inspection->error, ERROR_SENSITIVE,
                      "view \"%s\" picks its rows by a sensitive column and cannot be read",
                      relation_label(inspection->arena, source->relation));
            error_hint(inspection->error, "Query the tables behind it, without that column.");
            sql_locate_error(inspection->error, inspection->sql, source->offset);
            return WALK_STOP;
        }
    }
    return WALK_CONTINUE;
}

static bool keeps_secrets(Arena *arena, SqlQuery *query, const char *sql, Error *error)
{
    static const char star_hint[] = "Name the columns that you need in place of *.";
    Inspection inspection = {arena, sql, sql_lineage_new(arena), 0, error};
    if (!sql_walk_query(query, &(SqlVisitor){inspect_name, inspect_views, &inspection}))
        return false;
    VEC_EACH (field, query->fields) {
        sql_lineage_add_field(inspection.lineage, field);
        if (!clear(&inspection, field->expr ? field->expr->offset : query->offset, star_hint))
            return false;
    }
    sql_lineage_add_rows(inspection.lineage, query);
    return clear(&inspection, query->offset,
                 "It decides the rows or their order, through *, DISTINCT or INDEXED BY. Name the "
                 "columns that you need.");
}

SqlQuery *guard_admit(Arena *arena, const Guard *guard, const char *sql, Error *error)
{
    SqlBinding binding = {.arena = arena,
                          .dialect = guard->dialect,
                          .catalog = guard->catalog,
                          .allowed_functions = guard->allowed_functions};
    SqlQuery *query = sql_parse(arena, guard->dialect, sql, error);
    bool admitted = query && sql_bind(&binding, query, sql, error) &&
                    (!guard->has_sensitive || keeps_secrets(arena, query, sql, error));
    return admitted ? query : NULL;
}
