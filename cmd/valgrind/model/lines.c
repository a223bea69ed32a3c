#include "lines.h"

static bool is_same(struct position a, struct position b)
{
    return a.file == b.file && a.line == b.line && a.function == b.function && a.caller == b.caller;
}

uint32_t lines_add_position(struct lines *lines, struct position position)
{
    uint64_t key = map_mix(map_mix(0, (uintptr_t)position.file), position.line);
    key = map_mix(key, tree_key(position.caller, position.function)) | 1;
    uint32_t number;
    // A position whose hash is taken has the next odd key.
    for (; (number = map_get(&lines->position_numbers, key)); key += 2)
        if (is_same(lines->positions[number], position))
            return number;
    number = (uint32_t)lines->position_numbers.used + 1;
    map_set(&lines->position_numbers, key, number);
    lines->positions =
        host_make_room(lines->positions, &lines->position_capacity, number, sizeof position);
    lines->positions[number] = position;
    return number;
}

uint32_t lines_add_path(struct lines *lines, struct path path)
{
    uint64_t key = tree_key(path.before, path.position);
    uint32_t number = map_get(&lines->path_numbers, key);
    if (number)
        return number;
    number = (uint32_t)lines->path_numbers.used + 1;
    map_set(&lines->path_numbers, key, number);
    lines->paths = host_make_room(lines->paths, &lines->path_capacity, number, sizeof path);
    lines->paths[number] = path;
    return number;
}

// A node of the new tree, and the number of functions on its stack.
struct image {
    uint32_t node, depth;
};

struct position_image {
    uint32_t function; // the old node in which the position was last met
    struct image image;
};

// One function's node is expanded at a time, so finding a position in it takes no search.
struct expansion {
    const struct lines *lines;
    const struct tree_node *old;
    struct tree tree;
    struct image *images;             // by old node, but for those of paths
    struct position_image *positions; // by number
    uint32_t *callers;                // positions, the innermost first
    size_t capacity;
};

// Inlined functions can make a stack too deep that was not.
static struct image add_function(struct expansion *e, struct image caller, uint32_t function)
{
    uint32_t parent = caller.depth < TREE_MOST_DEPTH ? caller.node : tree_folded_node(&e->tree);
    return (struct image){tree_prepend(&e->tree, parent, function), caller.depth + 1};
}

static struct image add_inlined(struct expansion *e, struct image caller, uint32_t function)
{
    uint32_t child = e->tree.nodes[caller.node].first_child;
    while (child && e->tree.nodes[child].function != function)
        child = e->tree.nodes[child].next_sibling;
    return child ? (struct image){child, caller.depth + 1} : add_function(e, caller, function);
}

static struct image add_position(struct expansion *e, uint32_t function, uint32_t position)
{
    const struct position *positions = e->lines->positions;
    size_t count = 0;
    for (; position && e->positions[position].function != function;
         position = positions[position].caller) {
        e->callers = host_make_room(e->callers, &e->capacity, count, sizeof *e->callers);
        e->callers[count++] = position;
    }
    struct image at = position ? e->positions[position].image : e->images[function];
    while (count) {
        position = e->callers[--count];
        if (positions[position].function)
            at = add_inlined(e, at, positions[position].function);
        at.node = tree_prepend(&e->tree, at.node, TREE_POSITION + position);
        e->positions[position] = (struct position_image){function, at};
    }
    return at;
}

static void add_path(struct expansion *e, uint32_t function, uint32_t path, uint64_t cost)
{
    const struct path *paths = e->lines->paths;
    uint64_t length = 1;
    for (uint32_t step = paths[path].before; step; step = paths[step].before)
        length++;
    for (uint64_t times = cost / length; path; path = paths[path].before) {
        uint32_t node = add_position(e, function, paths[path].position).node;
        e->tree.nodes[node].cost += times;
    }
}

static void add_call(struct expansion *e, struct image caller, uint32_t callee)
{
    e->images[callee] = add_function(e, caller, e->old[callee].function);
    struct tree_node *node = &e->tree.nodes[e->images[callee].node];
    node->cost = e->old[callee].cost;
    node->calls = e->old[callee].calls;
    node->continued = e->old[callee].continued;
}

static void add_children(struct expansion *e, uint32_t function)
{
    const struct tree_node *old = e->old;
    for (uint32_t child = old[function].first_child; child; child = old[child].next_sibling) {
        uint32_t id = old[child].function;
        if (id >= TREE_PATH) {
            add_path(e, function, id - TREE_PATH, old[child].cost);
        } else if (id >= TREE_POSITION) {
            struct image at = e->images[child] = add_position(e, function, id - TREE_POSITION);
            e->tree.nodes[at.node].cost += old[child].cost;
            for (uint32_t call = old[child].first_child; call; call = old[call].next_sibling)
                add_call(e, at, call);
        } else {
            add_call(e, e->images[function], child);
        }
    }
}

struct tree lines_expand(const struct lines *lines, struct tree *tree, uint32_t *images)
{
    map_free(&tree->later_children);
    struct expansion e = {lines, tree->nodes, tree_make(UINT32_MAX),
                          host_reserve(tree->count * sizeof *e.images),
                          host_alloc((lines->position_numbers.used + 1) * sizeof *e.positions)};
    for (uint32_t node = 1; node < tree->count; node++) {
        struct tree_node old = tree->nodes[node];
        if (old.function >= TREE_POSITION)
            continue;
        if (old.parent == TREE_TOP)
            e.images[node].node = tree_thread(&e.tree, old.function);
        else if (node == tree->folded)
            e.images[node].node = tree_folded_node(&e.tree);
        add_children(&e, node);
    }
    for (uint32_t node = 1; images && node < tree->count; node++)
        images[node] = e.images[node].node;
    host_release(e.images, tree->count * sizeof *e.images);
    host_free(e.positions);
    host_free(e.callers);
    return e.tree;
}

void lines_free(struct lines *lines)
{
    host_free(lines->positions);
    host_free(lines->paths);
    map_free(&lines->position_numbers);
    map_free(&lines->path_numbers);
}
