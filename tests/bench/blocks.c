// Keeps as many small blocks live as its argument says, and then frees them.
#include <stdlib.h>

int main(int argc, char **argv)
{
    void **list = NULL;
    for (long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0; count > 0; count--) {
        void **block = malloc(sizeof *block);
        if (!block)
            abort();
        *block = list;
        list = block;
    }
    for (void **next; list; list = next) {
        next = *list;
        free(list);
    }
    return 0;
}
