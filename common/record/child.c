#include "record/child.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/mem.h"

static sigset_t held_signals(void)
{
    static const int held[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(held); i++)
        sigaddset(&set, held[i]);
    return set;
}

struct child_signals child_hold_signals(void)
{
    // A parent that ignores SIGCHLD would leave no status to wait for.
    struct child_signals signals = {.on_child = signal(SIGCHLD, SIG_DFL)};
    sigset_t held = held_signals();
    sigprocmask(SIG_BLOCK, &held, &signals.mask);
    return signals;
}

// What the terminal sends has reached the child too, but for a hangup of the session's leader.
static bool is_for_child(const siginfo_t *about, pid_t child)
{
    if (about->si_signo == SIGCHLD)
        return false;
    bool from_process = about->si_code <= 0;
    if (from_process)
        return about->si_pid != child;
    return about->si_signo == SIGHUP && getsid(0) == getpid();
}

int child_run(const struct child_signals *signals, int (*work)(void *context), void *context)
{
    pid_t child = fork();
    if (child == 0) {
        signal(SIGCHLD, signals->on_child);
        sigprocmask(SIG_SETMASK, &signals->mask, NULL);
        _Exit(work(context));
    }
    if (child < 0) {
        diag_print_error(NOWHERE, "cannot start a process: %s", strerror(errno));
        return CHILD_FAILED;
    }
    sigset_t held = held_signals();
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t about;
        if (sigwaitinfo(&held, &about) > 0 && is_for_child(&about, child))
            kill(child, about.si_signo);
    }
    return status;
}

int child_pass_on(int status)
{
    if (status == CHILD_FAILED)
        return EXIT_BAD;
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    int got = WTERMSIG(status);
    if (got == SIGINT || got == SIGPIPE) {
        sigset_t just_that;
        sigemptyset(&just_that);
        sigaddset(&just_that, got);
        signal(got, SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &just_that, NULL);
        raise(got);
    }
    return 128 + got;
}
