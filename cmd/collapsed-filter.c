#include "command/options.h"
#include "format/collapsed/write.h"
#include "format/tree/write.h"
#include "stacks/transform/operation.h"

// The table of options begins with a row for each kind of operation.
static struct stack_operation operation_at(const struct cli_steps *steps, size_t index,
                                           const struct cli_option *options)
{
    struct cli_step step = steps->at[index];
    return (struct stack_operation){.kind = (enum stack_operation_kind)step.option,
                                    .option = options[step.option].name,
                                    .text = step.text,
                                    .runtime = (enum runtime_id)step.choice,
                                    .share = step.number,
                                    .follows = index > 0};
}

int main(int argc, char **argv)
{
    struct cli_steps steps = {0};
    struct collapsed_options collapsed = {0};
    struct load_options everything = {
        {.all_events = true, .calls = true, .threads = true, .lines = true}};
    const struct cli_option options[] = {
        [STACK_OPERATION_KEEP] = {'k', "keep", "PATTERN",
                                  "keep only the stacks that have a matching frame",
                                  .steps = &steps},
        [STACK_OPERATION_DROP] = {'d', "drop", "PATTERN",
                                  "drop the stacks that have a matching frame", .steps = &steps},
        [STACK_OPERATION_FROM] = {'f', "from", "PATTERN",
                                  "keep matching stacks, from the outermost match on",
                                  .steps = &steps},
        [STACK_OPERATION_UNTIL] = {'t', "until", "PATTERN",
                                   "cut off each stack after its outermost match", .steps = &steps},
        [STACK_OPERATION_ONLY] = {0, "only", "PATTERN",
                                  "hide every frame unless its name or file matches",
                                  .steps = &steps},
        [STACK_OPERATION_HIDE] = {'x', "hide", "PATTERN",
                                  "hide matching frames; their callers get the cost",
                                  .steps = &steps},
        [STACK_OPERATION_HIDE_RUNTIME] = {'X', "hide-runtime", RUNTIME_NAMES,
                                          "hide the frames of this language's runtime",
                                          .steps = &steps},
        [STACK_OPERATION_STRIP] = {'s', "strip", "REGEX",
                                   "remove the matching text from every frame's name",
                                   .steps = &steps},
        [STACK_OPERATION_PRUNE] = {'p', "prune", "N%",
                                   "merge subtrees under N% of the total into callers",
                                   .steps = &steps, .most = 100, .decimals = SHARE_DECIMALS},
        [STACK_OPERATION_FOLD_RECURSION] = {'r', "fold-recursion", NULL,
                                            "merge recursive calls into the outermost call",
                                            .steps = &steps},
        [STACK_OPERATION_INVERT] = {'i', "invert", NULL,
                                    "reverse each stack, so the innermost frame is first",
                                    .steps = &steps},
        COLLAPSED_BUDGET_OPTION(collapsed, "no limit"),
        COLLAPSED_HEADER_OPTIONS(collapsed),
        {0},
    };
    const struct cli_command command = {
        "collapsed-filter", "[file ...]",
        "Filter and reshape the stacks of a profile. Options apply in the order given.",
        "collapsed-filter --hide-runtime lean callgrind.out.1 | collapsed-report", options};
    struct cli_words files = command_parse(command, &everything, false, argc, argv);
    struct stack_operation *operations = mem_alloc(steps.count, sizeof *operations);
    for (size_t i = 0; i < steps.count; i++) {
        operations[i] = operation_at(&steps, i, options);
        stack_operation_check(operations[i]);
    }

    struct load_profile profile = {stack_tree_make()};
    struct stack_tree *tree = &profile.tree;
    struct output out = output_open(OUTPUT_TEXT);
    bool ok = load(files, &everything, &profile) && stack_tree_check_weight(tree) &&
              stack_operation_apply_all(tree, operations, steps.count);
    ok = ok && (profile.is_collapsed ? collapsed_write(tree, &collapsed, &out)
                                     : tree_write(tree, collapsed.budget, &out));
    stack_tree_free(tree);
    free(operations);
    free(steps.at);
    return output_close(&out, ok);
}
