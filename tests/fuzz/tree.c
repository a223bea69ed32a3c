#include "harness.h"

#include "format/tree/read.h"
#include "format/tree/write.h"
#include "stacks/transform/operation.h"

// False if the input is refused, or has no weight.
static bool read_all(struct span input, struct stack_tree *tree)
{
    *tree = stack_tree_make();
    return check_read_tree(input, &tree_format, CHECK_EVERYTHING, tree) && stack_tree_total(tree);
}

// One after another, as the filter would, until one is refused.
static void check_operations(struct stack_tree *tree, uint64_t seed)
{
    static const char *const patterns[] = {"main", "a", "t", "e"};
    for (int i = 0; i < 3; i++) {
        struct stack_operation op = {.option = "test"};
        op.kind = (enum stack_operation_kind)check_random(&seed, STACK_OPERATION_INVERT + 1);
        op.text = patterns[check_random(&seed, COUNT_OF(patterns))];
        op.runtime = (enum runtime_id)check_random(&seed, 3);
        op.share = check_random(&seed, SHARE_WHOLE);
        uint64_t total = stack_tree_total(tree);
        if (!stack_operation_apply(tree, op))
            return;
        CHECK(op.kind <= STACK_OPERATION_FROM ? stack_tree_total(tree) <= total
                                              : stack_tree_total(tree) == total);
        check_tree_form(tree);
    }
}

static void check_budget(struct stack_tree *tree, uint64_t budget)
{
    struct output out = {0};
    struct stack_tree back;
    uint64_t total = stack_tree_total(tree);
    CHECK(tree_write(tree, budget, &out));
    CHECK(read_all(buf_span(&out.buf), &back) && stack_tree_total(&back) == total);
    stack_tree_free(&back);
    buf_free(&out.buf);
}

void fuzz(struct span input)
{
    struct stack_tree tree;
    if (read_all(input, &tree)) {
        CHECK(check_read_total(input, &tree_format, (struct read_options){0}) ==
              stack_tree_total(&tree));
        check_tree_form(&tree);
        check_writers(input, &tree_format);
        check_operations(&tree, input.size);
        if (stack_tree_total(&tree))
            check_budget(&tree, 1 + input.size / 2);
    }
    stack_tree_free(&tree);
}
