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
static void check_pprof(struct stack_tree *tree, size_t choice)
{
    struct output out = {0};
    struct stack_tree back = stack_tree_make();
    struct read_options options = {.threads = true, .lines = true};
    CHECK(pprof_write(tree, &(struct pprof_options){NULL, choice % 2}, &out));
    bool is_read = check_read_tree(buf_span(&out.buf), &pprof_format, options, &back);
    if (stack_tree_total(tree) <= INT64_MAX && !tree->events.at->decimals &&
        !tree->events.at->unit.nanoseconds)
        CHECK(is_read && stack_tree_total(&back) == stack_tree_total(tree));
    stack_tree_free(&back);
    buf_free(&out.buf);
}

static void check_nps(struct stack_tree *tree, size_t choice)
{
    struct output out = {0};
    const struct event *event = tree->events.at;
    wide_t nanoseconds = (wide_t)stack_tree_total(tree) * nps_weight_time(tree);
    uint64_t most = event->unit.nanoseconds ? ((uint64_t)1 << 40) - 1 : NPS_LONGEST_SHOWN;
    bool fits = event->decimals == 0 && nanoseconds % 1000 == 0 && nanoseconds / 1000 <= most;
    struct nps_options options = {3 + choice % 5, (enum stack_threads)(choice % 3)};
    struct stack_tree back = stack_tree_make();
    CHECK(nps_write(tree, &options, &out));
    CHECK(check_read_tree(buf_span(&out.buf), &nps_format,
                          (struct read_options){.threads = choice % 2}, &back));
    // What was not a time comes back in its own unit, and the rest in microseconds.
    wide_t whole =
        unit_is_known(event->unit) && !event->unit.nanoseconds ? event->total : nanoseconds / 1000;
    CHECK(fits ? stack_tree_total(&back) == whole * power_of_ten(back.events.at->decimals)
               : stack_tree_total(&back) > 0);
    check_collapsed_output(&back);
    stack_tree_free(&back);
    buf_free(&out.buf);
}

static struct stack_tree read_again(struct span input)
{
    struct stack_tree tree = stack_tree_make();
    CHECK(check_read_tree(input, &collapsed_format, (struct read_options){0}, &tree));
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
        CHECK(stack_operation_apply(&trees[1], operations[i]) &&
              stack_tree_total(&trees[1]) == stack_tree_total(&trees[0]));
    check_outline(&trees[0], input.size % 9, 0);

    struct output out = {0};
    struct report_options options = {.width = input.size % 50};
    struct summary summary = {{.by_line = input.size % 2}};
    CHECK(summarize_stacks(&summary, &trees[0]) && report_write(&summary, &options, &out));
    report_write_tree(&trees[0], &summary, &options,
                      (struct report_tree_options){0, summary.options.by_line}, &out);
    struct difference difference = {.summaries = {DIFFERENCE_SUMMARY, DIFFERENCE_SUMMARY}};
    for (int side = 0; side < 2; side++)
        CHECK(summarize_stacks(&difference.summaries[side], &trees[side]));
    CHECK(difference_make(&difference, (const char *[]){"old", "new"}));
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
    struct read_options reading = {.counts = (enum read_counts)(READ_COUNTS_AUTO + input.size % 3)};
    struct flame_options options = {.width = FLAME_LEAST_WIDTH, .budget = input.size % 2 << 20};
    struct output out = {0};
    if (check_read_tree(input, &collapsed_format, reading, &tree) && stack_tree_total(&tree)) {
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
    if (check_read_tree(input, &collapsed_format, (struct read_options){0}, &tree) &&
        stack_tree_total(&tree)) {
        uint64_t *totals = stack_tree_totals(&tree);
        CHECK(totals[STACK_ROOT] == stack_tree_total(&tree));
        free(totals);
        check_collapsed_output(&tree);
        check_pprof(&tree, input.size);
        check_nps(&tree, input.size);
        check_questions(input);
    }
    stack_tree_free(&tree);
}
