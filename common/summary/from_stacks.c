#include "summary/from_stacks.h"

#include <assert.h>

#include "stacks/transform/pick.h"
#include "stacks/walk.h"

struct stack_summarizer {
    const struct stack_tree *tree;
    struct summary *summary;
    uint64_t *totals;    // by node
    uint32_t *functions; // by frame; NO_ID until it is met
    uint32_t *firsts;    // by frame, from frames_functions; NULL `by_line`
    struct idmap lines;  // functions by file and line
    uint32_t *links;     // by node, from its caller
    // How often each is on the path.
    uint32_t *function_uses, *link_uses;
};

static uint32_t add_function(struct stack_summarizer *s, uint32_t id)
{
    struct summary *summary = s->summary;
    struct frame frame = frames_get(&s->tree->frames, s->firsts ? s->firsts[id] : id);
    struct graph_function function = {.line = graph_line(frame.line)};
    function.file = intern_add(&summary->names, frame.file);
    function.name = intern_add(&summary->names, frame_function(frame));
    if (summary->by_line && frame.line) {
        size_t count = summary->functions.count;
        function.object = idmap_add(&s->lines, idmap_wide_key(function.file, frame.line), count);
        if (function.object < count)
            return function.object;
    }
    return summary_function(summary, function);
}

static uint32_t function_of(struct stack_summarizer *s, uint32_t node)
{
    uint32_t frame = s->tree->nodes.at[node].frame;
    if (s->functions[frame] == NO_ID)
        s->functions[frame] = add_function(s, frame);
    return s->functions[frame];
}

static void enter_link(struct stack_summarizer *s, uint32_t node)
{
    uint32_t caller = s->tree->nodes.at[node].parent;
    struct graph_call link = {function_of(s, caller), function_of(s, node),
                              graph_line(stack_tree_frame(s->tree, caller).line)};
    uint32_t id = s->links[node] = summary_add_link(s->summary, link);
    if (s->link_uses[id]++ == 0)
        s->summary->links.at[id].cost += s->totals[node];
}

static void enter_function(struct stack_summarizer *s, uint32_t node)
{
    uint32_t id = function_of(s, node);
    struct summary_function *function = &s->summary->functions.at[id];
    function->self += s->tree->nodes.at[node].self;
    if (s->function_uses[id]++ == 0)
        function->inclusive += s->totals[node];
    else
        function->recursive = true;
}

static void add_nodes(struct stack_summarizer *s)
{
    struct stack_walk walk = stack_walk_begin(s->tree);
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        bool linked = !s->summary->without_links && s->tree->nodes.at[walk.node].depth > 1;
        if (step == STACK_ENTER) {
            enter_function(s, walk.node);
            if (linked)
                enter_link(s, walk.node);
        } else {
            s->function_uses[function_of(s, walk.node)]--;
            if (linked)
                s->link_uses[s->links[walk.node]]--;
        }
    }
    stack_walk_end(&walk);
}

static void pick_functions(const struct stack_summarizer *s)
{
    bool *picked = stack_pick_frames(s->tree, s->summary->pattern);
    for (uint32_t frame = 0; picked && frame < frames_count(&s->tree->frames); frame++)
        if (picked[frame])
            s->summary->functions.at[s->functions[frame]].picked = true;
    free(picked);
}

bool summarize_stacks(const struct stack_tree *tree, struct summary *summary)
{
    assert(summary->run_totals.count == 0);
    struct buf event = {0};
    unit_add(&event, tree->unit);
    bool ok = stack_tree_check_weight(tree) &&
              summary_add_run(summary, buf_span(&event), tree->unit, tree->total, NOWHERE);
    buf_free(&event);
    if (!ok)
        return false;
    summary->decimals = tree->decimals;
    summary->from_stacks = true;
    size_t frames = frames_count(&tree->frames),
           links = summary->without_links ? 0 : tree->nodes.count;
    struct stack_summarizer s = {
        .tree = tree,
        .summary = summary,
        .totals = stack_tree_totals(tree),
        .functions = mem_alloc_ids(frames),
        .firsts = summary->by_line ? NULL : frames_functions(&tree->frames),
        .links = mem_alloc(links, sizeof(uint32_t)),
        .function_uses = mem_alloc(frames, sizeof(uint32_t)),
        .link_uses = mem_alloc(links, sizeof(uint32_t)),
    };
    add_nodes(&s);
    if (summary->pattern)
        pick_functions(&s);
    free(s.totals);
    free(s.functions);
    free(s.firsts);
    idmap_free(&s.lines);
    free(s.links);
    free(s.function_uses);
    free(s.link_uses);
    return true;
}
