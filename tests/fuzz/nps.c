#include "harness.h"

#include "format/nps/read.h"
#include "format/nps/write.h"

static void read_snapshot(struct span file, size_t choice)
{
    struct stack_tree tree = stack_tree_make();
    struct nps_reader reader = {&tree, choice % 2, choice % 5 == 0};
    if (check_read(file, nps_read, &reader))
        check_collapsed_output(&tree);
    stack_tree_free(&tree);
}

// The input is tried as a file, and as the body of one: a fuzzer would not get past zlib's
// checksum.
void fuzz(struct span input)
{
    read_snapshot(input, input.size);
    struct buf file = {0};
    nps_add_envelope(&file, input, span_of(""));
    read_snapshot(buf_span(&file), input.size);
    buf_free(&file);
}
