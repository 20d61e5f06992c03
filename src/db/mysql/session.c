/* Each query gets a session that owes nothing to the server's defaults or to the query before. */
#include "db/mysql/maria.h"

#include "base/text.h"

#include <mysqld_error.h>

/* An sql_mode without ANSI_QUOTES, NO_BACKSLASH_ESCAPES and their kin makes the server read SQL as
 * the guard did. ONLY_FULL_GROUP_BY is off, as MariaDB's refuses columns that a key decides. The
 * defaults of the rest would cut or round a result. */
static const char SETTINGS[] =
    "sql_mode = 'NO_UNSIGNED_SUBTRACTION', autocommit = 1, sql_auto_is_null = 0, sql_notes = 0, "
    "sql_quote_show_create = 1, "
    "div_precision_increment = 16, group_concat_max_len = 268435456, default_week_format = 0, "
    "lc_time_names = 'en_US', lc_messages = 'en_US', lock_wait_timeout = 5, "
    "innodb_lock_wait_timeout = 5";

/* Whether the zone has had one offset for as long as a TIMESTAMP can tell. */
static bool has_one_offset(GTimeZone *zone)
{
    int first = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, 0);
    int last = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, G_MAXUINT32);
    for (int interval = first; interval < last; interval++)
        if (g_time_zone_get_offset(zone, interval) != g_time_zone_get_offset(zone, last))
            return false;
    return true;
}

/* An offset where one will do, since many servers have no zone tables. */
static const char *zone_setting(Arena *arena, MariaConnection *connection)
{
    const char *name = connection->target->zone;
    if (!connection->zone) {
        GTimeZone *zone = text_equal(name, "UTC") ? NULL : g_time_zone_new_identifier(name);
        connection->zone = arena_defer(connection->arena, (GDestroyNotify)g_time_zone_unref,
                                       zone ? zone : g_time_zone_new_utc());
    }
    if (!has_one_offset(connection->zone))
        return g_strcanon(arena_strdup(arena, name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "/+-",
                          '_');
    int interval = g_time_zone_find_interval(connection->zone, G_TIME_TYPE_UNIVERSAL, 0);
    return maria_offset_text(arena_alloc(arena, MARIA_OFFSET_SIZE),
                             g_time_zone_get_offset(connection->zone, interval));
}

/* The server's own timeout is the backstop for when this process dies. The deadline bounds
 * recursion too, which MariaDB would otherwise end early with only a warning. */
static const char *flavour_settings(Arena *arena, MariaConnection *connection)
{
    enum { MARIADB_RENAMED_READ_ONLY = 110100, GRACE_MS = 250 };
    int timeout = task_remaining_ms(&connection->task, INT_MAX - GRACE_MS) + GRACE_MS;
    if (!mariadb_connection(connection->link))
        return arena_printf(arena,
                            "transaction_read_only = 1, max_execution_time = %d, "
                            "cte_max_recursion_depth = 4294967295",
                            timeout);
    bool is_renamed = mysql_get_server_version(connection->link) >= MARIADB_RENAMED_READ_ONLY;
    return arena_printf(arena,
                        "%s_read_only = 1, max_statement_time = %d.%03d, "
                        "max_recursive_iterations = 4294967295, max_error_count = 1024",
                        is_renamed ? "transaction" : "tx", timeout / 1000, timeout % 1000);
}

static bool begin_snapshot(MariaConnection *connection, Error *error)
{
    connection->in_transaction =
        maria_command(NULL, NULL, connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
                      error) &&
        maria_command(NULL, NULL, connection,
                      "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY", error);
    return connection->in_transaction;
}

bool maria_begin_session(MariaConnection *connection, size_t most_rows, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    /* sql_select_limit bounds only the outermost query, and only if that has no LIMIT. */
    const char *settings = arena_printf(
        arena,
        "SET NAMES utf8mb4 COLLATE %s, time_zone = '%s', sql_select_limit = %" G_GUINT64_FORMAT
        ", %s, %s",
        connection->collation, zone_setting(arena, connection), most_rows ? most_rows : G_MAXUINT64,
        SETTINGS, flavour_settings(arena, connection));
    return maria_command(NULL, NULL, connection, settings, error) &&
           (!connection->holds_snapshot || connection->in_transaction ||
            begin_snapshot(connection, error));
}

/* Even a read-only query can take named locks, and set variables through a stored function. */
void maria_end_session(MariaConnection *connection)
{
    if (connection->spoilt || connection->holds_snapshot)
        return;
    int failed = 0;
    MARIA_AWAIT(connection, &failed, mysql_reset_connection, connection->link);
    connection->spoilt |= failed != 0;
}

/* What to do about a warning that makes the result wrong; NULL for any other. */
static const char *advice_on_warning(unsigned number, const char *message)
{
    switch (number) {
    case ER_TRUNCATED_WRONG_VALUE:
    case ER_TRUNCATED_WRONG_VALUE_FOR_FIELD:
        /* A zero date stands for none, and the planner tries a LIKE pattern as a date. */
        if (strstr(message, "'0000-00-00") ||
            (strstr(message, "%'") && strstr(message, " at row ")))
            return NULL;
        if (g_regex_match_simple("date(time)? value: '-?[0-9]+'", message, G_REGEX_CASELESS, 0))
            return "A number was taken for a date. Put a date in quotes, as in '2026-03-01', and "
                   "move one with INTERVAL, as in CURDATE() - INTERVAL 30 DAY.";
        return "The server would have guessed at it. Compare like with like, and clean text before "
               "converting it.";
    case ER_WARN_DATA_OUT_OF_RANGE: return "Cast to a type with more digits.";
    case ER_CUT_VALUE_GROUP_CONCAT:
    case ER_WARN_ALLOWED_PACKET_OVERFLOWED: return "Ask for shorter values.";
    default: return NULL;
    }
}

bool maria_check_warnings(MariaConnection *connection, Error *error)
{
    enum { LEVEL, NUMBER, MESSAGE, FIELDS };
    g_autoptr(Arena) arena = arena_new();
    MYSQL_RES *warnings = NULL;
    if (!maria_command(&warnings, arena, connection, "SHOW WARNINGS LIMIT 65535", error))
        return false;
    for (MYSQL_ROW row;
         mysql_num_fields(warnings) == FIELDS && (row = mysql_fetch_row(warnings));) {
        unsigned number = (unsigned)g_ascii_strtoull(text_or(row[NUMBER], ""), NULL, 10);
        const char *message = text_or(row[MESSAGE], "");
        const char *advice = advice_on_warning(number, message);
        if (advice) {
            maria_fail(connection, number, message, error);
            return error_hint(error, "%s", advice);
        }
    }
    return true;
}
