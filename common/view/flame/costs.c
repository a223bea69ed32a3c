#include "view/flame/costs.h"

#include "base/table/groups.h"
#include "stacks/transform/lines.h"

// The frames come in order, so one is below another of its kind if it comes before the end of the
// last that was counted. `counted_to` is that end.
static inline void count_once(const struct flame *flame, uint32_t index, struct flame_cost *sum,
                              uint32_t *counted_to)
{
    if (index >= *counted_to) {
        flame_cost_add(sum, flame_total(flame, index));
        *counted_to = flame->frames[index].end;
    }
}

// Moves the frame's cost out of its caller's self cost. That is right once all frames are done.
static inline void move_self(const struct flame *flame, uint32_t index, struct flame_sums *from,
                             struct flame_sums *to)
{
    flame_cost_subtract(&from->self, flame_total(flame, index));
    flame_cost_add(&to->self, flame_total(flame, index));
}

// Sets an entry of a table by depth, and returns that of the caller.
static inline uint32_t descend(struct id_table *path, uint32_t depth, uint32_t id)
{
    id_table_set(path, depth, id);
    return depth > 1 ? path->at[depth - 1] : NO_ID;
}

static inline uint32_t function_of(const struct flame *flame, uint32_t index)
{
    return flame->names.list.at[flame->frames[index].name].function;
}

void flame_sum_functions(struct flame *flame)
{
    size_t count = flame->names.list.count;
    struct flame_sums *sums = flame->functions = mem_alloc(count, sizeof *sums), nobody = {0};
    uint32_t *counted_to = mem_alloc(count, sizeof *counted_to);
    struct id_table path = {0};
    for (uint32_t i = 1; i < flame->count; i++) {
        uint32_t function = function_of(flame, i);
        uint32_t caller = descend(&path, flame->frames[i].depth, function);
        count_once(flame, i, &sums[function].inclusive, &counted_to[function]);
        move_self(flame, i, caller == NO_ID ? &nobody : &sums[caller], &sums[function]);
    }
    sums[FLAME_NAME_ALL].inclusive = flame_total(flame, 0);
    free(counted_to);
    free(path.at);
}

// Sets `line_of_name`, and returns a frame for each line. The caller frees `at`.
static struct id_table number_lines(struct flame *flame, struct frames *frames)
{
    struct id_table lines = {0};
    struct idmap ids = {0};
    flame->line_of_name = mem_alloc_ids(flame->names.list.count);
    for (uint32_t id = 0, count = frames_count(frames); id < count; id++) {
        uint32_t frame = stack_lines_read_position(frames, id);
        struct frame_record at = frames->list.at[frame];
        if (!at.line || !at.labelled)
            continue;
        struct idmap_key key = {at.function, at.file, (uint32_t)MIN(at.line, UINT32_MAX)};
        uint32_t line = idmap_add(&ids, key, lines.count);
        id_table_set(&lines, line, frame);
        flame->line_of_name[FLAME_NAME_FIRST + id] = line;
    }
    idmap_free(&ids);
    return lines;
}

void flame_sum_lines(struct flame *flame, struct frames *frames, const struct caveats *caveats)
{
    struct id_table lines = number_lines(flame, frames), path = {0};
    struct flame_sums *sums = flame->lines = mem_alloc(lines.count, sizeof *sums), nobody = {0};
    uint32_t *counted_to = mem_alloc(lines.count, sizeof *counted_to);
    uint32_t *merged_into = mem_alloc_ids(lines.count);
    for (uint32_t i = 1; lines.count && i < flame->count; i++) {
        uint32_t depth = flame->frames[i].depth, line = flame->line_of_name[flame->frames[i].name];
        uint32_t outer = descend(&path, depth, line);
        if (line != NO_ID && outer != NO_ID && !caveats_move_inclusive(caveats) &&
            stack_lines_is_nested(frames, lines.at[line], lines.at[outer])) {
            merged_into[line] = outer;
            line = NO_ID;
        }
        if (line == NO_ID) {
            path.at[depth] = outer;
            continue;
        }
        count_once(flame, i, &sums[line].inclusive, &counted_to[line]);
        move_self(flame, i, outer == NO_ID ? &nobody : &sums[outer], &sums[line]);
    }
    for (size_t line = 0; line < lines.count; line++)
        if (!counted_to[line] && merged_into[line] != NO_ID)
            sums[line] = sums[merged_into[line]];
    free(merged_into);
    free(counted_to);
    free(path.at);
    free(lines.at);
}

// The frames by the function of their caller. The outermost are with FLAME_NAME_ALL.
static struct groups group_by_caller(const struct flame *flame)
{
    uint32_t *callers = mem_alloc(flame->count, sizeof *callers);
    struct id_table path = {0};
    for (uint32_t i = 1; i < flame->count; i++) {
        uint32_t caller = descend(&path, flame->frames[i].depth, function_of(flame, i));
        callers[i] = caller == NO_ID ? FLAME_NAME_ALL : caller;
    }
    struct groups groups =
        groups_make(callers, flame->count, sizeof *callers, 0, flame->names.list.count);
    free(path.at);
    free(callers);
    return groups;
}

struct call_tally {
    uint32_t caller;
    uint32_t call; // its index in the result
    uint32_t counted_to;
};

// Taking one caller at a time needs only a table by callee. One by pairs would outgrow the cache.
struct flame_calls flame_sum_calls(const struct flame *flame)
{
    size_t count = flame->names.list.count;
    struct groups frames = group_by_caller(flame);
    struct call_tally *tallies = mem_alloc(count, sizeof *tallies); // by callee
    VEC(struct flame_call) calls = {0};
    VEC_RESERVE(calls, count);
    for (uint32_t caller = FLAME_NAME_FIRST; caller < count; caller++) {
        for (uint32_t i = frames.start[caller]; i < frames.start[caller + 1]; i++) {
            if (i + PREFETCH_AHEAD < flame->count)
                PREFETCH_ITEM(&flame->frames[frames.members[i + PREFETCH_AHEAD]]);
            uint32_t frame = frames.members[i], callee = function_of(flame, frame);
            struct call_tally *tally = &tallies[callee];
            if (tally->caller != caller) {
                *tally = (struct call_tally){caller, (uint32_t)calls.count};
                VEC_PUSH(calls, (struct flame_call){caller, callee});
            }
            count_once(flame, frame, &calls.at[tally->call].cost, &tally->counted_to);
        }
    }
    free(tallies);
    groups_free(&frames);
    return (struct flame_calls){calls.at, calls.count};
}
