#include "stacks/transform/pick.h"

#include "names/pattern.h"

bool *stack_pick_frames(const struct stack_tree *tree, const char *pattern)
{
    uint32_t count = frames_count(&tree->frames);
    bool *used = stack_tree_used_frames(tree), *picked = mem_alloc(count, sizeof *picked);
    struct pattern_subject *subjects = mem_alloc(count, sizeof *subjects);
    for (uint32_t id = 0; id < count; id++) {
        if (used[id])
            subjects[id] = (struct pattern_subject){frames_label(&tree->frames, id),
                                                    frames_name(&tree->frames, id).size};
    }
    enum pattern_fit fit = pattern_pick(pattern, subjects, count, picked);
    free(subjects);
    free(used);
    if (fit != PATTERN_NONE)
        return picked;
    free(picked);
    return NULL;
}
