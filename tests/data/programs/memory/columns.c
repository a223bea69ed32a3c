// by_column() misses the cache on nearly every read, at line 24. by_row() reads the same table in
// order, and runs more instructions.
#include <stdio.h>

enum { SIDE = 1024, PASSES = 2 };

static int prices[SIDE][SIDE];

static long by_row(void)
{
    long sum = 0;
    for (int pass = 0; pass < PASSES; pass++)
        for (int row = 0; row < SIDE; row++)
            for (int column = 0; column < SIDE; column++)
                sum += prices[row][column];
    return sum;
}

static long by_column(void)
{
    long sum = 0;
    for (int column = 0; column < SIDE; column++)
        for (int row = 0; row < SIDE; row++)
            sum += prices[row][column];
    return sum;
}

int main(int argc, char **argv)
{
    (void)argv;
    prices[argc][argc] = 1;
    printf("%ld\n", by_row() + by_column());
    return 0;
}
