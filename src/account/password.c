#include "account/password.h"

#include "account/random.h"
#include "base/text.h"

#include <sodium.h>

enum { SHORTEST = 8, LONGEST = 256 }; /* in characters */
enum { MOST_RUNNING = 2, MOST_WAITING = 30 };

struct PasswordGate {
    GMutex lock;
    GCond left;
    unsigned running, waiting;
};

static void close_gate(void *opaque)
{
    PasswordGate *gate = opaque;
    g_mutex_clear(&gate->lock);
    g_cond_clear(&gate->left);
}

PasswordGate *password_gate_new(Arena *arena)
{
    PasswordGate *gate = ARENA_NEW(arena, PasswordGate);
    g_mutex_init(&gate->lock);
    g_cond_init(&gate->left);
    return arena_defer(arena, close_gate, gate);
}

static bool enter(const Accounts *accounts, Error *error)
{
    PasswordGate *gate = accounts->gate;
    const Task *task = accounts->task;
    random_prepare();
    HOLD_LOCK(&gate->lock);
    if (gate->waiting == MOST_WAITING) {
        *accounts->retry_after = 1;
        error_set(error, ERROR_THROTTLED, "too many passwords are being checked");
        return error_hint(error, "Try again in a moment.");
    }
    gate->waiting++;
    while (gate->running == MOST_RUNNING && !task_should_stop(task))
        g_cond_wait_until(&gate->left, &gate->lock,
                          g_get_monotonic_time() + TASK_POLL_MS * G_TIME_SPAN_MILLISECOND);
    gate->waiting--;
    if (!task_check(task, "the check of the password", error))
        return false;
    gate->running++;
    return true;
}

static void leave(PasswordGate *gate)
{
    HOLD_LOCK(&gate->lock);
    gate->running--;
    g_cond_signal(&gate->left);
}

bool password_check_new(const char *password, const char *name, Error *error)
{
    long length = g_utf8_strlen(password, -1);
    if (length < SHORTEST || length > LONGEST)
        error_set(error, ERROR_USAGE, "a password must have from %d to %d characters", SHORTEST,
                  LONGEST);
    else if (text_equal_folded(password, name))
        error_set(error, ERROR_USAGE, "a password cannot be the user's name");
    else
        return true;
    return error_hint(error, "A few unrelated words make a good one.");
}

/* Keyboards differ in how they encode an accented letter. Normalizing takes quadratic time at
 * worst, so it is spared what is too long to be any spelling of a password. */
static const char *normalized(Arena *arena, const char *password)
{
    enum { MOST_BYTES = 16 * LONGEST };
    return strlen(password) > MOST_BYTES
               ? password
               : arena_adopt(arena, g_utf8_normalize(password, -1, G_NORMALIZE_NFKC));
}

const char *password_hash(const Accounts *accounts, const char *password, Error *error)
{
    const char *text = normalized(accounts->task->arena, password);
    char *hash = arena_alloc(accounts->task->arena, crypto_pwhash_STRBYTES);
    if (!enter(accounts, error))
        return NULL;
    int failed = crypto_pwhash_str_alg(
        hash, text, strlen(text), crypto_pwhash_argon2id_OPSLIMIT_INTERACTIVE,
        crypto_pwhash_argon2id_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13);
    leave(accounts->gate);
    if (!failed)
        return hash;
    error_set(error, ERROR_BUSY, "there is not enough memory to hash a password");
    error_hint(error, "It takes 64 MiB. Free some, and try again.");
    return NULL;
}

bool password_verify(bool *matches, const Accounts *accounts, const char *password,
                     const char *hash, Error *error)
{
    *matches = false;
    if (!hash)
        return password_hash(accounts, password, error) != NULL;
    const char *text = normalized(accounts->task->arena, password);
    if (!enter(accounts, error))
        return false;
    *matches = crypto_pwhash_str_verify(hash, text, strlen(text)) == 0;
    leave(accounts->gate);
    return true;
}
