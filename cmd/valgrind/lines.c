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
struct expanded {
    uint32_t node, depth;
};

struct expansion {
    const struct lines *lines;
    struct tree tree;
    uint32_t *callers; // positions, the innermost first
    size_t capacity;
};

// Inlined functions can make a stack too deep that was not.
static struct expanded add_function(struct expansion *e, struct expanded caller, uint32_t function)
{
    return (struct expanded){caller.depth < TREE_MOST_DEPTH
                                 ? tree_child(&e->tree, caller.node, function)
                                 : tree_fold(&e->tree, function),
                             caller.depth + 1};
}

static struct expanded add_position(struct expansion *e, struct expanded at, uint32_t position)
{
    const struct position *positions = e->lines->positions;
    size_t count = 0;
    for (; position; position = positions[position].caller) {
        e->callers = host_make_room(e->callers, &e->capacity, count, sizeof *e->callers);
        e->callers[count++] = position;
    }
    while (count) {
        position = e->callers[--count];
        if (positions[position].function)
            at = add_function(e, at, positions[position].function);
        at.node = tree_child(&e->tree, at.node, TREE_POSITION + position);
    }
    return at;
}

static void add_path(struct expansion *e, struct expanded function, uint32_t path, uint64_t cost)
{
    const struct path *paths = e->lines->paths;
    uint64_t length = 1;
    for (uint32_t step = paths[path].before; step; step = paths[step].before)
        length++;
    for (uint32_t position = 0, node = TREE_TOP; path; path = paths[path].before) {
        if (paths[path].position != position)
            node = add_position(e, function, position = paths[path].position).node;
        e->tree.nodes[node].cost += cost / length;
    }
}

static struct expanded add_node(struct expansion *e, const struct tree *old, uint32_t node,
                                struct expanded parent)
{
    uint32_t id = old->nodes[node].function;
    if (old->nodes[node].parent == TREE_TOP)
        return (struct expanded){id == TREE_FOLDED_THREAD ? TREE_TOP : tree_thread(&e->tree, id)};
    if (node == old->folded)
        return (struct expanded){tree_folded_node(&e->tree)};
    return id < TREE_POSITION ? add_function(e, parent, id)
                              : add_position(e, parent, id - TREE_POSITION);
}

struct tree lines_expand(const struct lines *lines, const struct tree *tree)
{
    struct expansion e = {lines, tree_make(UINT32_MAX)};
    struct expanded *images = host_reserve(tree->count * sizeof *images);
    for (uint32_t node = 1; node < tree->count; node++) {
        struct tree_node old = tree->nodes[node];
        if (old.parent != TREE_TOP && old.function >= TREE_PATH) {
            add_path(&e, images[old.parent], old.function - TREE_PATH, old.cost);
            continue;
        }
        images[node] = add_node(&e, tree, node, images[old.parent]);
        struct tree_node *image = &e.tree.nodes[images[node].node];
        image->cost += old.cost;
        image->calls += old.calls;
        image->continued |= old.continued;
    }
    host_release(images, tree->count * sizeof *images);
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
