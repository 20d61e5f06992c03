/* The background process that runs llama-server and stops it when it has been idle.
 *
 * Two locks say all there is to know, and neither can go stale. The keeper and its server hold
 * `alive` for as long as they live. Each user of the server holds `use` shared, and touches it when
 * done; the keeper stops the server only while it holds `use` alone. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* The first argument with which the program runs as a keeper. */
#define KEEPER_ARGUMENT "--keep-model"

typedef struct {
    const char *stem, *socket, *alive, *use, *log;
} KeeperFiles;

typedef enum { PURPOSE_CHAT, PURPOSE_EMBEDDING } ModelPurpose;

KeeperFiles keeper_files(Arena *arena, const char *stem);

/* A descriptor that holds the `alive` lock, or -1 when a keeper has it. */
int keeper_claim(const KeeperFiles *files);

/* Starts a keeper that shares the claimed `lock`, with no tie to this process or its terminal. */
bool keeper_spawn(const KeeperFiles *files, int lock, const char *server, const char *model,
                  ModelPurpose purpose, Error *error);

/* The keeper's whole life. Takes the arguments that follow KEEPER_ARGUMENT; returns an exit status.
 */
int keeper_main(int count, char **arguments);
