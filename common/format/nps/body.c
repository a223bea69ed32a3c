#include "format/nps/body.h"

#include "format/nps/layout.h"
#include "format/nps/names.h"

static bool is_thread(const struct nps_body *b, uint32_t node)
{
    return stack_tree_is_thread(b->tree, node, b->options->threads);
}

// The hot spots view adds invocations up in 32 bits, by package as well as by method. Each node has
// at least one.
static void scale_invocations(struct nps_body *b, wide_t invocations)
{
    b->weight_per_invocation = (uint64_t)power_of_ten(b->tree->events.at->decimals);
    while (invocations / b->weight_per_invocation >
           INT32_MAX - MIN(b->walk.count + 1, INT32_MAX / 2))
        b->weight_per_invocation *= 10;
}

// A thread keeps its tid as its id, unless that is taken or too large.
static void number_threads(struct nps_body *b)
{
    struct idmap taken = {0};
    for (size_t i = 0; i < b->threads.count; i++) {
        struct nps_thread *thread = &b->threads.at[i];
        struct function named = stack_tree_frame(b->tree, thread->node).function;
        if (named.kind == FUNCTION_THREAD && named.number < NPS_SHARED_THREAD_ID &&
            idmap_add(&taken, (struct idmap_key){0, (uint32_t)named.number}, i) == i)
            thread->id = (uint32_t)named.number;
    }
    for (uint32_t i = 0, spare = 1; i < b->threads.count; i++)
        for (; b->threads.at[i].id == NO_ID; spare++)
            if (idmap_find(&taken, (struct idmap_key){0, spare}) == NO_ID)
                b->threads.at[i].id = spare;
    idmap_free(&taken);
}

// Fills in the totals and the sizes, and returns the sum of the totals.
static wide_t sum_subtrees(struct nps_body *b)
{
    wide_t sum = 0;
    for (size_t i = b->walk.count; i-- > 0;) {
        uint32_t node = b->walk.order[i], parent = b->tree->nodes.at[node].parent;
        sum += b->totals[node] += stack_tree_self(b->tree, node);
        b->sizes[node]++;
        if (!is_thread(b, node)) {
            b->totals[parent] += b->totals[node];
            b->sizes[parent] += b->sizes[node];
        }
    }
    b->sizes[STACK_ROOT]++;
    return sum + b->totals[STACK_ROOT];
}

struct nps_body nps_body_make(const struct stack_tree *tree, const struct nps_options *options,
                              struct scaler scaler)
{
    struct nps_body b = {.tree = tree,
                         options,
                         scaler,
                         stack_walk_begin(tree),
                         mem_alloc(tree->nodes.count, sizeof *b.totals),
                         mem_alloc(tree->nodes.count, sizeof *b.sizes)};
    scale_invocations(&b, sum_subtrees(&b));
    for (size_t i = 0; i < b.walk.count; i++) {
        uint32_t node = b.walk.order[i], frame = tree->nodes.at[node].frame;
        if (is_thread(&b, node)) {
            VEC_PUSH(b.threads, (struct nps_thread){node, NO_ID, i + 1, i + b.sizes[node]});
        } else if (id_table_get(&b.method_of, frame) == NO_ID) {
            VEC_PUSH(b.methods, frame);
            id_table_set(&b.method_of, frame, (uint32_t)b.methods.count);
        }
    }
    number_threads(&b);
    if (b.sizes[STACK_ROOT] > 1)
        VEC_PUSH(b.threads, (struct nps_thread){STACK_ROOT, NPS_SHARED_THREAD_ID, 0, b.walk.count});
    return b;
}

// The first place in the walk's order from `at` on that is in no thread of its own.
static inline size_t skip_threads(const struct nps_body *b, size_t at, size_t end)
{
    while (at < end && is_thread(b, b->walk.order[at]))
        at += b->sizes[b->walk.order[at]];
    return at;
}

// The time of the next `weight`. What rounding takes from one stack so goes to the next.
static uint64_t time_of(const struct nps_body *b, uint64_t weight)
{
    return weight ? (uint64_t)scaler_once(&b->scaler, b->weight_done + weight) - b->time_done : 0;
}

// The bytes of a node with all below it.
static uint32_t subtree_size(const struct nps_body *b, uint32_t node, unsigned width)
{
    return b->sizes[node] * (NPS_NODE_SIZE + width) - width;
}

// The nodes below it are among those from `next` up to `end`.
static void add_node(struct nps_body *b, struct buf *out, uint32_t node, uint32_t method,
                     size_t end)
{
    const uint32_t *order = b->walk.order;
    size_t first = skip_threads(b, b->next, end);
    uint32_t children = 0;
    for (size_t at = first; at < end; at = skip_threads(b, at + b->sizes[order[at]], end))
        children++;
    uint64_t self = stack_tree_self(b->tree, node), self_time = time_of(b, self);
    uint64_t invocations = MAX(b->totals[node] / b->weight_per_invocation, 1);
    uint32_t size = NPS_NODE_SIZE + children * b->width, child = b->offset += size;
    char *to = buf_room(out, size);
    out->size += size;
    binary_put_be(to, method, 2);
    binary_put_be(to + NPS_AT_INVOCATIONS, invocations, 4);
    binary_put_be(to + NPS_AT_TIME, time_of(b, b->totals[node]), NPS_TIME_WIDTH);
    binary_put_be(to + NPS_AT_SELF, self_time, NPS_TIME_WIDTH);
    binary_put_be(to + NPS_AT_CHILDREN, children, 2);
    to += NPS_NODE_SIZE;
    for (size_t at = first; at < end; at = skip_threads(b, at + b->sizes[order[at]], end)) {
        binary_put_be(to, child, b->width);
        to += b->width;
        child += subtree_size(b, order[at], b->width);
    }
    b->vanished += self_time ? 0 : self;
    b->weight_done += self;
    b->time_done += self_time;
    b->invocations += invocations;
}

static struct span thread_name(const struct nps_body *b, uint32_t node)
{
    if (node == STACK_ROOT)
        return span_of(NPS_SHARED_THREAD_NAME);
    struct function function = stack_tree_frame(b->tree, node).function;
    return function.kind == FUNCTION_THREAD ? function.name : stack_tree_label(b->tree, node);
}

static void begin_thread(struct nps_body *b, struct buf *out, struct nps_thread thread)
{
    b->in_thread = true;
    b->next = thread.first;
    b->offset = 0;
    b->width = nps_offset_width(subtree_size(b, thread.node, 3));
    b->time = time_of(b, b->totals[thread.node]);
    b->invocations = 0;
    binary_add_be(out, thread.id, 4);
    nps_add_string(out, thread_name(b, thread.node));
    binary_add_be(out, false, 1);
    binary_add_be(out, subtree_size(b, thread.node, b->width), 4);
    add_node(b, out, thread.node, 0, thread.end);
    // The sum is of the methods alone.
    b->invocations = 0;
}

static void end_thread(struct nps_body *b, struct buf *out)
{
    // Gross times, two times in injected code, pure times, net times, invocations.
    const uint64_t sums[] = {b->time, 0, 0, 0, b->time, 0, b->time, 0, b->invocations};
    binary_add_be(out, NPS_NODE_SIZE, 4);
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        binary_add_be(out, sums[i], 8);
    binary_add_be(out, false, 1);
    b->in_thread = false;
    b->threads_done++;
}

// The body's head comes before the first method, and the number of threads after the last.
static void add_method(struct nps_body *b, struct buf *out)
{
    if (b->methods_done == 0) {
        binary_add_be(out, NPS_BODY_VERSION, 4);
        binary_add_be(out, b->options->timestamp * 1000, 8);
        binary_add_be(out, b->options->timestamp * 1000, 8);
        binary_add_be(out, false, 1);
        binary_add_be(out, b->methods.count + 1, 4);
        nps_add_method(out, span_of("Thread"));
    } else {
        nps_add_method(out, frames_label(&b->tree->frames, b->methods.at[b->methods_done - 1]));
    }
    if (b->methods_done++ == b->methods.count)
        binary_add_be(out, b->threads.count, 4);
}

bool nps_body_fill(void *context, struct buf *piece, size_t size)
{
    struct nps_body *b = context;
    while (piece->size < size && b->methods_done <= b->methods.count)
        add_method(b, piece);
    while (piece->size < size && b->threads_done < b->threads.count) {
        struct nps_thread thread = b->threads.at[b->threads_done];
        if (!b->in_thread) {
            begin_thread(b, piece, thread);
        } else if ((b->next = skip_threads(b, b->next, thread.end)) < thread.end) {
            uint32_t node = b->walk.order[b->next++];
            add_node(b, piece, node, b->method_of.at[b->tree->nodes.at[node].frame],
                     b->next - 1 + b->sizes[node]);
        } else {
            end_thread(b, piece);
        }
    }
    return b->threads_done < b->threads.count;
}

void nps_body_free(struct nps_body *body)
{
    stack_walk_end(&body->walk);
    free(body->totals);
    free(body->sizes);
    free(body->method_of.at);
    free(body->methods.at);
    free(body->threads.at);
}
