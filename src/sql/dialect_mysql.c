/* The SQL of MySQL and MariaDB. || is left out on purpose: it means OR here, and whoever writes it
 * nearly always means to join texts. */
#include "sql/dialect_table.h"

static const SqlOperator OPERATORS[] = {
    STANDARD_TESTS,
    STANDARD_OPERATORS,
    TRUTH_TESTS,
    PREDICATE("<=>", FORM_INFIX, BINDS_COMPARISON, OP_SAME),
    PREDICATE("XOR", FORM_INFIX, BINDS_OR, OP_OTHER),
    PATTERN("REGEXP"),
    PATTERN("RLIKE"),
    PREDICATE("SOUNDS LIKE", FORM_INFIX, BINDS_MEMBERSHIP, OP_OTHER),
    INFIX("DIV", BINDS_PRODUCT, OP_OTHER, TYPE_INTEGER),
    INFIX("MOD", BINDS_PRODUCT, OP_MODULO, TYPE_UNKNOWN),
    INFIX("^", BINDS_POWER, OP_OTHER, TYPE_INTEGER),
    INFIX("->", BINDS_ZONE, OP_OTHER, TYPE_JSON),
    INFIX("->>", BINDS_ZONE, OP_OTHER, TYPE_TEXT),
    SYMBOL("&", TYPE_INTEGER),
    SYMBOL("|", TYPE_INTEGER),
    SYMBOL("<<", TYPE_INTEGER),
    SYMBOL(">>", TYPE_INTEGER),
    PREFIX("~", BINDS_SIGN, OP_OTHER),
    PREFIX("!", BINDS_SIGN, OP_OTHER),
    PREFIX("BINARY", BINDS_COLLATE, OP_OTHER),
    {0},
};

static const SqlTypeAlias TYPE_ALIASES[] = {
    {"text varchar character", "char", NULL}, {"int integer bigint smallint", "signed", NULL},
    {"numeric dec", "decimal", "(65, 20)"},   {"real", "double", NULL},
    {"timestamp", "datetime", NULL},          {0},
};

const SqlDialect SQL_MYSQL = {
    .name = "mysql",
    .title = "MySQL",
    .advice = "MySQL has YEAR, DATE_FORMAT, DATE_ADD and TIMESTAMPDIFF for dates, CONCAT, "
              "GROUP_CONCAT, LIKE and LIMIT.",
    .lexis = LEXIS_BACKTICKS | LEXIS_BACKSLASHES | LEXIS_PLAIN_ESCAPES | LEXIS_HASH_COMMENTS |
             LEXIS_INTRODUCERS,
    .syntax = STANDARD_SYNTAX | SYNTAX_STRING_NAMES | SYNTAX_LIMIT_COMMA | SYNTAX_OPTIONAL_ON |
              SYNTAX_LOOSE_INTERVALS,
    .writing =
        WRITES_WITH_ROLLUP | WRITES_CONVERT | LACKS_NULLS_ORDER | LACKS_FILTER | LACKS_FULL_JOIN,
    .names = NAMES_UNSETTLED | NAMES_WIDE_CASE | NAMES_IGNORE_CASE | NAMES_FROM_TEXT |
             NAMES_HAVING_ALIASES | NAMES_USING_FIRST,
    .exact_decimals = true,
    .division = DIVISION_DECIMAL,
    .nulls = NULLS_SORT_LOW,
    /* Those of either server. */
    .reserved =
        "accessible add all alter analyze and as asc asensitive before between bigint binary blob "
        "both by call cascade case change char character check collate column condition constraint "
        "continue convert create cross cube cume_dist current_date current_role current_time "
        "current_timestamp current_user cursor database databases day_hour day_microsecond "
        "day_minute day_second dec decimal declare default delayed delete delete_domain_id "
        "dense_rank desc describe deterministic distinct distinctrow div do_domain_ids double drop "
        "dual each else elseif empty enclosed escaped except exists exit explain external false "
        "fetch first_value float float4 float8 for force foreign from fulltext function generated "
        "get grant group grouping groups having high_priority hour_microsecond hour_minute "
        "hour_second if ignore ignore_domain_ids in index infile inner inout insensitive insert "
        "int int1 int2 int3 int4 int8 integer intersect interval into io_after_gtids "
        "io_before_gtids is iterate join json_table key keys kill lag last_value lateral lead "
        "leading leave left library like limit linear lines load localtime localtimestamp lock "
        "long longblob longtext loop low_priority manual master_demote_to_replica "
        "master_demote_to_slave master_ssl_verify_server_cert match maxvalue mediumblob mediumint "
        "mediumtext middleint minute_microsecond minute_second mod modifies natural "
        "no_write_to_binlog not nth_value ntile null numeric of offset on optimize optimizer_costs "
        "option optionally or order out outer outfile over page_checksum parallel parse_vcol_expr "
        "partition percent_rank portion precision primary procedure purge qualify range rank read "
        "read_write reads real recursive ref_system_id references regexp release rename repeat "
        "replace require resignal restrict return returning revoke right rlike row row_number rows "
        "schema schemas second_microsecond select sensitive separator set sets show signal "
        "smallint spatial specific sql sql_big_result sql_buffer_result sql_cache "
        "sql_calc_found_rows sql_no_cache sql_small_result sqlexception sqlstate sqlwarning ssl "
        "starting stats_auto_recalc stats_persistent stats_sample_pages stored straight_join "
        "system table tablesample terminated then tinyblob tinyint tinytext to trailing trigger "
        "true undo union unique unlock unsigned update usage use using utc_date utc_time "
        "utc_timestamp values varbinary varchar varcharacter varying virtual when where while "
        "window with write xor year_month zerofill",
    .types = "binary char nchar date datetime time timestamp interval year decimal double float "
             "real signed unsigned json",
    .type_aliases = TYPE_ALIASES,
    .clock_literals =
        {
            [CLOCK_DATE] = "DATE '%F'",
            [CLOCK_TIME] = "TIME '%T'",
            [CLOCK_LOCAL_TIME] = "TIME '%T'",
            [CLOCK_TIMESTAMP] = "TIMESTAMP '%F %T'",
            [CLOCK_LOCAL_TIMESTAMP] = "TIMESTAMP '%F %T'",
            [CLOCK_UTC_DATE] = "DATE '%F'",
            [CLOCK_UTC_TIMESTAMP] = "TIMESTAMP '%F %T'",
            [CLOCK_EPOCH] = "%s",
        },
    .operators = OPERATORS,
    .functions = MYSQL_FUNCTIONS,
    .phrases = &MYSQL_PHRASES,
    .index = &(SqlDialectIndex){0},
};
