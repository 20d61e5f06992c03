/* DuckDB's pure built-ins, with those of its json and icu extensions.
 *
 * Left out on purpose, besides those that reach files, settings or the session: functions that call
 * another by a name given as text (list_aggregate), that read SQL (json_serialize_plan), that show
 * a column's statistics (stats); ago, whose clock cannot be fixed; and histogram, which in FROM
 * reads a table that is named by text. */
#include "sql/dialect_table.h"

const SqlFunction DUCKDB_FUNCTIONS[] = {
    STANDARD_FUNCTIONS,
    FOLLOWS(AGGREGATE, RETURNS_FIRST, FUNCTION_TOTAL, "min max any_value bit_and bit_or bit_xor"),
    FOLLOWS(AGGREGATE, RETURNS_FIRST, 0,
            "arbitrary first last arg_max arg_min argmax argmin max_by min_by arg_max_null "
            "arg_min_null arg_max_nulls_last arg_min_nulls_last"),
    FOLLOWS(AGGREGATE, RETURNS_FRACTION, FUNCTION_TOTAL, "mean"),
    YIELDS(AGGREGATE, TYPE_FLOAT, FUNCTION_TOTAL, "favg fsum kahan_sum sumkahan product"),
    YIELDS(AGGREGATE, TYPE_FLOAT, 0,
           "stddev stddev_pop stddev_samp variance var_pop var_samp sem skewness kurtosis "
           "kurtosis_pop entropy geomean geometric_mean wavg weighted_avg corr covar_pop "
           "covar_samp regr_avgx regr_avgy regr_intercept regr_r2 regr_slope regr_sxx regr_sxy "
           "regr_syy"),
    YIELDS(AGGREGATE, TYPE_INTEGER, FUNCTION_NEVER_NULL,
           "count_star approx_count_distinct regr_count"),
    YIELDS(AGGREGATE, TYPE_INTEGER, FUNCTION_TOTAL, "count_if countif"),
    YIELDS(AGGREGATE, TYPE_INTEGER, FUNCTION_NEVER_NULL | FUNCTION_GRAMMAR, "grouping grouping_id"),
    YIELDS(AGGREGATE, TYPE_BOOLEAN, FUNCTION_TOTAL, "bool_and bool_or"),
    YIELDS(AGGREGATE, TYPE_TEXT, FUNCTION_TOTAL, "string_agg group_concat listagg"),
    YIELDS(AGGREGATE, TYPE_ARRAY, 0, "array_agg list approx_top_k"),
    YIELDS(AGGREGATE, TYPE_JSON, 0, "json_group_array json_group_object json_group_structure"),
    YIELDS(AGGREGATE, TYPE_OTHER, 0, "histogram_exact bitstring_agg"),
    YIELDS(AGGREGATE, TYPE_UNKNOWN, 0,
           "median mad mode quantile quantile_cont quantile_disc percentile_cont percentile_disc "
           "approx_quantile reservoir_quantile"),
    YIELDS(WINDOW, TYPE_INTEGER, FUNCTION_NEVER_NULL, "rank_dense"),
    FOLLOWS(WINDOW, RETURNS_FIRST, 0, "fill"),

    FOLLOWS(SCALAR, RETURNS_FIRST_NON_NULL, FUNCTION_GRAMMAR, "ifnull"),
    FOLLOWS(SCALAR, RETURNS_FIRST_NON_NULL, 0, "greatest least"),
    FOLLOWS(SCALAR, RETURNS_BRANCH, 0, "if"),
    FOLLOWS(SCALAR, RETURNS_FIRST, 0, "try"),
    FOLLOWS(SCALAR, RETURNS_ROUNDED, FUNCTION_TOTAL,
            "trunc ceil ceiling floor round_even roundbankers"),
    FOLLOWS(SCALAR, RETURNS_COMMON, FUNCTION_TOTAL, "add subtract multiply xor"),
    FOLLOWS(SCALAR, RETURNS_COMMON, 0, "mod divide"),
    YIELDS(SCALAR, TYPE_FLOAT, FUNCTION_TOTAL,
           "acos acosh asin asinh atan atan2 atanh cbrt cos cosh cot degrees even exp fdiv fmod "
           "gamma lgamma ln log log10 log2 nextafter pi pow power radians sin sinh sqrt tan tanh "
           "jaccard jaro_similarity jaro_winkler_similarity epoch julian"),
    YIELDS(SCALAR, TYPE_FLOAT, 0,
           "array_cosine_distance array_cosine_similarity array_distance array_dot_product "
           "array_inner_product array_negative_dot_product array_negative_inner_product "
           "list_cosine_distance list_cosine_similarity list_distance list_dot_product "
           "list_inner_product list_negative_dot_product list_negative_inner_product list_avg "
           "list_entropy list_kurtosis list_kurtosis_pop list_product list_sem list_skewness "
           "list_stddev_pop list_stddev_samp list_var_pop list_var_samp"),
    YIELDS(SCALAR, TYPE_FLOAT, FUNCTION_NEVER_NULL | FUNCTION_VOLATILE, "random"),
    YIELDS(SCALAR, TYPE_UUID, FUNCTION_NEVER_NULL | FUNCTION_VOLATILE,
           "gen_random_uuid uuid uuidv4"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL,
           "sign factorial gcd lcm greatest_common_divisor least_common_multiple ascii ord unicode "
           "bit_count bit_length bit_position get_bit char_length character_length len length "
           "length_grapheme octet_length strlen instr position strpos levenshtein editdist3 "
           "damerau_levenshtein hamming mismatches hash md5_number md5_number_lower "
           "md5_number_upper array_length cardinality array_unique list_unique enum_code "
           "uuid_extract_version parse_formatted_bytes"),
    YIELDS(SCALAR, TYPE_INTEGER, 0,
           "array_indexof array_position list_indexof list_position list_count "
           "list_approx_count_distinct struct_indexof struct_position json_array_length"),
    YIELDS(SCALAR, TYPE_BOOLEAN, FUNCTION_TOTAL,
           "isfinite isinf isnan signbit contains starts_with ends_with prefix suffix like_escape "
           "ilike_escape not_like_escape not_ilike_escape regexp_matches regexp_full_match "
           "array_contains array_has array_has_all array_has_any list_contains list_has "
           "list_has_all list_has_any map_contains map_contains_entry map_contains_value "
           "json_contains json_valid is_histogram_other_bin can_cast_implicitly"),
    YIELDS(SCALAR, TYPE_BOOLEAN, 0,
           "list_bool_and list_bool_or struct_contains struct_has json_exists "
           "st_intersects_extent"),
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_NEVER_NULL, "concat typeof"),
    YIELDS(
        SCALAR, TYPE_TEXT, FUNCTION_TOTAL,
        "lower upper lcase ucase trim ltrim rtrim lpad rpad left right left_grapheme "
        "right_grapheme substr substring substring_grapheme replace translate repeat reverse "
        "split_part chr concat_ws format printf bar md5 sha1 sha256 hex to_hex bin to_binary "
        "to_base base64 to_base64 decode nfc_normalize strip_accents regexp_replace regexp_extract "
        "regexp_escape url_encode url_decode parse_dirname parse_dirpath parse_filename "
        "format_bytes formatreadablesize formatreadabledecimalsize pg_size_pretty pg_typeof "
        "strftime dayname monthname json_pretty icu_sort_key enum_first enum_last"),
    YIELDS(SCALAR, TYPE_TEXT, 0,
           "array_to_string list_string_agg json_extract_string json_extract_path_text json_value "
           "json_type union_tag variant_typeof st_astext st_aswkt st_crs"),
    YIELDS(SCALAR, TYPE_BINARY, FUNCTION_TOTAL,
           "encode from_base64 from_binary from_hex unbin unhex st_asbinary st_aswkb"),
    YIELDS(SCALAR, TYPE_ARRAY, 0,
           "list_value list_pack array_value array_append array_prepend array_push_back "
           "array_push_front array_pop_back array_pop_front array_cat array_concat array_distinct "
           "array_intersect array_resize array_reverse array_sort array_reverse_sort array_select "
           "array_where array_zip array_grade_up array_cross_product list_append list_prepend "
           "list_cat list_concat list_distinct list_intersect list_resize list_reverse list_sort "
           "list_reverse_sort list_select list_where list_zip list_grade_up grade_up flatten split "
           "str_split string_split string_to_array str_split_regex string_split_regex "
           "regexp_split_to_array regexp_extract_all parse_path json_keys map_keys map_values "
           "map_entries map_extract element_at struct_keys enum_range enum_range_boundary "
           "equi_width_bins"),
    YIELDS(SCALAR, TYPE_ARRAY, FUNCTION_TAKES_LAMBDA,
           "list_transform list_apply array_transform array_apply apply list_filter array_filter "
           "filter"),
    YIELDS(SCALAR, TYPE_UNKNOWN, FUNCTION_TAKES_LAMBDA, "list_reduce array_reduce reduce"),
    YIELDS(SCALAR, TYPE_JSON, 0,
           "json to_json row_to_json array_to_json json_quote json_array json_object json_extract "
           "json_extract_path json_merge_patch json_structure"),
    YIELDS(SCALAR, TYPE_OTHER, 0,
           "row struct_pack struct_concat struct_insert struct_update struct_values map map_concat "
           "map_from_entries union_value list_histogram bitstring set_bit variant_extract "
           "variant_normalize st_geomfromwkb st_setcrs"),
    YIELDS(SCALAR, TYPE_UNKNOWN, 0,
           "array_extract list_extract list_element array_slice list_slice list_first list_last "
           "list_any_value list_min list_max list_sum list_median list_mad list_mode list_bit_and "
           "list_bit_or list_bit_xor map_extract_value struct_extract struct_extract_at "
           "union_extract from_json from_json_strict json_transform json_transform_strict "
           "cast_to_type switch epoch_ms timezone"),

    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL,
           "extract date_part datepart date_diff datediff date_sub datesub millennium century "
           "decade era year isoyear quarter month week weekofyear yearweek day dayofmonth "
           "dayofweek dayofyear isodow weekday days_in_month hour minute second millisecond "
           "microsecond nanosecond epoch_us epoch_ns timezone_hour timezone_minute"),
    YIELDS(SCALAR, TYPE_DATE, FUNCTION_TOTAL, "date make_date last_day"),
    YIELDS(SCALAR, TYPE_TIME, FUNCTION_TOTAL, "make_time"),
    YIELDS(SCALAR, TYPE_TIMESTAMP, FUNCTION_TOTAL,
           "make_timestamp make_timestamp_ms make_timestamp_ns strptime"),
    YIELDS(SCALAR, TYPE_TIMESTAMP, 0, "try_strptime"),
    YIELDS(SCALAR, TYPE_TIMESTAMP_TZ, FUNCTION_TOTAL,
           "make_timestamptz to_timestamp uuid_extract_timestamp"),
    YIELDS(SCALAR, TYPE_INTERVAL, FUNCTION_TOTAL,
           "to_millennia to_centuries to_decades to_years to_quarters to_months to_weeks to_days "
           "to_hours to_minutes to_seconds to_milliseconds to_microseconds normalized_interval"),
    YIELDS(SCALAR, TYPE_INTERVAL, FUNCTION_TOTAL | FUNCTION_FROM_TODAY, "age"),
    FOLLOWS(SCALAR, RETURNS_MOMENT, FUNCTION_TOTAL, "date_trunc datetrunc date_add time_bucket"),
    READS_CLOCK(CLOCK_DATE, TYPE_DATE, 0, "today"),
    READS_CLOCK(CLOCK_TIME, TYPE_TIME, 0, "get_current_time"),
    READS_CLOCK(CLOCK_TIMESTAMP, TYPE_TIMESTAMP_TZ, FUNCTION_BARE, "current_timestamp"),
    READS_CLOCK(CLOCK_TIMESTAMP, TYPE_TIMESTAMP_TZ, 0,
                "now get_current_timestamp transaction_timestamp"),
    READS_CLOCK(CLOCK_LOCAL_TIMESTAMP, TYPE_TIMESTAMP, FUNCTION_BARE, "localtimestamp"),
    READS_CLOCK(CLOCK_LOCAL_TIMESTAMP, TYPE_TIMESTAMP, 0, "current_localtimestamp"),
    READS_CLOCK(CLOCK_LOCAL_TIME, TYPE_TIME, FUNCTION_BARE, "localtime"),
    READS_CLOCK(CLOCK_LOCAL_TIME, TYPE_TIME, 0, "current_localtime"),

    /* Outside FROM, these two give lists. */
    YIELDS(ROWS, TYPE_UNKNOWN, FUNCTION_TOTAL, "generate_series range"),
    YIELDS(ROWS, TYPE_UNKNOWN, 0, "unnest"),
    YIELDS(ROWS, TYPE_INTEGER, 0, "generate_subscripts"),
    YIELDS(ROWS, TYPE_TEXT, 0, "regexp_split_to_table"),
    TABLE_OF("key value type atom id parent fullkey path", "json_each json_tree"),
    {0},
};
