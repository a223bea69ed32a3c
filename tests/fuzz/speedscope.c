#include "harness.h"

#include "format/speedscope/read.h"

// Threads and lines split sums, which may then need more decimals, so the totals may differ.
void fuzz(struct span input)
{
    if (check_read_total(input, &speedscope_format, CHECK_EVERYTHING))
        check_lines(input, &speedscope_format);
    check_read_total(input, &speedscope_format, (struct read_options){.event = "weight"});
}
