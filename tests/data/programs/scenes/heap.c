// Programs whose blocks are known. They leak, and ask for no bytes, on purpose.
// NOLINTBEGIN(clang-analyzer-unix.Malloc,clang-analyzer-optin.portability.UnixAPI)
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <callgrind.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scene.h"

static char *self;
static void *volatile kept;
static volatile size_t too_many = SIZE_MAX / 2;

#define ALLOCATES(name, call)                                                                      \
    FRAME static void *name(void)                                                                  \
    {                                                                                              \
        void *block = call;                                                                        \
        kept = block;                                                                              \
        return block;                                                                              \
    }

ALLOCATES(in_small, malloc(1000))
ALLOCATES(in_large, malloc(1000000))
ALLOCATES(in_calloc, calloc(3, 100))
ALLOCATES(in_memalign, memalign(64, 200))
ALLOCATES(in_aligned_alloc, aligned_alloc(64, 128))
ALLOCATES(in_valloc, valloc(500))
ALLOCATES(in_strdup, strdup("eleven byte"))
ALLOCATES(in_strndup, strndup("eleven byte", 6))
ALLOCATES(in_realloc, realloc(kept, 5000))
ALLOCATES(in_reallocarray, reallocarray(kept, 30, 200))
ALLOCATES(in_nothing, malloc(0))

FRAME static void *in_posix_memalign(void)
{
    void *block;
    return posix_memalign(&block, 32, 700) == 0 ? block : NULL;
}

FRAME static void *in_tail_call(void)
{
    return malloc(40);
}

FRAME static void in_family(void)
{
    void *blocks[] = {in_calloc(),  in_memalign(),  in_aligned_alloc(),
                      in_valloc(),  in_strdup(),    in_strndup(),
                      in_nothing(), in_tail_call(), in_posix_memalign()};
    in_small();
    in_realloc();
    in_reallocarray();
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
}

// The peak comes before the last allocation, and no function is then at its own largest.
FRAME static void in_peak(void)
{
    void *first = in_small(), *second = in_small();
    free(first);
    free(in_large());
    free(second);
    for (int i = 0; i < 50; i++)
        free(in_calloc());
    in_strdup();
}

FRAME static void in_failures(void)
{
    void *block = in_small(), *unchanged = block;
    if (malloc(too_many) || calloc(too_many, 4) || realloc(block, too_many) ||
        reallocarray(block, too_many + 1, 2) || posix_memalign(&unchanged, 3, 10) == 0)
        abort();
    free(NULL);
    kept = realloc(in_calloc(), 0);
}

// As Lean's allocator of small objects, which divides up blocks of malloc's.
static jmp_buf escape;

FRAME void *lean_alloc_small(unsigned size)
{
    static char *next;
    if (size == 0)
        longjmp(escape, 1);
    if (!next)
        next = malloc(1 << 20);
    return (next += size) - size;
}

FRAME void lean_free_small(void *block)
{
    kept = block;
}

ALLOCATES(in_object, lean_alloc_small(24))
ALLOCATES(in_escape, lean_alloc_small(0))

FRAME static void in_objects(void)
{
    in_object();
    lean_free_small(in_object());
    lean_free_small(&escape);
    if (setjmp(escape) == 0)
        in_escape();
    in_small();
    STAY();
}

// An allocator that puts a header before each block, and whose free has been inlined.
FRAME void *je_malloc(size_t size)
{
    char *header = malloc(size + 16);
    return header + 16;
}

ALLOCATES(in_wrapped, je_malloc(100))

FRAME static void in_header(void)
{
    char *first = in_wrapped();
    in_wrapped();
    free(first - 16);
    STAY();
}

FRAME static void in_mapping(void)
{
    in_small();
    kept = mmap(NULL, 3 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

FRAME static void *in_worker(void *block)
{
    free(block);
    for (int i = 0; i < 20000; i++) {
        void *grown = realloc(malloc(10), 2000);
        STAY();
        free(grown);
    }
    return NULL;
}

FRAME static void in_threads(void)
{
    pthread_t threads[4];
    void *blocks[] = {in_large(), in_large(), in_large(), in_large()};
    for (int i = 0; i < 4; i++)
        if (pthread_create(&threads[i], NULL, in_worker, blocks[i]) != 0)
            abort();
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

// The child frees one block that it has inherited, and keeps another.
FRAME static void in_fork(void)
{
    void *block = in_large();
    in_small();
    if (fork() == 0) {
        free(block);
        in_calloc();
        exit(0);
    }
    wait(NULL);
    free(block);
}

// The first exec fails, since the file is no program.
FRAME static void in_exec(void)
{
    in_small();
    execl("./empty", "empty", NULL);
    in_calloc();
    if (getenv("THEN"))
        execl(self, self, getenv("THEN"), NULL);
}

FRAME static void in_region(void)
{
    void *before = in_large();
    CALLGRIND_START_INSTRUMENTATION;
    free(before);
    void *during = in_small();
    in_calloc();
    CALLGRIND_STOP_INSTRUMENTATION;
    free(during);
    in_valloc();
}

FRAME static void in_dumps(void)
{
    for (int i = 0; i < 3; i++) {
        in_large();
        CALLGRIND_ZERO_STATS;
        in_small();
        free(in_calloc());
        CALLGRIND_DUMP_STATS;
    }
    CALLGRIND_ZERO_STATS;
}

FRAME static void in_print(void)
{
    printf("buffered");
}

static void exit_at_once(void)
{
    _exit(0);
}

FRAME static void in_unflushed(void)
{
    in_print();
    atexit(exit_at_once);
}

// glibc finds the second free while it holds its lock, which it takes once there has been a thread.
FRAME static void in_locked(void)
{
    in_threads();
    in_print();
    signal(SIGABRT, exit); // NOLINT(bugprone-signal-handler,cert-sig30-c)
    void *large = malloc(5000);
    kept = malloc(5000);
    free(large);
    free(large);
}

int main(int argc, char **argv)
{
    self = argv[0];
    PLAY(family);
    PLAY(peak);
    PLAY(failures);
    PLAY(objects);
    PLAY(threads);
    PLAY(fork);
    PLAY(exec);
    PLAY(region);
    PLAY(dumps);
    PLAY(print);
    PLAY(unflushed);
    PLAY(locked);
    PLAY(header);
    PLAY(mapping);
    return 0;
}
// NOLINTEND(clang-analyzer-unix.Malloc,clang-analyzer-optin.portability.UnixAPI)
