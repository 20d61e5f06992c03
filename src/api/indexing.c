#include "api/handlers.h"

static const Parameter PARAMETERS[] = {DATABASE_PARAMETER, {0}};

static bool handle(G_GNUC_UNUSED Reply *reply, G_GNUC_UNUSED const Call *call, Error *error)
{
    return error_set(error, ERROR_USAGE, "this command is not built yet");
}

const Operation OPERATION_INDEX = {"index",          "Not built yet", PARAMETERS,
                                   PERMISSION_OWNER, false,           handle};
