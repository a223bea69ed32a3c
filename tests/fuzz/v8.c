#include "harness.h"

#include "format/v8/read.h"

void fuzz(struct span input)
{
    check_heap_profile(input, &v8_format);
    check_read_total(input, &v8_format, (struct read_options){.event = "samples", .lines = true});
}
