/* What an operation takes, and how each face spells it. */
#pragma once

#include "account/caller.h"
#include "base/error.h"
#include "base/json.h"

typedef enum { FACE_COMMAND = 1, FACE_REST = 2, FACE_MCP = 4 } Face;
enum { FACES_REMOTE = FACE_REST | FACE_MCP };

typedef enum {
    PARAMETER_TEXT,
    PARAMETER_SECRET,  /* text that a command line asks for, and never takes as an argument */
    PARAMETER_TEXTS,   /* a list; on a command line, an option that may be repeated */
    PARAMETER_COUNT,   /* a whole number from 1 */
    PARAMETER_SECONDS, /* more than 0 */
    PARAMETER_SCORE,   /* a whole number from 0 to 100 */
    PARAMETER_PORT,    /* a whole number from 0 to 65535 */
    PARAMETER_FLAG,
} ParameterType;

typedef struct {
    const char *name;
    ParameterType type;
    const char *placeholder; /* for its value, in help */
    const char *help;        /* NULL for one that a face fills in from an option of its own */
    const char *remote_name; /* in tools and routes, if it differs */
    bool required;
    bool positional;       /* on a command line; the last ones are filled first */
    bool may_be_piped;     /* "-" on a command line reads it from standard input */
    unsigned hidden_from;  /* faces */
    Permission permission; /* one that is the owner's is on the command line alone */
} Parameter;

#define EACH_PARAMETER(parameter, list) \
    for (const Parameter *parameter = (list); (parameter)->name; (parameter)++)

bool parameter_is_on(const Parameter *parameter, Face face);

/* Its name in a tool or route. */
const char *parameter_remote_name(const Parameter *parameter);

/* As an option, without the dashes in front: "max-rows". */
const char *parameter_option(Arena *arena, const Parameter *parameter);

/* Whether `value`, which is NULL if none was given, will do. The error names the parameter as
 * `face` spells it. */
bool parameter_check(const Parameter *parameter, const json_t *value, Face face, Error *error);

/* The value that a command line or a URL means by `text`, as a new reference. A number that does
 * not read as one stays text, for parameter_check to refuse by name. NULL unless it is UTF-8. */
json_t *parameter_value(const Parameter *parameter, const char *text);

/* The JSON Schema of its values, as a new reference. */
json_t *parameter_schema(const Parameter *parameter);
