#include "record/child.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/mem.h"

static sigset_t held_signals(void)
{
    static const int job_control[] = {SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU};
    sigset_t set;
    sigfillset(&set);
    for (size_t i = 0; i < COUNT_OF(job_control); i++)
        sigdelset(&set, job_control[i]);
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

// What the terminal sends has reached the child too, but for a hangup of the session's leader. The
// kernel's other signals, such as an alarm that was set before our exec, are meant for the command.
static bool is_for_child(const struct signalfd_siginfo *about, pid_t child)
{
    int got = (int)about->ssi_signo;
    bool from_process = about->ssi_code <= 0;
    if (from_process)
        return (pid_t)about->ssi_pid != child && (pid_t)about->ssi_pid != getpid();
    if (got == SIGHUP)
        return getsid(0) == getpid();
    return got != SIGINT && got != SIGQUIT && got != SIGWINCH;
}

// Passes on the signals that are waiting. Says whether one was SIGCHLD.
static bool take_signals(int signal_file, pid_t child, struct child_signals *signals)
{
    bool changed = false;
    for (struct signalfd_siginfo about; read(signal_file, &about, sizeof about) > 0;) {
        int got = (int)about.ssi_signo;
        if (got == SIGCHLD) {
            changed = true;
            continue;
        }
        signals->seen |= got != SIGWINCH;
        sigaddset(&signals->mask, got);
        if (is_for_child(&about, child))
            kill(child, got);
    }
    return changed;
}

static int wait_for(pid_t child, int signal_file, struct child_signals *signals,
                    struct child_work work)
{
    struct pollfd files[] = {{signal_file, POLLIN}, {work.read ? work.input : -1, POLLIN}};
    for (int status;;) {
        poll(files, COUNT_OF(files), -1);
        if (work.read && files[1].revents)
            work.read(work.context);
        if (take_signals(signal_file, child, signals) && waitpid(child, &status, WNOHANG) == child)
            return status;
    }
}

int child_run(struct child_signals *signals, struct child_work work)
{
    sigset_t held = held_signals();
    int signal_file = signalfd(-1, &held, SFD_NONBLOCK | SFD_CLOEXEC), status = CHILD_FAILED;
    pid_t child = signal_file < 0 ? -1 : fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGCHLD, signals->on_child);
        sigprocmask(SIG_SETMASK, &signals->mask, NULL);
        _Exit(work.run(work.context));
    }
    if (child < 0)
        diag_print_error(NOWHERE, "cannot start a process: %s", strerror(errno));
    else
        status = wait_for(child, signal_file, signals, work);
    close(signal_file);
    return status;
}

void child_absorb_signals(struct child_signals *signals)
{
    sigset_t held = held_signals();
    for (int got; (got = sigtimedwait(&held, NULL, &(struct timespec){0})) > 0;)
        sigaddset(&signals->mask, got);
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
