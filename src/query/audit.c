#include "query/audit.h"

#include "base/text.h"
#include "query/audit_log.h"

#include <stdio.h>

enum {
    MOST_WAITING_BYTES = 32 << 20,
    /* A batch is one transaction, which other writers wait for. */
    BATCH_ENTRIES = 500,
    BATCH_BYTES = 1 << 20,
    GATHER_MICROSECONDS = 500 * 1000,
    RETRY_MICROSECONDS = 1000 * 1000,
    YIELD_MICROSECONDS = 2000, /* longer than other writers sleep between tries for the lock */
    EXIT_SECONDS = STATE_LOCK_SECONDS,
};

/* One allocation, with the entry's texts at its end. */
typedef struct {
    GList link;
    size_t size;
    AuditEntry entry;
    char texts[];
} Waiting;

struct Audit {
    Store *store; /* with its own connection, so that no reader waits behind a batch */
    atomic_bool stopping;
    GMutex lock;
    GCond has_work, has_tried;
    GThread *writer;
    GQueue waiting; /* oldest first; only the writer takes from it, once they are written */
    size_t waiting_bytes;
    int64_t first_id;
    int64_t recorded, written, failures;
    bool is_awaited; /* the next batch should go at once */
    bool is_failing;
    Error fault; /* of the last try that failed */
};

/* The functions from here to write_until_stopped are called with the lock held. */

static void wait_for_a_batch(Audit *audit)
{
    while (!audit->waiting.length && !audit->stopping)
        g_cond_wait(&audit->has_work, &audit->lock);
    int64_t due =
        g_get_monotonic_time() + (audit->is_failing ? RETRY_MICROSECONDS : GATHER_MICROSECONDS);
    for (bool is_early = true; is_early && !audit->stopping && !audit->is_awaited;) {
        bool is_full =
            audit->waiting.length >= BATCH_ENTRIES || audit->waiting_bytes >= BATCH_BYTES;
        is_early = (audit->is_failing || !is_full) &&
                   g_cond_wait_until(&audit->has_work, &audit->lock, due);
    }
    audit->is_awaited = false;
}

static AuditEntries oldest_entries(const Audit *audit, Arena *arena)
{
    AuditEntries batch = {0};
    size_t bytes = 0;
    for (const GList *link = audit->waiting.head;
         link && batch.count < BATCH_ENTRIES && bytes < BATCH_BYTES; link = link->next) {
        const Waiting *waiting = link->data;
        VEC_PUSH(arena, &batch, waiting->entry);
        bytes += waiting->size;
    }
    return batch;
}

static void drop_oldest(Audit *audit, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Waiting *waiting = g_queue_pop_head_link(&audit->waiting)->data;
        audit->waiting_bytes -= waiting->size;
        g_free(waiting);
    }
}

/* The lock is let go while the state is written, and while anything is printed. */
static void write_batch(Audit *audit)
{
    g_autoptr(Arena) arena = arena_new();
    AuditEntries batch = oldest_entries(audit, arena);
    bool was_failing = audit->is_failing;
    Error error;
    g_mutex_unlock(&audit->lock);
    bool is_written = audit_log_append(&(Task){arena, .cancelled = &audit->stopping}, audit->store,
                                       &batch, &error);
    if (!is_written && !was_failing && !audit->stopping)
        fprintf(
            stderr,
            "warning: the audit trail is being kept in memory until it can be written: %s. %s\n",
            error.message, error.hint);
    if (is_written && was_failing)
        fputs("note: the audit trail is being written again\n", stderr);
    g_usleep(YIELD_MICROSECONDS);
    g_mutex_lock(&audit->lock);
    audit->is_failing = !is_written;
    if (is_written) {
        drop_oldest(audit, batch.count);
        audit->written += (int64_t)batch.count;
    } else {
        audit->fault = error;
        audit->failures++;
    }
    g_cond_broadcast(&audit->has_tried);
}

static void *write_until_stopped(void *opaque)
{
    Audit *audit = opaque;
    HOLD_LOCK(&audit->lock);
    for (wait_for_a_batch(audit); !audit->stopping; wait_for_a_batch(audit))
        write_batch(audit);
    return NULL;
}

/* With the lock held, hurries the writer and waits a moment for it. */
static bool await_writer(Audit *audit, const Task *task, Error *error)
{
    audit->is_awaited = true;
    g_cond_signal(&audit->has_work);
    return task_wait(task, &audit->has_tried, &audit->lock, "the wait for the audit trail", error);
}

bool audit_flush(Audit *audit, const Task *task, Error *error)
{
    if (!audit)
        return true;
    HOLD_LOCK(&audit->lock);
    for (int64_t wanted = audit->recorded, failures = audit->failures; audit->written < wanted;) {
        if (audit->failures > failures) {
            *error = audit->fault;
            return false;
        }
        if (!await_writer(audit, task, error))
            return false;
    }
    return true;
}

bool audit_make_room(Audit *audit, const Task *task, Error *error)
{
    HOLD_LOCK(&audit->lock);
    while (audit->waiting_bytes >= MOST_WAITING_BYTES) {
        if (audit->is_failing) {
            error_set(error, ERROR_IO, "no query may run until the audit trail can be written");
            return error_hint(error, "Whoever runs Querent must mend its state. The cause is on "
                                     "its standard error.");
        }
        if (!await_writer(audit, task, error))
            return false;
    }
    return true;
}

static Waiting *copy_entry(const AuditEntry *entry)
{
    AuditEntry copy = *entry;
    const char **texts[] = {&copy.caller,   &copy.caller_name, &copy.face,
                            &copy.database, &copy.kind,        &copy.sql};
    size_t size = sizeof(Waiting);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        size += strlen(text_or(*texts[i], "")) + 1;
    Waiting *waiting = g_malloc(size);
    char *next = waiting->texts;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        const char *original = text_or(*texts[i], "");
        *texts[i] = next;
        next = g_stpcpy(next, original) + 1;
    }
    waiting->link = (GList){.data = waiting};
    waiting->size = size;
    waiting->entry = copy;
    return waiting;
}

void audit_record(Audit *audit, const Request *request, const AuditEvent *event)
{
    Waiting *waiting = copy_entry(&(AuditEntry){
        .ran_at = g_get_real_time() - event->microseconds,
        .caller = request->caller,
        .caller_name = request->caller_name,
        .face = request->face,
        .database = request->database_name,
        .kind = event->kind,
        .outcome = event->outcome == ERROR_NONE ? "ok" : error_code_name(event->outcome),
        .rows = (int64_t)event->rows,
        .microseconds = event->microseconds,
        .sql = event->sql});
    HOLD_LOCK(&audit->lock);
    if (!audit->writer) {
        audit->first_id = (int64_t)g_random_int() << 30;
        audit->writer = g_thread_new("audit", write_until_stopped, audit);
    }
    waiting->entry.id = audit->first_id + audit->recorded++;
    g_queue_push_tail_link(&audit->waiting, &waiting->link);
    audit->waiting_bytes += waiting->size;
    if (audit->waiting.length == 1 || audit->waiting.length == BATCH_ENTRIES)
        g_cond_signal(&audit->has_work);
}

static void stop(void *opaque)
{
    Audit *audit = opaque;
    Task last = task_within(&(Task){0}, EXIT_SECONDS);
    Error error = {0};
    audit_flush(audit, &last, &error);
    g_mutex_lock(&audit->lock);
    audit->stopping = true;
    g_cond_signal(&audit->has_work);
    g_mutex_unlock(&audit->lock);
    if (audit->writer)
        g_thread_join(audit->writer);
    if (audit->waiting.length)
        fprintf(stderr, "error: the audit trail has lost its last %u %s: %s\n",
                audit->waiting.length, audit->waiting.length == 1 ? "entry" : "entries",
                error.message);
    drop_oldest(audit, audit->waiting.length);
    g_cond_clear(&audit->has_tried);
    g_cond_clear(&audit->has_work);
    g_mutex_clear(&audit->lock);
}

Audit *audit_new(Arena *arena, Store *store)
{
    Audit *audit = ARENA_NEW(arena, Audit);
    audit->store = store_twin(arena, store);
    g_mutex_init(&audit->lock);
    g_cond_init(&audit->has_work);
    g_cond_init(&audit->has_tried);
    return arena_defer(arena, stop, audit);
}
