/* Threads that work through a queue of bounded length. They start as they are needed. Safe to share
 * between threads. */
#pragma once

#include "base/task.h"

typedef struct Crew Crew;

/* Freeing the arena waits for every job that was taken. */
Crew *crew_new(Arena *arena, unsigned workers, unsigned queue, void (*work)(void *job));

/* False if every worker is busy and the queue is full. */
bool crew_take(Crew *crew, void *job);

typedef struct {
    unsigned running, waiting;
} CrewLoad;

CrewLoad crew_load(Crew *crew);

/* Waits until no job is left, or the task should stop. Returns whether none is. */
bool crew_await(Crew *crew, const Task *task);
