#include "harness.h"

#include "format/pprof/read.h"

// What else is read changes no total, but its damage may get the profile refused.
void fuzz(struct span input)
{
    struct read_options plain = {input.size % 3 ? NULL : "space"}, full = plain;
    full.threads = full.lines = true;
    full.all_events = input.size % 2;
    uint64_t total = check_read_total(input, &pprof_format, plain);
    uint64_t detailed = check_read_total(input, &pprof_format, full);
    CHECK(total == detailed || detailed == 0);
}
