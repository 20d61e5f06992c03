/* State in a SQLite file that is private to its owner. */
#pragma once

#include "db/state_driver.h"

extern const StateDriver STATE_FILE;

/* Call before each transaction that writes. Unless `must_sync`, its commit need not wait for the
 * disk, where that cannot damage the file. */
void state_file_prepare_write(void *connection, bool must_sync);
