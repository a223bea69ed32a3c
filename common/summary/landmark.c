#include "summary/landmark.h"

#include "names/syntax.h"

// Of the landmarks with this part of the best one's prominence, the innermost are shown: the outer
// ones are the way in. In Lean checking proofs by omega, decide and simp, several come near the
// best, and the last of them is the tactic.
#define NEARLY_BEST 0.85

struct landmarks landmarks_make(const struct stack_tree *tree, const uint64_t *totals)
{
    const struct intern *strings = &tree->frames.functions.strings;
    uint32_t count = frames_count(&tree->frames), known = intern_count(strings);
    struct landmarks l = {tree, totals, .word_of = mem_alloc(count, sizeof(uint32_t)),
                          .on_path = mem_alloc((size_t)known + count, sizeof(uint32_t)),
                          .through = mem_alloc(count, sizeof(double))};
    struct intern others = {0};
    for (uint32_t frame = 0; frame < count; frame++) {
        struct span label = frames_label(&tree->frames, frame), word = span_split(&label, ' ');
        // Most words are labels, and have an id already.
        uint32_t id = label.size ? intern_find(strings, word) : tree->frames.list.at[frame].label;
        l.word_of[frame] = id == NO_ID ? known + intern_add(&others, word) : id;
        // An address tells nothing, as if it had been seen before.
        l.on_path[l.word_of[frame]] = name_is_address(word);
    }
    intern_free(&others);
    for (size_t node = 1; node < tree->nodes.count; node++)
        l.through[tree->nodes.at[node].frame] += (double)totals[node];
    return l;
}

// From 0 to 1: how much of all that passes through its frame does so at this node.
static double exclusiveness(const struct landmarks *l, uint32_t node)
{
    if (node == STACK_ROOT)
        return 1;
    return (double)l->totals[node] / l->through[l->tree->nodes.at[node].frame];
}

double landmarks_enter(struct landmarks *landmarks, uint32_t node)
{
    const struct stack_node *entered = &landmarks->tree->nodes.at[node];
    uint32_t word = landmarks->word_of[entered->frame];
    // A lambda or a specialization is named after a function, and so is not news beneath it.
    if (landmarks->on_path[word]++)
        return -1;
    return exclusiveness(landmarks, node) - exclusiveness(landmarks, entered->parent);
}

void landmarks_leave(struct landmarks *landmarks, uint32_t node)
{
    landmarks->on_path[landmarks->word_of[landmarks->tree->nodes.at[node].frame]]--;
}

void landmarks_free(struct landmarks *landmarks)
{
    free(landmarks->word_of);
    free(landmarks->on_path);
    free(landmarks->through);
}

size_t landmarks_choose(const double *chain, size_t length, size_t shown[LANDMARKS_IN_CHAIN])
{
    size_t last = length - 1, count = 0;
    double best = 0;
    for (size_t place = 1; place < last; place++)
        best = MAX(best, chain[place]);
    shown[count++] = last;
    for (size_t place = last - 1; place > 0 && count < LANDMARKS_IN_CHAIN - 1; place--)
        if (chain[place] >= NEARLY_BEST * best)
            shown[count++] = place;
    shown[count++] = 0;
    return count;
}
