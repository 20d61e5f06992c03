/* The pure built-ins of MySQL 8 and MariaDB 10.11 together. Left out on purpose: those that read
 * files, settings or the session, those that sleep or lock, and UUID and UTC_TIME, which read a
 * clock that cannot be fixed. */
#include "sql/dialect_table.h"

const SqlFunction MYSQL_FUNCTIONS[] = {
    STANDARD_FUNCTIONS,
    FOLLOWS(AGGREGATE, RETURNS_FIRST, FUNCTION_TOTAL, "min max any_value"),
    YIELDS(AGGREGATE, TYPE_FLOAT, 0,
           "std stddev stddev_pop stddev_samp variance var_pop var_samp median percentile_cont"),
    YIELDS(AGGREGATE, TYPE_UNKNOWN, 0, "percentile_disc"),
    YIELDS(AGGREGATE, TYPE_INTEGER, FUNCTION_NEVER_NULL, "bit_and bit_or bit_xor grouping"),
    YIELDS(AGGREGATE, TYPE_TEXT, FUNCTION_TOTAL, "group_concat"),
    YIELDS(AGGREGATE, TYPE_JSON, 0, "json_arrayagg json_objectagg"),

    FOLLOWS(SCALAR, RETURNS_BRANCH, 0, "if elt nvl2"),
    FOLLOWS(SCALAR, RETURNS_FIRST_NON_NULL, 0, "ifnull nvl"),
    FOLLOWS(SCALAR, RETURNS_COMMON, FUNCTION_TOTAL, "greatest least"),
    YIELDS(SCALAR, TYPE_BOOLEAN, FUNCTION_NEVER_NULL, "isnull"),

    FOLLOWS(SCALAR, RETURNS_ROUNDED, FUNCTION_TOTAL, "truncate ceil ceiling floor"),
    FOLLOWS(SCALAR, RETURNS_COMMON, 0, "mod"),
    YIELDS(SCALAR, TYPE_FLOAT, FUNCTION_TOTAL,
           "atan atan2 cos cot degrees exp pi pow power radians sin tan"),
    /* These answer an argument outside their domain with NULL. */
    YIELDS(SCALAR, TYPE_FLOAT, 0, "acos asin ln log log10 log2 sqrt"),
    YIELDS(SCALAR, TYPE_FLOAT, FUNCTION_NEVER_NULL | FUNCTION_VOLATILE, "rand"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL,
           "sign ascii ord bit_count bit_length char_length character_length length lengthb "
           "octet_length instr locate position field find_in_set strcmp crc32 crc32c regexp_instr"),

    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_TOTAL,
           "lower lcase upper ucase trim ltrim rtrim left right mid substr substring "
           "substring_index insert replace repeat reverse space concat concat_ws format quote "
           "soundex hex bin oct md5 sha sha1 to_base64 regexp_replace export_set make_set "
           "natural_sort_key"),
    YIELDS(SCALAR, TYPE_TEXT, 0,
           "lpad rpad chr conv sha2 sformat regexp_substr extractvalue updatexml inet_ntoa "
           "inet6_ntoa bin_to_uuid format_bytes"),
    YIELDS(SCALAR, TYPE_BOOLEAN, 0,
           "regexp_like is_uuid is_ipv4 is_ipv6 is_ipv4_compat is_ipv4_mapped"),
    YIELDS(SCALAR, TYPE_INTEGER, 0, "inet_aton uncompressed_length"),
    YIELDS(SCALAR, TYPE_BINARY, 0,
           "char unhex from_base64 inet6_aton uuid_to_bin compress uncompress"),

    YIELDS(SCALAR, TYPE_JSON, 0,
           "json_array json_object json_extract json_query json_keys json_search json_set "
           "json_insert json_replace json_remove json_array_append json_array_insert json_merge "
           "json_merge_patch json_merge_preserve json_compact json_normalize"),
    YIELDS(SCALAR, TYPE_TEXT, 0,
           "json_value json_unquote json_quote json_type json_pretty json_detailed json_loose"),
    YIELDS(SCALAR, TYPE_INTEGER, 0, "json_length json_depth"),
    YIELDS(SCALAR, TYPE_BOOLEAN, 0,
           "json_valid json_contains json_contains_path json_exists json_equals json_overlaps "
           "json_schema_valid"),

    YIELDS(SCALAR, TYPE_OTHER, 0,
           "point linestring polygon st_geomfromtext st_pointfromtext st_geomfromwkb "
           "st_geomfromgeojson st_centroid st_envelope st_buffer st_convexhull st_union "
           "st_intersection st_difference st_startpoint st_endpoint st_pointn"),
    YIELDS(SCALAR, TYPE_FLOAT, 0,
           "st_x st_y st_latitude st_longitude st_area st_length st_distance st_distance_sphere"),
    YIELDS(SCALAR, TYPE_BOOLEAN, 0,
           "st_contains st_within st_intersects st_disjoint st_touches st_crosses st_overlaps "
           "st_equals st_isempty mbrcontains mbrwithin mbrintersects"),
    YIELDS(SCALAR, TYPE_INTEGER, 0, "st_srid st_dimension st_numpoints st_numgeometries"),
    YIELDS(SCALAR, TYPE_TEXT, 0, "st_astext st_aswkt st_asgeojson st_geometrytype"),

    /* A zero date, or text that is no date, makes any of these NULL. */
    YIELDS(SCALAR, TYPE_INTEGER, 0,
           "extract year quarter month week weekofyear yearweek day dayofmonth dayofweek dayofyear "
           "weekday hour minute second microsecond datediff to_days to_seconds time_to_sec "
           "period_add period_diff"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_UNIT_FIRST, "timestampdiff"),
    YIELDS(SCALAR, TYPE_TEXT, 0, "date_format time_format dayname monthname to_char"),
    YIELDS(SCALAR, TYPE_DATE, 0, "date last_day makedate from_days"),
    YIELDS(SCALAR, TYPE_TIME, 0, "time maketime sec_to_time timediff"),
    YIELDS(SCALAR, TYPE_TIMESTAMP, 0, "timestamp convert_tz"),
    YIELDS(SCALAR, TYPE_TIMESTAMP, FUNCTION_UNIT_FIRST, "timestampadd"),
    FOLLOWS(SCALAR, RETURNS_MOMENT, 0,
            "date_add date_sub adddate subdate add_months addtime subtime"),
    /* Their types depend on the format that they are given. */
    YIELDS(SCALAR, TYPE_UNKNOWN, 0, "str_to_date from_unixtime"),

    READS_CLOCK(CLOCK_DATE, TYPE_DATE, 0, "curdate"),
    READS_CLOCK(CLOCK_TIME, TYPE_TIME, 0, "curtime"),
    READS_CLOCK(CLOCK_TIMESTAMP, TYPE_TIMESTAMP, 0, "now sysdate"),
    READS_CLOCK(CLOCK_TIMESTAMP, TYPE_TIMESTAMP, FUNCTION_BARE,
                "current_timestamp localtime localtimestamp"),
    READS_CLOCK(CLOCK_UTC_DATE, TYPE_DATE, FUNCTION_BARE, "utc_date"),
    READS_CLOCK(CLOCK_UTC_TIMESTAMP, TYPE_TIMESTAMP, FUNCTION_BARE, "utc_timestamp"),
    {.type = TYPE_INTEGER, .names = "unix_timestamp", .clock = CLOCK_EPOCH},
    {0},
};
