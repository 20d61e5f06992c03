#include "analyst/approved.h"

bool approvals_for(Approvals *out, const Request *request, G_GNUC_UNUSED Store *store,
                   G_GNUC_UNUSED const char *question, G_GNUC_UNUSED Error *error)
{
    *out = (Approvals){.examples = request->artifact->semantics.examples};
    return true;
}
