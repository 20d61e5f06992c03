#include "llm/status.h"

#include "llm/provider.h"

const char *llm_endpoint(const Llm *llm)
{
    return llm->local ? NULL : llm->shown_url;
}

bool llm_has_key(const Llm *llm)
{
    return !text_is_empty(llm->api_key);
}

bool llm_check_installed(const Llm *llm, Arena *arena, Error *error)
{
    if (!llm->local)
        return true;
    if (!local_model_diagnose(llm->local, arena, error))
        return false;
    if (local_model_is_fetched(llm->local))
        return true;
    error_set(error, ERROR_CONFIG, "%s has not been downloaded", llm->name);
    return error_hint(error, "Ask a question on the command line to download it.");
}
