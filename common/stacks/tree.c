#include "stacks/tree.h"

#include "base/limit.h"

// Most nodes have few children, which lie near them and so are found sooner than by a hash.
enum { LISTED_CHILDREN = 6 };

// Of many children, few are in the list, and it only delays the search for the others. No node
// counts its children, so each further child has one chance in this many to make it drop the list.
enum { MANY_CHILDREN = 61 };

struct stack_tree stack_tree_make(void)
{
    struct stack_tree tree = {0};
    VEC_PUSH(tree.nodes, (struct stack_node){.frame = NO_ID});
    VEC_PUSH(tree.events, (struct event){{0}});
    return tree;
}

static struct event take_values(struct event *event)
{
    struct event taken = *event;
    *event = event_copy_empty(&taken);
    return taken;
}

struct stack_tree stack_tree_take_stacks(struct stack_tree *tree)
{
    struct stack_tree old = {.nodes = tree->nodes, .calls = take_values(&tree->calls)};
    for (size_t i = 0; i < tree->events.count; i++)
        VEC_PUSH(old.events, take_values(&tree->events.at[i]));
    tree->nodes.at = NULL;
    tree->nodes.count = tree->nodes.capacity = 0;
    idmap_free(&tree->hashed_children);
    VEC_PUSH(tree->nodes, (struct stack_node){.frame = NO_ID});
    return old;
}

void stack_tree_free(struct stack_tree *tree)
{
    frames_free(&tree->frames);
    free(tree->nodes.at);
    for (size_t i = 0; i < tree->events.count; i++)
        event_free(&tree->events.at[i]);
    free(tree->events.at);
    event_free(&tree->calls);
    intern_free(&tree->headers);
    idmap_free(&tree->hashed_children);
}

static void hash_children(struct stack_tree *tree, uint32_t parent)
{
    struct stack_node *nodes = tree->nodes.at;
    for (uint32_t child = nodes[parent].first_child; child; child = nodes[child].next_sibling)
        idmap_set(&tree->hashed_children, (struct idmap_key){nodes[child].frame, parent}, child);
    nodes[parent].first_child = NO_ID;
}

uint32_t stack_tree_child(struct stack_tree *tree, uint32_t parent, uint32_t frame)
{
    struct stack_node *nodes = tree->nodes.at;
    uint32_t fresh = (uint32_t)tree->nodes.count, depth = nodes[parent].depth + 1;
    uint32_t *link = &nodes[parent].first_child, listed = 0;
    for (; *link && *link != NO_ID; link = &nodes[*link].next_sibling, listed++)
        if (nodes[*link].frame == frame)
            return *link;
    uint32_t child =
        listed < LISTED_CHILDREN && *link != NO_ID
            ? (*link = fresh)
            : idmap_add(&tree->hashed_children, (struct idmap_key){frame, parent}, fresh);
    if (child != fresh)
        return child;
    if (listed == LISTED_CHILDREN && fresh % MANY_CHILDREN == 0)
        hash_children(tree, parent);
    VEC_PUSH(tree->nodes, (struct stack_node){parent, frame, depth});
    return fresh;
}

uint32_t stack_tree_descend(struct stack_tree *tree, uint32_t parent, const uint32_t *frames,
                            size_t count)
{
    if (count == 0 && tree->nodes.at[parent].depth == 0)
        return stack_tree_child(tree, parent,
                                frames_add_name(&tree->frames, span_of(FRAME_UNKNOWN)));
    while (count > 0)
        parent = stack_tree_child(tree, parent, frames[--count]);
    return parent;
}

uint32_t stack_tree_root(struct stack_tree *tree, uint32_t frame)
{
    uint32_t root = stack_tree_child(tree, STACK_ROOT, frame);
    tree->nodes.at[root].depth = 0;
    return root;
}

uint32_t stack_tree_thread(struct stack_tree *tree, struct span name, uint64_t tid,
                           struct span process)
{
    struct function thread = {name, .object = process, tid, .kind = FUNCTION_THREAD};
    return stack_tree_root(tree, frames_add(&tree->frames, (struct frame){thread}));
}

size_t stack_tree_further_event(struct stack_tree *tree, struct span name)
{
    size_t index = 1;
    while (index < tree->events.count && !span_equal(buf_span(&tree->events.at[index].name), name))
        index++;
    if (index == tree->events.count) {
        VEC_PUSH(tree->events, (struct event){{0}});
        buf_set(&VEC_LAST(tree->events).name, name);
    }
    return index;
}

void stack_tree_drop_partial_events(struct stack_tree *tree)
{
    size_t kept = 1;
    for (size_t i = 1; i < tree->events.count; i++) {
        struct event *event = &tree->events.at[i];
        if (event->inputs == tree->events.at->inputs) {
            tree->events.at[kept++] = *event;
        } else {
            diag_note("left out the event %.*s, because only part of the input has it",
                      SPAN_SHOW(buf_span(&event->name)));
            event_free(event);
        }
    }
    tree->events.count = kept;
    if (!stack_tree_has_calls(tree))
        VEC_FREE(tree->calls.values);
}

bool stack_tree_add(struct stack_tree *tree, size_t event, uint32_t node, uint64_t value,
                    struct place place)
{
    return stack_tree_check_depth(tree->nodes.at[node].depth, place) &&
           event_add(&tree->events.at[event], node, value, place);
}

bool stack_tree_add_decimal(struct stack_tree *tree, uint32_t node, struct decimal value,
                            struct place place)
{
    return stack_tree_check_depth(tree->nodes.at[node].depth, place) &&
           event_add_decimal(tree->events.at, node, value, place);
}

uint32_t *stack_tree_include(struct stack_tree *tree, const struct stack_tree *other)
{
    uint32_t *frames = mem_alloc(frames_count(&other->frames), sizeof *frames);
    for (uint32_t frame = 0; frame < frames_count(&other->frames); frame++)
        frames[frame] = frames_add(&tree->frames, frames_get(&other->frames, frame));
    uint32_t *images = mem_alloc(other->nodes.count, sizeof *images);
    for (size_t id = 1; id < other->nodes.count; id++) {
        struct stack_node node = other->nodes.at[id];
        images[id] = node.depth ? stack_tree_child(tree, images[node.parent], frames[node.frame])
                                : stack_tree_root(tree, frames[node.frame]);
    }
    free(frames);
    return images;
}

static bool merge_event(struct event *event, struct event *more, const uint32_t *images,
                        const char *const names[2])
{
    if (event->inputs == 0)
        event_set_unit(event, more->unit);
    event->inputs += more->inputs;
    bool ok = event_match((struct event *[]){event, more}, names);
    for (size_t node = 1; ok && node < more->values.count; node++)
        ok = event_add(event, images[node], more->values.at[node], (struct place){names[1]});
    return ok;
}

static bool merge_stacks(struct stack_tree *tree, struct stack_tree *other,
                         const char *const names[2])
{
    if (tree->is_differential != other->is_differential)
        return diag_error((struct place){names[1]},
                          "cannot add a differential to plain stacks; draw them separately");
    uint32_t *images = stack_tree_include(tree, other);
    uint64_t time = tree->events.at->unit.nanoseconds,
             other_time = other->events.at->unit.nanoseconds;
    bool ok = true;
    for (size_t i = 0; ok && i < other->events.count; i++) {
        struct event *more = &other->events.at[i];
        size_t index =
            i && !tree->is_differential ? stack_tree_further_event(tree, buf_span(&more->name)) : i;
        ok = merge_event(&tree->events.at[index], more, images, names);
    }
    tree->calls.inputs += other->calls.inputs;
    for (size_t node = 1; node < other->calls.values.count; node++)
        stack_tree_add_calls(tree, images[node], other->calls.values.at[node]);
    free(images);
    if (ok) {
        tree->caveats.grain *= event_factor(tree->events.at, (struct unit){time});
        other->caveats.grain *= event_factor(tree->events.at, (struct unit){other_time});
    }
    return ok;
}

bool stack_tree_merge(struct stack_tree *tree, struct stack_tree *other, const char *const names[2])
{
    if (tree->events.at->inputs == 0) {
        struct stack_tree empty = *tree;
        *tree = *other;
        *other = empty;
    }
    bool ok = other->events.at->inputs == 0 || merge_stacks(tree, other, names);
    caveats_merge(&tree->caveats, &other->caveats);
    for (uint32_t i = 0; i < intern_count(&other->headers); i++)
        intern_add(&tree->headers, intern_get(&other->headers, i));
    stack_tree_free(other);
    *other = stack_tree_make();
    return ok;
}

void stack_tree_note_command(struct stack_tree *tree, struct span command)
{
    struct buf line = {0};
    buf_add_string(&line, "cmd: ");
    buf_add_one_line(&line, command);
    if (command.size)
        intern_add(&tree->headers, buf_span(&line));
    buf_free(&line);
}

void stack_tree_note_sampling(struct stack_tree *tree, uint64_t grain, bool moves_self)
{
    grain = MIN(grain, stack_tree_total(tree)) / (uint64_t)power_of_ten(tree->events.at->decimals);
    caveats_merge(&tree->caveats,
                  &(struct caveats){{[CAVEAT_SAMPLED] = true}, moves_self, MAX(grain, 1)});
}

bool stack_tree_check_depth(size_t depth, struct place place)
{
    if (depth > LIMIT_DEPTH)
        return diag_error(place, "a stack exceeds the limit of %d frames", LIMIT_DEPTH);
    return true;
}

bool stack_tree_check_weight(const struct stack_tree *tree)
{
    if (stack_tree_total(tree) == 0 && !(tree->is_differential && tree->events.at[1].total))
        return diag_error(NOWHERE, "every cost in the profile is zero, so there are no stacks");
    return true;
}

uint64_t *stack_tree_sums(const struct stack_tree *tree, const struct event *event)
{
    uint64_t *sums = mem_alloc(tree->nodes.count, sizeof *sums);
    for (size_t node = tree->nodes.count; node-- > 1;) {
        sums[node] += event_value(event, node);
        sums[tree->nodes.at[node].parent] += sums[node];
    }
    return sums;
}

static void mark_values(const struct event *event, bool *used)
{
    for (size_t node = 0; node < event->values.count; node++)
        used[node] |= event->values.at[node] > 0;
}

bool *stack_tree_used_nodes(const struct stack_tree *tree)
{
    bool *used = mem_alloc(tree->nodes.count, sizeof *used);
    mark_values(&tree->calls, used);
    for (size_t i = 0; i < tree->events.count; i++)
        mark_values(&tree->events.at[i], used);
    for (size_t node = tree->nodes.count; node-- > 1;)
        used[tree->nodes.at[node].parent] |= used[node];
    return used;
}

bool *stack_tree_used_frames(const struct stack_tree *tree)
{
    bool *used = mem_alloc(frames_count(&tree->frames), sizeof *used);
    bool *nodes = stack_tree_used_nodes(tree);
    for (size_t node = 1; node < tree->nodes.count; node++)
        used[tree->nodes.at[node].frame] |= nodes[node] && tree->nodes.at[node].depth;
    free(nodes);
    return used;
}
