#include "format/collapsed/write.h"

bool collapsed_write(const struct stack_tree *tree, struct output *out)
{
    if (!stack_tree_check_weight(tree))
        return false;
    struct stack_order order = stack_tree_order(tree);
    struct buf line = {0};
    VEC(size_t) ends = {0}; // of the line's frames, by depth
    VEC_PUSH(ends, 0);
    for (size_t i = 0; i < order.count; i++) {
        const struct stack_node *node = &tree->nodes.at[order.nodes[i]];
        ends.count = node->depth;
        line.size = VEC_LAST(ends);
        buf_add(&line, intern_get(&tree->frames, node->frame));
        if (node->self) {
            buf_add(&out->buf, buf_span(&line));
            buf_add_char(&out->buf, ' ');
            buf_add_number(&out->buf, node->self);
            buf_add_char(&out->buf, '\n');
            output_step(out);
        }
        buf_add_char(&line, ';');
        VEC_PUSH(ends, line.size);
    }
    free(ends.at);
    buf_free(&line);
    free(order.nodes);
    return true;
}
