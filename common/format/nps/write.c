#include "format/nps/write.h"

#include <inttypes.h>

#include "base/deflate.h"
#include "format/nps/layout.h"
#include "format/nps/names.h"
#include "stacks/walk.h"

// A sampled profile with one clock. Without these, VisualVM calls its hits invocations.
#define SETTINGS                                                                                   \
    "profiler.settings.profiling.type=64\n"                                                        \
    "profiler.settings.cpu.profiling.type=2\n"                                                     \
    "profiler.settings.thread.cpu.timer.on=false\n"

struct entry {
    uint64_t weight;     // with all below
    uint64_t self, time; // microseconds; `time` with all below
    uint32_t children;
    uint32_t next_slot; // for a child's offset, in its thread's array
};

struct thread {
    uint32_t node; // the root for the shared thread
    uint32_t id;
    size_t first, end; // of its nodes, in the order
};

struct writer {
    const struct stack_tree *tree;
    const struct nps_options *options;
    VEC(uint32_t) order;       // the nodes of methods, thread by thread, each before its callees
    struct entry *entries;     // by node; the root's stands for the shared thread
    struct id_table method_of; // by frame
    VEC(struct thread) threads;
    uint64_t weight_per_invocation;
    struct buf body;
};

static bool is_thread(const struct writer *w, uint32_t node)
{
    return stack_tree_is_thread(w->tree, node, w->options->threads);
}

// The hot spots view adds invocations up in 32 bits, by package as well as by method. Each node has
// at least one.
static void scale_invocations(struct writer *w, wide_t invocations)
{
    w->weight_per_invocation = (uint64_t)power_of_ten(w->tree->decimals);
    while (invocations / w->weight_per_invocation >
           INT32_MAX - MIN(w->order.count + 1, INT32_MAX / 2))
        w->weight_per_invocation *= 10;
}

// Fills the entries, and lists all nodes in the order.
static void measure(struct writer *w, struct scaler scaler)
{
    uint64_t vanished = 0;
    wide_t invocations = 0;
    struct stack_walk walk = stack_walk_begin(w->tree);
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        const struct stack_node *node = &w->tree->nodes.at[walk.node];
        struct entry *entry = &w->entries[walk.node], *above = &w->entries[node->parent];
        if (step == STACK_ENTER) {
            VEC_PUSH(w->order, walk.node);
            entry->weight = node->self;
            entry->time = entry->self = scaler_next(&scaler, node->self);
            vanished += entry->self ? 0 : node->self;
            continue;
        }
        invocations += entry->weight;
        if (!is_thread(w, walk.node)) {
            above->weight += entry->weight;
            above->time += entry->time;
            above->children++;
        }
    }
    stack_walk_end(&walk);
    scale_invocations(w, invocations + w->entries[STACK_ROOT].weight);
    if (vanished > w->tree->total / 100)
        diag_note("%.0f%% of the cost is in stacks under a microsecond, whose time goes to their "
                  "neighbours; a larger --unit keeps them",
                  100 * (double)vanished / (double)w->tree->total);
}

// A thread keeps its tid as its id, unless that is taken or too large.
static void number_threads(struct writer *w)
{
    struct idmap taken = {0};
    for (size_t i = 0; i < w->threads.count; i++) {
        struct thread *thread = &w->threads.at[i];
        struct frame frame = stack_tree_frame(w->tree, thread->node);
        if (frame.kind == FRAME_THREAD && frame.tid < NPS_SHARED_THREAD_ID &&
            idmap_add(&taken, (struct idmap_key){0, (uint32_t)frame.tid}, i) == i)
            thread->id = (uint32_t)frame.tid;
    }
    for (uint32_t i = 0, spare = 1; i < w->threads.count; i++)
        for (; w->threads.at[i].id == NO_ID; spare++)
            if (idmap_find(&taken, (struct idmap_key){0, spare}) == NO_ID)
                w->threads.at[i].id = spare;
    idmap_free(&taken);
}

// Lists the threads, and moves the nodes of the shared one to the end of the order.
static void list_threads(struct writer *w)
{
    VEC(uint32_t) shared = {0};
    size_t count = 0;
    bool in_thread = false;
    for (size_t i = 0; i < w->order.count; i++) {
        uint32_t node = w->order.at[i];
        bool is_first = w->tree->nodes.at[node].depth == 1;
        if (is_first)
            in_thread = is_thread(w, node);
        if (!in_thread) {
            VEC_PUSH(shared, node);
        } else if (is_first) {
            VEC_PUSH(w->threads, (struct thread){node, NO_ID, count, count});
        } else {
            w->order.at[count++] = node;
            VEC_LAST(w->threads).end = count;
        }
    }
    number_threads(w);
    if (shared.count) {
        memcpy(w->order.at + count, shared.at, shared.count * sizeof *shared.at);
        VEC_PUSH(w->threads,
                 (struct thread){STACK_ROOT, NPS_SHARED_THREAD_ID, count, count + shared.count});
    }
    w->order.count = count + shared.count;
    free(shared.at);
}

static void add_methods(struct writer *w)
{
    size_t count_at = w->body.size;
    uint32_t count = 1;
    binary_add_be(&w->body, 0, 4);
    nps_add_method(&w->body, span_of("Thread"));
    for (size_t i = 0; i < w->order.count; i++) {
        uint32_t frame = w->tree->nodes.at[w->order.at[i]].frame;
        if (id_table_get(&w->method_of, frame) == NO_ID) {
            id_table_set(&w->method_of, frame, count++);
            nps_add_method(&w->body, frames_label(&w->tree->frames, frame));
        }
    }
    binary_put_be(w->body.data + count_at, count, 4);
}

// Stores a node at `*at`, which moves past it. Returns its invocations.
static uint64_t put_node(struct writer *w, char *nodes, uint32_t *at, uint32_t node,
                         uint32_t method, unsigned width)
{
    struct entry *entry = &w->entries[node];
    uint64_t invocations = MAX(entry->weight / w->weight_per_invocation, 1);
    char *to = nodes + *at;
    binary_put_be(to, method, 2);
    binary_put_be(to + 2, invocations, 4);
    binary_put_be(to + 6, entry->time, NPS_TIME_WIDTH);
    binary_put_be(to + 11, entry->self, NPS_TIME_WIDTH);
    binary_put_be(to + 16, entry->children, 2);
    entry->next_slot = *at + NPS_NODE_SIZE;
    *at = entry->next_slot + entry->children * width;
    return invocations;
}

static struct span thread_name(const struct writer *w, uint32_t node)
{
    if (node == STACK_ROOT)
        return span_of(NPS_SHARED_THREAD_NAME);
    struct frame frame = stack_tree_frame(w->tree, node);
    return frame.kind == FRAME_THREAD ? frame.name : frame.label;
}

static bool too_large(void)
{
    return diag_error(NOWHERE, "the stacks pass a snapshot's limit of 2 GiB; filter them first");
}

static bool add_thread(struct writer *w, struct thread thread)
{
    size_t below = thread.end - thread.first;
    unsigned width = nps_offset_width((below + 1) * NPS_NODE_SIZE + below * 3);
    size_t size = (below + 1) * NPS_NODE_SIZE + below * width;
    if (w->body.size + size > INT32_MAX)
        return too_large();
    binary_add_be(&w->body, thread.id, 4);
    nps_add_string(&w->body, thread_name(w, thread.node));
    binary_add_be(&w->body, false, 1);
    binary_add_be(&w->body, size, 4);

    char *nodes = buf_room(&w->body, size);
    uint32_t at = 0;
    uint64_t invocations = 0;
    put_node(w, nodes, &at, thread.node, 0, width);
    for (size_t i = thread.first; i < thread.end; i++) {
        const struct stack_node *node = &w->tree->nodes.at[w->order.at[i]];
        binary_put_be(nodes + w->entries[node->parent].next_slot, at, width);
        w->entries[node->parent].next_slot += width;
        invocations += put_node(w, nodes, &at, w->order.at[i], w->method_of.at[node->frame], width);
    }
    w->body.size += size;

    // Gross times, two times in injected code, pure times, net times, invocations.
    uint64_t time = w->entries[thread.node].time;
    const uint64_t sums[] = {time, 0, 0, 0, time, 0, time, 0, invocations};
    binary_add_be(&w->body, NPS_NODE_SIZE, 4);
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        binary_add_be(&w->body, sums[i], 8);
    binary_add_be(&w->body, false, 1);
    return true;
}

static bool add_body(struct writer *w)
{
    binary_add_be(&w->body, NPS_BODY_VERSION, 4);
    binary_add_be(&w->body, w->options->timestamp * 1000, 8);
    binary_add_be(&w->body, w->options->timestamp * 1000, 8);
    binary_add_be(&w->body, false, 1);
    add_methods(w);
    binary_add_be(&w->body, w->threads.count, 4);
    for (size_t i = 0; i < w->threads.count; i++)
        if (!add_thread(w, w->threads.at[i]))
            return false;
    return w->body.size <= INT32_MAX || too_large();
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

// The snapshot's comment, which VisualVM shows under Info. Notes any scaling.
static struct buf describe(const struct writer *w, int shift)
{
    struct buf comment = {0}, scaling = {0};
    uint64_t invocation = w->weight_per_invocation / (uint64_t)power_of_ten(w->tree->decimals);
    if (shift)
        buf_printf(&scaling, ", times are %s by 10^%d", shift < 0 ? "divided" : "multiplied",
                   abs(shift));
    if (invocation > 1)
        buf_printf(&scaling, "%s hits are divided by %" PRIu64, shift ? " and" : ",", invocation);
    if (scaling.size)
        diag_note("to fit VisualVM%s; proportions are kept", buf_string(&scaling));
    buf_add_string(&comment, "Converted by profpipe. ");
    struct unit unit = w->tree->unit;
    if (unit_is_known(unit) && !unit.nanoseconds) {
        diag_note("the weights count %.*s, but VisualVM shows only times; each is taken for 1 ms",
                  SPAN_SHOW(unit.name));
        buf_printf(&comment, "The weights count %.*s. ", SPAN_SHOW(unit.name));
    }
    buf_add_string(&comment, "One weight is ");
    unit_add_duration(&comment, nps_weight_time(w->tree));
    buf_printf(&comment, "%s.", buf_string(&scaling));
    buf_free(&scaling);
    return comment;
}

bool nps_write(struct stack_tree *tree, const struct nps_options *options, struct output *out)
{
    if (!stack_tree_check_weight(tree))
        return false;
    nps_fit_shape(tree, options);
    struct writer w = {tree, options,
                       .entries = mem_alloc(tree->nodes.count, sizeof(struct entry))};
    int shift;
    struct scaler scaler = nps_fit_times(tree, &shift);
    measure(&w, scaler);
    list_threads(&w);
    bool ok = add_body(&w) && diag_flush();
    if (ok) {
        struct buf comment = describe(&w, shift);
        if (scaler_once(&scaler, tree->total) > NPS_LONGEST_SHOWN)
            diag_note("VisualVM's hot spots hide the first digits of 100,000,000 ms and more, as "
                      "this total is; drag their columns wider");
        nps_add_envelope(&out->buf, buf_span(&w.body), buf_span(&comment));
        buf_free(&comment);
    }
    buf_free(&w.body);
    free(w.threads.at);
    free(w.method_of.at);
    free(w.entries);
    free(w.order.at);
    return ok;
}
