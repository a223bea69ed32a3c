#include "format/collapsed/write.h"

#include "stacks/walk.h"

bool collapsed_write(const struct stack_tree *tree, struct output *out)
{
    if (!stack_tree_check_weight(tree))
        return false;
    struct buf line = {0};
    struct stack_walk walk = stack_walk_begin(tree);
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        struct span label = stack_tree_name(tree, walk.node);
        uint64_t self = tree->nodes.at[walk.node].self;
        if (step == STACK_LEAVE) {
            line.size -= label.size + 1;
            continue;
        }
        buf_add(&line, label);
        if (self) {
            buf_add(&out->buf, buf_span(&line));
            buf_add_char(&out->buf, ' ');
            buf_add_number(&out->buf, self);
            buf_add_char(&out->buf, '\n');
            output_step(out);
        }
        buf_add_char(&line, ';');
    }
    stack_walk_end(&walk);
    buf_free(&line);
    return true;
}
