/* State in a SQLite file that is private to its owner. */
#pragma once

#include "db/state_driver.h"

extern const StateDriver STATE_FILE;
