// Calls, tail calls and longjmp, on one stack.
#include <alloca.h>
#include <setjmp.h>

#include "scene.h"

static jmp_buf back;
static volatile int size = 10000;

FRAME static void in_debit(void)
{
    SPIN(3);
}

FRAME static void in_credit(void)
{
    SPIN(1);
}

FRAME static void in_route(void (*volatile action)(void))
{
    action();
    STAY();
}

FRAME static void in_buy(void)
{
    in_route(in_debit);
    STAY();
}

FRAME static void in_pointers(void)
{
    in_buy();
    in_route(in_credit);
    SPIN(2);
}

FRAME static int in_compare(const void *a, const void *b)
{
    SPIN(1);
    return *(const int *)a - *(const int *)b;
}

FRAME static void in_library(void)
{
    int pair[] = {2, 1};
    qsort(pair, 2, sizeof *pair, in_compare);
    SPIN(2);
}

// NOLINTBEGIN(misc-no-recursion): recursion is what these scenes are to show
FRAME static void in_down(int depth)
{
    if (depth)
        in_down(depth - 1);
    SPIN(1);
}

FRAME static void in_there(int depth);

FRAME static void in_back(int depth)
{
    in_there(depth - 1);
    STAY();
}

FRAME static void in_there(int depth)
{
    if (depth)
        in_back(depth);
    SPIN(1 + depth);
}

FRAME static void in_recursion(void)
{
    in_down(4);
    in_there(1);
    STAY();
}

FRAME static void in_tock(int left);

FRAME static void in_tick(int left)
{
    if (left)
        in_tock(left - 1);
    else
        in_debit();
}

FRAME static void in_tock(int left)
{
    in_tick(left);
}
// NOLINTEND(misc-no-recursion)

FRAME static void in_wind(void)
{
    in_tick(10000);
}

FRAME static void in_tails(void)
{
    in_tick(1);
    in_wind();
    SPIN(2);
}

FRAME static void in_give_up(void)
{
    SPIN(1);
    longjmp(back, 1);
}

FRAME static void in_attempt(void)
{
    in_give_up();
    STAY();
}

FRAME static void in_longjmp(void)
{
    for (volatile int i = 0; i < 3; i++)
        if (!setjmp(back))
            in_attempt();
    SPIN(2);
}

// The landing is far from where the last call was made.
FRAME static void in_alloca(void)
{
    if (!setjmp(back)) {
        char *volatile room = alloca((size_t)size);
        *room = 0;
        in_attempt();
    }
    for (int i = 0; i < 2; i++) {
        volatile char array[size];
        array[0] = 0;
        SPIN(1 + array[0]);
    }
    in_debit();
    STAY();
}

FRAME __attribute__((cold)) static void in_complain(void)
{
    SPIN(1);
}

// An optimizing gcc moves the call to in_cold.cold, and jumps there and back.
FRAME static void in_cold(void)
{
    if (size)
        in_complain();
    SPIN(2);
}

int main(int argc, char **argv)
{
    PLAY(pointers);
    PLAY(library);
    PLAY(recursion);
    PLAY(tails);
    PLAY(longjmp);
    PLAY(alloca);
    PLAY(cold);
    SPIN(1);
    return 0;
}
