#include "stacks/transform/sample.h"

#include "stacks/walk.h"

// The golden ratio, less its whole part, in 64 bits. Its multiples spread as evenly as can be, so
// the errors of functions that share their callers cancel.
#define GOLDEN_FRACTION 0x9e3779b97f4a7c15U

struct sample_stack {
    uint32_t node, stratum;
};

struct stack_sampler stack_sampler_make(const struct stack_tree *tree)
{
    struct stack_sampler sampler = {0};
    VEC(struct sample_stack) stacks = {0};
    struct idmap ids = {0};
    uint32_t thread = STACK_ROOT;
    struct stack_walk walk = stack_walk_begin(tree);
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        const struct stack_node *node = &tree->nodes.at[walk.node];
        if (node->depth == 1 && frames_kind(&tree->frames, node->frame) != FUNCTION_CODE)
            thread = step == STACK_ENTER ? walk.node : STACK_ROOT;
        if (step == STACK_LEAVE || stack_tree_self(tree, walk.node) == 0)
            continue;
        uint32_t id = idmap_add(&ids, (struct idmap_key){node->frame, thread}, ids.count);
        if (id == sampler.strata.count)
            VEC_PUSH(sampler.strata, (struct stack_stratum){0, thread});
        VEC_PUSH(stacks, (struct sample_stack){walk.node, id});
    }
    stack_walk_end(&walk);
    idmap_free(&ids);

    sampler.stack_count = stacks.count;
    sampler.nodes = GROUPS_BY(stacks, struct sample_stack, stratum, sampler.strata.count);
    sampler.weights = mem_alloc(stacks.count, sizeof *sampler.weights);
    for (size_t i = 0; i < stacks.count; i++) {
        struct sample_stack stack = stacks.at[sampler.nodes.members[i]];
        sampler.nodes.members[i] = stack.node;
        sampler.weights[i] = stack_tree_self(tree, stack.node);
        sampler.strata.at[stack.stratum].self += sampler.weights[i];
    }
    free(stacks.at);
    return sampler;
}

static void pick_from(struct stack_sampler *sampler, uint32_t id, uint64_t grain)
{
    struct stack_stratum stratum = sampler->strata.at[id];
    uint64_t shares = MAX(stratum.self / grain, 1), share = stratum.self / shares;
    uint64_t offset = (uint64_t)((wide_t)share * (uint64_t)((id + 1) * GOLDEN_FRACTION) >> 64);
    uint64_t passed = 0, given = 0;
    for (uint32_t i = sampler->nodes.start[id]; given < stratum.self; i++) {
        passed += sampler->weights[i];
        if (passed <= given + offset)
            continue;
        uint64_t reached = (passed - offset - 1) / share + 1;
        uint64_t due = reached < shares ? reached * share : stratum.self;
        VEC_PUSH(sampler->picks,
                 (struct stack_pick){due - given, sampler->nodes.members[i], stratum.thread});
        given = due;
    }
}

void stack_sampler_pick(struct stack_sampler *sampler, uint64_t grain)
{
    sampler->picks.count = 0;
    for (uint32_t id = 0; id < sampler->strata.count; id++)
        pick_from(sampler, id, grain);
}

void stack_sampler_free(struct stack_sampler *sampler)
{
    free(sampler->picks.at);
    free(sampler->strata.at);
    groups_free(&sampler->nodes);
    free(sampler->weights);
}
