/* The part of a request that every layer needs: its memory, when it must stop, and whom to tell
 * how it is going. A Task is a small value; copy it to give one step a nearer deadline. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdatomic.h>

/* How often a wait wakes to look at the cancellation flag. */
enum { TASK_POLL_MS = 50 };

typedef struct {
    const char *text;    /* what is happening, such as "Running the query" */
    int64_t done, total; /* bytes, when total is not 0 */
    bool lasting;        /* worth keeping on screen after the work ends */
} Progress;

typedef struct {
    Arena *arena;
    const atomic_bool *cancelled; /* may be NULL; set from any thread or a signal handler */
    int64_t deadline;             /* on GLib's monotonic clock; 0 for none */
    void (*on_progress)(const Progress *progress, void *listener); /* may be NULL; any thread */
    void *listener;
    bool forbids_downloads; /* as in any request to a server */
} Task;

/* The same task, ending no later than `seconds` from now. */
Task task_within(const Task *task, double seconds);

bool task_is_cancelled(const Task *task);
bool task_should_stop(const Task *task);

/* Returns true while the task may go on; otherwise reports that `what` was cancelled or late. */
bool task_check(const Task *task, const char *what, Error *error);

/* Milliseconds until the deadline: at least 1, and at most `most`. */
int task_remaining_ms(const Task *task, int most);

/* Unless the task should stop, which is reported as task_check does, waits briefly for `changed`.
 * `lock` must be held. Call it in a loop. */
bool task_wait(const Task *task, GCond *changed, GMutex *lock, const char *what, Error *error);

/* Sleeps for `seconds`, or until the task should stop. */
void task_sleep(const Task *task, double seconds);

void task_report(const Task *task, Progress progress);

/* Milliseconds since `start`, a reading of g_get_monotonic_time. */
double milliseconds_since(int64_t start);

/* Holds a GMutex until the enclosing block ends. */
#define HOLD_LOCK(mutex) \
    g_autoptr(GMutexLocker) held_lock_ G_GNUC_UNUSED = g_mutex_locker_new(mutex)
