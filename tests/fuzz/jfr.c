#include "harness.h"

#include "format/jfr/read.h"

// What else is read changes no total, but may pass a limit and get the recording refused.
void fuzz(struct span input)
{
    struct read_options plain = {input.size % 3 ? NULL : "alloc"}, full = plain;
    full.threads = full.lines = true;
    full.all_events = input.size % 2;
    uint64_t total = check_read_total(input, &jfr_format, plain);
    uint64_t detailed = check_read_total(input, &jfr_format, full);
    CHECK(total == detailed || detailed == 0);
}
