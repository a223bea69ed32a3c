#include "view/flame/change.h"

#include <inttypes.h>

#include "summary/difference.h"

// The percentages of the greater cost at which a change counts as stronger.
#define STEPS 2, 10, 33

// Two runs of one program differ in where an allocator refills and which thread frees an object. So
// a path is marked only if it has this share of the greater total.
enum { LEAST_PATH_SHARE = SHARE_PERCENT / 2 };

// A few round costs have a common divisor by chance.
enum { LEAST_STACKS_FOR_INTERVAL = 16 };

// The cost of one sample, if the event comes from a profiler that samples; else 0.
static uint64_t sampling_interval(const struct event *event)
{
    if (!event->unit.nanoseconds && !span_is(event->unit.name, UNIT_SAMPLES))
        return 0;
    uint64_t interval = 0, stacks = 0;
    for (size_t node = 0; node < event->values.count; node++) {
        interval = greatest_common_divisor(event->values.at[node], interval);
        stacks += event->values.at[node] > 0;
    }
    return stacks >= LEAST_STACKS_FOR_INTERVAL ? interval : 0;
}

void flame_measure_noise(struct flame *flame, const struct stack_tree *tree)
{
    const struct caveats *caveats = &tree->caveats;
    const struct event *events = tree->events.at;
    uint64_t interval = MAX(sampling_interval(&events[0]), sampling_interval(&events[1]));
    double sample =
        MAX((double)interval, (double)caveats->grain * (double)power_of_ten(events[0].decimals));
    struct flame_cost total = flame_total(flame, 0);
    bool has_true_paths =
        !caveats->has[CAVEAT_ESTIMATED] && (!caveats->has[CAVEAT_SAMPLED] || caveats->grain);
    flame->noise = (struct flame_noise){
        // Both profiles add to the variance.
        .bound = SAMPLING_DEVIATIONS * SAMPLING_DEVIATIONS * 2 * sample,
        .least_path = has_true_paths ? share_at_least(flame_cost_greater(total), LEAST_PATH_SHARE)
                                     : UINT64_MAX,
        .has_exact_self = !interval && !caveats->moves_self,
    };
}

static bool is_uncertain(const struct flame *flame, struct flame_cost cost)
{
    double change = (double)flame_cost_change(cost);
    return change * change <= flame->noise.bound * (double)flame_cost_greater(cost);
}

enum flame_presence flame_presence(const struct flame *flame, uint32_t name)
{
    struct flame_sums sums = flame->functions[flame->names.list.at[name].function];
    if (!flame->differential || name < FLAME_NAME_FIRST ||
        (sums.inclusive.before && sums.inclusive.after))
        return FLAME_IN_BOTH;
    bool has_self = flame->noise.has_exact_self && flame_cost_greater(sums.self);
    if (!has_self && is_uncertain(flame, sums.inclusive))
        return FLAME_IN_BOTH;
    return sums.inclusive.after ? FLAME_NEW : FLAME_GONE;
}

enum flame_change flame_change(const struct flame *flame, uint32_t index)
{
    struct flame_cost cost = flame_total(flame, index);
    enum flame_presence presence = flame_presence(flame, flame->frames[index].name);
    if (presence != FLAME_IN_BOTH)
        return presence == FLAME_NEW ? FLAME_FUNCTION_NEW : FLAME_FUNCTION_GONE;
    if (is_uncertain(flame, cost))
        return cost.before == cost.after ? FLAME_SAME : FLAME_UNCERTAIN;
    if (!index || (cost.before && cost.after) || flame_cost_greater(cost) < flame->noise.least_path)
        return FLAME_CHANGED;
    return cost.after ? FLAME_PATH_ADDED : FLAME_PATH_REMOVED;
}

const char *flame_change_class(const struct flame *flame, uint32_t index)
{
    static const unsigned steps[] = {STEPS};
    static const char *const more[] = {"more c0", "more c1", "more c2", "more c3"};
    static const char *const less[] = {"less c0", "less c1", "less c2", "less c3"};
    static const char *const others[] = {
        [FLAME_SAME] = "same",        [FLAME_UNCERTAIN] = "same",
        [FLAME_PATH_ADDED] = "added", [FLAME_PATH_REMOVED] = "removed",
        [FLAME_FUNCTION_NEW] = "new", [FLAME_FUNCTION_GONE] = "gone",
    };
    enum flame_change kind = flame_change(flame, index);
    if (kind != FLAME_CHANGED)
        return others[kind];
    struct flame_cost cost = flame_total(flame, index);
    wide_t most = flame_cost_greater(cost), change = flame_cost_change(cost);
    size_t strength = 0;
    while (strength < COUNT_OF(steps) && change * 100 >= most * steps[strength])
        strength++;
    return cost.after > cost.before ? more[strength] : less[strength];
}

void flame_add_change_rules(struct buf *out, const struct flame *flame)
{
    buf_printf(out,
               " data-steps=\"%d %d %d\" data-noise=\"%.0f\" data-least-path=\"%" PRIu64 "\"%s",
               STEPS, flame->noise.bound, flame->noise.least_path,
               flame->noise.has_exact_self ? " data-exact-self=\"\"" : "");
}
