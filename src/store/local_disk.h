/* Where a file is kept. */
#pragma once

#include <stdbool.h>

/* Whether it is known to be on a disk of this machine, and not shared through a network or with a
 * virtual machine's host. */
bool local_disk_holds(const char *path);
