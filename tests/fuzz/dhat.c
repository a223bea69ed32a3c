#include "harness.h"

#include "format/dhat/read.h"

void fuzz(struct span input)
{
    check_heap_profile(input, &dhat_format);
}
