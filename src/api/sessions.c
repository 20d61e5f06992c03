#include "api/handlers.h"

const Operation SESSION_OPERATIONS[] = {{0}};
