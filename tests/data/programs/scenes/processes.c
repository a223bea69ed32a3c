// Forks, execs, and the ways to end.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scene.h"

static char *self, **arguments;

FRAME static void in_child(void)
{
    SPIN(2);
    _exit(0);
}

FRAME static void in_fork(void)
{
    SPIN(4);
    for (int i = 0; i < 3; i++)
        if (fork() == 0)
            in_child();
    while (wait(NULL) > 0)
        continue;
}

FRAME static void *in_forker(void *unused)
{
    in_fork();
    STAY();
    return unused;
}

FRAME static void in_threaded_fork(void)
{
    pthread_t thread;
    SPIN(5);
    if (pthread_create(&thread, NULL, in_forker, NULL) != 0 || pthread_join(thread, NULL) != 0)
        abort();
}

FRAME static void in_forked_threads(void)
{
    if (fork() == 0)
        in_threaded_fork();
    else
        wait(NULL);
    STAY();
}

FRAME static void in_anew(void)
{
    SPIN(3);
}

// Two fail, one of them only once it is tried.
FRAME static void in_exec(void)
{
    char *words[] = {self, (char[]){"anew"}, NULL};
    SPIN(2);
    execv("/no/such/program", words);
    SPIN(2);
    execv("/dev/null", words);
    SPIN(2);
    execv(self, words);
    abort();
}

FRAME static void in_spawn(void)
{
    char *words[] = {self, (char[]){"anew"}, NULL};
    pid_t child;
    SPIN(2);
    if (posix_spawn(&child, self, NULL, NULL, words, NULL) != 0 || wait(NULL) != child)
        abort();
}

FRAME static void in_failure(void)
{
    SPIN(2);
    exit(7);
}

FRAME static void in_abort(void)
{
    SPIN(2);
    abort();
}

FRAME static void in_crash(void)
{
    void (*volatile nowhere)(void) = NULL;
    SPIN(2);
    nowhere(); // NOLINT(clang-analyzer-core.CallAndMessage): the crash is the scene
    STAY();
}

// Makes the file "waiting", and waits for a signal.
FRAME static void in_pause(void)
{
    SPIN(2);
    signal(SIGINT, SIG_DFL);
    fclose(fopen("waiting", "w"));
    pause();
    STAY();
}

// Executes the command that follows the scene's name, with an alarm set. Valgrind needs time to
// start.
static void in_alarm(void)
{
    alarm(3);
    execvp(arguments[2], arguments + 2);
}

int main(int argc, char **argv)
{
    self = argv[0];
    arguments = argv;
    PLAY(alarm);
    PLAY(fork);
    PLAY(threaded_fork);
    PLAY(forked_threads);
    PLAY(exec);
    PLAY(spawn);
    PLAY(anew);
    PLAY(failure);
    PLAY(abort);
    PLAY(crash);
    PLAY(pause);
    SPIN(1);
    return 0;
}
