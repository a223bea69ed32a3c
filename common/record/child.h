// Children that get the signals meant to end this process, which so lives to tidy up after them.
#ifndef RECORD_CHILD_H
#define RECORD_CHILD_H

#include <signal.h>
#include <stdbool.h>

// A status for a child that there never was.
enum { CHILD_FAILED = -1 };

// The signals as they were, which is how each child gets them.
struct child_signals {
    sigset_t mask;
    void (*on_child)(int);
};

// From now on, those signals wait for child_run, and do not end this process.
struct child_signals child_hold_signals(void);

// Runs `work` in a child, whose exit status it gives, and returns the status that waitpid does, or
// CHILD_FAILED.
int child_run(const struct child_signals *signals, int (*work)(void *context), void *context);

// The exit status that a shell would show for that. If Ctrl-C or a closed pipe ended the child, it
// ends this process too, since a shell or make acts on those only if it sees the signal itself.
int child_pass_on(int status);

#endif
