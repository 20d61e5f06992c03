#include "api/handlers.h"

const Operation AUDIT_OPERATIONS[] = {{0}};
