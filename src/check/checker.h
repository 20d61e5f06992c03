/* What the checks share. Each check is one file, listed in check.c. */
#pragma once

#include "base/text.h"
#include "check/check.h"
#include "sql/habits.h"
#include "sql/keys.h"
#include "sql/lineage.h"
#include "sql/phrases.h"
#include "sql/printer.h"

typedef struct {
    const Request *request;
    Arena *arena;
    const SqlDialect *dialect;
    const SqlHabits *habits;
    const SqlQuery *root;
    bool is_compiled;
    const char *question; /* may be NULL */
    const char *check;    /* the name of the one that is running */
    Findings findings;
    bool rehearsing; /* probes are only counted, to learn whether any is needed */
    unsigned probes;
    GHashTable *asked; /* each probe's result, by its SQL */
} Checker;

typedef enum {
    IN_ITEMS,
    IN_JOIN,
    IN_WHERE,
    IN_GROUP_BY,
    IN_HAVING,
    IN_QUALIFY,
    IN_ORDER_BY
} Clause;

/* An expression, and where it stands. */
typedef struct Site {
    const SqlQuery *select;
    Clause clause;
    const SqlExpr *expr;
    const struct Site *parent; /* NULL for a whole item or term, or one conjunct of a condition */
} Site;

void check_contradictory_filter(Checker *checker, const SqlQuery *select);
void check_cross_product(Checker *checker, const SqlQuery *select);
void check_date_order(Checker *checker, const SqlQuery *select);
void check_grouped_by_key(Checker *checker, const SqlQuery *select);
void check_grouped_by_name(Checker *checker, const SqlQuery *select);
void check_needless_join(Checker *checker, const SqlQuery *select);
void check_null_first(Checker *checker, const SqlQuery *select);
void check_quoted_terms(Checker *checker, const SqlQuery *select);
void check_text_order(Checker *checker, const SqlQuery *select);
void check_ungrouped_column(Checker *checker, const SqlQuery *select);

void check_broad_pattern(Checker *checker, const Site *site);
void check_chained_comparison(Checker *checker, const Site *site);
void check_either_for_both(Checker *checker, const Site *site);
void check_many_rows(Checker *checker, const Site *site);
void check_metric_filter(Checker *checker, const Site *site);
void check_negated_detail(Checker *checker, const Site *site);
void check_counted_thing(Checker *checker, const Site *site);
void check_date_arithmetic(Checker *checker, const Site *site);
void check_date_boundary(Checker *checker, const Site *site);
void check_date_format(Checker *checker, const Site *site);
void check_date_rank(Checker *checker, const Site *site);
void check_fan_out(Checker *checker, const Site *site);
void check_integer_division(Checker *checker, const Site *site);
void check_join_key(Checker *checker, const Site *site);
void check_not_in_null(Checker *checker, const Site *site);
void check_null_rank(Checker *checker, const Site *site);
void check_null_comparison(Checker *checker, const Site *site);
void check_outer_column(Checker *checker, const Site *site);
void check_outer_join(Checker *checker, const Site *site);
void check_quoted_name(Checker *checker, const Site *site);
void check_rounded_number(Checker *checker, const Site *site);
void check_text_number(Checker *checker, const Site *site);
void check_unknown_value(Checker *checker, const Site *site);

/* These wait for the result, which usually spares them a scan. */
void check_not_in_null_in_result(Checker *checker, const ResultSet *result);
void check_null_first_in_result(Checker *checker, const ResultSet *result);

void check_ranking_size(Checker *checker, const ResultSet *result);

/* The notes on a result that has arrived. */
void check_result(Checker *checker, const Statement *statement, const ResultSet *result,
                  double milliseconds);

/* Records a finding of the running check, unless it has the same one already. */
void report(Checker *checker, Severity severity, const char *hint, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

void report_unfinished(Checker *checker, const char *reason);

/* Text in the checker's arena. */
#define say(checker, ...) arena_printf((checker)->arena, __VA_ARGS__)

/* One of the dialect's phrases, with its operand. */
const char *phrase(const Checker *checker, const char *template, const char *operand);

/* An expression, shortened for a message. */
const char *shown(const Checker *checker, const SqlExpr *expr);
/* "orders.status". */
const char *column_label(const Checker *checker, const Column *column);
/* A source's table name, or else its alias. */
const char *source_label(const SqlSource *source);

/* Whether there is a question, and it has any of the space-separated words. */
bool question_has(const Checker *checker, const char *words);

/* Whether the expression reads no column, and so is the same in every row. */
bool is_constant(const SqlExpr *expr);

/* Whether the expression is worked out from one row alone: it has no aggregate, window or subquery.
 */
bool is_of_one_row(const SqlExpr *expr);

/* The distinct sources of `select` whose columns `expr` reads, subqueries included. */
SqlSourceList sources_read(const Checker *checker, const SqlQuery *select, const SqlExpr *expr);
bool sources_include(const SqlSourceList *sources, const SqlSource *source);

/* The conjuncts of WHERE; with `joins`, those of every join as well. */
SqlExprList conditions_of(const Checker *checker, const SqlQuery *select, bool joins);

/* Fixes what is the same within one group of the query's rows. Returns `fixed`. */
SqlFixed *fix_group(SqlFixed *fixed, const SqlQuery *select);

/* Whether the site is evaluated once for each group, rather than for each row. */
bool site_is_grouped(const Site *site);

/* Whether a condition in WHERE or an inner join rejects every row in which `value` is NULL. */
bool is_filtered_non_null(const Checker *checker, const SqlQuery *select, const SqlExpr *value);

/* Whether `condition` cannot be true when `value` is NULL. */
bool rejects_null(const SqlExpr *condition, const SqlExpr *value);
