#include "harness.h"

#include "base/text/utf8.h"
#include "format/collapsed/read.h"
#include "format/nps/read.h"
#include "format/nps/write.h"
#include "format/pprof/read.h"
#include "format/pprof/write.h"
#include "stacks/transform/operation.h"
#include "summary/from_stacks.h"
#include "view/difference_text.h"
#include "view/flame/write.h"
#include "view/report_tree.h"
#include "view/report_write.h"

// A total that is rounded to fit pprof may no longer fit 64 bits when it comes back.
static void check_pprof(const struct stack_tree *tree, size_t choice)
{
    struct output out = {0};
    struct stack_tree back = stack_tree_make();
    struct pprof_reader reader = {&back, NULL, true, true};
    CHECK(pprof_write(tree, &(struct pprof_options){NULL, choice % 2}, &out));
    bool is_read = check_read(buf_span(&out.buf), pprof_read, &reader);
    if (tree->total <= INT64_MAX && !tree->decimals && !tree->unit.nanoseconds)
        CHECK(is_read && back.total == tree->total);
    buf_free(&reader.type);
    stack_tree_free(&back);
    buf_free(&out.buf);
}

static void check_nps(struct stack_tree *tree, size_t choice)
{
    struct output out = {0};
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

static struct stack_tree read_again(struct span input)
{
    struct stack_tree tree = stack_tree_make();
    CHECK(check_read(input, collapsed_read, &(struct collapsed_reader){&tree}));
    return tree;
}

// The input is compared with what the operations that keep the total make of it.
static void check_questions(struct span input)
{
    struct stack_tree trees[2] = {read_again(input), read_again(input)};
    struct stack_operation operations[] = {
        {STACK_OPERATION_HIDE_RUNTIME, "", "", (enum runtime_id)(input.size % 3)},
        {STACK_OPERATION_PRUNE, .share = input.size % 7 * SHARE_PERCENT},
        {input.size % 2 ? STACK_OPERATION_FOLD_RECURSION : STACK_OPERATION_INVERT}};
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        CHECK(stack_operation_apply(&trees[1], operations[i]) && trees[1].total == trees[0].total);
    check_outline(&trees[0], input.size % 9, 0);

    struct output out = {0};
    struct report_options options = {.width = input.size % 50};
    struct summary summary = {.by_line = input.size % 2};
    CHECK(summarize_stacks(&trees[0], &summary) && report_write(&summary, &options, &out));
    report_write_tree(&trees[0], &summary, &options,
                      (struct report_tree_options){0, summary.by_line}, &out);
    struct difference difference = {0};
    CHECK(difference_make(&difference, trees, (const char *[]){"old", "new"}));
    CHECK(difference_change(difference.totals) == 0);
    difference_write_text(&difference, &options, &out);
    difference_free(&difference);
    summary_free(&summary);
    buf_free(&out.buf);
    stack_tree_free(&trees[0]);
    stack_tree_free(&trees[1]);
}

// No input may add markup, or a character that XML does not allow.
static void check_flame(struct span input)
{
    struct stack_tree tree = stack_tree_make();
    struct collapsed_reader reader = {&tree, .counts = COLLAPSED_GUESS + input.size % 3};
    struct flame_options options = {.width = FLAME_LEAST_WIDTH, .budget = input.size % 2 << 20};
    struct output out = {0};
    if (check_read(input, collapsed_read, &reader) && tree.total) {
        CHECK(flame_write(&tree, &options, &out));
        struct span rest = buf_span(&out.buf);
        rest = span_from(rest, span_find(rest, "<g id=\"picture\">"));
        size_t opened = 1, closed = 0;
        while (rest.size) {
            opened += span_starts(rest, "<") && !span_starts(rest, "</");
            closed += span_starts(rest, "</") || span_starts(rest, "\"/>");
            size_t size = rest.size;
            uint32_t code = utf8_next(&rest);
            CHECK((code >= ' ' || code == '\n') && code != 0xfffe && code != 0xffff);
            CHECK(code != UTF8_REPLACEMENT || size - rest.size == 3);
        }
        CHECK(opened == closed);
    }
    buf_free(&out.buf);
    stack_tree_free(&tree);
}

void fuzz(struct span input)
{
    check_flame(input);
    struct stack_tree tree = stack_tree_make();
    if (check_read(input, collapsed_read, &(struct collapsed_reader){&tree}) && tree.total) {
        uint64_t *totals = stack_tree_totals(&tree);
        CHECK(totals[STACK_ROOT] == tree.total);
        free(totals);
        check_collapsed_output(&tree);
        check_pprof(&tree, input.size);
        check_nps(&tree, input.size);
        check_questions(input);
    }
    stack_tree_free(&tree);
}
