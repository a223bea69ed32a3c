#include "format/pprof/negative.h"

#include "stacks/transform/shape.h"

#define COMPARE "to see what decreased, compare two full profiles with collapsed-diff"

// By group, the sum of the event's values. The caller frees the array.
static uint64_t *sum_groups(const struct event *event, const uint32_t *groups, size_t count)
{
    uint64_t *sums = mem_alloc(count, sizeof *sums);
    for (size_t node = 0; node < event->values.count; node++)
        sums[groups[node]] += event->values.at[node];
    return sums;
}

// Takes from each group the lesser of its two sums, and from its nodes in proportion.
static void take_shared(struct event *event, const uint64_t *others, const uint32_t *groups,
                        size_t count)
{
    uint64_t *left = sum_groups(event, groups, count), *due = mem_alloc(count, sizeof *due);
    for (size_t group = 0; group < count; group++)
        due[group] = MIN(left[group], others[group]);
    for (size_t node = 0; node < event->values.count; node++) {
        uint64_t value = event->values.at[node];
        uint32_t group = groups[node];
        uint64_t taken = value ? (uint64_t)((wide_t)value * due[group] / left[group]) : 0;
        left[group] -= value;
        due[group] -= taken;
        event->values.at[node] -= taken;
        event->total -= taken;
    }
    free(left);
    free(due);
}

// Leaves in `rest`, which has the event's unit, what the stacks were too small for. `groups` has
// for each of the `count` nodes a number that it shares with those that can make up for it; or it
// is NULL.
static bool subtract(struct event *event, struct event *rest, const uint32_t *groups, size_t count)
{
    if (!event_match((struct event *[]){event, rest}, (const char *[]){NULL, NULL}))
        return false;
    for (size_t node = 0; node < rest->values.count; node++) {
        uint64_t shared = MIN(event_value(event, node), rest->values.at[node]);
        *event_slot(event, node) -= shared;
        event->total -= shared;
        rest->values.at[node] -= shared;
        rest->total -= shared;
    }
    if (!groups)
        return true;
    uint64_t *rises = sum_groups(event, groups, count), *falls = sum_groups(rest, groups, count);
    take_shared(event, falls, groups, count);
    take_shared(rest, rises, groups, count);
    free(rises);
    free(falls);
    return true;
}

static bool report_left_out(struct stack_tree *tree, const struct event *rest)
{
    struct span name = buf_span(&rest->name);
    if (rest->total == 0)
        return true;
    if (stack_tree_total(tree) == 0)
        return diag_error(NOWHERE,
                          "every stack's %.*s is negative or zero; choose another event with "
                          "--event, or, " COMPARE,
                          SPAN_SHOW(name));
    size_t stacks = 0;
    for (size_t node = 0; node < rest->values.count; node++)
        stacks += rest->values.at[node] > 0;
    struct decimal size = {rest->total, -(int)rest->decimals};
    tree->caveats.has[CAVEAT_INCOMPLETE] = true;
    diag_warn_loss(NOWHERE,
                   (struct loss){"left out # stack(s) with a sum of -#; " COMPARE, stacks,
                                 decimal_approximate(size)},
                   "some values of %.*s are negative, as in a delta profile", SPAN_SHOW(name));
    return true;
}

// `rests` has an event for each of the tree's.
static void drop_further_events(struct stack_tree *tree, const struct event *rests)
{
    size_t kept = 1;
    for (size_t i = 1; i < tree->events.count; i++) {
        struct event *event = &tree->events.at[i];
        if (rests[i].total == 0) {
            tree->events.at[kept++] = *event;
        } else {
            diag_note(
                "left out the event %.*s, which has negative values; use --event to select it",
                SPAN_SHOW(buf_span(&event->name)));
            event_free(event);
        }
    }
    tree->events.count = kept;
}

bool pprof_negatives_subtract(const pprof_negatives *negatives, bool by_label,
                              struct stack_tree *tree)
{
    if (negatives->count == 0)
        return true;
    size_t count = tree->events.count;
    struct event *rests = mem_alloc(count, sizeof *rests);
    for (size_t i = 0; i < count; i++)
        rests[i] = event_copy_empty(&tree->events.at[i]);
    bool ok = true;
    for (size_t i = 0; ok && i < negatives->count; i++) {
        struct pprof_negative value = negatives->at[i];
        struct event *rest = &rests[value.event];
        uint64_t factor = event_factor(rest, (struct unit){value.nanoseconds});
        ok = event_add_decimal(rest, value.node, decimal_multiply(value.size, factor), NOWHERE);
    }
    uint32_t *groups = by_label ? NULL : stack_shape_number_by_function(tree);
    for (size_t i = 0; ok && i < count; i++)
        ok = subtract(&tree->events.at[i], &rests[i], groups, tree->nodes.count);
    free(groups);
    ok = ok && report_left_out(tree, rests);
    if (ok)
        drop_further_events(tree, rests);
    for (size_t i = 0; i < count; i++)
        event_free(&rests[i]);
    free(rests);
    return ok;
}
