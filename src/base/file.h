/* Files, and the folders where Querent keeps its own. */
#pragma once

#include "base/task.h"

#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

enum { FILE_PRIVATE = 0600, FILE_SHARED = 0666 };

/* Reports that `path` could not be acted on with `verb`, giving errno's reason. Returns false. */
bool file_fail(Error *error, const char *verb, const char *path);

/* Reads up to `limit` + 1 bytes, so that the caller can tell when the stream was longer. */
GString *file_read_stream(Arena *arena, FILE *stream, size_t limit);

/* A whole file. One that is unreadable or longer than `limit` is a configuration error. */
GString *file_read(Arena *arena, const char *path, size_t limit, Error *error);

/* Replaces a file in one step: a reader, or a crash, sees the old contents or the new. */
bool file_replace(const char *path, const char *contents, int mode, Error *error);
bool file_replace_bytes(const char *path, const char *bytes, size_t size, int mode, Error *error);

/* Has the arena close a file descriptor, which also gives up its lock. */
void file_adopt(Arena *arena, int descriptor);

/* Takes the exclusive lock of an open file, waiting for `holder` as long as the task allows. */
bool file_lock(int descriptor, const char *holder, const Task *task, Error *error);

bool file_exists(const char *path);

/* Whether two paths lead to one existing file. */
bool file_is_same(const char *a, const char *b);

const char *file_join(Arena *arena, const char *folder, const char *name);

/* The paths of the YAML files in and below `folder`, sorted, including any to which an editor added
 * ".txt". None when there is no such folder. */
StringList file_list_yaml(Arena *arena, const char *folder);

/* Creates `path` and its parents, private to their owner. */
bool file_make_folder(const char *path, Error *error);

typedef enum { FOLDER_STATE, FOLDER_CACHE } HomeFolder;

/* A folder under QUERENT_HOME, or else its XDG equivalent. It may not exist yet. */
const char *file_home(Arena *arena, HomeFolder folder);

/* The path of the running program, or NULL if the system does not say. */
const char *file_program_path(Arena *arena);
