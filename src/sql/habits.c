#include "sql/habits.h"

static const struct {
    const SqlDialect *dialect;
    SqlHabits habits;
} ENGINES[] = {
    {&SQL_SQLITE,
     {.is_loosely_typed = true,
      .reads_text_as_number = true,
      .takes_any_row = true,
      .takes_extreme_row = true}},
    {&SQL_POSTGRES, {.sums_reals_as_reals = true}},
    {&SQL_MYSQL,
     {.takes_any_row = true,
      .adds_dates_as_digits = true,
      .adds_enums_by_position = true,
      .may_lack_zones = true,
      .reads_text_as_number = true,
      .hides_rows_from_having = true,
      .has_whole_decimals = true,
      .limits_correlation = true,
      .spelling = "HEX($1)"}},
    {&SQL_TRINO,
     {.keeps_operand_scale = true,
      .rounds_quotients = true,
      .has_whole_decimals = true,
      .sums_reals_as_reals = true,
      .needs_typed_dates = true,
      .limits_correlation = true,
      .nested_as_text = "JSON_FORMAT(CAST($1 AS JSON))"}},
    {&SQL_SNOWFLAKE,
     {.rounds_quotients = true,
      .has_whole_decimals = true,
      .limits_correlation = true,
      .numbers_only_in_order = true}},
};

const SqlHabits *sql_habits(const SqlDialect *dialect)
{
    static const SqlHabits NONE;
    for (size_t i = 0; i < G_N_ELEMENTS(ENGINES); i++)
        if (ENGINES[i].dialect == dialect)
            return &ENGINES[i].habits;
    return &NONE;
}
