#include "harness.h"

#include "format/nps/read.h"

static void read_snapshot(struct span file, size_t choice)
{
    struct read_options options = {choice % 5 ? NULL : "cpu", .all_events = choice % 3 == 0,
                                   .calls = choice % 3 == 0, .threads = choice % 2};
    check_read_total(file, &nps_format, options);
}

// The input is tried as a file, and as the body of one: a fuzzer would not get past zlib's
// checksum.
void fuzz(struct span input)
{
    read_snapshot(input, input.size);
    struct buf file = {0};
    check_add_snapshot(&file, input);
    read_snapshot(buf_span(&file), input.size);
    buf_free(&file);
}
