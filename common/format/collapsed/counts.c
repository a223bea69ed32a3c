#include "format/collapsed/counts.h"

#include "stacks/label.h"

#define DOUBT "two numbers, as in a differential; treated the first number as part of the name"
#define DIFFERENTIAL "a differential from collapsed-diff --stacks or difffolded.pl"

bool counts_declare(struct counts *counts, struct place place)
{
    if (counts->expected == READ_COUNTS_REFUSE_TWO)
        return diag_error(
            place, "these stacks have two counts, as in " DIFFERENTIAL
                   "; draw them with collapsed2svg, or pass the two original profiles instead");
    if (counts->expected == READ_COUNTS_AUTO && counts->ones)
        return diag_error(place, "cannot mix stacks that have two counts with stacks that have "
                                 "one; process them separately");
    counts->expected = counts->expected == READ_COUNTS_ONE ? READ_COUNTS_ONE : READ_COUNTS_TWO;
    return true;
}

bool counts_see(struct counts *counts, struct collapsed_line line, struct counts_line seen,
                struct place place)
{
    struct span name = line.stack, count = span_chop_while(&name, collapsed_is_in_count);
    const char separator[] = {line.stack.data[line.stack.size], '\0'};
    if (!span_ends(name, separator) || !decimal_parse(count, &seen.first)) {
        if (counts->ones++ == 0)
            counts->first_one = place;
        return false;
    }
    counts->twos++;
    // We write "step 2" as "step_2", but "Python 3.11" as it is before a whole weight.
    counts->not_ours |= span_is_digits(count) || line.weight.exponent < 0;
    if (counts->expected == READ_COUNTS_TWO ||
        (counts->expected == READ_COUNTS_AUTO && !counts->ones))
        VEC_PUSH(counts->lines, seen);
    return true;
}

// The node that a line's stack would have had without its first count.
static uint32_t find_uncounted(struct stack_tree *tree, uint32_t counted)
{
    uint32_t parent = tree->nodes.at[counted].parent;
    struct span label = stack_tree_label(tree, counted);
    span_chop_while(&label, collapsed_is_in_count);
    if (--label.size == 0)
        return stack_tree_descend(tree, parent, NULL, 0);
    return stack_tree_child(tree, parent, frames_add(&tree->frames, label_parse(label)));
}

static bool take_apart(const struct counts *counts, struct stack_tree *tree, struct place place)
{
    struct event seconds = tree->events.at[0];
    tree->events.at[0] = event_copy_empty(&seconds);
    VEC_PUSH(tree->events, event_copy_empty(&seconds));
    tree->is_differential = true;
    struct event *after = &tree->events.at[0], *before = &tree->events.at[1];
    bool ok = true;
    for (size_t i = 0; ok && i < counts->lines.count; i++) {
        struct counts_line line = counts->lines.at[i];
        uint32_t node = find_uncounted(tree, line.node);
        uint64_t *second = event_slot(&seconds, line.node);
        uint64_t factor = event_factor(before, (struct unit){line.nanoseconds});
        ok = event_add(after, node, *second, place) &&
             event_add_decimal(before, node, decimal_multiply(line.first, factor), place);
        *second = 0;
    }
    event_free(&seconds);
    return ok;
}

bool counts_settle(const struct counts *counts, struct stack_tree *tree, struct place place)
{
    enum read_counts expected = counts->expected;
    if (expected == READ_COUNTS_TWO && counts->twos == 0)
        return diag_error(place, "no line has two counts; run again without --counts");
    if (expected == READ_COUNTS_TWO)
        return take_apart(counts, tree, place);
    if (expected == READ_COUNTS_ONE || !counts->not_ours || counts->ones >= counts->twos)
        return true;
    if (counts->ones) {
        diag_warn(counts->first_one, "this line has one count, but most lines end in " DOUBT);
    } else if (expected == READ_COUNTS_AUTO) {
        return take_apart(counts, tree, place);
    } else if (counts->twos == 1) {
        diag_warn(place, "the only stack ends in " DOUBT);
    } else {
        return diag_error(
            place, "every line has two counts, as in " DIFFERENTIAL
                   "; draw it with collapsed2svg, or pass the two original profiles instead; if "
                   "the first number is part of a name, put a tab before the second");
    }
    return true;
}
