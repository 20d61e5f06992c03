#include "analyst/conversation.h"

bool conversation_recall(StringList *out, G_GNUC_UNUSED const Request *request,
                         G_GNUC_UNUSED Store *store, G_GNUC_UNUSED const char *id,
                         G_GNUC_UNUSED Error *error)
{
    *out = (StringList){0};
    return true;
}

bool conversation_record(G_GNUC_UNUSED const Answer *answer, G_GNUC_UNUSED const Request *request,
                         G_GNUC_UNUSED Store *store, G_GNUC_UNUSED Error *error)
{
    return true;
}
