// What a flame graph shows: the frames in the order in which they are drawn. Each comes before its
// callees, and the widest callee first.
//
//     main;buy 2           index   0     1      2     3
//     main;tax 30          name    all   main   tax   buy
//                          width   32    32     30    2
//                          end     4     4      3     4
//
// In a differential each stack is as wide as the greater of its two costs, so that what has come
// and what has gone both have room.
#ifndef VIEW_FLAME_FLAME_H
#define VIEW_FLAME_FLAME_H

#include "view/flame/name.h"

// A plain profile has only `after`.
struct flame_cost {
    uint64_t before, after;
};

struct flame_sums {
    struct flame_cost self, inclusive;
};

// What may differ between two profiles of the same work; see change.h.
struct flame_noise {
    double bound; // a change is uncertain up to the square root of this times the greater cost
    uint64_t least_path; // a path that is on one side only is marked from this cost on
    bool has_exact_self;
};

struct flame_frame {
    uint64_t width;
    uint32_t name;       // in `names`
    uint32_t end;        // the index after its last descendant
    float prominence;    // as a landmark
    unsigned depth : 31; // 0 for the first frame, which stands for all
    bool folded : 1;     // see fold.h
};

struct flame {
    struct flame_frame *frames;
    struct flame_cost *totals; // of those, in a differential
    uint32_t count;
    struct flame_names names;
    struct flame_sums *functions; // by the name of a function; see costs.h
    struct flame_sums *lines;
    uint32_t *line_of_name; // an index in those, or NO_ID
    bool differential;
    bool approximate_self, approximate_inclusive;
    struct flame_noise noise;
    struct unit_scale scale;
    struct span unit; // what follows a count; empty for times and bytes
    struct buf notes; // lines that say what the costs count, and their caveats
};

void flame_free(struct flame *flame);

// Whether a frame has at least 0.5% of the width or of the cost, and so must always be drawn. Its
// caller then has too.
bool flame_is_major(const struct flame *flame, uint32_t index);

// The cost of a frame with all that it calls.
static inline struct flame_cost flame_total(const struct flame *flame, uint32_t index)
{
    return flame->totals ? flame->totals[index]
                         : (struct flame_cost){0, flame->frames[index].width};
}

static inline uint64_t flame_cost_greater(struct flame_cost cost)
{
    return MAX(cost.before, cost.after);
}

// In either direction.
static inline uint64_t flame_cost_change(struct flame_cost cost)
{
    return flame_cost_greater(cost) - MIN(cost.before, cost.after);
}

// The sum is of parts of one profile, and so cannot wrap.
static inline void flame_cost_add(struct flame_cost *sum, struct flame_cost more)
{
    sum->before += more.before;
    sum->after += more.after;
}

static inline void flame_cost_subtract(struct flame_cost *sum, struct flame_cost less)
{
    sum->before -= less.before;
    sum->after -= less.after;
}

#endif
