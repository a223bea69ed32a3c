// The stack table is the tree with its threads merged. A thread has one sample for each stack, with
// the self cost as its weight:
//
//     {"name": "packer", "tid": "11", "samples": {"stack": [1, 2], "weight": [30, 2], ...}}
#include "format/fxprof/write.h"

#include <inttypes.h>

#include "format/fxprof/layout.h"
#include "format/fxprof/write_meta.h"
#include "format/fxprof/write_tables.h"
#include "stacks/transform/reduce.h"
#include "stacks/walk.h"

// The viewer takes about ten seconds and a gigabyte to load four million.
#define MOST_NODES 5000000

struct fxprof_sample {
    uint32_t stack; // a row of the stack table
    uint64_t weight;
};

// The viewer's name for the row of the timeline that a thread has.
struct fxprof_track {
    struct function thread;
    bool is_added; // by us, so that its name is also its id
    bool has_namesake;
    VEC(struct fxprof_sample) samples;
};

struct fxprof_writer {
    const struct stack_tree *tree;
    struct fxprof_shared shared;
    VEC(struct fxprof_track) tracks;
};

static void add_sample(struct fxprof_track *track, uint32_t stack, uint64_t weight)
{
    if (weight)
        VEC_PUSH(track->samples, (struct fxprof_sample){stack, weight});
}

static bool is_thread(const struct stack_tree *tree, uint32_t node)
{
    return tree->nodes.at[node].parent == STACK_ROOT &&
           frames_kind(&tree->frames, tree->nodes.at[node].frame) == FUNCTION_THREAD;
}

static bool has_threads(const struct frames *frames)
{
    for (uint32_t frame = 0; frame < frames_count(frames); frame++)
        if (frames_kind(frames, frame) == FUNCTION_THREAD)
            return true;
    return false;
}

static size_t add_track(struct fxprof_writer *w, struct fxprof_track track)
{
    VEC_PUSH(w->tracks, track);
    return w->tracks.count - 1;
}

// The heaviest thread comes first.
static void add_stacks(struct fxprof_writer *w)
{
    const struct stack_tree *tree = w->tree;
    uint64_t *totals = stack_tree_totals(tree);
    struct stack_walk walk = stack_walk_begin_ranked(tree, totals);
    uint32_t *rows = mem_alloc(tree->nodes.count, sizeof *rows); // for the calls of each node
    size_t track = 0, threadless = SIZE_MAX;
    rows[STACK_ROOT] = NO_ID;
    for (size_t i = 0; i < walk.count; i++) {
        // The nodes of one stack lie together, so the next far one is some stacks on.
        uint32_t ahead = walk.order[MIN(i + 4 * PREFETCH_AHEAD, walk.count - 1)];
        PREFETCH_ITEM(&tree->nodes.at[ahead]);
        __builtin_prefetch(&rows[ahead]);
        if (ahead < tree->events.at->values.count)
            __builtin_prefetch(&tree->events.at->values.at[ahead]);
        uint32_t id = walk.order[i];
        struct stack_node node = tree->nodes.at[id];
        uint64_t self = stack_tree_self(tree, id);
        bool opens_thread = is_thread(tree, id);
        if (opens_thread) {
            track = add_track(w, (struct fxprof_track){stack_tree_frame(tree, id).function});
        } else if (node.parent == STACK_ROOT) {
            if (threadless == SIZE_MAX)
                threadless = add_track(w, (struct fxprof_track){{span_of(FXPROF_NO_THREAD)}, true});
            track = threadless;
        }
        // A sample needs a stack, so a thread is a frame for its own weight, and only for that.
        uint32_t row = opens_thread && self == 0
                           ? NO_ID
                           : fxprof_shared_stack(&w->shared, rows[node.parent], node.frame);
        add_sample(&w->tracks.at[track], row, self);
        rows[id] = opens_thread ? NO_ID : row;
    }
    stack_walk_end(&walk);
    free(rows);
    free(totals);
}

static void find_namesakes(struct fxprof_writer *w)
{
    struct intern names = {0};
    struct id_table firsts = {0}; // by name, a thread
    for (uint32_t i = 0; i < w->tracks.count; i++) {
        uint32_t name = intern_add(&names, w->tracks.at[i].thread.name);
        if (id_table_get(&firsts, name) == NO_ID)
            id_table_set(&firsts, name, i);
        else
            w->tracks.at[i].has_namesake = w->tracks.at[firsts.at[name]].has_namesake = true;
    }
    intern_free(&names);
    free(firsts.at);
}

// Puts first a track that has all the cost, unless one thread has.
static void add_sum(struct fxprof_writer *w)
{
    struct fxprof_track sum = {{span_of(FXPROF_ALL_THREADS)}, true};
    if (w->tracks.count == 1) {
        if (w->tracks.at->is_added)
            w->tracks.at->thread = sum.thread;
        return;
    }
    size_t count = w->shared.stack.frame.count;
    uint64_t *weights = mem_alloc(count, sizeof *weights);
    for (const struct fxprof_track *t = w->tracks.at; t < w->tracks.at + w->tracks.count; t++)
        for (size_t i = 0; i < t->samples.count; i++)
            weights[t->samples.at[i].stack] += t->samples.at[i].weight;
    for (uint32_t row = 0; row < count; row++)
        add_sample(&sum, row, weights[row]);
    free(weights);
    size_t others = add_track(w, sum);
    memmove(w->tracks.at + 1, w->tracks.at, others * sizeof sum);
    w->tracks.at[0] = sum;
}

// A time is in milliseconds. An exponent keeps it exact, as in 1234e-6.
static void write_weight(const struct event *event, uint64_t value, struct buf *out)
{
    struct decimal weight = {value, -(int)event->decimals};
    if (event->unit.nanoseconds) {
        weight.exponent -= 6;
        weight = decimal_multiply(weight, event->unit.nanoseconds);
    }
    buf_add_number(out, weight.digits);
    if (weight.exponent)
        buf_printf(out, "e%d", weight.exponent);
}

// The viewer draws each sample up to the next one, so a last one without a stack or a weight leaves
// the timeline and the stack chart empty.
static void write_samples(const struct event *event, const struct fxprof_track *track,
                          struct output *out)
{
    size_t count = track->samples.count;
    buf_printf(&out->buf, "{\"length\":%zu,\"weightType\":\"%s\",\"stack\":[", count + 1,
               event->unit.nanoseconds      ? FXPROF_MILLISECONDS
               : unit_is_bytes(event->unit) ? UNIT_BYTES
                                            : UNIT_SAMPLES);
    for (size_t i = 0; i < count; i++) {
        buf_add_number(&out->buf, track->samples.at[i].stack);
        buf_add_char(&out->buf, ',');
        output_step(out);
    }
    buf_add_string(&out->buf, "null],\"weight\":[");
    for (size_t i = 0; i < count; i++) {
        write_weight(event, track->samples.at[i].weight, &out->buf);
        buf_add_char(&out->buf, ',');
        output_step(out);
    }
    buf_add_string(&out->buf, "0]");
    fxprof_write_repeated("timeDeltas", "0", count + 1, out);
    buf_add_char(&out->buf, '}');
}

static void write_string(const char *key, struct span text, struct output *out)
{
    buf_printf(&out->buf, "\"%s\":", key);
    json_write_new(json_from_span(text), out);
    buf_add_char(&out->buf, ',');
}

// The viewer groups threads by their pid. Our processes have names such as "shop pid=4242".
static void write_process(const struct fxprof_track *track, struct output *out)
{
    struct span process = track->is_added ? track->thread.name : track->thread.object;
    struct span name = process;
    struct span pid = span_chop_while(&name, is_digit);
    if (!pid.size || !span_chop(&name, " pid="))
        pid = name = process;
    write_string("processName", name.size ? name : span_of("threads"), out);
    write_string("pid", pid.size ? pid : span_of(FXPROF_NO_ID), out);
}

static void write_thread(const struct fxprof_track *track, struct output *out)
{
    struct buf name = {0};
    buf_add(&name, track->thread.name);
    if (track->has_namesake && track->thread.number != FUNCTION_NO_TID)
        buf_printf(&name, FXPROF_TID_SUFFIX "%" PRIu64, track->thread.number);
    write_string("name", buf_span(&name), out);
    buf_free(&name);
    if (track->is_added)
        write_string("tid", track->thread.name, out);
    else if (track->thread.number == FUNCTION_NO_TID)
        write_string("tid", span_of(FXPROF_NO_ID), out);
    else
        buf_printf(&out->buf, "\"tid\":\"%" PRIu64 "\",", track->thread.number);
}

static void write_track(const struct event *event, const struct fxprof_track *track,
                        struct output *out)
{
    buf_add_string(&out->buf, "\n{");
    write_thread(track, out);
    write_process(track, out);
    buf_printf(&out->buf,
               "\"isMainThread\":%s,\"processType\":\"default\",\"processStartupTime\":0,"
               "\"processShutdownTime\":null,\"registerTime\":0,\"unregisterTime\":null,"
               "\"pausedRanges\":[],\"markers\":{\"length\":0,\"data\":[],\"name\":[],"
               "\"startTime\":[],\"endTime\":[],\"phase\":[],\"category\":[]},\"samples\":",
               track->is_added ? "true" : "false");
    write_samples(event, track, out);
    buf_add_char(&out->buf, '}');
}

bool fxprof_write(struct stack_tree *tree, const struct fxprof_options *options, struct output *out)
{
    if (!stack_tree_check_weight(tree))
        return false;
    stack_reduce(
        tree, (struct stack_limit){"the Firefox Profiler", MOST_NODES, .merges_by_function = true});
    struct fxprof_writer w = {tree, {&tree->frames, options->sources, has_threads(&tree->frames)}};
    add_stacks(&w);
    find_namesakes(&w);
    add_sum(&w);

    json_setup();
    buf_add_string(&out->buf, "{\"meta\":");
    json_write_new(fxprof_meta_make(tree, options->notes, w.tracks.count), out);
    buf_add_string(&out->buf, ",\n\"libs\":[],\n\"threads\":[");
    for (size_t i = 0; i < w.tracks.count; i++) {
        buf_add_string(&out->buf, i ? "," : "");
        write_track(tree->events.at, &w.tracks.at[i], out);
        free(w.tracks.at[i].samples.at);
    }
    buf_add_string(&out->buf, "],\n\"shared\":");
    fxprof_shared_write(&w.shared, out);
    buf_add_string(&out->buf, "}\n");
    free(w.tracks.at);
    fxprof_shared_free(&w.shared);
    return true;
}
