#include "harness.h"

void fuzz(struct span input)
{
    uint64_t merged, by_thread;
    if (check_fxprof_total(input, false, &merged) && check_fxprof_total(input, true, &by_thread))
        CHECK(merged == by_thread);
}
