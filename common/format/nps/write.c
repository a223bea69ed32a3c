#include "format/nps/write.h"

#include "base/io/deflate.h"
#include "format/nps/comment.h"
#include "format/nps/layout.h"
#include "format/nps/names.h"
#include "stacks/walk.h"

// A sampled profile with one clock. Without these, VisualVM calls its hits invocations.
#define SETTINGS                                                                                   \
    "profiler.settings.profiling.type=64\n"                                                        \
    "profiler.settings.cpu.profiling.type=2\n"                                                     \
    "profiler.settings.thread.cpu.timer.on=false\n"

struct nps_thread {
    uint32_t node; // the root for the shared thread
    uint32_t id;
    uint32_t below; // nodes
    unsigned width; // of an offset

    size_t start; // of its nodes, in the body
    uint32_t end; // of those stored so far, from there
    uint64_t invocations;
};

// A node that has been entered and not yet left.
struct nps_open_node {
    struct nps_thread *thread;
    uint32_t at, next_slot; // in the thread's nodes; the slot is for a child's offset
    uint64_t weight, time;  // with all below that has been left; microseconds
};

// One walk counts, so that the second can store each node where it belongs.
struct nps_writer {
    const struct stack_tree *tree;
    const struct nps_options *options;
    struct stack_walk walk;
    uint16_t *children;             // by node; the root's are those of the shared thread
    struct id_table method_of;      // by frame
    VEC(struct nps_thread) threads; // the shared one is last
    uint64_t weight_per_invocation;
    struct buf body;
};

static bool is_thread(const struct nps_writer *w, uint32_t node)
{
    return stack_tree_is_thread(w->tree, node, w->options->threads);
}

// The hot spots view adds invocations up in 32 bits, by package as well as by method. Each node has
// at least one.
static void scale_invocations(struct nps_writer *w, wide_t invocations)
{
    w->weight_per_invocation = (uint64_t)power_of_ten(w->tree->events.at->decimals);
    while (invocations / w->weight_per_invocation >
           INT32_MAX - MIN(w->walk.count + 1, INT32_MAX / 2))
        w->weight_per_invocation *= 10;
}

// A thread keeps its tid as its id, unless that is taken or too large.
static void number_threads(struct nps_writer *w)
{
    struct idmap taken = {0};
    for (size_t i = 0; i < w->threads.count; i++) {
        struct nps_thread *thread = &w->threads.at[i];
        struct function named = stack_tree_frame(w->tree, thread->node).function;
        if (named.kind == FUNCTION_THREAD && named.number < NPS_SHARED_THREAD_ID &&
            idmap_add(&taken, (struct idmap_key){0, (uint32_t)named.number}, i) == i)
            thread->id = (uint32_t)named.number;
    }
    for (uint32_t i = 0, spare = 1; i < w->threads.count; i++)
        for (; w->threads.at[i].id == NO_ID; spare++)
            if (idmap_find(&taken, (struct idmap_key){0, spare}) == NO_ID)
                w->threads.at[i].id = spare;
    idmap_free(&taken);
}

// Adds the methods to the body, lists the threads, and counts the children of each node.
static void survey(struct nps_writer *w)
{
    size_t count_at = w->body.size;
    uint32_t methods = 1;
    binary_add_be(&w->body, 0, 4);
    nps_add_method(&w->body, span_of("Thread"));

    struct nps_thread shared = {STACK_ROOT, NPS_SHARED_THREAD_ID}, *thread = &shared;
    wide_t invocations = 0;
    for (size_t i = 0; i < w->walk.count; i++) {
        uint32_t id = w->walk.order[i];
        const struct stack_node *node = &w->tree->nodes.at[id];
        if (node->depth == 1)
            thread = &shared;
        if (is_thread(w, id)) {
            VEC_PUSH(w->threads, (struct nps_thread){id, NO_ID});
            thread = &VEC_LAST(w->threads);
        } else {
            thread->below++;
            w->children[node->parent]++;
            if (id_table_get(&w->method_of, node->frame) == NO_ID) {
                id_table_set(&w->method_of, node->frame, methods++);
                nps_add_method(&w->body, frames_label(&w->tree->frames, node->frame));
            }
        }
        invocations += (wide_t)stack_tree_self(w->tree, id) * (node->depth + (thread == &shared));
    }
    binary_put_be(w->body.data + count_at, methods, 4);
    scale_invocations(w, invocations);
    number_threads(w);
    if (shared.below)
        VEC_PUSH(w->threads, shared);
}

static struct span thread_name(const struct nps_writer *w, uint32_t node)
{
    if (node == STACK_ROOT)
        return span_of(NPS_SHARED_THREAD_NAME);
    struct function function = stack_tree_frame(w->tree, node).function;
    return function.kind == FUNCTION_THREAD ? function.name : stack_tree_label(w->tree, node);
}

// Gross times, two times in injected code, pure times, net times, invocations.
enum { SUMS = 9, THREAD_TAIL = 4 + SUMS * 8 + 1 };

// Adds the head of a thread, and room for its nodes and its tail.
static bool lay_out_thread(struct nps_writer *w, struct nps_thread *thread)
{
    size_t below = thread->below;
    thread->width = nps_offset_width((below + 1) * NPS_NODE_SIZE + below * 3);
    size_t size = (below + 1) * NPS_NODE_SIZE + below * thread->width;
    binary_add_be(&w->body, thread->id, 4);
    nps_add_string(&w->body, thread_name(w, thread->node));
    binary_add_be(&w->body, false, 1);
    binary_add_be(&w->body, size, 4);
    thread->start = w->body.size;
    if (thread->start + size + THREAD_TAIL > INT32_MAX)
        return diag_error(NOWHERE,
                          "the stacks pass a snapshot's limit of 2 GiB; filter them first");
    buf_room(&w->body, size + THREAD_TAIL);
    w->body.size += size + THREAD_TAIL;
    return true;
}

// Stores the fields of a node that do not wait for those below it.
static struct nps_open_node enter(struct nps_writer *w, struct nps_thread *thread, uint32_t node,
                                  uint32_t method, uint64_t self_time)
{
    struct nps_open_node open = {thread, thread->end, thread->end + NPS_NODE_SIZE,
                                 stack_tree_self(w->tree, node), self_time};
    char *to = w->body.data + thread->start + open.at;
    binary_put_be(to, method, 2);
    binary_put_be(to + NPS_AT_SELF, self_time, NPS_TIME_WIDTH);
    binary_put_be(to + NPS_AT_CHILDREN, w->children[node], 2);
    thread->end = open.next_slot + w->children[node] * thread->width;
    return open;
}

// Stores the other fields, and returns the node's invocations.
static uint64_t store_totals(struct nps_writer *w, struct nps_open_node open)
{
    uint64_t invocations = MAX(open.weight / w->weight_per_invocation, 1);
    char *to = w->body.data + open.thread->start + open.at;
    binary_put_be(to + NPS_AT_INVOCATIONS, invocations, 4);
    binary_put_be(to + NPS_AT_TIME, open.time, NPS_TIME_WIDTH);
    return invocations;
}

static void leave_method(struct nps_writer *w, struct nps_open_node open,
                         struct nps_open_node *above)
{
    struct nps_thread *thread = open.thread;
    thread->invocations += store_totals(w, open);
    binary_put_be(w->body.data + thread->start + above->next_slot, open.at, thread->width);
    above->next_slot += thread->width;
    above->weight += open.weight;
    above->time += open.time;
}

static void leave_thread(struct nps_writer *w, struct nps_open_node open)
{
    store_totals(w, open);
    const uint64_t sums[SUMS] = {
        open.time, 0, 0, 0, open.time, 0, open.time, 0, open.thread->invocations};
    char *tail = w->body.data + open.thread->start + open.thread->end;
    binary_put_be(tail, NPS_NODE_SIZE, 4);
    for (size_t i = 0; i < SUMS; i++)
        binary_put_be(tail + 4 + i * 8, sums[i], 8);
    tail[THREAD_TAIL - 1] = false;
}

// Returns the weight of the stacks whose time is rounded to nothing.
static uint64_t store_nodes(struct nps_writer *w, struct scaler scaler)
{
    VEC(struct nps_open_node) path = {0};
    struct nps_thread *next_thread = w->threads.at, *last = &VEC_LAST(w->threads);
    bool has_shared = last->node == STACK_ROOT;
    VEC_PUSH(path, has_shared ? enter(w, last, STACK_ROOT, 0, 0) : (struct nps_open_node){last});
    uint64_t vanished = 0;
    for (enum stack_step step; (step = stack_walk_next(&w->walk));) {
        uint32_t id = w->walk.node;
        const struct stack_node *node = &w->tree->nodes.at[id];
        if (step == STACK_ENTER) {
            uint64_t time = scaler_next(&scaler, stack_tree_self(w->tree, id));
            vanished += time ? 0 : stack_tree_self(w->tree, id);
            struct nps_open_node open =
                is_thread(w, id)
                    ? enter(w, next_thread++, id, 0, time)
                    : enter(w, VEC_LAST(path).thread, id, w->method_of.at[node->frame], time);
            VEC_PUSH(path, open);
            continue;
        }
        struct nps_open_node open = path.at[--path.count];
        if (is_thread(w, id))
            leave_thread(w, open);
        else
            leave_method(w, open, &VEC_LAST(path));
    }
    if (has_shared)
        leave_thread(w, path.at[0]);
    free(path.at);
    return vanished;
}

static bool add_body(struct nps_writer *w, struct scaler scaler)
{
    binary_add_be(&w->body, NPS_BODY_VERSION, 4);
    binary_add_be(&w->body, w->options->timestamp * 1000, 8);
    binary_add_be(&w->body, w->options->timestamp * 1000, 8);
    binary_add_be(&w->body, false, 1);
    survey(w);
    binary_add_be(&w->body, w->threads.count, 4);
    for (size_t i = 0; i < w->threads.count; i++)
        if (!lay_out_thread(w, &w->threads.at[i]))
            return false;
    uint64_t vanished = store_nodes(w, scaler);
    if (vanished > stack_tree_total(w->tree) / 100)
        diag_note("%.0f%% of the cost is in stacks under a microsecond, whose time goes to their "
                  "neighbours; a larger --unit keeps them",
                  100 * (double)vanished / (double)stack_tree_total(w->tree));
    return true;
}

void nps_add_envelope(struct buf *out, struct span body, struct span comment)
{
    buf_add_string(out, NPS_MAGIC);
    binary_add_be(out, NPS_FILE_VERSION, 2);
    binary_add_be(out, NPS_TYPE_CPU, 4);
    size_t sizes = out->size;
    binary_add_be(out, 0, 4);
    binary_add_be(out, body.size, 4);
    size_t start = out->size;
    deflate_add(out, body);
    binary_put_be(out->data + sizes, out->size - start, 4);
    binary_add_be(out, strlen(SETTINGS), 4);
    buf_add_string(out, SETTINGS);
    nps_add_string(out, comment);
}

bool nps_write(struct stack_tree *tree, const struct nps_options *options, struct output *out)
{
    if (!stack_tree_check_weight(tree))
        return false;
    nps_fit_shape(tree, options);
    struct nps_writer w = {tree, options, stack_walk_begin(tree),
                           mem_alloc(tree->nodes.count, sizeof *w.children)};
    int shift;
    struct scaler scaler = nps_fit_times(tree, &shift);
    bool ok = add_body(&w, scaler) && diag_flush();
    if (ok) {
        struct buf comment = {0};
        uint64_t per_hit =
            w.weight_per_invocation / (uint64_t)power_of_ten(tree->events.at->decimals);
        nps_comment_add(&comment, tree, (struct nps_scaling){shift, per_hit});
        if (scaler_once(&scaler, stack_tree_total(tree)) > NPS_LONGEST_SHOWN)
            diag_note("VisualVM's hot spots hide the first digits of 100,000,000 ms and more, as "
                      "this total is; drag their columns wider");
        nps_add_envelope(&out->buf, buf_span(&w.body), buf_span(&comment));
        buf_free(&comment);
    }
    buf_free(&w.body);
    free(w.threads.at);
    free(w.method_of.at);
    free(w.children);
    stack_walk_end(&w.walk);
    return ok;
}
