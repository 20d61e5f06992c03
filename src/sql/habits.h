/* What an engine does without complaint where another would refuse, and what it cannot do: the
 * facts that decide which faults a query can have, and how the data can be asked about them. */
#pragma once

#include "sql/dialect.h"

typedef struct {
    /* Any value fits any column, and a subquery that stands for one value gives its first. */
    bool is_loosely_typed;
    bool reads_text_as_number;   /* as far as it goes */
    bool hides_rows_from_having; /* which sees no column that is only inside a group's term */
    bool takes_any_row;          /* for a column that is neither grouped nor aggregated */
    bool takes_extreme_row;      /* but beside a lone MIN or MAX, the row that has it */
    bool adds_dates_as_digits, adds_enums_by_position;
    bool may_lack_zones;        /* CONVERT_TZ then gives NULL */
    bool keeps_operand_scale;   /* in a quotient or average of decimals: 2.0 / 3 is 0.7 */
    bool rounds_quotients;      /* to a few places */
    bool has_whole_decimals;    /* DECIMAL alone means DECIMAL(n, 0) */
    bool sums_reals_as_reals;   /* and so keeps six digits */
    bool needs_typed_dates;     /* it does not compare text with a date */
    bool limits_correlation;    /* only simple subqueries may read an enclosing query's columns */
    bool numbers_only_in_order; /* ROW_NUMBER needs ORDER BY */
    const char *spelling;       /* a phrase that tells apart the texts that DISTINCT merges */
    const char *nested_as_text; /* a phrase for an array or a document, if not a plain cast */
} SqlHabits;

const SqlHabits *sql_habits(const SqlDialect *dialect);
