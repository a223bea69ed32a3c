#include "format/v8/stacks.h"

#include <inttypes.h>

#include "format/v8/function.h"

// V8 keeps the innermost 128 frames of an allocation, and 255 of a sample, and gives no sign of a
// cut. A sample's depth then varies, as built-in functions are dropped and inlined ones are added.
enum { HEAP_DEPTH = 128, LEAST_CUT_DEPTH = 100, MOST_CUT_DEPTH = 1000 };

struct v8_place {
    uint32_t depth;      // 0 for (root)
    uint32_t outermost;  // the node at depth 1 above it, or itself
    uint32_t shallowest; // for one at depth 1, the least depth of a cost under it, or 0
};

struct v8_stacker {
    const struct v8_document *document;
    VEC(uint32_t) order; // callers first
    struct v8_place *places;
    uint32_t *frames;
    struct idmap called; // the frames that have a caller somewhere
};

static bool is_special(const struct v8_document *document, uint32_t index, const char *name)
{
    struct v8_function function = document->nodes.at[index].function;
    return !function.url && span_is(intern_get(&document->strings, function.name), name);
}

static bool order_nodes(struct v8_stacker *s, struct place place)
{
    const struct v8_node *nodes = s->document->nodes.at;
    size_t count = s->document->nodes.count, roots = 0;
    uint32_t *met_from = mem_alloc_ids(count), circle = NO_ID;
    VEC(uint32_t) path = {0};
    for (uint32_t i = 0; i < count && circle == NO_ID; i++) {
        uint32_t at = i;
        for (; at != NO_ID && met_from[at] == NO_ID; at = nodes[at].parent) {
            met_from[at] = i;
            VEC_PUSH(path, at);
        }
        roots += at == NO_ID;
        circle = at != NO_ID && met_from[at] == i ? at : NO_ID;
        for (; path.count; path.count--)
            VEC_PUSH(s->order, VEC_LAST(path));
    }
    free(path.at);
    free(met_from);
    if (circle != NO_ID)
        return diag_error(place, "damaged profile: the parents of node %" PRIu32 " form a cycle",
                          nodes[circle].id);
    return roots == 1 || diag_error(place, "damaged profile: %zu nodes have no parent", roots);
}

static void place_nodes(struct v8_stacker *s, const struct v8_cost *costs)
{
    for (size_t i = 0; i < s->order.count; i++) {
        uint32_t index = s->order.at[i], parent = s->document->nodes.at[index].parent;
        struct v8_place *own = &s->places[index];
        own->depth = parent == NO_ID ? !is_special(s->document, index, "(root)")
                                     : s->places[parent].depth + 1;
        own->outermost = own->depth > 1 ? s->places[parent].outermost : index;
        if (own->depth > 1)
            idmap_set(&s->called, (struct idmap_key){0, s->frames[index]}, index);
        uint32_t *shallowest = &s->places[own->outermost].shallowest;
        if ((costs[index].amount || costs[index].samples) &&
            (!*shallowest || own->depth < *shallowest))
            *shallowest = own->depth;
    }
}

// A true entry point is the start of shallow stacks too, and is seldom called by other code.
static bool is_false_root(const struct v8_stacker *s, uint32_t index)
{
    uint32_t depth = s->places[index].shallowest;
    return idmap_find(&s->called, (struct idmap_key){0, s->frames[index]}) != NO_ID &&
           (s->document->is_heap ? depth == HEAP_DEPTH
                                 : depth >= LEAST_CUT_DEPTH && depth <= MOST_CUT_DEPTH);
}

// What a node at depth 1 stands on.
static struct v8_stack base_of(const struct v8_stacker *s, uint32_t index, struct stack_tree *tree)
{
    if (!is_false_root(s, index))
        return (struct v8_stack){STACK_ROOT, is_special(s->document, index, "(idle)")};
    uint32_t frame = frames_add_name(&tree->frames, span_of(FRAME_TRUNCATED));
    return (struct v8_stack){stack_tree_child(tree, STACK_ROOT, frame), .is_truncated = true};
}

struct v8_stack *v8_stacks_make(const struct v8_document *document, const struct v8_cost *costs,
                                struct stack_tree *tree, struct place place)
{
    struct v8_stacker s = {document};
    struct v8_stack *stacks = NULL;
    if (order_nodes(&s, place)) {
        stacks = mem_alloc(document->nodes.count, sizeof *stacks);
        s.places = mem_alloc(document->nodes.count, sizeof *s.places);
        s.frames = v8_function_frames(document, &tree->frames);
        place_nodes(&s, costs);
        for (size_t i = 0; i < s.order.count; i++) {
            uint32_t index = s.order.at[i], depth = s.places[index].depth;
            if (depth == 0)
                continue;
            stacks[index] =
                depth == 1 ? base_of(&s, index, tree) : stacks[document->nodes.at[index].parent];
            stacks[index].node = stack_tree_child(tree, stacks[index].node, s.frames[index]);
        }
    }
    free(s.order.at);
    free(s.places);
    free(s.frames);
    idmap_free(&s.called);
    return stacks;
}
