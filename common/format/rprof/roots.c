#include "format/rprof/roots.h"

static uint32_t name_of(const struct rprof_roots *roots, uint32_t frame)
{
    const struct frames *frames = &roots->tree->frames;
    return frames->functions.list.at[frames->list.at[frame].function].name;
}

static struct rprof_role *role_of(struct rprof_roots *roots, uint32_t name)
{
    while (roots->roles.count <= name)
        VEC_PUSH(roots->roles, (struct rprof_role){0});
    return &roots->roles.at[name];
}

// The index of the outermost function. The script itself, which stands outside it where lines are
// read, is no caller.
static size_t outermost(const struct rprof_roots *roots, struct rprof_stack stack)
{
    size_t last = stack.count - 1;
    return last -
           (last && frames_kind(&roots->tree->frames, stack.frames[last]) == FUNCTION_SCRIPT);
}

// Returns the name of the outermost function.
static uint32_t note_calls(struct rprof_roots *roots, struct rprof_stack stack)
{
    size_t last = outermost(roots, stack);
    for (size_t i = 0; i < last; i++)
        role_of(roots, name_of(roots, stack.frames[i]))->is_called = true;
    return name_of(roots, stack.frames[last]);
}

struct rprof_role rprof_roots_role(const struct rprof_roots *roots, struct rprof_stack stack)
{
    uint32_t name = name_of(roots, stack.frames[outermost(roots, stack)]);
    return name < roots->roles.count ? roots->roles.at[name] : (struct rprof_role){0};
}

bool rprof_roots_fills_line(struct rprof_roots *roots, size_t size, size_t last_item_start)
{
    // No version writes so long a line, so it is two that have run together, or not R's.
    if (size < RPROF_OLD_LINE || size > RPROF_LONGEST_LINE)
        return false;
    bool fills = last_item_start < RPROF_OLD_LINE &&
                 size - last_item_start <= RPROF_OLD_NAME + strlen("\"\" ");
    roots->is_newer |= !fills;
    return fills;
}

uint32_t rprof_roots_add(struct rprof_roots *roots, struct rprof_stack stack)
{
    role_of(roots, note_calls(roots, stack))->is_root = true;
    return stack_tree_descend(roots->tree, STACK_ROOT, stack.frames, stack.count);
}

static bool is_recursive(const struct rprof_roots *roots, struct rprof_stack stack)
{
    struct idmap seen = {0};
    size_t i = 0;
    while (i < stack.count &&
           idmap_add(&seen, idmap_wide_key(0, name_of(roots, stack.frames[i])), i) == i)
        i++;
    idmap_free(&seen);
    return i < stack.count;
}

void rprof_roots_hold(struct rprof_roots *roots, struct rprof_stack stack, uint64_t bytes,
                      struct place place)
{
    struct span frames = {(const char *)stack.frames, stack.count * sizeof *stack.frames};
    uint32_t id = intern_add(&roots->frames, frames);
    if (id == roots->stacks.count)
        VEC_PUSH(roots->stacks, (struct rprof_held_stack){place, note_calls(roots, stack),
                                                          is_recursive(roots, stack)});
    VEC_PUSH(roots->samples, (struct rprof_count){id, bytes});
}

// A cut nearly always falls in a recursion, and so at a function that is seen to have a caller.
// One that is seen neither so nor as a root is taken for the root if the stack has come out of its
// recursion, and no other has been cut.
static bool is_whole(struct rprof_roots *roots, struct rprof_held_stack held, bool has_cuts)
{
    struct rprof_role role = *role_of(roots, held.outermost);
    return roots->is_newer ||
           (!role.is_called && (role.is_root || (held.is_recursive && !has_cuts)));
}

static uint32_t make_node(struct rprof_roots *roots, uint32_t id, bool is_whole)
{
    struct span bytes = intern_get(&roots->frames, id);
    uint32_t *frames = mem_copy(bytes.data, bytes.size, 1), node;
    struct rprof_stack stack = {frames, bytes.size / sizeof *frames};
    if (is_whole) {
        node = rprof_roots_add(roots, stack);
    } else {
        // A last position was that of the first frame lost, and not the script's.
        uint32_t mark = frames_add_name(&roots->tree->frames, span_of(FRAME_TRUNCATED));
        node = stack_tree_descend(roots->tree, stack_tree_child(roots->tree, STACK_ROOT, mark),
                                  frames, outermost(roots, stack) + 1);
    }
    free(frames);
    return node;
}

bool rprof_roots_end_run(struct rprof_roots *roots, struct rprof_tally *tally)
{
    bool has_cuts = false, ok = true;
    for (size_t i = 0; i < roots->stacks.count; i++)
        has_cuts |= role_of(roots, roots->stacks.at[i].outermost)->is_called;
    for (size_t i = 0; ok && i < roots->samples.count; i++) {
        struct rprof_count sample = roots->samples.at[i];
        struct rprof_held_stack held = roots->stacks.at[sample.stack];
        bool whole = is_whole(roots, held, has_cuts);
        if (!whole)
            diag_warn(held.place,
                      "a sample seems to have lost its outer frames, and is shown under "
                      "[truncated]; R 4.2 and older cut each line at 10,000 bytes, regardless of "
                      "bufsize; for shorter stacks, use Rprof(filter.callframes=TRUE)");
        sample.stack = make_node(roots, sample.stack, whole);
        // A full line is longer than a block.
        ok = rprof_tally_add(tally, sample, true);
    }
    intern_free(&roots->frames);
    roots->stacks.count = roots->samples.count = 0;
    roots->is_newer = false;
    return ok;
}

void rprof_roots_free(struct rprof_roots *roots)
{
    free(roots->roles.at);
    intern_free(&roots->frames);
    free(roots->stacks.at);
    free(roots->samples.at);
}
