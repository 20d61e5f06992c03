/* Ctrl-C and SIGTERM, as flags. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

/* From now on either signal sets the flag that is returned, which cancels work in the database too.
 * A second one ends the program at once; except that Ctrl-C never does if it `outlives_ctrl_c`. */
const atomic_bool *signals_catch(bool outlives_ctrl_c);

/* Clears the flag for the next piece of work, unless SIGTERM came. Returns whether it did so. */
bool signals_resume(void);
