#include "format/collapsed/differential.h"

#include "base/table/idmap.h"
#include "stacks/weight.h"

// Enough for numbers that belong to names to show it, if they ever will.
enum { MOST_LEAVES = 4096 };
// With this many lines of two counts for each that has one, the few are taken for damage.
enum { OVERWHELMING = 16 };

#define DOUBT "two numbers, as in a differential; took the first for part of a name"
#define SETTLE "; --counts settles it"

bool differential_see(struct differential *seen, struct collapsed_line line, uint32_t node,
                      uint64_t nanoseconds, struct place place)
{
    struct span name = line.stack, count = span_chop_while(&name, collapsed_is_in_count);
    const char separator[] = {line.stack.data[line.stack.size], '\0'};
    struct decimal first;
    if (!span_ends(name, separator) || !decimal_parse(count, &first)) {
        if (seen->others++ == 0)
            seen->first_other = place;
        return false;
    }
    // We write "step 2" as "step_2", but "Python 3.11" as it is before a whole weight.
    seen->not_ours |= span_is_digits(count) || line.weight.exponent < 0;
    if (seen->counts != COLLAPSED_REFUSE_TWO || seen->lines.count < MOST_LEAVES)
        VEC_PUSH(seen->lines, (struct differential_line){first, nanoseconds, node});
    return true;
}

// A leaf's label less the first count and the blank before it.
static struct span without_count(struct span label)
{
    span_chop_while(&label, collapsed_is_in_count);
    return span_head(label, label.size - 1);
}

// The leaves whose number seems part of a name: they call others under that same name, or their
// stack has come before but for the number.
static size_t count_numbered(const struct differential *seen, const struct stack_tree *tree,
                             size_t leaves)
{
    bool *calls = mem_alloc(frames_count(&tree->frames), sizeof *calls);
    for (size_t i = 0; i < leaves; i++)
        for (uint32_t node = tree->nodes.at[seen->lines.at[i].node].parent; node != STACK_ROOT;
             node = tree->nodes.at[node].parent)
            calls[tree->nodes.at[node].frame] = true;

    struct intern names = {0};
    struct idmap stacks = {0};
    size_t numbered = 0;
    for (uint32_t i = 0; i < leaves; i++) {
        struct stack_node leaf = tree->nodes.at[seen->lines.at[i].node];
        struct span name = without_count(frames_label(&tree->frames, leaf.frame));
        struct idmap_key stack = {leaf.parent, intern_add(&names, name)};
        numbered += idmap_add(&stacks, stack, i) != i || calls[leaf.frame];
    }
    idmap_free(&stacks);
    intern_free(&names);
    free(calls);
    return numbered;
}

// Most lines have two counts, but not all.
static bool doubt_the_others(const struct differential *seen)
{
    if (seen->lines.count / OVERWHELMING >= seen->others)
        return diag_error(seen->first_other,
                          "this line has one count, and nearly all others two, as in a damaged "
                          "differential; mend it, or give --counts");
    diag_warn(seen->first_other, "this line has one count, but most end in " DOUBT SETTLE);
    return true;
}

static bool refuse(const struct differential *seen, struct place place)
{
    if (seen->lines.count > 1)
        return diag_error(place, "every line has two counts, as in a differential from "
                                 "collapsed-diff --stacks or difffolded.pl, which collapsed2svg "
                                 "draws; give the two profiles apart, or, if the first "
                                 "number is part of a name, put a tab before the second");
    diag_warn(place, "the only stack ends in " DOUBT);
    return true;
}

bool differential_judge(const struct differential *seen, const struct stack_tree *tree,
                        struct place place, bool *found)
{
    *found = seen->counts == COLLAPSED_TWO;
    if (*found && seen->lines.count == 0)
        return diag_error(place, "no line has two counts; leave out --counts");
    if (*found || !differential_is_open(seen) || !seen->not_ours ||
        seen->others >= seen->lines.count)
        return true;
    // A few numbered leaves come by chance, as when a demangler has given two symbols one name.
    size_t leaves = MIN(seen->lines.count, MOST_LEAVES);
    if (count_numbered(seen, tree, leaves) > leaves / 10) {
        if (!seen->others)
            diag_note("%s: every line ends in " DOUBT "%s", place.file,
                      seen->counts == COLLAPSED_GUESS ? SETTLE : "");
        return true;
    }
    if (seen->others)
        return doubt_the_others(seen);
    if (seen->counts == COLLAPSED_REFUSE_TWO)
        return refuse(seen, place);
    if (seen->lines.count == 1)
        diag_note("%s: took the only stack for a differential, as it ends in two numbers" SETTLE,
                  place.file);
    *found = true;
    return true;
}

// The node that a line's stack would have had without its first count.
static uint32_t find_uncounted(struct stack_tree *tree, uint32_t counted)
{
    uint32_t parent = tree->nodes.at[counted].parent;
    struct span label = without_count(stack_tree_label(tree, counted));
    if (label.size == 0 && parent != STACK_ROOT)
        return parent;
    return stack_tree_child(tree, parent,
                            frames_add(&tree->frames, label.size ? label : span_of(FRAME_UNKNOWN)));
}

bool differential_take_apart(const struct differential *seen, struct stack_tree *tree,
                             struct place place)
{
    // All weights are lifted before any is set down: "step 2 5 6" goes to where "step 2 7" was.
    uint64_t *seconds = mem_alloc(seen->lines.count, sizeof *seconds);
    for (size_t i = 0; i < seen->lines.count; i++) {
        seconds[i] = tree->nodes.at[seen->lines.at[i].node].self;
        tree->nodes.at[seen->lines.at[i].node].self = 0;
    }
    uint32_t *nodes = mem_alloc(seen->lines.count, sizeof *nodes);
    for (size_t i = 0; i < seen->lines.count; i++) {
        nodes[i] = find_uncounted(tree, seen->lines.at[i].node);
        tree->nodes.at[nodes[i]].self += seconds[i];
    }
    uint32_t before = frames_add(&tree->frames, span_of(FRAME_BEFORE));
    bool ok = true;
    for (size_t i = 0; ok && i < seen->lines.count; i++) {
        struct differential_line line = seen->lines.at[i];
        if (line.nanoseconds)
            line.first = decimal_multiply(line.first, line.nanoseconds / tree->unit.nanoseconds);
        ok = stack_weight_add(tree, stack_tree_child(tree, nodes[i], before), line.first, place);
    }
    free(nodes);
    free(seconds);
    return ok;
}

void differential_free(struct differential *seen)
{
    free(seen->lines.at);
}
