// Line 16 leaks a copy of each order that is refused. buffer() allocates far more, and frees it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t buffer(const char *order)
{
    char *line = malloc(65536);
    size_t size = line ? (size_t)sprintf(line, "order %s", order) : 0;
    free(line);
    return size;
}

static int accept(const char *order)
{
    char *copy = malloc(strlen(order) + 1);
    if (!copy || *(char *)memcpy(copy, order, strlen(order) + 1) == '7')
        return 0; // NOLINT(clang-analyzer-unix.Malloc)
    free(copy);
    return 1;
}

int main(void)
{
    size_t total = 0;
    for (int i = 0; i < 1000; i++) {
        char order[16];
        sprintf(order, "%d", i);
        total += buffer(order) + (size_t)accept(order);
    }
    return total == 0;
}
