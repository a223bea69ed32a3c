#include "summary/from_stacks.h"

#include "names/syntax.h"
#include "stacks/transform/pick.h"
#include "stacks/walk.h"

struct stack_summarizer {
    const struct stack_tree *tree;
    struct summary *summary;
    uint64_t *totals;          // by node
    uint32_t *functions;       // by frame; NO_ID until it is met
    struct id_table namesakes; // of the summary's functions from call graphs
    uint32_t *links;           // by node, from its caller
    // How often each is on the path.
    uint32_t *function_uses, *link_uses;
};

struct function summarize_frame(const struct frames *frames, uint32_t id)
{
    struct function function = frames_get(frames, id).function;
    function.name = frames_name(frames, id);
    function.kind = FUNCTION_CODE;
    return function;
}

uint32_t summarize_line(struct summary *summary, const struct frames *frames, uint32_t id)
{
    struct frame frame = frames_get(frames, id);
    struct function line = summarize_frame(frames, id);
    // All of a function's cost that has neither a file nor a line is one row.
    if (frame.line || name_is_known_path(frame.file))
        line.file = frame.file;
    line.line = graph_line(frame.line);
    line.number = (uint64_t)line.line << 32 | frames->list.at[id].function;
    return summary_function(summary, line);
}

static uint32_t add_function(struct stack_summarizer *s, uint32_t id)
{
    struct summary *summary = s->summary;
    if (summary->options.by_line)
        return summarize_line(summary, &s->tree->frames, id);
    struct function function = summarize_frame(&s->tree->frames, id);
    if (s->namesakes.count && !function.file.size && !function.object.size) {
        uint32_t name = intern_find(&summary->identities.strings, function.name);
        if (id_table_get(&s->namesakes, name) < FUNCTIONS_SEVERAL)
            return s->namesakes.at[name];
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
    struct frame_record at = s->tree->frames.list.at[s->tree->nodes.at[caller].frame];
    uint32_t file = s->tree->frames.functions.list.at[at.function].file;
    uint64_t line = !file || file == at.file || s->summary->options.by_line ? at.line : 0;
    struct summary_link link = {function_of(s, caller), function_of(s, node), graph_line(line),
                                event_value(&s->tree->calls, node)};
    uint32_t id = s->links[node] = summary_add_link(s->summary, link);
    if (s->link_uses[id]++ == 0) {
        s->summary->links.at[id].inclusive += s->totals[node];
        s->summary->links.at[id].cost += s->totals[node];
    }
}

static void enter_function(struct stack_summarizer *s, uint32_t node)
{
    uint32_t id = function_of(s, node);
    struct summary_function *function = &s->summary->functions.at[id];
    function->self += stack_tree_self(s->tree, node);
    function->calls = add_saturating(function->calls, event_value(&s->tree->calls, node));
    if (s->function_uses[id]++ == 0) {
        function->inclusive += s->totals[node];
        summary_enter(s->summary, id);
    } else {
        function->recursive = true;
    }
}

static void leave_function(struct stack_summarizer *s, uint32_t node)
{
    uint32_t id = function_of(s, node);
    if (--s->function_uses[id] == 0)
        summary_leave(s->summary, id, s->totals[node]);
}

static void add_nodes(struct stack_summarizer *s)
{
    struct stack_walk walk = stack_walk_begin(s->tree);
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        bool linked = !s->summary->options.without_links && s->tree->nodes.at[walk.node].depth > 1;
        if (step == STACK_ENTER) {
            enter_function(s, walk.node);
            if (linked)
                enter_link(s, walk.node);
        } else {
            leave_function(s, walk.node);
            if (linked)
                s->link_uses[s->links[walk.node]]--;
        }
    }
    stack_walk_end(&walk);
}

static void pick_functions(const struct stack_summarizer *s)
{
    bool *picked = stack_pick_frames(s->tree, s->summary->options.pattern);
    for (uint32_t frame = 0; picked && frame < frames_count(&s->tree->frames); frame++)
        if (picked[frame])
            s->summary->functions.at[s->functions[frame]].picked = true;
    free(picked);
}

static void add_stacks(struct summary *summary, const struct stack_tree *tree)
{
    size_t frames = frames_count(&tree->frames),
           links = summary->options.without_links ? 0 : tree->nodes.count;
    struct stack_summarizer s = {
        .tree = tree,
        .summary = summary,
        .totals = stack_tree_totals(tree),
        .functions = mem_alloc_ids(frames),
        .namesakes = functions_by_name(&summary->identities),
        .links = mem_alloc(links, sizeof(uint32_t)),
        .function_uses = mem_alloc(summary->functions.count + frames, sizeof(uint32_t)),
        .link_uses = mem_alloc(summary->links.count + links, sizeof(uint32_t)),
    };
    add_nodes(&s);
    if (summary->options.pattern)
        pick_functions(&s);
    free(s.totals);
    free(s.functions);
    free(s.namesakes.at);
    free(s.links);
    free(s.function_uses);
    free(s.link_uses);
}

bool summarize_stacks(struct summary *summary, struct stack_tree *tree)
{
    caveats_merge(&summary->caveats, &tree->caveats);
    if (tree->events.at->inputs) {
        if ((!summary->has_graphs && !summary->options.allows_zero &&
             !event_is_of_heap(tree->events.at) && !stack_tree_check_weight(tree)) ||
            !summary_add_run(summary, tree->events.at, NOWHERE))
            return false;
        summary->lacks_calls |= !stack_tree_has_calls(tree);
        for (uint32_t i = 0; i < intern_count(&tree->headers); i++)
            intern_add(&summary->headers, intern_get(&tree->headers, i));
        add_stacks(summary, tree);
    }
    return summary_finish(summary);
}
