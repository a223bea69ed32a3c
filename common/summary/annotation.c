#include "summary/annotation.h"

#include "stacks/transform/lines.h"
#include "stacks/walk.h"
#include "summary/from_stacks.h"

// All calls from one line to one function.
struct line_call {
    uint32_t line, callee; // an id in `by_line`, and a frame
    uint32_t uses;         // on the path, so that recursion counts once
    uint64_t cost;
};

struct line_calls {
    VEC(struct line_call) list;
    struct idmap ids;
};

// NULL if the node is called from no line. It holds until the next call.
static struct line_call *call_into(struct line_calls *calls, struct summary *by_line,
                                   const struct stack_tree *tree, uint32_t node)
{
    struct stack_node callee = tree->nodes.at[node], caller = tree->nodes.at[callee.parent];
    if (!caller.depth || !tree->frames.list.at[caller.frame].line)
        return NULL;
    struct idmap_key key = {caller.frame, tree->frames.list.at[callee.frame].function};
    uint32_t id = idmap_find(&calls->ids, key);
    if (id == NO_ID) {
        // Frames that differ only in being inlined are one line, and so share their calls.
        uint32_t line = summarize_line(by_line, &tree->frames, caller.frame);
        id = idmap_add(&calls->ids, (struct idmap_key){line, key.a, 1}, calls->list.count);
        idmap_set(&calls->ids, key, id);
        if (id == calls->list.count)
            VEC_PUSH(calls->list, (struct line_call){line, callee.frame});
    }
    return &calls->list.at[id];
}

static void find_calls(struct line_calls *calls, struct summary *by_line,
                       const struct stack_tree *tree)
{
    uint64_t *totals = stack_tree_totals(tree);
    struct stack_walk walk = stack_walk_begin(tree);
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        struct line_call *call = call_into(calls, by_line, tree, walk.node);
        if (call && step == STACK_LEAVE)
            call->uses--;
        else if (call && call->uses++ == 0)
            call->cost += totals[walk.node];
    }
    stack_walk_end(&walk);
    free(totals);
}

// Leaves the lines by their ids in `by_line`.
static void add_lines(struct annotation *annotation, const struct stack_tree *tree)
{
    size_t count = annotation->by_line.functions.count;
    annotation->lines.at = mem_alloc(count, sizeof *annotation->lines.at);
    annotation->lines.count = annotation->lines.capacity = count;
    bool *used = stack_tree_used_frames(tree);
    for (uint32_t frame = 0; frame < frames_count(&tree->frames); frame++) {
        if (!used[frame])
            continue;
        uint32_t id = summarize_line(&annotation->by_line, &tree->frames, frame);
        struct function line = summary_identity(&annotation->by_line, id);
        struct summary_function costs = annotation->by_line.functions.at[id];
        annotation->lines.at[id] = (struct annotated_line){
            summary_function(&annotation->by_function, summarize_frame(&tree->frames, frame)),
            line.line, line.file, costs.self, costs.inclusive};
    }
    free(used);
}

static void name_callees(struct annotation *annotation, const struct line_calls *calls,
                         const struct frames *frames)
{
    for (size_t i = 0; i < calls->list.count; i++) {
        struct line_call call = calls->list.at[i];
        struct annotated_line *line = &annotation->lines.at[call.line];
        if (call.cost > line->callee_cost) {
            line->callee = frames_name(frames, call.callee);
            line->callee_cost = call.cost;
        }
    }
}

static int compare_lines(const void *left, const void *right)
{
    const struct annotated_line *a = left, *b = right;
    int order = a->function != b->function ? compare_numbers(a->function, b->function)
                                           : span_compare(a->file, b->file);
    return order ? order : compare_numbers(a->number, b->number);
}

static void index_lines(struct annotation *annotation)
{
    uint64_t least = share_at_least(annotation->by_line.event.total, ANNOTATION_LEAST_SHARE);
    mem_sort(annotation->lines.at, annotation->lines.count, sizeof *annotation->lines.at,
             compare_lines);
    annotation->functions = GROUPS_BY(annotation->lines, struct annotated_line, function,
                                      annotation->by_function.functions.count);
    for (size_t i = 0; i < annotation->lines.count; i++) {
        struct annotated_line line = annotation->lines.at[i];
        uint32_t file = intern_add(&annotation->files, line.file);
        idmap_add(&annotation->positions, (struct idmap_key){file, line.number}, i);
        uint32_t number = line.inclusive >= least ? line.number : 0;
        if (file == annotation->last_lines.count || number > annotation->last_lines.at[file])
            id_table_set(&annotation->last_lines, file, number);
    }
}

bool annotation_make(struct annotation *annotation, struct stack_tree *tree, const char *pattern)
{
    annotation->by_line.options = (struct summary_options){.without_links = true, .by_line = true};
    annotation->by_function.options =
        (struct summary_options){.without_links = true, .pattern = pattern};
    // A callee that has no lines is about to go.
    struct line_calls calls = {0};
    find_calls(&calls, &annotation->by_line, tree);
    bool ok = stack_lines_keep(tree) && summarize_stacks(&annotation->by_line, tree) &&
              summarize_stacks(&annotation->by_function, tree);
    if (ok) {
        add_lines(annotation, tree);
        name_callees(annotation, &calls, &tree->frames);
        index_lines(annotation);
    }
    free(calls.list.at);
    idmap_free(&calls.ids);
    return ok;
}

bool annotation_has_line(const struct annotation *annotation, struct span file, uint32_t number)
{
    struct idmap_key key = {intern_find(&annotation->files, file), number};
    return idmap_find(&annotation->positions, key) != NO_ID;
}

uint32_t annotation_last_line(const struct annotation *annotation, struct span file)
{
    return id_table_get(&annotation->last_lines, intern_find(&annotation->files, file));
}

void annotation_free(struct annotation *annotation)
{
    summary_free(&annotation->by_line);
    summary_free(&annotation->by_function);
    free(annotation->lines.at);
    groups_free(&annotation->functions);
    intern_free(&annotation->files);
    free(annotation->last_lines.at);
    idmap_free(&annotation->positions);
}
