#include "harness.h"

#include "format/massif/read.h"

void fuzz(struct span input)
{
    check_heap_profile(input, &massif_format);
}
