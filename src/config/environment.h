/* Environment variables, with a project's .env file behind them. */
#pragma once

#include "base/yaml_file.h"

typedef struct {
    Arena *arena;
    StringList names, values; /* from the file */
} Environment;

/* Reads NAME=value lines. A missing file is an empty one. */
bool environment_load(Environment *environment, const char *path, Error *error);

/* The variable's value, or NULL when it is unset or empty. The process's own wins. */
const char *environment_get(const Environment *environment, const char *name);

/* `option` if that is given, and otherwise the variable. */
const char *environment_or(const Environment *environment, const char *option, const char *name);

/* The node's text with each ${NAME} replaced. Fits RecordReader, with an Environment as payload. */
const char *environment_expand(const YamlNode *text, const void *environment, Error *error);

/* A line that environment_load reads back as exactly this name and value. */
const char *environment_line(Arena *arena, const char *name, const char *value);
