#include "harness.h"

#include "format/nimprof/read.h"

// How frames are written changes no total.
void fuzz(struct span input)
{
    CHECK(check_read_total(input, &nimprof_format, (struct read_options){0}) ==
          check_read_total(input, &nimprof_format, (struct read_options){.modules = true}));
}
