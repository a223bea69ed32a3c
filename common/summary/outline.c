#include "summary/outline.h"

#include <assert.h>

#include "stacks/walk.h"

// Both ends, and two more.
enum { CHAIN_ROWS = 4 };

// Of the landmarks with this part of the best one's prominence, the innermost are shown: the outer
// ones are the way in. In Lean checking proofs by omega, decide and simp, several come near the
// best, and the last of them is the tactic.
#define NEARLY_BEST 0.85

// A node that is heavy enough to be shown.
struct outline_item {
    uint32_t node;
    uint32_t parent;   // an item, or NO_ID
    uint32_t rank;     // among all items, by cost; a caller's is less than its callees'
    uint32_t callees;  // that are shown
    uint32_t level;    // of those
    double prominence; // as a landmark
};

struct outline_weight {
    uint64_t total;
    uint32_t item;
};

struct outliner {
    const struct stack_tree *tree;
    const uint64_t *totals;
    struct outline_options options;
    VEC(struct outline_item) items; // callers first
    struct outline_weight *by_rank; // with one more, for the heaviest node that is no item
    VEC(uint32_t) chain;            // items
    struct outline outline;
};

// A lambda or a specialization is named after a function, and so is not news beneath it.
struct outline_words {
    struct intern words;
    uint32_t *of_frame; // the first of its label
    uint32_t *on_path;  // by word, how often
    double *through;    // by frame, the cost of all its nodes
};

static struct outline_words words_make(const struct stack_tree *tree, const uint64_t *totals)
{
    uint32_t count = frames_count(&tree->frames);
    struct outline_words w = {.of_frame = mem_alloc(count, sizeof(uint32_t)),
                              .on_path = mem_alloc(count, sizeof(uint32_t)),
                              .through = mem_alloc(count, sizeof(double))};
    for (uint32_t frame = 0; frame < count; frame++) {
        struct span label = frames_label(&tree->frames, frame);
        w.of_frame[frame] = intern_add(&w.words, span_split(&label, ' '));
    }
    for (size_t node = 1; node < tree->nodes.count; node++)
        w.through[tree->nodes.at[node].frame] += (double)totals[node];
    return w;
}

// From 0 to 1: how much of all that passes through its frame does so at this node.
static double exclusiveness(const struct outliner *o, const struct outline_words *w, uint32_t node)
{
    return node == STACK_ROOT ? 1
                              : (double)o->totals[node] / w->through[o->tree->nodes.at[node].frame];
}

static double prominence_of(const struct outliner *o, const struct outline_words *w, uint32_t node)
{
    uint32_t word = w->of_frame[o->tree->nodes.at[node].frame];
    if (w->on_path[word] || frame_is_address(intern_get(&w->words, word)))
        return -1;
    return exclusiveness(o, w, node) - exclusiveness(o, w, o->tree->nodes.at[node].parent);
}

// Returns the cost of the heaviest node that is no item.
static uint64_t find_items(struct outliner *o)
{
    struct outline_words w = words_make(o->tree, o->totals);
    struct stack_walk walk = stack_walk_begin_ranked(o->tree, o->options.ranks);
    uint32_t inside = NO_ID;
    uint64_t heaviest = 0;
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        uint32_t *on_path = &w.on_path[w.of_frame[o->tree->nodes.at[walk.node].frame]];
        if (o->totals[walk.node] < o->options.least) {
            heaviest = MAX(heaviest, o->totals[walk.node]);
        } else if (step == STACK_ENTER) {
            VEC_PUSH(o->items,
                     (struct outline_item){walk.node, inside,
                                           .prominence = prominence_of(o, &w, walk.node)});
            inside = (uint32_t)o->items.count - 1;
            ++*on_path;
        } else {
            assert(inside != NO_ID);
            inside = o->items.at[inside].parent;
            --*on_path;
        }
    }
    stack_walk_end(&walk);
    intern_free(&w.words);
    free(w.of_frame);
    free(w.on_path);
    free(w.through);
    return heaviest;
}

static int compare_weights(const void *left, const void *right)
{
    const struct outline_weight *a = left, *b = right;
    return a->total != b->total ? compare_numbers(b->total, a->total)
                                : compare_numbers(a->item, b->item);
}

static void rank_items(struct outliner *o, uint64_t heaviest_other)
{
    o->by_rank = mem_alloc(o->items.count + 1, sizeof *o->by_rank);
    for (uint32_t i = 0; i < o->items.count; i++)
        o->by_rank[i] = (struct outline_weight){o->totals[o->items.at[i].node], i};
    mem_sort(o->by_rank, o->items.count, sizeof *o->by_rank, compare_weights);
    for (uint32_t rank = 0; rank < o->items.count; rank++)
        o->items.at[o->by_rank[rank].item].rank = rank;
    o->by_rank[o->items.count].total = heaviest_other;
}

// Sets `shown` to places in the chain, innermost first, and returns how many they are.
static size_t choose_in_chain(const struct outliner *o, size_t shown[CHAIN_ROWS])
{
    size_t last = o->chain.count - 1, count = 0;
    double best = 0;
    for (size_t place = 1; place < last; place++)
        best = MAX(best, o->items.at[o->chain.at[place]].prominence);
    shown[count++] = last;
    for (size_t place = last - 1; place > 0 && count < CHAIN_ROWS - 1; place--)
        if (o->items.at[o->chain.at[place]].prominence >= NEARLY_BEST * best)
            shown[count++] = place;
    shown[count++] = 0;
    return count;
}

static void add_chain(struct outliner *o, bool shorten)
{
    uint32_t caller = o->items.at[o->chain.at[0]].parent;
    uint32_t level = caller == NO_ID ? 0 : o->items.at[caller].level;
    size_t shown[CHAIN_ROWS], count = o->chain.count;
    shorten = shorten && count > CHAIN_ROWS;
    if (shorten)
        count = choose_in_chain(o, shown);
    for (size_t i = 0, next = 0; i < count; i++) {
        size_t place = shorten ? shown[count - 1 - i] : i;
        VEC_PUSH(o->outline.rows, (struct outline_row){o->items.at[o->chain.at[place]].node,
                                                       level++, (uint32_t)(place - next)});
        next = place + 1;
    }
    o->items.at[VEC_LAST(o->chain)].level = level;
    o->chain.count = 0;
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
    o->outline.heaviest_left_out = o->by_rank[count].total;
    uint64_t least = MAX(o->by_rank[count].total + 1, o->options.least);
    for (uint32_t i = 0; i < o->items.count; i++) {
        if (items[i].rank >= count)
            continue;
        VEC_PUSH(o->chain, i);
        // Self cost that would earn a callee its row is not to be skipped.
        if (items[i].callees != 1 || o->tree->nodes.at[items[i].node].self >= least)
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
    return o.outline;
}
