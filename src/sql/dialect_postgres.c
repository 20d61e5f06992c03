/* PostgreSQL's SQL, with the pure functions of pg_trgm, fuzzystrmatch and unaccent. */
#include "sql/dialect_table.h"

static const SqlOperator OPERATORS[] = {
    PREDICATE("BETWEEN SYMMETRIC", FORM_BETWEEN, BINDS_MEMBERSHIP, OP_OTHER),
    NEGATION("NOT BETWEEN SYMMETRIC", FORM_BETWEEN, BINDS_MEMBERSHIP, OP_OTHER),
    STANDARD_TESTS,
    STANDARD_OPERATORS,
    DISTINCTION_TESTS,
    TRUTH_TESTS,
    PREDICATE("ISNULL", FORM_POSTFIX, BINDS_TEST, OP_IS_NULL),
    NEGATION("NOTNULL", FORM_POSTFIX, BINDS_TEST, OP_IS_NULL),
    PREDICATE("IS NORMALIZED", FORM_POSTFIX, BINDS_TEST, OP_OTHER),
    NEGATION("IS NOT NORMALIZED", FORM_POSTFIX, BINDS_TEST, OP_OTHER),
    PREDICATE("IS JSON", FORM_POSTFIX, BINDS_TEST, OP_OTHER),
    NEGATION("IS NOT JSON", FORM_POSTFIX, BINDS_TEST, OP_OTHER),
    PATTERN("ILIKE"),
    PATTERN("SIMILAR TO"),
    PREDICATE("OVERLAPS", FORM_INFIX, BINDS_MEMBERSHIP, OP_OTHER),
    INFIX("AT TIME ZONE", BINDS_ZONE, OP_AT_TIME_ZONE, TYPE_UNKNOWN),
    INFIX("^", BINDS_POWER, OP_OTHER, TYPE_FLOAT),
    INFIX("||", BINDS_SYMBOL, OP_CONCAT, TYPE_UNKNOWN),
    /* clang-format off */
    /* Patterns and text search. */
    SYMBOL_TEST("~"), SYMBOL_TEST("~*"), SYMBOL_TEST("!~"), SYMBOL_TEST("!~*"), SYMBOL_TEST("~~"),
    SYMBOL_TEST("~~*"), SYMBOL_TEST("!~~"), SYMBOL_TEST("!~~*"), SYMBOL_TEST("^@"),
    SYMBOL_TEST("@@"), SYMBOL_TEST("<%"), SYMBOL_TEST("%>"),
    /* JSON, arrays, ranges, networks and shapes. */
    SYMBOL("->", TYPE_JSON), SYMBOL("#>", TYPE_JSON), SYMBOL("#-", TYPE_JSON),
    SYMBOL("->>", TYPE_TEXT), SYMBOL("#>>", TYPE_TEXT), SYMBOL("<->", TYPE_UNKNOWN),
    SYMBOL("##", TYPE_OTHER), SYMBOL_TEST("@>"), SYMBOL_TEST("<@"), SYMBOL_TEST("&&"),
    SYMBOL_TEST("?"), SYMBOL_TEST("?|"), SYMBOL_TEST("?&"), SYMBOL_TEST("@?"), SYMBOL_TEST("&<"),
    SYMBOL_TEST("&>"), SYMBOL_TEST("-|-"), SYMBOL_TEST("<<="), SYMBOL_TEST(">>="),
    SYMBOL_TEST("~="), SYMBOL_TEST("<<|"), SYMBOL_TEST("|>>"), SYMBOL_TEST("&<|"),
    SYMBOL_TEST("|&>"), SYMBOL_TEST("<^"), SYMBOL_TEST(">^"), SYMBOL_TEST("?#"), SYMBOL_TEST("?-"),
    SYMBOL_TEST("?-|"), SYMBOL_TEST("?||"),
    /* Bits and roots. */
    SYMBOL("&", TYPE_UNKNOWN), SYMBOL("|", TYPE_UNKNOWN), SYMBOL("#", TYPE_UNKNOWN),
    SYMBOL("<<", TYPE_UNKNOWN), SYMBOL(">>", TYPE_UNKNOWN),
    PREFIX("~", BINDS_SYMBOL, OP_OTHER), PREFIX("@", BINDS_SYMBOL, OP_SIGN),
    PREFIX("|/", BINDS_SYMBOL, OP_OTHER), PREFIX("||/", BINDS_SYMBOL, OP_OTHER),
    PREFIX("!!", BINDS_SYMBOL, OP_OTHER), PREFIX("@@", BINDS_SYMBOL, OP_OTHER),
    PREFIX("@-@", BINDS_SYMBOL, OP_OTHER), PREFIX("#", BINDS_SYMBOL, OP_OTHER),
    /* clang-format on */
    {0},
};

static const SqlFunction FUNCTIONS[] = {
    STANDARD_FUNCTIONS,
    FOLLOWS(AGGREGATE, RETURNS_FIRST, FUNCTION_TOTAL,
            "min max any_value bit_and bit_or bit_xor range_intersect_agg"),
    FOLLOWS(AGGREGATE, RETURNS_FRACTION, 0,
            "stddev stddev_pop stddev_samp variance var_pop var_samp"),
    YIELDS(AGGREGATE, TYPE_FLOAT, 0,
           "corr covar_pop covar_samp regr_avgx regr_avgy regr_intercept regr_r2 regr_slope "
           "regr_sxx regr_sxy regr_syy"),
    YIELDS(AGGREGATE, TYPE_INTEGER, FUNCTION_NEVER_NULL, "regr_count"),
    YIELDS(AGGREGATE, TYPE_INTEGER, FUNCTION_NEVER_NULL | FUNCTION_GRAMMAR, "grouping"),
    YIELDS(AGGREGATE, TYPE_BOOLEAN, FUNCTION_TOTAL, "bool_and bool_or every"),
    YIELDS(AGGREGATE, TYPE_TEXT, FUNCTION_TOTAL, "string_agg"),
    YIELDS(AGGREGATE, TYPE_ARRAY, 0, "array_agg"),
    YIELDS(AGGREGATE, TYPE_JSON, 0,
           "json_agg jsonb_agg json_object_agg jsonb_object_agg json_agg_strict jsonb_agg_strict"),
    YIELDS(AGGREGATE, TYPE_UNKNOWN, 0, "mode percentile_cont percentile_disc range_agg xmlagg"),

    FOLLOWS(SCALAR, RETURNS_FIRST_NON_NULL, FUNCTION_GRAMMAR, "greatest least"),
    FOLLOWS(SCALAR, RETURNS_ROUNDED, FUNCTION_TOTAL, "trunc ceil ceiling floor sign"),
    FOLLOWS(SCALAR, RETURNS_COMMON, FUNCTION_TOTAL, "mod gcd lcm"),
    YIELDS(SCALAR, TYPE_DECIMAL, FUNCTION_TOTAL, "div factorial trim_scale numeric"),
    YIELDS(SCALAR, TYPE_DECIMAL, 0, "to_number"),
    YIELDS(SCALAR, TYPE_FLOAT, FUNCTION_TOTAL,
           "acos acosd acosh asin asind asinh atan atan2 atan2d atand atanh cbrt cos cosd cosh cot "
           "cotd degrees erf erfc exp gamma lgamma ln log log10 pi pow power radians sin sind sinh "
           "sqrt tan tand tanh date_part float4 float8 ts_rank ts_rank_cd similarity "
           "word_similarity strict_word_similarity area diameter height radius slope width"),
    YIELDS(SCALAR, TYPE_DECIMAL, FUNCTION_TOTAL | FUNCTION_GRAMMAR, "extract"),
    YIELDS(SCALAR, TYPE_FLOAT, FUNCTION_NEVER_NULL | FUNCTION_VOLATILE, "random random_normal"),
    YIELDS(SCALAR, TYPE_UUID, FUNCTION_NEVER_NULL | FUNCTION_VOLATILE, "gen_random_uuid uuidv4"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL | FUNCTION_GRAMMAR, "position"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL,
           "ascii bit_count bit_length char_length character_length length octet_length strpos "
           "cardinality int2 int4 int8 width_bucket regexp_count regexp_instr get_bit get_byte "
           "json_array_length jsonb_array_length levenshtein levenshtein_less_equal difference "
           "family masklen npoints numnode crc32 crc32c hashtext"),
    YIELDS(SCALAR, TYPE_INTEGER, 0,
           "array_length array_lower array_upper array_ndims array_position scale min_scale "
           "num_nonnulls num_nulls uuid_extract_version"),
    YIELDS(SCALAR, TYPE_BOOLEAN, FUNCTION_TOTAL,
           "bool isfinite starts_with regexp_like isempty lower_inc upper_inc lower_inf upper_inf "
           "jsonb_exists jsonb_exists_any jsonb_exists_all jsonb_contains jsonb_contained "
           "inet_same_family isclosed isopen is_normalized xpath_exists xml_is_well_formed"),
    YIELDS(SCALAR, TYPE_BOOLEAN, 0,
           "jsonb_path_exists jsonb_path_match jsonb_path_exists_tz jsonb_path_match_tz"),
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_TOTAL | FUNCTION_GRAMMAR, "trim overlay normalize"),
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_GRAMMAR, "substring"),
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_TOTAL,
           "lower upper initcap casefold btrim ltrim rtrim lpad rpad left right substr replace "
           "translate repeat reverse split_part chr md5 encode convert_from to_hex to_bin to_oct "
           "to_ascii unistr quote_ident quote_literal quote_nullable regexp_replace text concat "
           "concat_ws format array_to_string jsonb_pretty json_typeof jsonb_typeof ts_headline "
           "unaccent soundex metaphone dmetaphone dmetaphone_alt host abbrev pg_size_pretty "
           "like_escape similar_to_escape"),
    YIELDS(SCALAR, TYPE_TEXT, 0,
           "to_char regexp_substr array_dims json_extract_path_text jsonb_extract_path_text"),
    YIELDS(SCALAR, TYPE_BINARY, FUNCTION_TOTAL,
           "decode convert convert_to sha224 sha256 sha384 sha512 set_bit set_byte"),
    YIELDS(SCALAR, TYPE_ARRAY, 0,
           "array_append array_prepend array_cat array_fill array_positions array_remove "
           "array_replace array_reverse array_sort trim_array string_to_array regexp_match "
           "regexp_split_to_array parse_ident tsvector_to_array enum_range show_trgm xpath"),
    YIELDS(SCALAR, TYPE_JSON, 0,
           "to_json to_jsonb row_to_json array_to_json json_build_array jsonb_build_array "
           "json_build_object jsonb_build_object json_object jsonb_object json_extract_path "
           "jsonb_extract_path json_strip_nulls jsonb_strip_nulls jsonb_set jsonb_set_lax "
           "jsonb_insert jsonb_path_query_array jsonb_path_query_first jsonb_path_query_array_tz "
           "jsonb_path_query_first_tz"),
    YIELDS(SCALAR, TYPE_OTHER, 0,
           "int4range int8range numrange daterange tsrange tstzrange int4multirange int8multirange "
           "nummultirange datemultirange tsmultirange tstzmultirange multirange range_merge "
           "to_tsvector to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery setweight "
           "strip querytree ts_delete ts_filter tsquery_phrase array_to_tsvector json_to_tsvector "
           "jsonb_to_tsvector broadcast hostmask netmask network set_masklen inet_merge point box "
           "bound_box center circle diagonal line lseg path pclose polygon popen enum_first "
           "enum_last pg_typeof xmlcomment xmlconcat json_to_record jsonb_to_record"),

    YIELDS(SCALAR, TYPE_DATE, FUNCTION_TOTAL, "date make_date to_date"),
    YIELDS(SCALAR, TYPE_TIME, FUNCTION_TOTAL, "make_time"),
    YIELDS(SCALAR, TYPE_TIMESTAMP, FUNCTION_TOTAL, "make_timestamp"),
    YIELDS(SCALAR, TYPE_TIMESTAMP_TZ, FUNCTION_TOTAL,
           "make_timestamptz to_timestamp timestamptz date_add date_subtract"),
    YIELDS(SCALAR, TYPE_INTERVAL, FUNCTION_TOTAL,
           "make_interval justify_days justify_hours justify_interval"),
    YIELDS(SCALAR, TYPE_INTERVAL, FUNCTION_TOTAL | FUNCTION_FROM_TODAY, "age"),
    FOLLOWS(SCALAR, RETURNS_MOMENT, FUNCTION_TOTAL, "date_trunc date_bin timezone"),
    READS_CLOCK(CLOCK_TIMESTAMP, TYPE_TIMESTAMP_TZ, FUNCTION_BARE, "current_timestamp"),
    READS_CLOCK(CLOCK_TIMESTAMP, TYPE_TIMESTAMP_TZ, 0,
                "now transaction_timestamp statement_timestamp clock_timestamp"),
    READS_CLOCK(CLOCK_LOCAL_TIMESTAMP, TYPE_TIMESTAMP, FUNCTION_BARE, "localtimestamp"),
    READS_CLOCK(CLOCK_LOCAL_TIME, TYPE_TIME, FUNCTION_BARE, "localtime"),

    FOLLOWS(ROWS, RETURNS_FIRST, FUNCTION_TOTAL, "generate_series"),
    YIELDS(ROWS, TYPE_INTEGER, FUNCTION_NEVER_NULL, "generate_subscripts"),
    YIELDS(ROWS, TYPE_TEXT, 0,
           "regexp_split_to_table string_to_table json_object_keys jsonb_object_keys"),
    YIELDS(ROWS, TYPE_ARRAY, 0, "regexp_matches"),
    YIELDS(ROWS, TYPE_JSON, 0, "jsonb_path_query jsonb_path_query_tz"),
    YIELDS(ROWS, TYPE_UNKNOWN, 0, "unnest json_to_recordset jsonb_to_recordset"),
    TABLE_OF("key value", "json_each jsonb_each json_each_text jsonb_each_text"),
    TABLE_OF("value", "json_array_elements jsonb_array_elements json_array_elements_text "
                      "jsonb_array_elements_text"),
    {0},
};

const SqlDialect SQL_POSTGRES = {
    .name = "postgres",
    .title = "PostgreSQL",
    .advice =
        "PostgreSQL has DATE_TRUNC, EXTRACT and TO_CHAR for dates, COALESCE, STRING_AGG and LIMIT.",
    .syntax = SYNTAX_RICH_STRINGS | SYNTAX_NESTED_COMMENTS | SYNTAX_SYMBOL_RUNS | STANDARD_SYNTAX |
              SYNTAX_COLON_CAST | SYNTAX_ARRAYS | SYNTAX_DISTINCT_ON | SYNTAX_FETCH | SYNTAX_ONLY,
    .names = NAMES_WHOLE_ROWS | NAMES_USING_FIRST,
    .longest_name = 63,
    .exact_decimals = true,
    .widens_dates = true,
    .nulls = NULLS_SORT_HIGH,
    .builtin_schema = "pg_catalog",
    .reserved =
        "all analyse analyze and any array as asc asymmetric authorization binary both case cast "
        "check collate collation column concurrently constraint create cross current_catalog "
        "current_date current_role current_schema current_time current_timestamp current_user "
        "default deferrable desc distinct do else end except false fetch for foreign freeze from "
        "full grant group having ilike in initially inner intersect into is isnull join lateral "
        "leading left like limit localtime localtimestamp natural not notnull null offset on only "
        "or order outer overlaps placing primary references returning right select session_user "
        "similar some symmetric system_user table tablesample then to trailing true union unique "
        "user using variadic verbose when where window with",
    /* The reg* types are left out on purpose: they look names up outside the scope. */
    .types =
        "bool boolean smallint int integer bigint int2 int4 int8 numeric decimal dec real float "
        "float4 float8 double money text varchar char character nchar national bpchar name "
        "citext bytea bit varbit date time timetz timestamp timestamptz interval uuid json "
        "jsonb jsonpath xml inet cidr macaddr macaddr8 point line lseg box path polygon circle "
        "tsvector tsquery regconfig oid int4range int8range numrange daterange tsrange "
        "tstzrange int4multirange int8multirange nummultirange datemultirange tsmultirange "
        "tstzmultirange",
    .operators = OPERATORS,
    .functions = FUNCTIONS,
    .phrases = &POSTGRES_PHRASES,
    .clock_literals =
        {
            [CLOCK_DATE] = "DATE '%F'",
            [CLOCK_TIME] = "TIMETZ '%T%:z'",
            [CLOCK_LOCAL_TIME] = "TIME '%T'",
            [CLOCK_TIMESTAMP] = "TIMESTAMPTZ '%F %T.%f%:z'",
            [CLOCK_LOCAL_TIMESTAMP] = "TIMESTAMP '%F %T.%f'",
            [CLOCK_NOW_TEXT] = "'%F %T.%f%:z'",
            [CLOCK_DAY_TEXT] = "'%F'",
        },
    .index = &(SqlDialectIndex){0},
};
