#include "summary/outline.h"

#include <assert.h>

#include "base/table/rank.h"
#include "stacks/walk.h"
#include "summary/landmark.h"

// A node that is heavy enough to be shown.
struct outline_item {
    uint32_t node;
    uint32_t parent;   // an item, or NO_ID
    uint32_t rank;     // among all items, by cost; a caller's is less than its callees'
    uint32_t callees;  // that are shown
    uint32_t level;    // of those
    double prominence; // as a landmark
};

struct outliner {
    const struct stack_tree *tree;
    const uint64_t *totals;
    struct outline_options options;
    VEC(struct outline_item) items; // callers first
    struct rank *by_rank;           // with one more, for the heaviest node that is no item
    VEC(uint32_t) chain;            // items
    VEC(double) prominences;        // of those
    struct outline outline;
};

// Returns the cost of the heaviest node that is no item.
static uint64_t find_items(struct outliner *o)
{
    struct landmarks landmarks = landmarks_make(o->tree, o->totals);
    struct stack_walk walk = stack_walk_begin_ranked(o->tree, o->options.ranks);
    uint32_t inside = NO_ID;
    uint64_t heaviest = 0;
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        if (o->totals[walk.node] < o->options.least) {
            heaviest = MAX(heaviest, o->totals[walk.node]);
        } else if (step == STACK_ENTER) {
            double prominence = landmarks_enter(&landmarks, walk.node);
            VEC_PUSH(o->items, (struct outline_item){walk.node, inside, .prominence = prominence});
            inside = (uint32_t)o->items.count - 1;
        } else {
            assert(inside != NO_ID);
            inside = o->items.at[inside].parent;
            landmarks_leave(&landmarks, walk.node);
        }
    }
    stack_walk_end(&walk);
    landmarks_free(&landmarks);
    return heaviest;
}

static void rank_items(struct outliner *o, uint64_t heaviest_other)
{
    o->by_rank = mem_alloc(o->items.count + 1, sizeof *o->by_rank);
    for (uint32_t i = 0; i < o->items.count; i++)
        o->by_rank[i] = (struct rank){o->totals[o->items.at[i].node], i};
    mem_sort(o->by_rank, o->items.count, sizeof *o->by_rank, rank_compare);
    for (uint32_t rank = 0; rank < o->items.count; rank++)
        o->items.at[o->by_rank[rank].id].rank = rank;
    o->by_rank[o->items.count].weight = heaviest_other;
}

static void add_chain(struct outliner *o, bool shorten)
{
    uint32_t caller = o->items.at[o->chain.at[0]].parent;
    uint32_t level = caller == NO_ID ? 0 : o->items.at[caller].level;
    size_t shown[LANDMARKS_IN_CHAIN], count = o->chain.count;
    shorten = shorten && count > LANDMARKS_IN_CHAIN;
    if (shorten)
        count = landmarks_choose(o->prominences.at, count, shown);
    for (size_t i = 0, next = 0; i < count; i++, level++) {
        size_t place = shorten ? shown[count - 1 - i] : i;
        VEC_PUSH(o->outline.rows, (struct outline_row){o->items.at[o->chain.at[place]].node, level,
                                                       (uint32_t)(place - next)});
        next = place + 1;
    }
    o->items.at[VEC_LAST(o->chain)].level = level;
    o->chain.count = o->prominences.count = 0;
}

// Makes the rows for the `count` heaviest items.
static void lay_out(struct outliner *o, size_t count)
{
    struct outline_item *items = o->items.at;
    for (size_t i = 0; i < o->items.count; i++) {
        items[i].callees = 0;
        if (items[i].rank < count && items[i].parent != NO_ID)
            items[items[i].parent].callees++;
    }
    o->outline.rows.count = 0;
    o->outline.heaviest_left_out = o->by_rank[count].weight;
    uint64_t least = MAX(o->by_rank[count].weight + 1, o->options.least);
    for (uint32_t i = 0; i < o->items.count; i++) {
        if (items[i].rank >= count)
            continue;
        VEC_PUSH(o->chain, i);
        VEC_PUSH(o->prominences, items[i].prominence);
        // Self cost that would earn a callee its row is not to be skipped.
        if (items[i].callees != 1 || stack_tree_self(o->tree, items[i].node) >= least)
            add_chain(o, o->options.room && count > o->options.room);
    }
}

// More items nearly always make more rows, so a search by halves finds a count that fills the room.
static size_t count_that_fits(struct outliner *o)
{
    size_t fitting = o->options.room, too_many = o->items.count;
    while (fitting + 1 < too_many) {
        size_t middle = fitting + (too_many - fitting) / 2;
        lay_out(o, middle);
        if (o->outline.rows.count <= o->options.room)
            fitting = middle;
        else
            too_many = middle;
    }
    return fitting;
}

struct outline outline_make(const struct stack_tree *tree, const uint64_t *totals,
                            struct outline_options options)
{
    struct outliner o = {tree, totals, options};
    rank_items(&o, find_items(&o));
    lay_out(&o, o.items.count);
    if (options.room && !options.keeps_least && o.outline.rows.count > options.room)
        lay_out(&o, count_that_fits(&o));
    free(o.items.at);
    free(o.by_rank);
    free(o.chain.at);
    free(o.prominences.at);
    return o.outline;
}
