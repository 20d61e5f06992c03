/* Shows on standard error what a command is waiting for. It appears only on a terminal, and only
 * once the wait is long enough to notice; lasting messages are printed everywhere. */
#pragma once

#include "base/task.h"

typedef struct Spinner Spinner;

Spinner *spinner_new(void);

/* Fits Task.on_progress, with the spinner as listener. */
void spinner_report(const Progress *progress, void *spinner);

/* Erases the line, so that something else can be printed. The next report brings it back. */
void spinner_hide(Spinner *spinner);

void spinner_free(Spinner *spinner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spinner, spinner_free)
