// Allocates amounts that the tests of heap profilers know.
//
//     function   allocs  allocated  peak     leaked
//     keep       10      10000      10000    10000
//     Cart::add  1       1000000    1000000  0
//     churn      100     6400       0        0
//     dig        1       50000      0        0       under 40 calls of itself
#include <cstdlib>

namespace
{
void *volatile block;
}

struct Cart {
    static void add(void (*done)(char *))
    {
        block = new char[1000000];
        done(static_cast<char *>(block));
    }
};

extern "C" {
void keep()
{
    for (int i = 0; i < 10; i++)
        block = malloc(1000);
}

void churn()
{
    for (int i = 0; i < 100; i++)
        free(block = malloc(64));
}

void dig(int depth) // NOLINT(misc-no-recursion)
{
    if (depth > 0)
        dig(depth - 1);
    else
        free(block = malloc(50000));
}
}

int main()
{
    keep();
    Cart::add([](char *bytes) { delete[] bytes; });
    churn();
    dig(40);
}
