#include "stacks/transform/runtime.h"

#include "names/expression.h"
#include "stacks/transform/shape.h"
#include "stacks/transform/trim.h"

// Marks the frames whose name the expression matches, and says whether there are any.
static bool mark_names(const struct stack_tree *tree, const char *text, bool *marked)
{
    struct expression expression;
    expression_of_bytes(&expression, text);
    bool any = false;
    for (uint32_t frame = 0; frame < frames_count(&tree->frames); frame++) {
        if (expression_matches(&expression, frames_name(&tree->frames, frame)))
            any = marked[frame] = true;
    }
    expression_free(&expression);
    return any;
}

// Marks the wrappers that are seen to call their function, and says whether there is any wrapper.
// The others have it inlined, as most lambdas' have, and hiding them would hide the program's work.
static bool mark_wrappers(const struct stack_tree *tree, const struct runtime *runtime,
                          bool *marked)
{
    size_t *stems = mem_alloc(frames_count(&tree->frames), sizeof *stems); // 0 for no wrapper
    struct buf plain = {0};
    bool any = false;
    for (uint32_t frame = 0; frame < frames_count(&tree->frames); frame++) {
        plain.size = 0;
        struct span label = frames_name(&tree->frames, frame);
        if (runtime->unwrap(NULL, label, &plain)) {
            any = true;
            stems[frame] = MIN(span_shared_prefix(label, buf_span(&plain)), span_index(label, ' '));
        }
    }
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        uint32_t caller = tree->nodes.at[node].parent, frame = tree->nodes.at[caller].frame;
        if (caller != STACK_ROOT && stems[frame] && !marked[frame])
            marked[frame] =
                runtime->is_form_of(stack_tree_label(tree, node),
                                    span_head(stack_tree_label(tree, caller), stems[frame]));
    }
    // A wrapper goes with all its lines, and not only those that make the call.
    const struct frame_record *frames = tree->frames.list.at;
    bool *wraps = mem_alloc(functions_count(&tree->frames.functions), sizeof *wraps);
    for (uint32_t frame = 0; frame < frames_count(&tree->frames); frame++)
        wraps[frames[frame].function] |= stems[frame] && marked[frame];
    for (uint32_t frame = 0; frame < frames_count(&tree->frames); frame++)
        marked[frame] |= wraps[frames[frame].function];
    free(wraps);
    buf_free(&plain);
    free(stems);
    return any;
}

// A node comes after its caller, so going backwards passes a cost up through several frames.
static void charge_callers(const struct stack_tree *tree, struct event *event, const bool *marked)
{
    for (size_t node = event->values.count; node-- > 1;) {
        struct stack_node callee = tree->nodes.at[node];
        if (callee.depth > 1 && marked[callee.frame]) {
            event->values.at[callee.parent] += event->values.at[node];
            event->values.at[node] = 0;
        }
    }
}

static bool move_allocations(struct stack_tree *tree, const char *allocating)
{
    bool *marked = NULL, any = false;
    for (size_t i = 0; i < tree->events.count; i++) {
        if (!event_is_of_heap(&tree->events.at[i]))
            continue;
        if (!marked) {
            marked = mem_alloc(frames_count(&tree->frames), sizeof *marked);
            any = mark_names(tree, allocating, marked);
        }
        charge_callers(tree, &tree->events.at[i], marked);
    }
    free(marked);
    return any;
}

bool stack_runtime_hide(struct stack_tree *tree, const struct runtime *runtime)
{
    bool *marked = mem_alloc(frames_count(&tree->frames), sizeof *marked);
    bool any = runtime->closing && mark_names(tree, runtime->closing, marked);
    if (any)
        stack_trim(tree, STACK_UNTIL, marked);
    any |= mark_names(tree, runtime->passing, marked);
    if (runtime->unwrap)
        any |= mark_wrappers(tree, runtime, marked);
    stack_trim_hide(tree, (struct stack_hiding){marked, FRAME_HIDDEN, runtime->holds_lines});
    if (runtime->unwrap)
        stack_shape_rename(tree, runtime->unwrap, NULL);
    if (runtime->allocating)
        any |= move_allocations(tree, runtime->allocating);
    free(marked);
    return any;
}
