#include "api/handlers.h"

const Operation ACCOUNT_OPERATIONS[] = {{0}};
