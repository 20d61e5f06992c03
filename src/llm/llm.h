/* A language model, wherever it runs. Safe to share between threads.
 *
 *   choose.c    from a name to a provider
 *   llm.c       a call, with its retries
 *   embedder.c  vectors for texts, in place of a reply
 *   stream.c    one streamed exchange
 *   failure.c   naming the cause when it fails
 *   openai.c, anthropic.c, ollama.c   the three protocols
 *   local.c, keeper.c, download.c     the model on this machine */
#pragma once

#include "base/json.h"
#include "base/task.h"
#include "config/project.h"

typedef struct Llm Llm;

typedef enum { ROLE_USER, ROLE_ASSISTANT } LlmRole;

typedef struct {
    LlmRole role;
    const char *text;
} LlmMessage;

typedef struct {
    const char *system; /* the part that stays the same, and that providers may cache */
    VEC(LlmMessage) messages;
    const char *schema; /* JSON Schema text for the reply. The caller must still validate it. */
} LlmPrompt;

typedef struct {
    unsigned calls;
    int64_t input_tokens, cached_tokens, output_tokens; /* input includes cached */
    double milliseconds;
} LlmUsage;

/* Sets up the model that `settings` name; nothing is started or contacted yet. For the provider
 * "none", `out` is NULL. The arena owns the model. */
bool llm_choose(Llm **out, Arena *arena, const ModelSettings *settings,
                const Environment *environment, Error *error);

/* The variable that holds a provider's key, if it needs one; otherwise NULL. */
const char *llm_key_variable(const char *provider);

/* As "provider:name". */
const char *llm_name(const Llm *llm);

/* Whether its replies are held to a grammar that can be made from any JSON Schema. */
bool llm_uses_grammars(const Llm *llm);

/* Does what must be done once before the first call, however long it takes: a download. */
bool llm_install(Llm *llm, const Task *task, Error *error);

/* The whole text of the model's reply, in the task's arena; or NULL. Passing faults are retried.
 * Adds to `usage` even on failure. */
const char *llm_complete(Llm *llm, const LlmPrompt *prompt, LlmUsage *usage, const Task *task,
                         Error *error);

/* Says in a line whether the model is ready. A hosted one gets a tiny request; nothing is fetched.
 */
const char *llm_diagnose(Llm *llm, const Task *task, Error *error);

void llm_add_usage(LlmUsage *total, const LlmUsage *part);
