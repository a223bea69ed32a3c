// Programs that mark what to count, with Callgrind's client requests.
#include <callgrind.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scene.h"

static char *self;

FRAME static void in_setup(void)
{
    SPIN(8);
}

FRAME static void in_work(void)
{
    SPIN(2);
}

// It returns with the counting on, so its caller's frame is older than the region.
FRAME static void in_begin(void)
{
    CALLGRIND_START_INSTRUMENTATION;
    SPIN(1);
}

FRAME static void in_start(void)
{
    for (int i = 0; i < 3; i++) {
        in_setup();
        in_begin();
        in_work();
        CALLGRIND_STOP_INSTRUMENTATION;
        in_work();
    }
    STAY();
}

FRAME static void in_toggle(void)
{
    in_setup();
    CALLGRIND_TOGGLE_COLLECT;
    in_work();
    CALLGRIND_TOGGLE_COLLECT;
}

// As for Callgrind with both --instr-atstart=no and --collect-atstart=no.
FRAME static void in_both(void)
{
    in_setup();
    CALLGRIND_START_INSTRUMENTATION;
    CALLGRIND_TOGGLE_COLLECT;
    in_work();
    CALLGRIND_TOGGLE_COLLECT;
    in_setup();
    CALLGRIND_STOP_INSTRUMENTATION;
}

FRAME static void in_gap(void)
{
    in_begin();
    CALLGRIND_DUMP_STATS;
    CALLGRIND_TOGGLE_COLLECT;
    in_setup();
    CALLGRIND_TOGGLE_COLLECT;
    in_work();
    CALLGRIND_STOP_INSTRUMENTATION;
}

FRAME static void in_zero(void)
{
    in_work();
    in_setup();
    CALLGRIND_ZERO_STATS;
    in_work();
    STAY();
}

FRAME static void in_dumps(void)
{
    for (int i = 0; i < 3; i++) {
        in_setup();
        CALLGRIND_ZERO_STATS;
        in_work();
        CALLGRIND_DUMP_STATS_AT("round");
    }
}

FRAME static void *in_helper(void *unused)
{
    SPIN(3);
    return unused;
}

static void run_helper(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, in_helper, NULL) != 0 || pthread_join(thread, NULL) != 0)
        abort();
}

// The start is for all threads, and the toggle for this one.
FRAME static void in_threads(void)
{
    run_helper();
    in_begin();
    CALLGRIND_TOGGLE_COLLECT;
    in_setup();
    run_helper();
    STAY();
}

static void run_self(void)
{
    if (fork() == 0) {
        in_work();
        execl(self, self, (char *)NULL);
    }
    wait(NULL);
}

FRAME static void in_children(void)
{
    run_self();
    in_begin();
    run_self();
    CALLGRIND_STOP_INSTRUMENTATION;
}

FRAME static void in_right(int depth);

// With in_right, it makes a stack of its own for each call.
FRAME static void in_left(int depth) // NOLINT(misc-no-recursion)
{
    if (depth) {
        in_right(depth - 1);
        in_left(depth - 1);
    }
    STAY();
}

FRAME static void in_other(int depth) // NOLINT(misc-no-recursion)
{
    in_left(depth);
    STAY();
}

FRAME static void in_right(int depth) // NOLINT(misc-no-recursion)
{
    in_left(depth);
    in_other(depth);
    STAY();
}

FRAME static void in_thicket(void)
{
    in_begin();
    CALLGRIND_STOP_INSTRUMENTATION;
    in_left(10);
    in_start();
    STAY();
}

int main(int argc, char **argv)
{
    self = argv[0];
    PLAY(start);
    PLAY(toggle);
    PLAY(both);
    PLAY(gap);
    PLAY(zero);
    PLAY(dumps);
    PLAY(threads);
    PLAY(children);
    PLAY(thicket);
    SPIN(1);
    return 0;
}
