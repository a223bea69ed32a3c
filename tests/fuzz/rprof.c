#include "harness.h"

#include "format/rprof/read.h"

static bool read_strictly(struct input *in, struct reading *reading)
{
    diag_setup("test", true, true);
    return rprof_format.read(in, reading);
}

// The options change no total in silence. They can change what is left out with a warning: a
// doubtful sample counts if another has its stack, and fewer do once lines tell them apart.
void fuzz(struct span input)
{
    static const char *const events[] = {NULL, "samples", EVENT_TIME, "memory"};
    struct format strict = rprof_format;
    strict.read = read_strictly;
    struct read_options plain = {events[input.size % 4], .microseconds = input.size % 3 == 0};
    struct read_options full = plain;
    full.lines = full.plain_names = full.all_events = true;
    uint64_t total = check_read_total(input, &strict, plain);
    uint64_t detailed = check_read_total(input, &strict, full);
    CHECK(total == detailed || total == 0 || detailed == 0);
}
