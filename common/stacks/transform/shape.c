#include "stacks/transform/shape.h"

#include <assert.h>

#include "stacks/label.h"
#include "stacks/rewrite.h"

static struct stack_image map_frame(const struct stack_rewrite *rewrite, uint32_t node,
                                    uint32_t base)
{
    const uint32_t *replaced = rewrite->context;
    return stack_rewrite_keep(rewrite, base, replaced[rewrite->old[node].frame]);
}

// Frees `replaced`, which gives the new frame for each of `count`. Says whether any stack changed.
static bool replace_frames(struct stack_tree *tree, uint32_t *replaced, uint32_t count)
{
    uint32_t frame = 0;
    while (frame < count && replaced[frame] == frame)
        frame++;
    if (frame < count) {
        bool *used = stack_tree_used_frames(tree);
        while (frame < count && (replaced[frame] == frame || !used[frame]))
            frame++;
        free(used);
    }
    if (frame < count)
        stack_rewrite(tree, map_frame, replaced);
    free(replaced);
    return frame < count;
}

bool stack_shape_replace(struct stack_tree *tree, frame_replacer *replace, void *context)
{
    uint32_t count = frames_count(&tree->frames), *replaced = mem_alloc(count, sizeof *replaced);
    for (uint32_t frame = 0; frame < count; frame++)
        replaced[frame] = replace(context, &tree->frames, frame);
    return replace_frames(tree, replaced, count);
}

static uint32_t rename_frame(struct frames *frames, uint32_t id, bool by_label, struct span text)
{
    struct frame frame = frames_get(frames, id);
    text = text.size ? text : span_of(FRAME_UNKNOWN);
    frame.function.name = text;
    if (by_label && frame.labelled)
        frame = label_parse(text);
    return frames_add(frames, frame);
}

static bool rename_frames(struct stack_tree *tree, text_rewriter *rename, void *context,
                          bool by_label)
{
    struct frames *frames = &tree->frames;
    uint32_t count = frames_count(frames), *renamed = mem_alloc(count, sizeof *renamed);
    struct id_table given = {0}; // by name, a frame that has been renamed to it
    struct buf text = {0};
    for (uint32_t id = 0; id < count; id++, text.size = 0) {
        struct span old =
            by_label ? frames_label(frames, id) : frames_get(frames, id).function.name;
        renamed[id] = id;
        if (rename(context, old, &text)) {
            renamed[id] = rename_frame(frames, id, by_label, buf_span(&text));
            uint32_t function = frames->list.at[renamed[id]].function;
            id_table_set(&given, frames->functions.list.at[function].name, id);
        }
    }
    // A number tells symbols apart, and a name that has been given is no one symbol's.
    for (uint32_t id = 0; given.count && id < count; id++) {
        struct frame_record frame = frames->list.at[renamed[id]];
        struct function_record function = frames->functions.list.at[frame.function];
        if (function.kind == FUNCTION_CODE && id_table_get(&given, function.name) != NO_ID) {
            function.number = 0;
            frame.function = functions_add_record(&frames->functions, function);
            renamed[id] = frames_add_record(frames, frame);
        }
    }
    buf_free(&text);
    free(given.at);
    return replace_frames(tree, renamed, count);
}

bool stack_shape_rename(struct stack_tree *tree, text_rewriter *rename, void *context)
{
    return rename_frames(tree, rename, context, false);
}

bool stack_shape_relabel(struct stack_tree *tree, text_rewriter *rename, void *context)
{
    return rename_frames(tree, rename, context, true);
}

static uint32_t drop_position(void *unused, struct frames *frames, uint32_t id)
{
    (void)unused;
    struct frame_record frame = frames->list.at[id];
    frame.line = frame.file = frame.inlined = 0;
    return frames_add_record(frames, frame);
}

void stack_shape_merge_lines(struct stack_tree *tree)
{
    stack_shape_replace(tree, drop_position, NULL);
}

// The context is an id_table of the function that each name stands for, if it is only one.
static uint32_t take_function_of_name(void *context, struct frames *frames, uint32_t id)
{
    struct frame_record frame = frames->list.at[id];
    struct function_record function = frames->functions.list.at[frame.function];
    frame.function = id_table_get(context, function.name);
    return frame.function == NO_ID || function.kind != FUNCTION_CODE
               ? id
               : frames_add_record(frames, frame);
}

void stack_shape_merge_namesakes(struct stack_tree *tree)
{
    struct id_table namesakes = functions_by_name(&tree->frames.functions), merged = {0};
    for (uint32_t id = 0; namesakes.count && id < frames_count(&tree->frames); id++) {
        struct frame_record frame = tree->frames.list.at[id];
        struct function_record function = tree->frames.functions.list.at[frame.function];
        uint32_t namesake = id_table_get(&namesakes, function.name);
        if (frame.labelled && !function.file && !function.object &&
            function.kind == FUNCTION_CODE && namesake != NO_ID)
            id_table_set(&merged, function.name,
                         namesake == FUNCTIONS_SEVERAL ? frame.function : namesake);
    }
    if (merged.count)
        stack_shape_replace(tree, take_function_of_name, &merged);
    free(namesakes.at);
    free(merged.at);
}

bool stack_shape_mixes_files(const struct stack_tree *tree, bool all)
{
    struct id_table files = {0}; // by function
    bool mixes = false;
    for (uint32_t id = 0; !mixes && id < frames_count(&tree->frames); id++) {
        struct frame_record frame = tree->frames.list.at[id];
        // R's functions have no file, so there it is only the positions that tell namesakes apart.
        bool has_file = tree->frames.functions.list.at[frame.function].file;
        if (!frame.file || !(frame.labelled || (all && has_file)))
            continue;
        uint32_t other = id_table_get(&files, frame.function);
        mixes = other != NO_ID && other != frame.file;
        id_table_set(&files, frame.function, frame.file);
    }
    free(files.at);
    return mixes;
}

void stack_shape_merge_files(struct stack_tree *tree)
{
    struct functions *functions = &tree->frames.functions;
    struct id_table merged = functions_by_name(functions);
    for (uint32_t name = 0; name < merged.count; name++)
        merged.at[name] =
            merged.at[name] == FUNCTIONS_SEVERAL
                ? functions_add_record(functions, (struct function_record){.name = name})
                : NO_ID;
    stack_shape_replace(tree, take_function_of_name, &merged);
    free(merged.at);
}

uint32_t *stack_shape_number_by_function(const struct stack_tree *tree)
{
    uint32_t *numbers = mem_alloc(tree->nodes.count, sizeof *numbers);
    struct idmap known = {0};
    for (uint32_t id = 1; id < tree->nodes.count; id++) {
        struct stack_node node = tree->nodes.at[id];
        if (node.depth && !stack_tree_is_thread(tree, id, STACK_THREADS_TID)) {
            struct idmap_key key = {numbers[node.parent],
                                    tree->frames.list.at[node.frame].function};
            numbers[id] = idmap_add(&known, key, id);
        }
    }
    idmap_free(&known);
    return numbers;
}

uint32_t *stack_shape_shown_nodes(struct stack_tree *tree, struct stack_tree *shown)
{
    uint32_t *nodes = mem_alloc(tree->nodes.count, sizeof *nodes);
    for (size_t id = 1; id < tree->nodes.count; id++) {
        struct stack_node node = tree->nodes.at[id];
        if (node.depth)
            nodes[id] = stack_tree_child(shown, nodes[node.parent],
                                         frames_add_shown(&tree->frames, node.frame));
    }
    return nodes;
}

struct shape_shortening {
    uint32_t *depths; // by old node, below its thread
    uint64_t most;
    uint32_t gap; // the frame
};

// Past the limit, a node's base is the gap that its stacks all share.
static struct stack_image map_deep_stack(const struct stack_rewrite *rewrite, uint32_t node,
                                         uint32_t base)
{
    const struct shape_shortening *shortening = rewrite->context;
    struct stack_tree *tree = rewrite->tree;
    size_t inner = shortening->most / 2;
    if (shortening->depths[node] <= shortening->most)
        return stack_rewrite_keep(rewrite, base, rewrite->old[node].frame);
    if (shortening->depths[node] == shortening->most + 1) {
        for (size_t i = 0; i <= inner; i++)
            base = tree->nodes.at[base].parent;
        base = stack_tree_child(tree, base, shortening->gap);
    }
    if (!stack_rewrite_has_value(rewrite, node))
        return stack_image_at(base);
    return (struct stack_image){stack_rewrite_graft(rewrite, base, node, inner), base};
}

uint64_t stack_shape_shorten(struct stack_tree *tree, uint64_t most, enum stack_threads threads)
{
    assert(most >= 3);
    uint32_t shallow = 0;
    while (shallow < tree->nodes.count && tree->nodes.at[shallow].depth <= most)
        shallow++;
    if (shallow == tree->nodes.count)
        return 0;
    uint32_t *depths = mem_alloc(tree->nodes.count, sizeof *depths);
    uint64_t too_deep = 0;
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        depths[node] =
            depths[tree->nodes.at[node].parent] + !stack_tree_is_thread(tree, node, threads);
        too_deep += depths[node] > most && stack_tree_self(tree, node);
    }
    if (too_deep) {
        struct shape_shortening shortening = {depths, most,
                                              frames_add_name(&tree->frames, span_of("[...]"))};
        stack_rewrite(tree, map_deep_stack, &shortening);
    }
    free(depths);
    return too_deep;
}

struct ranked_frame {
    uint64_t weight; // of all stacks through it, once for each time
    struct span label;
    uint32_t id;
};

static int compare_ranks(const void *left, const void *right)
{
    const struct ranked_frame *a = left, *b = right;
    int order = a->weight != b->weight ? compare_numbers(b->weight, a->weight)
                                       : span_compare(a->label, b->label);
    return order ? order : compare_numbers(a->id, b->id);
}

// All frames, the heaviest first. `*used` is how many have weight. The caller frees the array.
static struct ranked_frame *rank_frames(const struct stack_tree *tree, enum stack_threads threads,
                                        uint32_t *used)
{
    uint32_t count = frames_count(&tree->frames);
    struct ranked_frame *ranks = mem_alloc(count, sizeof *ranks);
    for (uint32_t frame = 0; frame < count; frame++)
        ranks[frame] = (struct ranked_frame){0, frames_label(&tree->frames, frame), frame};
    uint64_t *totals = stack_tree_totals(tree);
    *used = 0;
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        struct ranked_frame *rank = &ranks[tree->nodes.at[node].frame];
        if (totals[node] && !stack_tree_is_thread(tree, node, threads)) {
            *used += rank->weight == 0;
            rank->weight = add_saturating(rank->weight, totals[node]);
        }
    }
    free(totals);
    mem_sort(ranks, count, sizeof *ranks, compare_ranks);
    return ranks;
}

struct stack_folding stack_shape_fold(struct stack_tree *tree, uint32_t most,
                                      enum stack_threads threads)
{
    struct stack_folding folding = {0};
    if (frames_count(&tree->frames) <= most)
        return folding;
    uint32_t other = frames_add_name(&tree->frames, span_of(FRAME_OTHER)), used;
    struct ranked_frame *ranks = rank_frames(tree, threads, &used);
    if (used > most) {
        uint32_t count = frames_count(&tree->frames), *renamed = mem_alloc(count, sizeof *renamed);
        for (uint32_t rank = 0; rank < count; rank++)
            renamed[ranks[rank].id] = rank + 1 >= most && rank < used ? other : ranks[rank].id;
        folding.frames = used - most + 1;
        for (uint32_t node = 1; node < tree->nodes.count; node++)
            if (renamed[tree->nodes.at[node].frame] == other)
                folding.self += stack_tree_self(tree, node);
        replace_frames(tree, renamed, count);
    }
    free(ranks);
    return folding;
}
