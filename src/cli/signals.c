#include "cli/signals.h"

#include <signal.h>
#include <stddef.h>

/* The program's only mutable global: a signal handler can reach nothing else. */
static struct {
    atomic_bool interrupted, terminated;
} received;

static void on_signal(int number)
{
    if (number == SIGTERM)
        atomic_store(&received.terminated, true);
    atomic_store(&received.interrupted, true);
}

const atomic_bool *signals_catch(bool outlives_ctrl_c)
{
    struct sigaction once = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND};
    struct sigaction always = {.sa_handler = on_signal};
    sigaction(SIGINT, outlives_ctrl_c ? &always : &once, NULL);
    sigaction(SIGTERM, &once, NULL);
    signal(SIGPIPE, SIG_IGN);
    return &received.interrupted;
}

bool signals_resume(void)
{
    atomic_store(&received.interrupted, false);
    return !atomic_load(&received.terminated);
}
