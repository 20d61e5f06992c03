/* Trino's pure built-ins, with those of its geospatial and Teradata plug-ins. */
#include "sql/dialect_table.h"

const SqlFunction TRINO_FUNCTIONS[] = {
    STANDARD_FUNCTIONS,
    FOLLOWS(AGGREGATE, RETURNS_FIRST, FUNCTION_TOTAL,
            "min max any_value arbitrary bitwise_and_agg bitwise_or_agg bitwise_xor_agg"),
    FOLLOWS(AGGREGATE, RETURNS_FIRST, 0, "min_by max_by"),
    YIELDS(AGGREGATE, TYPE_INTEGER, FUNCTION_NEVER_NULL, "count_if approx_distinct"),
    YIELDS(AGGREGATE, TYPE_INTEGER, FUNCTION_NEVER_NULL | FUNCTION_GRAMMAR, "grouping"),
    YIELDS(AGGREGATE, TYPE_FLOAT, 0,
           "stddev stddev_pop stddev_samp variance var_pop var_samp corr covar_pop covar_samp "
           "regr_intercept regr_slope kurtosis skewness geometric_mean"),
    YIELDS(AGGREGATE, TYPE_BOOLEAN, FUNCTION_TOTAL, "bool_and bool_or every"),
    YIELDS(AGGREGATE, TYPE_TEXT, FUNCTION_GRAMMAR, "listagg"),
    YIELDS(AGGREGATE, TYPE_BINARY, 0, "checksum"),
    YIELDS(AGGREGATE, TYPE_ARRAY, 0, "array_agg"),
    YIELDS(AGGREGATE, TYPE_OTHER, 0,
           "histogram numeric_histogram approx_most_frequent map_agg map_union multimap_agg "
           "approx_set merge qdigest_agg tdigest_agg make_set_digest merge_set_digest "
           "convex_hull_agg geometry_union_agg"),
    YIELDS(AGGREGATE, TYPE_UNKNOWN, 0, "approx_percentile"),
    YIELDS(AGGREGATE, TYPE_UNKNOWN, FUNCTION_TAKES_LAMBDA, "reduce_agg"),

    FOLLOWS(SCALAR, RETURNS_BRANCH, FUNCTION_GRAMMAR, "if"),
    FOLLOWS(SCALAR, RETURNS_FIRST, FUNCTION_GRAMMAR, "try"),
    FOLLOWS(SCALAR, RETURNS_COMMON, FUNCTION_TOTAL, "greatest least mod"),
    FOLLOWS(SCALAR, RETURNS_ROUNDED, FUNCTION_TOTAL, "truncate ceil ceiling floor sign"),
    FOLLOWS(SCALAR, RETURNS_FIRST, FUNCTION_TOTAL, "concat reverse"),
    YIELDS(SCALAR, TYPE_FLOAT, FUNCTION_TOTAL,
           "acos asin atan atan2 cbrt cos cosh degrees e exp infinity ln log log10 log2 nan pi pow "
           "power radians sin sinh sqrt tan tanh beta_cdf inverse_beta_cdf normal_cdf "
           "inverse_normal_cdf t_cdf t_pdf wilson_interval_lower wilson_interval_upper "
           "from_ieee754_32 from_ieee754_64 to_unixtime"),
    YIELDS(SCALAR, TYPE_FLOAT, 0,
           "cosine_similarity cosine_distance dot_product euclidean_distance jaccard_index "
           "quantile_at_value great_circle_distance st_area st_distance st_length st_x st_y "
           "st_xmin st_xmax st_ymin st_ymax"),
    YIELDS(SCALAR, TYPE_DECIMAL, FUNCTION_TOTAL, "parse_data_size"),
    YIELDS(SCALAR, TYPE_FLOAT, FUNCTION_NEVER_NULL | FUNCTION_VOLATILE, "rand random"),
    YIELDS(SCALAR, TYPE_UUID, FUNCTION_NEVER_NULL | FUNCTION_VOLATILE, "uuid"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL | FUNCTION_GRAMMAR, "extract position"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL,
           "length strpos index codepoint hamming_distance levenshtein_distance regexp_count "
           "regexp_position cardinality array_position intersection_cardinality width_bucket "
           "bit_count bitwise_and bitwise_not bitwise_or bitwise_xor bitwise_left_shift "
           "bitwise_right_shift bitwise_right_shift_arithmetic crc32 from_base from_big_endian_32 "
           "from_big_endian_64 date_diff year quarter month week week_of_year year_of_week yow day "
           "day_of_month day_of_week dow day_of_year doy hour minute second millisecond "
           "timezone_hour timezone_minute to_milliseconds"),
    YIELDS(SCALAR, TYPE_INTEGER, 0,
           "json_array_length json_size url_extract_port st_dimension st_numgeometries "
           "st_numpoints"),
    YIELDS(SCALAR, TYPE_BOOLEAN, FUNCTION_TOTAL,
           "is_finite is_infinite is_nan is_json_scalar luhn_check regexp_like starts_with"),
    YIELDS(SCALAR, TYPE_BOOLEAN, 0,
           "arrays_overlap contains contains_sequence json_array_contains json_exists st_contains "
           "st_crosses st_disjoint st_equals st_intersects st_isempty st_isvalid st_overlaps "
           "st_touches st_within"),
    YIELDS(SCALAR, TYPE_BOOLEAN, FUNCTION_TAKES_LAMBDA, "all_match any_match none_match"),
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_TOTAL | FUNCTION_GRAMMAR, "trim substring normalize"),
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_TOTAL,
           "lower upper ltrim rtrim lpad rpad substr replace translate chr char2hexint concat_ws "
           "format format_number human_readable_seconds soundex word_stem array_join from_utf8 "
           "to_base to_base32 to_base64 to_base64url to_hex url_decode url_encode json_format "
           "date_format format_datetime to_char to_iso8601 timezone typeof"),
    YIELDS(SCALAR, TYPE_TEXT, 0,
           "split_part regexp_extract json_extract_scalar json_value json_query json_array "
           "json_object url_extract_fragment url_extract_host url_extract_parameter "
           "url_extract_path url_extract_protocol url_extract_query st_astext st_geometrytype "
           "to_geojson_geometry"),
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_TAKES_LAMBDA, "regexp_replace"),
    YIELDS(SCALAR, TYPE_BINARY, FUNCTION_TOTAL,
           "from_base32 from_base64 from_base64url from_hex hmac_md5 hmac_sha1 hmac_sha256 "
           "hmac_sha512 md5 murmur3 sha1 sha256 sha512 spooky_hash_v2_32 spooky_hash_v2_64 "
           "xxhash64 to_big_endian_32 to_big_endian_64 to_ieee754_32 to_ieee754_64 to_utf8 "
           "st_asbinary"),
    YIELDS(SCALAR, TYPE_JSON, 0, "json_array_get json_extract json_parse"),
    YIELDS(SCALAR, TYPE_ARRAY, 0,
           "array_distinct array_except array_intersect array_remove array_union combinations "
           "flatten map_entries map_keys map_values ngrams regexp_extract_all regexp_split repeat "
           "sequence slice split trim_array values_at_quantiles zip"),
    YIELDS(SCALAR, TYPE_ARRAY, FUNCTION_VOLATILE, "shuffle"),
    YIELDS(SCALAR, TYPE_ARRAY, FUNCTION_TAKES_LAMBDA, "array_sort filter transform zip_with"),
    YIELDS(SCALAR, TYPE_OTHER, 0,
           "map map_concat map_from_entries multimap_from_entries split_to_map split_to_multimap "
           "array_histogram hash_counts empty_approx_set st_point st_polygon st_linefromtext "
           "st_geometryfromtext st_geomfrombinary from_geojson_geometry to_geometry "
           "to_spherical_geography st_boundary st_buffer st_centroid st_convexhull st_difference "
           "st_envelope st_intersection st_union"),
    YIELDS(SCALAR, TYPE_OTHER, FUNCTION_TAKES_LAMBDA,
           "map_filter map_zip_with transform_keys transform_values"),
    YIELDS(SCALAR, TYPE_UNKNOWN, 0,
           "element_at array_first array_last array_max array_min value_at_quantile"),
    YIELDS(SCALAR, TYPE_UNKNOWN, FUNCTION_TAKES_LAMBDA, "reduce"),

    YIELDS(SCALAR, TYPE_DATE, FUNCTION_TOTAL, "date from_iso8601_date last_day_of_month to_date"),
    YIELDS(SCALAR, TYPE_TIMESTAMP, FUNCTION_TOTAL, "date_parse to_timestamp"),
    YIELDS(SCALAR, TYPE_TIMESTAMP_TZ, FUNCTION_TOTAL,
           "at_timezone with_timezone from_iso8601_timestamp from_iso8601_timestamp_nanos "
           "from_unixtime from_unixtime_nanos parse_datetime"),
    YIELDS(SCALAR, TYPE_INTERVAL, FUNCTION_TOTAL, "parse_duration"),
    FOLLOWS(SCALAR, RETURNS_MOMENT, FUNCTION_TOTAL, "date_trunc date_add"),
    /* The artifact's zone, which the driver sets and every answer shows. */
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_NEVER_NULL, "current_timezone"),
    READS_CLOCK(CLOCK_TIMESTAMP, TYPE_TIMESTAMP_TZ, FUNCTION_BARE, "current_timestamp"),
    READS_CLOCK(CLOCK_TIMESTAMP, TYPE_TIMESTAMP_TZ, 0, "now"),
    READS_CLOCK(CLOCK_LOCAL_TIMESTAMP, TYPE_TIMESTAMP, FUNCTION_BARE, "localtimestamp"),
    READS_CLOCK(CLOCK_LOCAL_TIME, TYPE_TIME, FUNCTION_BARE, "localtime"),

    YIELDS(ROWS, TYPE_UNKNOWN, 0, "unnest"),
    {0},
};
