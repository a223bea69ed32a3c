// Lines whose costs are known. The tests name them by the words in their comments.
#include <setjmp.h>
#include <string.h>

#define KEPT __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))

static volatile long unit = 100000;
static jmp_buf start;

KEPT void spin_for(long units)
{
    for (volatile long i = 0; i < units * unit; i++) // spin
        ;
}

INLINED void inner(long units)
{
    spin_for(units); // inner
    unit += 0;
}

INLINED void outer(long units)
{
    inner(units); // outer
}

KEPT void tree(int depth) // NOLINT(misc-no-recursion)
{
    if (depth == 0) {
        spin_for(1); // leaf
    } else {
        tree(depth - 1); // left
        tree(0);         // right
    }
    unit += 0;
}

KEPT void leave(void)
{
    longjmp(start, 1);
}

int main(int argc, char **argv)
{
    spin_for(1); // first
    outer(2);    // second
    outer(3);    // third
    tree(4);     // fourth
    if (!setjmp(start))
        leave();
    spin_for(6); // landed
    size_t size = 0;
    for (volatile int i = 0; i < 1000; i++)
        size += strlen(argv[i % argc]); // stub
    return size == 0;
}
