#include "api/handlers.h"

const Operation SETTINGS_OPERATIONS[] = {{0}};
