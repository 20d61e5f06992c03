#include "base/crew.h"

struct Crew {
    GThreadPool *pool;
    void (*work)(void *job);
    unsigned workers, queue;
    GMutex lock;
    GCond emptied;
    unsigned taken, running;
};

static void count_start(Crew *crew)
{
    HOLD_LOCK(&crew->lock);
    crew->running++;
}

static void run(void *job, void *opaque)
{
    Crew *crew = opaque;
    count_start(crew);
    crew->work(job);
    HOLD_LOCK(&crew->lock);
    crew->running--;
    if (--crew->taken == 0)
        g_cond_broadcast(&crew->emptied);
}

static void disband(void *opaque)
{
    Crew *crew = opaque;
    crew_await(crew, &(Task){0});
    g_thread_pool_free(crew->pool, FALSE, TRUE);
    g_cond_clear(&crew->emptied);
    g_mutex_clear(&crew->lock);
}

Crew *crew_new(Arena *arena, unsigned workers, unsigned queue, void (*work)(void *job))
{
    Crew *crew = ARENA_NEW(arena, Crew);
    *crew = (Crew){.work = work, .workers = workers, .queue = queue};
    g_mutex_init(&crew->lock);
    g_cond_init(&crew->emptied);
    crew->pool = g_thread_pool_new(run, crew, (int)workers, FALSE, NULL);
    return arena_defer(arena, disband, crew);
}

static bool reserve(Crew *crew)
{
    HOLD_LOCK(&crew->lock);
    bool has_room = crew->taken < crew->workers + crew->queue;
    crew->taken += has_room;
    return has_room;
}

bool crew_take(Crew *crew, void *job)
{
    if (!reserve(crew))
        return false;
    /* If no further thread can be started, the job waits for one of the others. */
    g_thread_pool_push(crew->pool, job, NULL);
    return true;
}

CrewLoad crew_load(Crew *crew)
{
    HOLD_LOCK(&crew->lock);
    return (CrewLoad){crew->running, crew->taken - crew->running};
}

bool crew_await(Crew *crew, const Task *task)
{
    HOLD_LOCK(&crew->lock);
    while (crew->taken)
        if (!task_wait(task, &crew->emptied, &crew->lock, "the wait", &(Error){0}))
            return false;
    return true;
}
