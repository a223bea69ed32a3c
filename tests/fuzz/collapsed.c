#include "harness.h"

#include "format/collapsed/read.h"
#include "format/nps/read.h"
#include "format/nps/write.h"
#include "format/pprof/write.h"

static void check_writers(struct stack_tree *tree, size_t choice)
{
    struct output out = {0};
    CHECK(pprof_write(tree, &(struct pprof_options){NULL, choice % 2}, &out));
    out.buf.size = 0;

    wide_t nanoseconds = (wide_t)tree->total * nps_weight_time(tree);
    uint64_t most = tree->unit.nanoseconds ? ((uint64_t)1 << 40) - 1 : NPS_LONGEST_SHOWN;
    bool fits = tree->decimals == 0 && nanoseconds % 1000 == 0 && nanoseconds / 1000 <= most;
    struct nps_options options = {3 + choice % 5, (enum stack_threads)(choice % 3)};
    struct stack_tree back = stack_tree_make();
    struct nps_reader reader = {&back, choice % 2};
    CHECK(nps_write(tree, &options, &out));
    CHECK(check_read(buf_span(&out.buf), nps_read, &reader));
    CHECK(fits ? back.total == nanoseconds / 1000 : back.total > 0);
    check_collapsed_output(&back);
    stack_tree_free(&back);
    buf_free(&out.buf);
}

void fuzz(struct span input)
{
    struct stack_tree tree = stack_tree_make();
    if (check_read(input, collapsed_read, &(struct collapsed_reader){&tree}) && tree.total) {
        uint64_t *totals = stack_tree_totals(&tree);
        CHECK(totals[STACK_ROOT] == tree.total);
        free(totals);
        check_collapsed_output(&tree);
        check_writers(&tree, input.size);
    }
    stack_tree_free(&tree);
}
