/* Changes to a project's files that keep what people wrote in them, comments included. */
#pragma once

#include "config/project.h"

/* Adds a connection to querent.yaml, creating the file if need be. Its password, if any, goes to
 * .env, which is private and listed in .gitignore. A name that is taken is an error. */
bool project_add_connection(const Project *project, const ConnectionSettings *connection,
                            Error *error);
