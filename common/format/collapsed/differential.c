#include "format/collapsed/differential.h"

#include "base/idmap.h"

// Enough for numbers that belong to names to show it, if they ever will.
enum { MOST_LEAVES = 4096 };

#define DOUBT "two numbers, as in a differential; took the first for part of a name"

void differential_see(struct differential *seen, struct collapsed_line line, uint32_t node)
{
    struct span name = line.stack, count = span_chop_while(&name, collapsed_is_in_count);
    const char separator[] = {line.stack.data[line.stack.size], '\0'};
    struct decimal number;
    seen->ruled_out = !span_ends(name, separator) || !decimal_parse(count, &number);
    // We write "step 2" as "step_2", but "Python 3.11" as it is before a whole weight.
    seen->not_ours |= span_is_digits(count) || line.weight.exponent < 0;
    if (seen->leaves.count < MOST_LEAVES)
        VEC_PUSH(seen->leaves, node);
}

// The leaves whose number seems part of a name: they call others under that same name, or their
// stack has come before but for the number.
static size_t count_numbered(const struct differential *seen, const struct stack_tree *tree)
{
    bool *calls = mem_alloc(frames_count(&tree->frames), sizeof *calls);
    for (size_t i = 0; i < seen->leaves.count; i++)
        for (uint32_t node = tree->nodes.at[seen->leaves.at[i]].parent; node != STACK_ROOT;
             node = tree->nodes.at[node].parent)
            calls[tree->nodes.at[node].frame] = true;

    struct intern names = {0};
    struct idmap stacks = {0};
    size_t numbered = 0;
    for (uint32_t i = 0; i < seen->leaves.count; i++) {
        struct stack_node leaf = tree->nodes.at[seen->leaves.at[i]];
        struct span name = frames_label(&tree->frames, leaf.frame);
        span_chop_while(&name, collapsed_is_in_count);
        struct idmap_key stack = {leaf.parent, intern_add(&names, name)};
        numbered += idmap_add(&stacks, stack, i) != i || calls[leaf.frame];
    }
    idmap_free(&stacks);
    intern_free(&names);
    free(calls);
    return numbered;
}

bool differential_check(const struct differential *seen, const struct stack_tree *tree,
                        struct place place)
{
    if (seen->ruled_out || !seen->not_ours)
        return true;
    // A few numbered leaves come by chance, as when a demangler has given two symbols one name.
    if (count_numbered(seen, tree) > seen->leaves.count / 10)
        diag_note("%s: every line ends in " DOUBT, place.file);
    else if (seen->leaves.count == 1)
        diag_warn(place, "the only stack ends in " DOUBT);
    else
        return diag_error(place, "every line has two counts, as in a differential from "
                                 "collapsed-diff --stacks or difffolded.pl; "
                                 "give the two profiles apart, or, if the first "
                                 "number is part of a name, put a tab before the second");
    return true;
}

void differential_free(struct differential *seen)
{
    free(seen->leaves.at);
}
