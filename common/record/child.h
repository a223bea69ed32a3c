// Children that get the signals sent to this process, which so lives to collect what they leave.
#ifndef RECORD_CHILD_H
#define RECORD_CHILD_H

#include <signal.h>
#include <stdbool.h>

// A status for a child that there never was.
enum { CHILD_FAILED = -1 };

struct child_signals {
    // As they were, which is how each child gets them. But a signal that came for one child is
    // blocked in the later ones, since timeout(1) and impatient users send it twice.
    sigset_t mask;
    void (*on_child)(int);

    bool seen; // one has come, other than SIGCHLD, while a child ran
};

struct child_work {
    // Runs in the child, and gives its exit status.
    int (*run)(void *context);
    // If it is not NULL, this process calls it meanwhile, whenever `input` can be read.
    void (*read)(void *context);
    int input;
    void *context;
};

// From now on, all signals but those of job control wait for child_run, and do not end this
// process.
struct child_signals child_hold_signals(void);

// Returns the child's status as waitpid gives it, or CHILD_FAILED. The child is killed if this
// process is.
int child_run(struct child_signals *signals, struct child_work work);

// Discards the signals that have come since the last child ended, and blocks them in later
// children.
void child_absorb_signals(struct child_signals *signals);

// The exit status that a shell would show for that. If Ctrl-C or a closed pipe ended the child, it
// ends this process too, since a shell or make acts on those only if it sees the signal itself.
int child_pass_on(int status);

#endif
