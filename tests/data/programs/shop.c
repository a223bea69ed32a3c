// A program to profile. Two callers share a callee, one function recurses, two recurse through
// each other, and a second thread does work of its own.
#include <pthread.h>
#include <stdio.h>

static volatile unsigned sink;

static void tax(unsigned rounds)
{
    for (unsigned i = 0; i < rounds; i++)
        sink += i;
}

static void buy(void)
{
    tax(300000);
}

static void sell(void)
{
    tax(100000);
}

// NOLINTBEGIN(misc-no-recursion): recursion is what the profile is to show
static unsigned fib(unsigned n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

static void haggle(unsigned offers);

static void counter(unsigned offers)
{
    tax(1000);
    haggle(offers - 1);
}

static void haggle(unsigned offers)
{
    if (offers)
        counter(offers);
}
// NOLINTEND(misc-no-recursion)

static void *restock(void *unused)
{
    tax(50000);
    return unused;
}

int main(void)
{
    pthread_t helper;
    if (pthread_create(&helper, NULL, restock, NULL) != 0 || pthread_join(helper, NULL) != 0)
        return 1;
    buy();
    sell();
    haggle(5);
    // No newline, so that a profile on stdout begins in mid-line.
    printf("fib: %u", fib(20));
    return 0;
}
