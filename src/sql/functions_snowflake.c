/* Snowflake's pure functions. Those that take the name of an object or a query as text (IDENTIFIER,
 * GET_DDL, RESULT_SCAN, TO_QUERY), read the session or a stage, or call a model are left out. */
#include "sql/dialect_table.h"

const SqlFunction SNOWFLAKE_FUNCTIONS[] = {
    STANDARD_FUNCTIONS,
    FOLLOWS(AGGREGATE, RETURNS_FIRST, FUNCTION_TOTAL, "min max any_value mode"),
    FOLLOWS(AGGREGATE, RETURNS_FIRST, 0, "min_by max_by"),
    FOLLOWS(AGGREGATE, RETURNS_FRACTION, 0,
            "median variance variance_pop variance_samp var_pop var_samp"),
    YIELDS(AGGREGATE, TYPE_FLOAT, 0,
           "stddev stddev_pop stddev_samp corr covar_pop covar_samp kurtosis skew regr_avgx "
           "regr_avgy regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy "
           "approx_percentile approximate_similarity approximate_jaccard_index"),
    YIELDS(AGGREGATE, TYPE_INTEGER, FUNCTION_NEVER_NULL,
           "approx_count_distinct hll regr_count hash_agg"),
    YIELDS(AGGREGATE, TYPE_INTEGER, FUNCTION_NEVER_NULL | FUNCTION_GRAMMAR, "grouping grouping_id"),
    YIELDS(AGGREGATE, TYPE_INTEGER, 0, "count_if bitand_agg bitor_agg bitxor_agg"),
    YIELDS(AGGREGATE, TYPE_BOOLEAN, FUNCTION_TOTAL, "booland_agg boolor_agg boolxor_agg"),
    YIELDS(AGGREGATE, TYPE_TEXT, 0, "listagg"),
    YIELDS(AGGREGATE, TYPE_ARRAY, 0,
           "array_agg arrayagg array_unique_agg array_union_agg approx_top_k"),
    YIELDS(AGGREGATE, TYPE_JSON, 0,
           "object_agg minhash minhash_combine approx_percentile_accumulate "
           "approx_percentile_combine approx_top_k_accumulate approx_top_k_combine"),
    YIELDS(AGGREGATE, TYPE_BINARY, 0,
           "hll_accumulate hll_combine bitmap_construct_agg bitmap_or_agg"),
    YIELDS(AGGREGATE, TYPE_OTHER, 0, "st_union_agg st_intersection_agg"),
    YIELDS(AGGREGATE, TYPE_UNKNOWN, 0, "percentile_cont percentile_disc"),

    FOLLOWS(WINDOW, RETURNS_FRACTION, 0, "ratio_to_report"),
    FOLLOWS(WINDOW, RETURNS_FIRST, 0, "interpolate_bfill interpolate_ffill"),
    YIELDS(WINDOW, TYPE_INTEGER, 0, "conditional_change_event conditional_true_event"),

    /* Conditions. */
    FOLLOWS(SCALAR, RETURNS_FIRST_NON_NULL, 0,
            "ifnull nvl greatest_ignore_nulls least_ignore_nulls"),
    FOLLOWS(SCALAR, RETURNS_COMMON, FUNCTION_TOTAL, "greatest least"),
    FOLLOWS(SCALAR, RETURNS_BRANCH, 0, "iff nvl2"),
    FOLLOWS(SCALAR, RETURNS_FIRST, FUNCTION_NEVER_NULL, "zeroifnull"),
    FOLLOWS(SCALAR, RETURNS_FIRST, 0, "nullifzero regr_valy"),
    YIELDS(SCALAR, TYPE_BOOLEAN, FUNCTION_NEVER_NULL, "equal_null"),
    YIELDS(SCALAR, TYPE_BOOLEAN, 0, "booland boolor boolxor boolnot to_boolean try_to_boolean"),
    YIELDS(SCALAR, TYPE_UNKNOWN, 0, "decode regr_valx"),

    /* Numbers. */
    FOLLOWS(SCALAR, RETURNS_ROUNDED, FUNCTION_TOTAL, "ceil floor truncate"),
    FOLLOWS(SCALAR, RETURNS_COMMON, FUNCTION_TOTAL, "mod"),
    FOLLOWS(SCALAR, RETURNS_FRACTION, 0, "div0 div0null"),
    YIELDS(SCALAR, TYPE_UNKNOWN, FUNCTION_TOTAL | FUNCTION_UNIT_SECOND, "trunc"), /* of dates too */
    YIELDS(SCALAR, TYPE_FLOAT, FUNCTION_TOTAL,
           "acos acosh asin asinh atan atan2 atanh cbrt cos cosh cot degrees exp haversine ln log "
           "pi pow power radians sin sinh sqrt square tan tanh"),
    YIELDS(SCALAR, TYPE_FLOAT, 0,
           "approx_percentile_estimate to_double try_to_double as_double as_real "
           "vector_cosine_similarity "
           "vector_inner_product vector_l1_distance vector_l2_distance"),
    YIELDS(SCALAR, TYPE_DECIMAL, 0,
           "to_number to_decimal to_numeric try_to_number try_to_decimal try_to_numeric as_decimal "
           "as_number"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL,
           "sign factorial width_bucket bitand bitor bitxor bitnot bitshiftleft bitshiftright "
           "getbit bitmap_bit_position bitmap_bucket_number bitmap_count hll_estimate"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_NEVER_NULL, "hash"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_NEVER_NULL | FUNCTION_VOLATILE,
           "random seq1 seq2 seq4 seq8"),
    YIELDS(SCALAR, TYPE_UNKNOWN, FUNCTION_VOLATILE, "uniform normal zipf"),
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_VOLATILE, "uuid_string randstr"),

    /* Text and bytes. */
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_TOTAL,
           "lower upper initcap trim ltrim rtrim lpad rpad left right substr substring replace "
           "translate insert repeat reverse space split_part chr char concat concat_ws soundex "
           "soundex_p123 regexp_replace md5 md5_hex sha1 sha1_hex sha2 sha2_hex hex_encode "
           "base64_encode hex_decode_string base64_decode_string collate dayname monthname"),
    YIELDS(SCALAR, TYPE_TEXT, 0,
           "to_char to_varchar regexp_substr strtok try_hex_decode_string try_base64_decode_string "
           "decompress_string collation"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL | FUNCTION_GRAMMAR, "position"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL,
           "length len char_length character_length bit_length octet_length ascii unicode "
           "charindex editdistance jarowinkler_similarity regexp_count regexp_instr "
           "rtrimmed_length md5_number_lower64 md5_number_upper64"),
    YIELDS(SCALAR, TYPE_BOOLEAN, FUNCTION_TOTAL,
           "contains startswith endswith like ilike rlike regexp_like"),
    YIELDS(SCALAR, TYPE_BINARY, 0,
           "to_binary try_to_binary as_binary md5_binary sha1_binary sha2_binary hex_decode_binary "
           "base64_decode_binary try_hex_decode_binary try_base64_decode_binary compress "
           "decompress_binary hll_import"),

    /* Dates and times. */
    READS_CLOCK(CLOCK_TIMESTAMP, TYPE_TIMESTAMP_TZ, FUNCTION_BARE,
                "current_timestamp localtimestamp"),
    READS_CLOCK(CLOCK_TIMESTAMP, TYPE_TIMESTAMP_TZ, 0, "getdate systimestamp"),
    READS_CLOCK(CLOCK_LOCAL_TIME, TYPE_TIME, FUNCTION_BARE, "localtime"),
    READS_CLOCK(CLOCK_UTC_TIMESTAMP, TYPE_TIMESTAMP, 0, "sysdate"),
    FOLLOWS(SCALAR, RETURNS_MOMENT, FUNCTION_TOTAL | FUNCTION_UNIT_FIRST,
            "dateadd timeadd timestampadd date_trunc"),
    FOLLOWS(SCALAR, RETURNS_MOMENT, FUNCTION_TOTAL, "add_months time_slice"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL | FUNCTION_UNIT_FIRST,
           "datediff timediff timestampdiff date_part extract"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL,
           "year yearofweek yearofweekiso quarter month week weekofyear weekiso day dayofmonth "
           "dayofweek dayofweekiso dayofyear hour minute second"),
    YIELDS(SCALAR, TYPE_DECIMAL, FUNCTION_TOTAL, "months_between"),
    YIELDS(SCALAR, TYPE_DATE, FUNCTION_TOTAL | FUNCTION_UNIT_SECOND, "last_day"),
    YIELDS(SCALAR, TYPE_DATE, FUNCTION_TOTAL,
           "date_from_parts datefromparts next_day previous_day"),
    YIELDS(SCALAR, TYPE_DATE, 0, "date to_date try_to_date as_date"),
    YIELDS(SCALAR, TYPE_TIME, 0, "time to_time try_to_time as_time time_from_parts timefromparts"),
    YIELDS(SCALAR, TYPE_TIMESTAMP, 0,
           "to_timestamp to_timestamp_ntz try_to_timestamp try_to_timestamp_ntz as_timestamp_ntz "
           "timestamp_from_parts timestampfromparts timestamp_ntz_from_parts "
           "timestampntzfromparts"),
    YIELDS(SCALAR, TYPE_TIMESTAMP_TZ, 0,
           "to_timestamp_ltz to_timestamp_tz try_to_timestamp_ltz try_to_timestamp_tz "
           "as_timestamp_ltz as_timestamp_tz timestamp_ltz_from_parts timestamp_tz_from_parts "
           "timestampltzfromparts timestamptzfromparts"),
    /* It has a zone when given two arguments, and none when given three. */
    YIELDS(SCALAR, TYPE_UNKNOWN, FUNCTION_TOTAL, "convert_timezone"),

    /* Variants, objects, arrays and maps. */
    YIELDS(SCALAR, TYPE_JSON, 0,
           "parse_json try_parse_json parse_xml parse_url parse_ip to_variant to_object as_object "
           "get get_path get_ignore_case xmlget strip_null_value object_construct "
           "object_construct_keep_null object_insert object_delete object_pick arrays_to_object "
           "array_min array_max map_cat map_delete map_insert map_pick hll_export"),
    YIELDS(SCALAR, TYPE_ARRAY, 0,
           "array_construct array_construct_compact array_append array_prepend array_cat "
           "array_compact array_distinct array_except array_flatten array_generate_range "
           "array_insert array_intersection array_remove array_remove_at array_repeat "
           "array_reverse array_slice array_sort arrays_zip to_array as_array object_keys map_keys "
           "split strtok_to_array regexp_substr_all regexp_extract_all approx_top_k_estimate"),
    YIELDS(SCALAR, TYPE_ARRAY, FUNCTION_TAKES_LAMBDA, "filter transform"),
    YIELDS(SCALAR, TYPE_UNKNOWN, FUNCTION_TAKES_LAMBDA, "reduce"),
    YIELDS(SCALAR, TYPE_TEXT, 0,
           "to_json to_xml check_json check_xml json_extract_path_text array_to_string typeof "
           "as_char as_varchar"),
    YIELDS(SCALAR, TYPE_INTEGER, 0, "array_size array_position map_size as_integer"),
    YIELDS(SCALAR, TYPE_BOOLEAN, 0,
           "array_contains arrays_overlap map_contains_key as_boolean is_array is_binary "
           "is_boolean is_char is_varchar is_date is_date_value is_decimal is_double is_real "
           "is_integer is_null_value is_object is_time is_timestamp_ltz is_timestamp_ntz "
           "is_timestamp_tz"),
    TABLE_OF("seq key path index value this", "flatten"),
    TABLE_OF("seq index value", "split_to_table strtok_split_to_table"),
    TABLE_OF("", "generator"),

    /* Shapes, and the H3 grid. */
    YIELDS(SCALAR, TYPE_OTHER, 0,
           "to_geography try_to_geography to_geometry try_to_geometry st_geographyfromwkb "
           "st_geogfromwkb st_geographyfromewkb st_geogfromewkb st_geographyfromwkt st_geogfromwkt "
           "st_geographyfromewkt st_geogfromewkt st_geographyfromtext st_geogfromtext "
           "st_geometryfromwkb st_geomfromwkb st_geometryfromewkb st_geomfromewkb "
           "st_geometryfromwkt st_geomfromwkt st_geometryfromewkt st_geomfromewkt "
           "st_geometryfromtext st_geomfromtext st_geogfromgeohash st_geogpointfromgeohash "
           "st_geomfromgeohash st_geompointfromgeohash st_makepoint st_point st_makegeompoint "
           "st_geom_point st_makeline st_makepolygon st_polygon st_makepolygonoriented st_buffer "
           "st_centroid st_difference st_endpoint st_envelope st_interpolate st_intersection "
           "st_pointn st_setsrid st_simplify st_startpoint st_symdifference st_transform st_union "
           "h3_cell_to_boundary h3_cell_to_point"),
    YIELDS(AGGREGATE, TYPE_OTHER, FUNCTION_SCALAR_IF_MANY, "st_collect"),
    YIELDS(SCALAR, TYPE_FLOAT, 0,
           "st_area st_azimuth st_distance st_hausdorffdistance st_length st_perimeter st_x "
           "st_xmax st_xmin st_y st_ymax st_ymin"),
    YIELDS(SCALAR, TYPE_BOOLEAN, 0,
           "st_contains st_coveredby st_covers st_disjoint st_dwithin st_intersects st_isvalid "
           "st_within h3_is_pentagon h3_is_valid_cell"),
    YIELDS(SCALAR, TYPE_INTEGER, 0,
           "st_dimension st_npoints st_numpoints st_srid h3_get_resolution h3_grid_distance "
           "h3_latlng_to_cell h3_point_to_cell h3_string_to_int"),
    YIELDS(SCALAR, TYPE_TEXT, 0,
           "st_astext st_aswkt st_asewkt st_geohash h3_int_to_string h3_latlng_to_cell_string "
           "h3_point_to_cell_string"),
    YIELDS(SCALAR, TYPE_BINARY, 0, "st_asbinary st_aswkb st_asewkb"),
    YIELDS(SCALAR, TYPE_JSON, 0, "st_asgeojson"),
    YIELDS(SCALAR, TYPE_ARRAY, 0,
           "h3_cell_to_children h3_cell_to_children_string h3_compact_cells h3_coverage "
           "h3_coverage_strings h3_grid_disk h3_grid_path h3_polygon_to_cells "
           "h3_polygon_to_cells_strings h3_uncompact_cells"),
    YIELDS(SCALAR, TYPE_UNKNOWN, 0, "h3_cell_to_parent"),
    {0},
};
