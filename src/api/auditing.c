/* The operations on the audit trail. */
#include "api/handlers.h"

#include "api/paging.h"
#include "base/calendar.h"
#include "query/audit.h"
#include "query/audit_log.h"

/* Without the argument, `out` is left as it is. */
static bool read_time(int64_t *out, const Call *call, const char *name, Error *error)
{
    const char *text = call_text(call, name);
    GDateTime *moment = text ? calendar_moment(call->task.arena, text, "UTC", error) : NULL;
    if (moment)
        *out = g_date_time_to_unix(moment) * G_USEC_PER_SEC + g_date_time_get_microsecond(moment);
    return moment || !text;
}

static bool read_search(AuditSearch *out, const Call *call, Error *error)
{
    int64_t cursor[] = {G_MAXINT64, 0};
    *out = (AuditSearch){call_text(call, "user"), call_text(call, "database"), .before = G_MAXINT64,
                         .limit = page_limit(call)};
    if (!read_time(&out->since, call, "since", error) ||
        !read_time(&out->before, call, "before", error) ||
        !page_start_numbers(cursor, call, G_N_ELEMENTS(cursor), error))
        return false;
    if (cursor[0] < out->before) {
        out->before = cursor[0];
        out->before_id = cursor[1];
    }
    return true;
}

/* The store, with all that this process has recorded so far. */
static Store *flushed_store(const Call *call, Error *error)
{
    return audit_flush(runtime_audit(call->runtime), &call->task, error)
               ? runtime_store(call->runtime, error)
               : NULL;
}

static json_t *describe_entry(Arena *arena, const AuditEntry *entry)
{
    return json_pack("{s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:I, s:I, s:s}", "time",
                     store_timestamp_of(arena, entry->ran_at), "user", entry->caller_name,
                     "user_id", entry->caller, "face", entry->face, "database", entry->database,
                     "kind", entry->kind, "outcome", entry->outcome, "rows",
                     (json_int_t)entry->rows, "microseconds", (json_int_t)entry->microseconds,
                     "sql", entry->sql);
}

/* A table has no place for the cursor. */
static void add_remark(json_t *report, Arena *arena, bool is_empty)
{
    const char *cursor = json_get_text(report, "next_cursor");
    if (cursor || is_empty)
        json_object_set_new(
            report, "message",
            json_string(cursor ? arena_printf(arena, "For older entries, add: --cursor %s", cursor)
                               : "No entries. Only querent serve and querent mcp keep a trail."));
}

static bool handle_list(Reply *reply, const Call *call, Error *error)
{
    Arena *arena = call->task.arena;
    AuditSearch search;
    AuditEntries entries;
    bool has_more = false;
    Store *store = read_search(&search, call, error) ? flushed_store(call, error) : NULL;
    if (!store || !audit_log_read(&entries, &has_more, &call->task, store, &search, error))
        return false;
    json_t *items = json_array();
    VEC_EACH (entry, entries)
        json_array_append_new(items, describe_entry(arena, &entry));
    const AuditEntry *last = has_more ? &entries.items[entries.count - 1] : NULL;
    reply->report = page_report(
        arena, items,
        last ? TEXTS(store_integer(arena, last->ran_at), store_integer(arena, last->id)) : NULL);
    if (call->face == FACE_COMMAND)
        add_remark(reply->report, arena, !entries.count);
    return true;
}

static bool handle_prune(Reply *reply, const Call *call, Error *error)
{
    Arena *arena = call->task.arena;
    int64_t before = 0;
    size_t removed = 0;
    Store *store = read_time(&before, call, "before", error) ? flushed_store(call, error) : NULL;
    if (!store || !audit_log_prune(&removed, &call->task, store, before, error))
        return false;
    const char *message = arena_printf(arena, "Removed %s from the audit trail.",
                                       text_count(arena, removed, "record"));
    reply->report = json_adopt(
        arena, json_pack("{s:I, s:s}", "removed", (json_int_t)removed, "message", message));
    return true;
}

static const Parameter LIST[] = {
    {"user", PARAMETER_TEXT, "NAME", .help = "Only this user's"},
    {"database", PARAMETER_TEXT, "NAME", .help = "Only those on this database"},
    {"since", PARAMETER_TEXT, "TIME",
     .help = "From this date or timestamp on (UTC unless it says)"},
    {"before", PARAMETER_TEXT, "TIME", .help = "From before this date or timestamp"},
    PAGE_PARAMETERS,
    {0},
};

static const Parameter PRUNE[] = {
    {"before", PARAMETER_TEXT, "TIME", .help = "A date or timestamp (UTC unless it says)",
     .required = true},
    {0},
};

const Operation AUDIT_OPERATIONS[] = {
    {"audit", "Show who ran which SQL, the newest first", LIST, handle_list, .gives = "audit",
     .permission = PERMISSION_ADMIN, .route = "GET /audit"},
    {"audit prune", "Remove the audit trail from before a date", PRUNE, handle_prune,
     .permission = PERMISSION_OWNER, .effect = EFFECT_DESTROYS},
    {0},
};
