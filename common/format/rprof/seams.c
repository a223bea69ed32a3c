#include "format/rprof/seams.h"

#include "base/number.h"

bool rprof_seams_hold(struct rprof_seams *seams, struct rprof_doubt doubt, struct place place)
{
    struct idmap_key key = {doubt.stack, doubt.in_weight};
    uint32_t id = idmap_add(&seams->index, key, seams->doubts.count);
    if (id == seams->doubts.count)
        VEC_PUSH(seams->doubts, (struct rprof_doubt){doubt.stack, doubt.in_weight});
    seams->doubts.at[id].count += doubt.count;
    return add_checked(&seams->doubts.at[id].weight, doubt.weight) ||
           diag_error(place, SUM_TOO_LARGE);
}

bool rprof_seams_settle(const struct rprof_seams *seams, struct stack_tree *tree,
                        struct place place, uint64_t *left_out)
{
    for (size_t i = 0; i < seams->doubts.count; i++) {
        struct rprof_doubt doubt = seams->doubts.at[i];
        if (seams->has_pieces && (doubt.in_weight || tree->nodes.at[doubt.stack].self == 0))
            *left_out += doubt.count;
        else if (!stack_tree_add(tree, doubt.stack, doubt.weight, place))
            return false;
    }
    return true;
}

void rprof_seams_free(struct rprof_seams *seams)
{
    idmap_free(&seams->index);
    VEC_FREE(seams->doubts);
}
