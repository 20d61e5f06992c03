#include "base/task.h"

Task task_within(const Task *task, double seconds)
{
    Task bounded = *task;
    int64_t deadline = g_get_monotonic_time() + (int64_t)(seconds * G_USEC_PER_SEC);
    if (!bounded.deadline || deadline < bounded.deadline)
        bounded.deadline = deadline;
    return bounded;
}

bool task_is_cancelled(const Task *task)
{
    return task->cancelled && atomic_load(task->cancelled);
}

bool task_should_stop(const Task *task)
{
    return task_is_cancelled(task) || (task->deadline && g_get_monotonic_time() >= task->deadline);
}

bool task_check(const Task *task, const char *what, Error *error)
{
    if (task_is_cancelled(task))
        return error_set(error, ERROR_CANCELLED, "%s was cancelled", what);
    if (task_should_stop(task))
        return error_set(error, ERROR_TIMEOUT, "%s ran out of time", what);
    return true;
}

int task_remaining_ms(const Task *task, int most)
{
    if (!task->deadline)
        return most;
    int64_t remaining = (task->deadline - g_get_monotonic_time()) / 1000 + 1;
    return (int)CLAMP(remaining, 1, most);
}

bool task_wait(const Task *task, GCond *changed, GMutex *lock, const char *what, Error *error)
{
    if (!task_check(task, what, error))
        return false;
    g_cond_wait_until(changed, lock,
                      g_get_monotonic_time() + TASK_POLL_MS * G_TIME_SPAN_MILLISECOND);
    return true;
}

void task_sleep(const Task *task, double seconds)
{
    Task nap = task_within(task, seconds);
    while (!task_should_stop(&nap))
        g_usleep((gulong)task_remaining_ms(&nap, TASK_POLL_MS) * 1000);
}

void task_report(const Task *task, Progress progress)
{
    if (task->on_progress)
        task->on_progress(&progress, task->listener);
}

double milliseconds_since(int64_t start)
{
    return (double)(g_get_monotonic_time() - start) / 1000;
}
