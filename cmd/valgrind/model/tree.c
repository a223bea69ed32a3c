#include "tree.h"

// Room that is not touched takes no memory, so large steps cost only addresses, and save copying.
enum { FIRST_CAPACITY = 1 << 16, GROWTH = 4 };

struct tree tree_make(uint32_t most)
{
    return (struct tree){host_reserve(FIRST_CAPACITY * sizeof(struct tree_node)),
                         FIRST_CAPACITY,
                         1,
                         most,
                         .counting = true,
                         .recent = host_reserve(TREE_RECENT_NODES * sizeof(uint32_t))};
}

void tree_free(struct tree *tree)
{
    host_release(tree->nodes, tree->capacity * sizeof *tree->nodes);
    host_release(tree->recent, TREE_RECENT_NODES * sizeof *tree->recent);
    map_free(&tree->later_children);
}

static void grow(struct tree *tree)
{
    struct tree_node *nodes = host_reserve(GROWTH * tree->capacity * sizeof *nodes);
    for (uint32_t node = 0; node < tree->count; node++)
        nodes[node] = tree->nodes[node];
    host_release(tree->nodes, tree->capacity * sizeof *nodes);
    tree->nodes = nodes;
    tree->capacity *= GROWTH;
}

// Makes a child that follows the sibling `before`, or else is the first.
static uint32_t insert(struct tree *tree, uint32_t parent, uint32_t before, uint32_t function)
{
    if (tree->count == tree->capacity)
        grow(tree);
    uint32_t *link = before ? &tree->nodes[before].next_sibling : &tree->nodes[parent].first_child;
    tree->nodes[tree->count] = (struct tree_node){
        .function = function & 0x3fffffffU, .parent = parent, .next_sibling = *link};
    return *link = tree->count++;
}

uint32_t tree_prepend(struct tree *tree, uint32_t parent, uint32_t function)
{
    return insert(tree, parent, TREE_TOP, function);
}

// A new child goes after those that are walked, which keeps them the same.
static uint32_t attach(struct tree *tree, uint32_t parent, uint32_t function)
{
    uint32_t before = TREE_TOP, next = tree->nodes[parent].first_child;
    int walked = 0;
    for (; next && walked < TREE_LISTED_CHILDREN; walked++)
        next = tree->nodes[before = next].next_sibling;
    if (walked == TREE_LISTED_CHILDREN)
        map_set(&tree->later_children, tree_key(parent, function), tree->count);
    return insert(tree, parent, before, function);
}

uint32_t tree_folded_node(struct tree *tree)
{
    if (!tree->folded)
        tree->folded =
            attach(tree, attach(tree, TREE_TOP, TREE_FOLDED_THREAD), TREE_FOLDED_FUNCTION);
    return tree->folded;
}

static uint32_t find_or_attach(struct tree *tree, uint32_t parent, uint32_t function)
{
    uint32_t child = tree_find(tree, parent, function);
    return child ? child : attach(tree, parent, function);
}

uint32_t tree_fold(struct tree *tree, uint32_t function)
{
    return find_or_attach(tree, tree_folded_node(tree), function);
}

uint32_t tree_add(struct tree *tree, uint32_t parent, uint32_t function)
{
    bool from_folded =
        tree->folded && tree->nodes[tree_function_node(tree, parent)].parent == tree->folded;
    if (tree->count < tree->most && !from_folded)
        return attach(tree, parent, function);
    return function < TREE_POSITION
               ? tree_fold(tree, function)
               : find_or_attach(tree, tree_fold(tree, tree->nodes[parent].function), function);
}

uint32_t tree_charge_and_remember(struct tree *tree, uint32_t parent, uint32_t id, uint64_t cost)
{
    uint32_t node = tree_child(tree, parent, id);
    tree->nodes[node].cost += cost;
    return *tree_recent_slot(tree, parent, id) = node;
}

uint32_t tree_thread(struct tree *tree, uint32_t thread)
{
    if (thread == TREE_FOLDED_THREAD)
        tree_folded_node(tree);
    uint32_t node = tree_find(tree, TREE_TOP, thread);
    if (node)
        return node;
    return tree->count < tree->most ? attach(tree, TREE_TOP, thread) : tree_folded_node(tree);
}

uint32_t tree_thread_of(const struct tree *tree, uint32_t node)
{
    while (tree->nodes[node].parent != TREE_TOP)
        node = tree->nodes[node].parent;
    return tree->nodes[node].function;
}

uint32_t tree_graft(struct tree *tree, uint32_t thread, const struct tree *from, uint32_t node)
{
    size_t depth = 0;
    for (uint32_t above = node; from->nodes[above].parent; above = from->nodes[above].parent)
        depth++;
    uint32_t *functions = host_alloc(depth * sizeof *functions);
    for (size_t i = depth; i-- > 0; node = from->nodes[node].parent)
        functions[i] = from->nodes[node].function;
    node = tree_thread(tree, thread);
    for (size_t i = 0; i < depth; i++)
        node = tree_child(tree, node, functions[i]);
    host_free(functions);
    return node;
}

struct tree tree_copy_counted(const struct tree *tree)
{
    // By node, first whether it is kept, and then its copy.
    uint32_t *copies = host_alloc(tree->count * sizeof *copies);
    for (uint32_t node = tree->count - 1; node != TREE_TOP; node--)
        if (copies[node] || tree->nodes[node].cost || tree->nodes[node].calls)
            copies[node] = copies[tree->nodes[node].parent] = true;
    copies[TREE_TOP] = TREE_TOP;

    struct tree copy = tree_make(tree->most);
    for (uint32_t node = 1; node < tree->count; node++) {
        if (!copies[node])
            continue;
        struct tree_node kept = tree->nodes[node];
        copies[node] = attach(&copy, copies[kept.parent], kept.function);
        kept.parent = copies[kept.parent];
        kept.first_child = TREE_TOP;
        kept.next_sibling = copy.nodes[copies[node]].next_sibling;
        copy.nodes[copies[node]] = kept;
    }
    copy.folded = copies[tree->folded];
    host_free(copies);
    return copy;
}

uint64_t tree_total(const struct tree *tree)
{
    uint64_t total = 0;
    for (uint32_t node = 0; node < tree->count; node++)
        total += tree->nodes[node].cost;
    return total;
}

void tree_sum(struct tree *tree)
{
    for (uint32_t node = tree->count - 1; node != TREE_TOP; node--)
        tree->nodes[tree->nodes[node].parent].cost += tree->nodes[node].cost;
}
