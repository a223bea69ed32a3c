// A call graph says what each call cost, but not which stacks had that cost:
//
//     main   self 5     calls buy for 32, sell for 13
//     buy    self 2     calls tax for 30
//     sell   self 3     calls tax for 10
//     tax    self 40
//
// Each self cost is a portion that climbs to a root. (Expanding down from the roots loses most of
// the cost in a large cycle; climbing cannot lose any.) How it climbs depends on its weight against
// the grain, which is as fine as the budget allows. With a grain of 10:
//
//     tax's 40 is heavy, and splits 30 to 10, as its callers paid         main;buy;tax 30
//     the 10 is about a grain, and walks on whole, a caller at a time     main;sell;tax 10
//     so do sell's 3 and main's 5                                         main;sell 3, main 5
//     buy's 2 is light, and takes the likeliest short path                main;buy 2
//
// Here that is the truth. Had tax two callees, each would be shared 3 to 1 between buy and sell,
// even if only buy ever led to it: that is the guess.
//
// In a large cycle, walks left to chance circle for long or leave early. But the graph says how
// much weight is due to each call and to each function. So the walks come last, in a mixed order,
// and each step goes to the caller that is furthest behind on both counts. On Lean, that steering
// takes the error in inclusive costs from 32% to 8%. It hardly makes stacks truer: their overlap
// with the true ones goes from 28% to 31%, and the pair error from 76% to 77%.
#include "graph/estimate.h"

#include <math.h>

// The figures are for one recording each of the programs in tests/bench/README.md, with one
// constant changed at a time. "Error" is Lean's error in inclusive costs, by `accuracy inclusive`
// in tests/bench: 8.1% as they stand. It is what the walks steer by, so it shows only how well they
// steer. "Overlap" is cc1's with a run of --separate-callers=200, 62.8%. It moved by under half a
// point, with steering off too, except where it is given.
enum {
    // Frames, after which the likeliest path completes a climb. Error: 9.4% at 300, 8.0% at 2400.
    LONGEST_CLIMB = 600,
    // Callers at one step; the others are drawn by cost, which bounds the work for the likes of
    // malloc. Error: 9.2% at 32, and no less than 8.3% above 128.
    MOST_COMPARED = 128,
    // A self cost under this part of the grain does not walk. Error: under 8.6% from 1 to 16.
    LIGHT_IN_GRAIN = 4,
    // A function's deficit counts this much more than a call's. Error: 31% at 0, 9.4% at 1, and
    // about 8% from 3 to 10. At 0 the pair error is 63%, but the order is still mostly false, and
    // inclusive costs are what the file does state.
    FUNCTION_EMPHASIS = 3,
    // What a frame is charged at least, since one with a short name still takes a node of this
    // size.
    LEAST_FRAME_BYTES = 24,
    // A generous name, even for Lean. With LONGEST_CLIMB, it caps the mean size of a stack.
    LONG_FRAME_BYTES = 100,
    // Estimates aim at this part of the budget. The aim is rough, and a miss would have the budget
    // pool what was just worked out.
    AIM_IN_BUDGET = 2,
    // Walks get this part of the budget even if the likeliest paths take all that is aimed at.
    LEAST_AIM_IN_BUDGET = 8,
    // A likeliest path may be longer by this part of a node's share of the budget, or by one short
    // frame, for being e times as likely. Error: 8.0% to 8.4% from 7 to 700, so it is not critical.
    SPARE_IN_SHARE = 70,
    LEAST_SPARE_BYTES = 30,
    // The frames handled are capped at one for this many bytes of the budget, and this many for
    // each node. The aim takes one for every 48 bytes or more, each handled a few times, and a
    // likeliest path is accounted for 64 frames. So only costs that contradict each other come near
    // the cap.
    BYTES_PER_EFFORT = 8,
    EFFORT_PER_NODE = 100,
    // More walkers than this do not fit the processor's cache, so they set out in batches of
    // neighbours. With a million, that halves the time. A batch is too small to upset the steering.
    MOST_MIXED_SINGLY = 1 << 17,
    BATCH_SIZE = 128,
};

// Grains from which a portion splits: where it rounds to two. At 1, portions split without getting
// lighter, and Lean's error is 16% in 81 MB, for 46. At 2, overlap is 62.2%, and at 3, 61.4%.
#define SPLIT_FROM_GRAINS 1.5

// The grain is found to within this factor. The size that it gives is not known that well.
#define GRAIN_PRECISION 1.01

// Multiples of this, less their whole part, fill the unit interval as evenly as can be.
#define GOLDEN_STEP 0.6180339887498949

struct estimate_portion {
    uint64_t weight;
    uint32_t leaf;  // whose self cost it is
    uint32_t node;  // that it has reached, or CALLER_NONE past a root
    uint32_t call;  // by which it did, or NO_ID
    uint32_t depth; // of `node` in the path
    uint32_t trail; // of the last node that it entered
};

// The way that a portion came, kept for its walk.
struct estimate_trail {
    uint32_t node, call;
    uint32_t below; // the trail before it, or NO_ID
};

struct estimator {
    struct callers callers;
    struct climb climb;
    double grain;
    uint64_t most_effort;
    double *draws;                         // by node, the last fraction drawn
    VEC(struct estimate_portion) portions; // still to be advanced, the deepest last
    VEC(struct estimate_portion) walkers;  // set aside for the end
    VEC(struct estimate_trail) trails;
    VEC(struct estimate_trail) retraced;
};

static uint32_t draw_caller(struct estimator *e, uint32_t node, uint32_t first)
{
    double fraction = e->draws[node];
    e->draws[node] = fraction + GOLDEN_STEP - (fraction + GOLDEN_STEP >= 1);
    return callers_at_fraction(&e->callers, node, first, fraction);
}

static void send_up(struct estimator *e, struct estimate_portion portion, uint32_t caller,
                    uint64_t weight)
{
    e->climb.calls[caller].paid += (double)weight;
    portion.weight = weight;
    portion.node = e->callers.all[caller].node;
    portion.call = e->callers.all[caller].call;
    portion.depth++;
    VEC_PUSH(e->portions, portion);
}

// Returns the weight that no caller could take.
static uint64_t split(struct estimator *e, struct estimate_portion portion)
{
    const struct callee *callee = &e->callers.of[portion.node];
    const struct caller *all = e->callers.all;
    double cost_left = callee->incoming;
    for (uint32_t i = callee->first; i < MIN(callee->end, callee->first + MOST_COMPARED); i++)
        cost_left -= climb_allows(&e->climb, all[i].node) ? 0 : all[i].cost;

    uint64_t left = portion.weight;
    uint32_t next = callee->first;
    for (; next < callee->end && left; next++) {
        if (!climb_allows(&e->climb, all[next].node))
            continue;
        double part = all[next].cost < cost_left ? all[next].cost / cost_left : 1;
        double share = (double)left * part + 0.5;
        if (share < e->grain)
            break;
        uint64_t weight = share < (double)left ? (uint64_t)share : left;
        send_up(e, portion, next, weight);
        left -= weight;
        cost_left -= all[next].cost;
    }
    if (next == callee->end || left == 0)
        return left;
    // Callers whose share is under a grain get whole grains by lot; very many, at even steps.
    uint64_t all_lots = (uint64_t)MAX((double)left / e->grain + 0.5, 1);
    for (uint64_t lots = all_lots; lots; lots--) {
        double step = ((double)lots - 0.5) / (double)all_lots;
        uint32_t drawn = all_lots > MOST_MIXED_SINGLY
                             ? callers_at_fraction(&e->callers, portion.node, next, step)
                             : draw_caller(e, portion.node, next);
        send_up(e, portion, climb_allows(&e->climb, all[drawn].node) ? drawn : next, left / lots);
        left -= left / lots;
    }
    return 0;
}

static bool may_climb(const struct estimator *e, struct estimate_portion portion)
{
    bool light = portion.depth == 0 && (double)portion.weight * (double)LIGHT_IN_GRAIN < e->grain;
    return !light && portion.depth < LONGEST_CLIMB &&
           e->callers.of[portion.node].likeliest != NO_ID;
}

static bool give_up(struct estimator *e, struct estimate_portion portion)
{
    climb_back_to(&e->climb, 0);
    climb_enter(&e->climb, portion.leaf, NO_ID, 0);
    return climb_emit_likeliest(&e->climb, portion.weight);
}

// Emits the portion, splits it, or sets it aside to walk.
static bool advance(struct estimator *e, struct estimate_portion portion)
{
    if (e->climb.effort > e->most_effort)
        return give_up(e, portion);
    climb_back_to(&e->climb, portion.depth);
    if (portion.node == CALLER_NONE)
        return climb_emit(&e->climb, portion.weight);
    climb_enter(&e->climb, portion.node, portion.call, portion.weight);
    if (may_climb(e, portion)) {
        VEC_PUSH(e->trails, (struct estimate_trail){portion.node, portion.call, portion.trail});
        portion.trail = (uint32_t)e->trails.count - 1;
        if ((double)portion.weight < SPLIT_FROM_GRAINS * e->grain) {
            VEC_PUSH(e->walkers, portion);
            return true;
        }
        portion.weight = split(e, portion);
    }
    return portion.weight == 0 || climb_emit_likeliest(&e->climb, portion.weight);
}

// `progress` is the part of all walking weight that has set out.
static double deficit(struct account account, double progress)
{
    return account.due * progress - account.paid;
}

static uint32_t choose_caller(struct estimator *e, uint32_t node, double weight, double progress)
{
    const struct climb *climb = &e->climb;
    uint32_t best = e->callers.of[node].first, end = e->callers.of[node].end;
    if (end - best > MOST_COMPARED) {
        end = best + MOST_COMPARED;
        uint32_t drawn = draw_caller(e, node, best);
        if (drawn >= end && climb_allows(climb, e->callers.all[drawn].node))
            return drawn;
    }
    double most = -INFINITY;
    for (uint32_t i = best; i < end; i++) {
        uint32_t caller = e->callers.all[i].node;
        double claim = deficit(climb->calls[i], progress);
        const struct climb_function *function =
            caller == CALLER_NONE ? NULL : climb_function_of(climb, caller);
        // Paying a function that is owed less than half the weight leaves it further off than
        // before. A caller that cannot be next is not barred, since that leads many walks into dead
        // ends: Lean's error would be 13.5%.
        if (function && !function->frames_held)
            claim +=
                (double)FUNCTION_EMPHASIS * (deficit(function->account, progress) - weight / 2);
        else if (!climb_allows(climb, caller))
            claim -= weight;
        if (claim > most) {
            most = claim;
            best = i;
        }
    }
    return best;
}

static bool walk(struct estimator *e, struct estimate_portion portion, double progress)
{
    struct climb *climb = &e->climb;
    if (climb->effort > e->most_effort)
        return give_up(e, portion);
    climb_back_to(climb, 0);
    for (uint32_t trail = portion.trail; trail != NO_ID; trail = e->trails.at[trail].below)
        VEC_PUSH(e->retraced, e->trails.at[trail]);
    for (; e->retraced.count; e->retraced.count--)
        climb_enter(climb, VEC_LAST(e->retraced).node, VEC_LAST(e->retraced).call, 0);

    for (; may_climb(e, portion); portion.depth++) {
        uint32_t caller = choose_caller(e, portion.node, (double)portion.weight, progress);
        climb->calls[caller].paid += (double)portion.weight;
        if ((portion.node = e->callers.all[caller].node) == CALLER_NONE)
            return climb_emit(climb, portion.weight);
        climb_enter(climb, portion.node, e->callers.all[caller].call, portion.weight);
    }
    return climb_emit_likeliest(climb, portion.weight);
}

// A stride that visits each of `count` places once, and spreads neighbours far apart.
static size_t mixing_stride(size_t count)
{
    size_t stride = (size_t)((double)count * GOLDEN_STEP) + 1;
    while (count > 0 && greatest_common_divisor(stride, count) != 1)
        stride++;
    return stride;
}

static void carry_forward(struct account *account)
{
    *account = (struct account){account->due - account->paid, 0};
}

static bool walk_all(struct estimator *e)
{
    for (size_t i = 0; i < e->callers.count; i++)
        carry_forward(&e->climb.calls[i]);
    for (size_t i = 0; i < e->climb.graph->functions.count; i++)
        carry_forward(&e->climb.functions[i].account);
    size_t count = e->walkers.count, batch = count > MOST_MIXED_SINGLY ? BATCH_SIZE : 1;
    size_t batches = (count + batch - 1) / batch, stride = mixing_stride(batches);
    double weight = 0, set_out = 0;
    for (size_t i = 0; i < count; i++)
        weight += (double)e->walkers.at[i].weight;
    for (size_t turn = 0; turn < batches; turn++) {
        size_t first = turn * stride % batches * batch;
        for (size_t i = first; i < MIN(first + batch, count); i++) {
            set_out += (double)e->walkers.at[i].weight;
            if (!walk(e, e->walkers.at[i], set_out / weight))
                return false;
        }
    }
    return true;
}

// At most how many portions the self costs come to.
static double count_portions(const struct call_graph *graph, double grain)
{
    double count = 0;
    for (size_t node = 0; node < graph->nodes.count; node++) {
        double grains = (double)graph->nodes.at[node].self / grain;
        count += grains * (double)LIGHT_IN_GRAIN < 1 ? 0 : MAX(grains, 1);
    }
    return count;
}

// The finest grain whose portions, each a stack of the mean size, meet the aim.
static double choose_grain(const struct call_graph *graph, const struct callers *callers,
                           const uint32_t *bytes, double budget)
{
    double total = (double)graph->total, mean_stack = 0, likeliest_paths = 0;
    for (size_t node = 0; node < graph->nodes.count; node++) {
        mean_stack += bytes[node] * callers->of[node].incoming / total;
        likeliest_paths += graph->nodes.at[node].self ? callers->of[node].likeliest_bytes : 0;
    }
    // Deep recursion inflates the mean, but no climb gets longer than this.
    mean_stack = MIN(mean_stack, (double)(LONG_FRAME_BYTES * LONGEST_CLIMB));
    double aim = budget / (double)AIM_IN_BUDGET, least_aim = budget / (double)LEAST_AIM_IN_BUDGET;
    double affordable = MAX(aim - likeliest_paths, least_aim) / mean_stack;
    double too_fine = 1, grain = total * (double)LIGHT_IN_GRAIN;
    while (grain > too_fine * GRAIN_PRECISION) {
        double middle = sqrt(too_fine * grain);
        if (count_portions(graph, middle) > affordable)
            too_fine = middle;
        else
            grain = middle;
    }
    // Functions of one cost all turn from light to walking at the same grain, however many they
    // are.
    return count_portions(graph, too_fine) > (double)AIM_IN_BUDGET * affordable ? grain : too_fine;
}

static uint32_t frame_size(const struct stack_target *target, uint32_t frame)
{
    const struct frames *frames = &target->tree->frames;
    size_t size = frames_label(frames, frame).size + 1;
    size += intern_get(&frames->functions.strings, frames->list.at[frame].file).size;
    return (uint32_t)MAX(size, LEAST_FRAME_BYTES);
}

// By node, what its frame is charged. The caller frees the array.
static uint32_t *frame_sizes(const struct call_graph *graph, const struct stack_target *target)
{
    uint32_t *bytes = mem_alloc(graph->nodes.count, sizeof *bytes);
    for (size_t node = 0; node < graph->nodes.count; node++)
        bytes[node] = frame_size(target, target->frames[node]);
    for (size_t call = 0; target->positions && call < graph->calls.count; call++)
        bytes[graph->calls.at[call].caller] =
            frame_size(target, target->positions->call_frames[call]);
    return bytes;
}

// Whether each node has one way to it, so that nothing is left to guess.
static bool is_tree(const struct call_graph *graph, const struct callers *callers)
{
    for (size_t i = 0; i < graph->calls.count; i++)
        if (graph->calls.at[i].caller == graph->calls.at[i].callee)
            return false;
    for (size_t node = 0; node < graph->nodes.count; node++) {
        struct callee callee = callers->of[node];
        if (callee.end - callee.first > 1 ||
            (callee.first < callee.end && callee.likeliest == NO_ID))
            return false;
    }
    return true;
}

bool estimate_stacks(const struct call_graph *graph, const struct stack_target *target,
                     uint64_t budget, struct guesswork *guesswork)
{
    if (graph->total == 0)
        return true;
    uint32_t *bytes = frame_sizes(graph, target);
    // Most functions are light and take the likeliest path, which so makes half of a large output.
    // The more they are, the more that path favours being short.
    double spare_bytes = MAX((double)budget / (double)graph->nodes.count / (double)SPARE_IN_SHARE,
                             (double)LEAST_SPARE_BYTES);
    struct estimator e = {.callers = callers_find(graph, bytes, spare_bytes, target->positions)};
    e.climb = climb_make(graph, &e.callers, target);
    e.grain = choose_grain(graph, &e.callers, bytes, (double)budget);
    e.climb.grain = (uint64_t)MIN(e.grain, (double)INT64_MAX);
    e.most_effort = budget / BYTES_PER_EFFORT + EFFORT_PER_NODE * graph->nodes.count;
    e.draws = mem_alloc(graph->nodes.count, sizeof *e.draws);

    bool ok = true;
    for (uint32_t node = 0; ok && node < graph->nodes.count; node++) {
        if (graph->nodes.at[node].self)
            VEC_PUSH(e.portions, (struct estimate_portion){graph->nodes.at[node].self, node, node,
                                                           NO_ID, 0, NO_ID});
        while (ok && e.portions.count)
            ok = advance(&e, e.portions.at[--e.portions.count]);
    }
    ok = ok && walk_all(&e);
    guesswork->in_cycles += e.climb.cost_in_cycles;
    guesswork->any |= !is_tree(graph, &e.callers);
    guesswork->in_doubt += callers_doubt(&e.callers, graph);

    free(e.portions.at);
    free(e.walkers.at);
    free(e.trails.at);
    free(e.retraced.at);
    free(e.draws);
    climb_free(&e.climb);
    callers_free(&e.callers);
    free(bytes);
    return ok;
}
