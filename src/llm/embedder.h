/* A model that turns texts into vectors, wherever it runs. Safe to share between threads. */
#pragma once

#include "base/task.h"
#include "config/project.h"

typedef struct Embedder Embedder;

/* Each is of unit length, so that the product of two is their cosine. */
typedef struct {
    size_t dimensions;
    float *numbers; /* one vector after another, in the order of the texts */
} Embeddings;

/* `settings` is NULL for the small local model that is used unasked. Nothing is checked, started or
 * contacted until first use. The arena owns the embedder, and the environment must outlive it. */
Embedder *embedder_new(Arena *arena, const ModelSettings *settings, const Environment *environment);

/* One whose every use fails with `fault`. */
Embedder *embedder_new_faulty(Arena *arena, const Error *fault);

/* Whether the user named it. */
bool embedder_is_chosen(const Embedder *embedder);

/* Whether embedder_install has nothing to download. */
bool embedder_is_installed(Embedder *embedder);

/* Checks the settings, and downloads the model if need be. The functions below need this first. */
bool embedder_install(Embedder *embedder, const Task *task, Error *error);

/* As "provider:name". */
const char *embedder_name(const Embedder *embedder);

/* The same for two embedders only if their vectors can be compared. */
const char *embedder_identity(const Embedder *embedder);

/* One request, with retries; the vectors are in the task's arena. Only the start of a long text is
 * read. */
bool embedder_embed(Embeddings *out, Embedder *embedder, const StringList *texts, const Task *task,
                    Error *error);
