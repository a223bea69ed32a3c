#include "stacks/transform/operation.h"

#include "names/expression.h"
#include "names/pattern.h"
#include "stacks/transform/pick.h"
#include "stacks/transform/reorder.h"
#include "stacks/transform/shape.h"
#include "stacks/transform/trim.h"

#define ADVICE_ORDER "options apply in order, so an earlier one may have removed it"
#define ADVICE_NAMES "collapsed-report --top 0 lists the names"

void stack_operation_check(struct stack_operation operation)
{
    // As from a variable that is not set.
    if (operation.text && !*operation.text)
        diag_exit(EXIT_USAGE, "--%s needs a pattern that is not empty", operation.option);
    if (operation.kind == STACK_OPERATION_STRIP) {
        struct expression expression;
        expression_of_option(&expression, operation.text, operation.option);
        expression_free(&expression);
    }
}

static bool refuse(struct stack_operation operation)
{
    return pattern_refuse(operation.text, "frame", operation.follows ? ADVICE_ORDER : ADVICE_NAMES);
}

static bool account_for_drop(const struct stack_tree *tree, struct stack_operation operation,
                             uint64_t before)
{
    if (stack_tree_total(tree) == 0)
        return diag_error(NOWHERE, "--%s '%s' leaves no stacks", operation.option, operation.text);
    double share = 100 * (double)stack_tree_total(tree) / (double)before;
    // Rounding must not say that nothing went.
    diag_note("--%s '%s' leaves %.4g%% of the cost", operation.option, operation.text,
              stack_tree_total(tree) < before ? MIN(share, 99.99) : share);
    return true;
}

static bool apply_pattern(struct stack_tree *tree, struct stack_operation operation)
{
    static const enum stack_trim trims[] = {[STACK_OPERATION_KEEP] = STACK_KEEP,
                                            [STACK_OPERATION_DROP] = STACK_DROP,
                                            [STACK_OPERATION_FROM] = STACK_FROM,
                                            [STACK_OPERATION_UNTIL] = STACK_UNTIL};
    bool *picked = stack_pick_frames(tree, operation.text);
    if (!picked)
        return refuse(operation);
    uint64_t before = stack_tree_total(tree);
    if (operation.kind == STACK_OPERATION_HIDE)
        stack_trim_hide(tree, (struct stack_hiding){picked, FRAME_HIDDEN});
    else
        stack_trim(tree, trims[operation.kind], picked);
    free(picked);
    return operation.kind == STACK_OPERATION_HIDE || operation.kind == STACK_OPERATION_UNTIL ||
           account_for_drop(tree, operation, before);
}

static bool keep_only(struct stack_tree *tree, const struct stack_operation *operations,
                      size_t count)
{
    bool *picked = mem_alloc(frames_count(&tree->frames), sizeof *picked), ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = stack_pick_code(tree, operations[i].text, picked) ||
             pattern_refuse(operations[i].text, "name or file",
                            operations->follows ? ADVICE_ORDER : ADVICE_NAMES " and files");
    if (ok)
        stack_trim_show(tree, picked);
    free(picked);
    caveats_note_regrouping(&tree->caveats);
    return ok;
}

static bool strip(struct stack_tree *tree, struct stack_operation operation)
{
    struct expression expression;
    expression_of_option(&expression, operation.text, operation.option);
    bool any = stack_shape_relabel(tree, expression_strip, &expression);
    expression_free(&expression);
    return any || refuse(operation);
}

bool stack_operation_apply(struct stack_tree *tree, struct stack_operation operation)
{
    if (operation.kind != STACK_OPERATION_STRIP && operation.kind != STACK_OPERATION_FOLD_RECURSION)
        caveats_note_regrouping(&tree->caveats);
    switch (operation.kind) {
    case STACK_OPERATION_ONLY:
        return keep_only(tree, &operation, 1);
    case STACK_OPERATION_HIDE_RUNTIME:
        if (!stack_runtime_hide(tree, &runtimes[operation.runtime]))
            diag_note("--%s %s found no frames to hide", operation.option, operation.text);
        return true;
    case STACK_OPERATION_STRIP:
        return strip(tree, operation);
    case STACK_OPERATION_PRUNE:
        stack_trim_prune(tree, share_at_least(stack_tree_total(tree), operation.share));
        return true;
    case STACK_OPERATION_FOLD_RECURSION:
        stack_reorder_fold_recursion(tree);
        return true;
    case STACK_OPERATION_INVERT:
        stack_reorder_invert(tree);
        return true;
    default:
        return apply_pattern(tree, operation);
    }
}

bool stack_operation_apply_all(struct stack_tree *tree, const struct stack_operation *operations,
                               size_t count)
{
    bool ok = true;
    for (size_t i = 0, run; ok && i < count; i += MAX(run, 1)) {
        for (run = 0; i + run < count && operations[i + run].kind == STACK_OPERATION_ONLY;)
            run++;
        ok =
            run ? keep_only(tree, &operations[i], run) : stack_operation_apply(tree, operations[i]);
    }
    return ok;
}
