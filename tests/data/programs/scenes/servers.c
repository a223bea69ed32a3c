// What servers do: give up privileges, start many threads, and keep workers until a signal comes.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scene.h"

enum { NOBODY = 65534 };

static char **words;

static void must(int result)
{
    if (result != 0)
        abort();
}

FRAME static void in_worker(void)
{
    SPIN(2);
}

// Runs the command that follows the scene's name, if there is one, in a child.
static void serve(void)
{
    if (fork() == 0) {
        in_worker();
        if (words[2])
            execv(words[2], words + 2);
        _exit(0);
    }
    wait(NULL);
}

FRAME static void in_setuid(void)
{
    must(setgid(NOBODY) || setuid(NOBODY));
    serve();
    STAY();
}

FRAME static void in_seteuid(void)
{
    must(seteuid(NOBODY));
    serve();
    STAY();
}

FRAME static void in_chroot(void)
{
    must(chroot(".") || chdir("/") || setuid(NOBODY));
    serve();
    STAY();
}

// It can open no file, and write to none.
FRAME static void in_sandbox(void)
{
    for (int file = 3; file < 1100; file++)
        close(file);
    must(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0}));
    while (dup(0) >= 0)
        continue;
    serve();
    STAY();
}

// As Ruby does before it runs a command, by /proc/self/fd.
FRAME static void in_tidy(void)
{
    struct rlimit files;
    must(getrlimit(RLIMIT_NOFILE, &files));
    for (int file = 3; file < (int)files.rlim_cur + 20; file++)
        fcntl(file, F_SETFD, FD_CLOEXEC);
    serve();
    STAY();
}

static pthread_barrier_t all_there;

FRAME static void *in_guest(void *unused)
{
    SPIN(1);
    pthread_barrier_wait(&all_there);
    return unused;
}

enum { GUESTS = 600, GUEST_STACK = 1 << 16 };

FRAME static void in_crowd(void)
{
    pthread_attr_t small;
    pthread_t thread;
    SPIN(3);
    must(pthread_attr_init(&small) || pthread_attr_setstacksize(&small, GUEST_STACK) ||
         pthread_barrier_init(&all_there, NULL, GUESTS + 1));
    for (int i = 0; i < GUESTS; i++)
        must(pthread_create(&thread, &small, in_guest, NULL));
    pthread_barrier_wait(&all_there);
    STAY();
}

// Its worker makes the file "waiting", and ends well after it on SIGTERM.
FRAME static void in_pool(void)
{
    if (fork() == 0) {
        sigset_t term;
        sigemptyset(&term);
        sigaddset(&term, SIGTERM);
        sigprocmask(SIG_BLOCK, &term, NULL);
        fclose(fopen("waiting", "w"));
        sigwait(&term, &(int){0});
        usleep(300000);
        in_worker();
        _exit(0);
    }
    pause();
    STAY();
}

int main(int argc, char **argv)
{
    words = argv;
    PLAY(setuid);
    PLAY(seteuid);
    PLAY(chroot);
    PLAY(sandbox);
    PLAY(tidy);
    PLAY(crowd);
    PLAY(pool);
    SPIN(1);
    return 0;
}
