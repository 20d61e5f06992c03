/* From a model's name and settings to its provider, endpoint and key. */
#include "llm/provider.h"

/* Models that reason spend the cap on that too. */
enum { LOCAL_TOKENS = 768, PLAIN_TOKENS = 4096, REASONING_TOKENS = 16384 };

typedef struct {
    const char *name;
    const LlmProtocol *protocol;
    const char *base_url, *url_variable, *key_variable;
    bool needs_key; /* at its usual address */
    int64_t max_tokens;
    unsigned lacks;
} Provider;

static const Provider PROVIDERS[] = {
    {"local", &LLM_OPENAI, "http://localhost/v1", NULL, NULL, false, LOCAL_TOKENS,
     LACKS_NEW_TOKEN_CAP},
    {"openai", &LLM_OPENAI, "https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY", true,
     PLAIN_TOKENS, 0},
    {"azure", &LLM_OPENAI, NULL, "AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY", true,
     PLAIN_TOKENS, 0},
    {"gemini", &LLM_OPENAI, "https://generativelanguage.googleapis.com/v1beta/openai", NULL,
     "GEMINI_API_KEY", true, REASONING_TOKENS, LACKS_NEW_TOKEN_CAP},
    {"anthropic", &LLM_ANTHROPIC, "https://api.anthropic.com", "ANTHROPIC_BASE_URL",
     "ANTHROPIC_API_KEY", true, REASONING_TOKENS, 0},
    {"ollama", &LLM_OLLAMA, "http://127.0.0.1:11434", "OLLAMA_HOST", "OLLAMA_API_KEY", false,
     PLAIN_TOKENS, 0},
};

static const Provider *find_provider(Arena *arena, const char *name, Error *error)
{
    StringList names = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(PROVIDERS); i++) {
        if (text_equal_folded(name, PROVIDERS[i].name))
            return &PROVIDERS[i];
        VEC_PUSH(arena, &names, PROVIDERS[i].name);
    }
    error_set(error, ERROR_CONFIG, "unknown model provider \"%s\"", name);
    error_hint(error, "Name a model as PROVIDER:NAME. %s",
               text_suggest(arena, name, &names, "providers"));
    return NULL;
}

const char *llm_key_variable(const char *name)
{
    g_autoptr(Arena) arena = arena_new();
    const Provider *provider = name ? find_provider(arena, name, &(Error){0}) : NULL;
    return provider && provider->needs_key ? provider->key_variable : NULL;
}

static const char *variable(const Environment *environment, const char *name)
{
    return name ? environment_get(environment, name) : NULL;
}

/* Accepts the forms in which each provider's own tools take an address. */
static bool set_address(Llm *llm, Arena *arena, const Provider *provider, const char *address,
                        Error *error)
{
    GString *url = g_string_append(arena_string(arena), address);
    if (provider->protocol == &LLM_OLLAMA && !strstr(address, "://"))
        g_string_printf(url, "http://%s%s", address, strchr(address, ':') ? "" : ":11434");
    while (g_str_has_suffix(url->str, "/"))
        g_string_truncate(url, url->len - 1);
    if (provider->protocol != &LLM_OPENAI && g_str_has_suffix(url->str, "/v1"))
        g_string_truncate(url, url->len - strlen("/v1"));
    if (text_equal(provider->name, "azure") && !g_str_has_suffix(url->str, "/v1"))
        g_string_append(url, "/openai/v1");
    g_autoptr(GUri) uri = g_uri_parse(url->str, G_URI_FLAGS_ENCODED, NULL);
    if (!uri || !text_in_words(g_uri_get_scheme(uri), "http https") ||
        text_is_empty(g_uri_get_host(uri))) {
        error_set(error, ERROR_CONFIG, "the model's base URL is not an http or https URL");
        return error_hint(error, "Write it as, for example, http://127.0.0.1:9000/v1.");
    }
    llm->base_url = url->str;
    llm->shown_url =
        arena_adopt(arena, g_uri_to_string_partial(uri, G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY));
    return true;
}

static bool set_endpoint(Llm *llm, Arena *arena, const Provider *provider,
                         const ModelSettings *settings, const Environment *environment,
                         Error *error)
{
    const char *address =
        text_or(settings->base_url, variable(environment, provider->url_variable));
    llm->key_variable = provider->key_variable;
    llm->api_key = text_or(settings->api_key, variable(environment, provider->key_variable));
    if (!address && !provider->base_url) {
        error_set(error, ERROR_CONFIG, "%s needs the address of its endpoint", llm->name);
        return error_hint(error, "Pass --base-url, or set %s.", provider->url_variable);
    }
    if (!address && provider->needs_key && !llm->api_key) {
        error_set(error, ERROR_CONFIG, "%s needs an API key", llm->name);
        return error_hint(error, "Set %s.", provider->key_variable);
    }
    if (llm->is_llama && !address) {
        llm->local = local_model_new(arena, llm->model, llm->purpose, error);
        if (!llm->local)
            return false;
        llm->name = arena_printf(arena, "local:%s", local_model_title(llm->local));
    }
    return set_address(llm, arena, provider, text_or(address, provider->base_url), error);
}

/* Sampling is made deterministic, except for the model families that refuse to be told how. */
static void set_sampling(Llm *llm, const Provider *provider, const ModelSettings *settings)
{
    const char *model = llm->model;
    bool reasons = (model[0] == 'o' && g_ascii_isdigit(model[1])) ||
                   (g_str_has_prefix(model, "gpt-") && model[4] >= '5' && model[4] <= '9');
    bool refuses = reasons || provider->protocol == &LLM_ANTHROPIC;
    llm->temperature = settings->temperature >= 0 ? settings->temperature : refuses ? -1 : 0;
    llm->max_tokens = reasons ? REASONING_TOKENS : provider->max_tokens;
    if (settings->max_tokens >= 1)
        llm->max_tokens = (int64_t)MIN(settings->max_tokens, INT32_MAX);
    bool is_cloud = provider->protocol == &LLM_OLLAMA && g_str_has_suffix(model, "cloud");
    llm->lacks = provider->lacks | (is_cloud ? LACKS_SCHEMA : 0);
}

bool llm_choose_for(Llm **out, Arena *arena, ModelPurpose purpose, const ModelSettings *settings,
                    const Environment *environment, Error *error)
{
    *out = NULL;
    if (text_equal(settings->provider, "none"))
        return true;
    const Provider *provider = find_provider(arena, settings->provider, error);
    if (!provider)
        return false;
    Llm *llm = ARENA_NEW(arena, Llm);
    llm->protocol = provider->protocol;
    llm->purpose = purpose;
    llm->is_llama = provider == &PROVIDERS[0];
    llm->model = text_or(settings->model, "");
    llm->name = arena_printf(arena, "%s%s%s", provider->name, *llm->model ? ":" : "", llm->model);
    llm->http = arena_defer(arena, (GDestroyNotify)http_client_free, http_client_new());
    if (!*llm->model && !llm->is_llama) {
        error_set(error, ERROR_CONFIG, "no model of %s is named", provider->name);
        return error_hint(error, "Write it as --model %s:NAME.", provider->name);
    }
    set_sampling(llm, provider, settings);
    *out = llm;
    return set_endpoint(llm, arena, provider, settings, environment, error);
}

bool llm_choose(Llm **out, Arena *arena, const ModelSettings *settings,
                const Environment *environment, Error *error)
{
    return llm_choose_for(out, arena, PURPOSE_CHAT, settings, environment, error);
}
