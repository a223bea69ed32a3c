//     "threads": [{"name": "main", "tid": 7, "samples": {"stack": [1, 1, 2], "weight": [1, 2, 1]}}]
//
// Each stack is a row of the stack table, which nodes.h follows to the names.
#include "format/fxprof/read.h"

#include <inttypes.h>

#include "base/io/json_bytes.h"
#include "base/io/json_scan.h"
#include "format/fxprof/layout.h"
#include "format/fxprof/nodes.h"
#include "format/fxprof/threads.h"
#include "format/fxprof/weights.h"

// A message lists no more names than this, since a browser has hundreds of threads.
enum { MOST_LISTED = 30 };

// All that is read of a thread. The rest, markers above all, is most of a profile.
static const char *const keys[] = {
    "name",         "tid",         "samples",          "stack",
    "weight",       "weightType",  "stackTable",       "prefix",
    "prefixOffset", "frame",       "frameTable",       "func",
    "funcTable",    "stringArray", "stringTable",      "schema",
    "data",         "pid",         "processName",      "processType",
    "fileName",     "resource",    "resourceTable",    "line",
    "lineNumber",   "inlineDepth", "source",           "sources",
    "filename",     "flags",       "originalLocation", "sourceLocationTable"};

// Over all inputs.
struct fxprof_state {
    struct intern thread_names, weight_types; // of all threads, and of those kept
    bool matched;
};

struct fxprof_collapser {
    struct stack_tree *tree;
    const struct read_options *options;
    struct fxprof_state *state;
    struct place place;
    struct fxprof_document document;
    struct fxprof_nodes nodes;
    struct fxprof_weights weights;
    uint32_t threads_before; // in earlier profiles of the input
    uint64_t stackless;
    struct buf name, type; // of the thread, and of its weights
};

// The sum of a difference's samples on one stack.
struct fxprof_net_weight {
    uint32_t node;
    double weight;
};

static bool refuse_with_list(const char *before, const struct intern *names, const char *after)
{
    struct buf list = {0};
    for (uint32_t i = 0; i < MIN(intern_count(names), MOST_LISTED); i++)
        buf_printf(&list, "%s%.*s", i ? ", " : "", SPAN_SHOW(intern_get(names, i)));
    diag_print_error(NOWHERE, "%s%s%s", before, buf_string(&list), after);
    buf_free(&list);
    return false;
}

// samply writes a reused id as "4242.1". Old profiles have none.
static uint64_t tid_of(const struct fxprof_collapser *c, const struct fxprof_thread *thread)
{
    const json_t *tid = json_object_get(thread->json, "tid");
    struct span text =
        json_is_string(tid) ? json_span(tid) : fxprof_document_digits(&c->document, tid);
    uint64_t number = json_index(tid);
    if (span_is(text, FXPROF_NO_ID))
        return FUNCTION_NO_TID;
    if (number == SIZE_MAX && !span_skip_number(&text, &number))
        number = c->threads_before + thread->number;
    return number;
}

static uint32_t add_root(struct fxprof_collapser *c, const struct fxprof_thread *thread,
                         struct span name)
{
    struct span stem = name;
    if (c->nodes.is_ours && span_chop_while(&stem, is_digit).size &&
        span_chop(&stem, FXPROF_TID_SUFFIX))
        name = stem;
    return stack_tree_thread(c->tree, name, tid_of(c, thread), span_of(""));
}

static bool add_samples(struct fxprof_collapser *c, const struct fxprof_thread *thread,
                        struct fxprof_column stacks, struct fxprof_column weights)
{
    VEC(struct fxprof_net_weight) nets = {0};
    struct idmap net_ids = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(stacks.values); i++) {
        const json_t *stack = fxprof_cell(stacks, i), *weight = fxprof_cell(weights, i);
        if (fxprof_is_none(stack)) {
            c->stackless += fxprof_weight(&c->weights, weight) != 0;
            continue;
        }
        struct fxprof_node node = fxprof_nodes_find(&c->nodes, json_index(stack));
        if (node.has_unknown)
            diag_warn_loss(c->place,
                           (struct loss){"kept a weight of # under " FRAME_UNKNOWN,
                                         MAX(fxprof_weight(&c->weights, weight), 0)},
                           "a sample of thread '%.*s' has a null frame",
                           SPAN_SHOW(buf_span(&c->name)));
        if (node.id == NO_ID) {
            ok = diag_error(c->place,
                            "damaged profile: the stack of sample %zu of thread '%.*s' has an "
                            "index out of range or a cycle",
                            i, SPAN_SHOW(buf_span(&c->name)));
        } else if (thread->is_difference) {
            uint32_t id = idmap_add(&net_ids, (struct idmap_key){0, node.id}, nets.count);
            if (id >= nets.count)
                VEC_PUSH(nets, (struct fxprof_net_weight){node.id});
            nets.at[id].weight += fxprof_weight(&c->weights, weight);
        } else {
            ok = fxprof_weights_add(&c->weights, node.id, weight);
        }
    }
    for (size_t i = 0; ok && i < nets.count; i++)
        ok = fxprof_weights_add_sum(&c->weights, nets.at[i].node, nets.at[i].weight);
    idmap_free(&net_ids);
    free(nets.at);
    return ok;
}

static bool use_weight_type(struct fxprof_collapser *c, struct span type)
{
    struct intern *types = &c->state->weight_types;
    type = type.size ? type : span_of(UNIT_SAMPLES);
    if (intern_add(types, type) > 0)
        return refuse_with_list(
            "the threads have different weight types (", types,
            "); select threads of one type with fxprof2collapsed --only-threads");
    return fxprof_weights_use(&c->weights, type);
}

static bool add_thread(struct fxprof_collapser *c, const struct fxprof_thread *thread)
{
    struct span name = json_bytes_of(json_object_get(thread->json, "name"), &c->name);
    const json_t *samples = json_object_get(thread->json, "samples");
    struct fxprof_column stacks = fxprof_column(samples, "stack");
    if (!stacks.values)
        return diag_error(c->place,
                          "thread '%.*s' has no samples.stack; this layout is not supported",
                          SPAN_SHOW(name));

    struct span type = json_bytes_of(json_object_get(samples, "weightType"), &c->type);
    if (json_array_size(stacks.values) && !use_weight_type(c, type))
        return false;
    uint32_t base =
        c->options->threads && !thread->is_added ? add_root(c, thread, name) : STACK_ROOT;
    fxprof_nodes_enter(&c->nodes, thread->process, thread->json, base);
    return add_samples(c, thread, stacks, fxprof_column(samples, "weight"));
}

static bool add_profile(struct fxprof_collapser *c)
{
    struct fxprof_state *state = c->state;
    struct fxprof_threads threads = fxprof_threads_pick(
        fxprof_profile(&c->document), c->options->only, &state->thread_names, c->place);
    state->matched |= threads.picked.count > 0;
    fxprof_weights_enter(&c->weights, fxprof_profile(&c->document));
    c->nodes = (struct fxprof_nodes){c->tree, c->options->lines, c->weights.header != NULL};
    bool ok = true;
    for (size_t i = 0; ok && i < threads.picked.count; i++)
        ok = add_thread(c, &threads.picked.at[i]);
    c->threads_before += threads.count;
    fxprof_nodes_free(&c->nodes);
    fxprof_threads_free(&threads);
    return ok;
}

static bool finish(struct reading *reading)
{
    const struct fxprof_state *state = reading->state;
    if (!state->matched && reading->options->only.count)
        return refuse_with_list(
            "no thread matches --only-threads; choose from: ", &state->thread_names, "");
    return intern_count(&state->weight_types) ||
           event_use(reading->tree->events.at, span_of(""), unit_named(UNIT_SAMPLES), NOWHERE);
}

static void free_state(void *context)
{
    struct fxprof_state *state = context;
    intern_free(&state->thread_names);
    intern_free(&state->weight_types);
}

static bool read_profiles(struct input *in, struct reading *reading)
{
    struct fxprof_collapser collapser = {reading->tree, reading->options, reading->state,
                                         in->place};
    collapser.weights = (struct fxprof_weights){reading->tree, &collapser.document, in->place};
    bool ok;
    do {
        struct fxprof_scan scan = {{.keys = keys, .key_count = COUNT_OF(keys)}};
        ok = fxprof_load(in, &scan, &collapser.document) && add_profile(&collapser);
        fxprof_document_free(&collapser.document);
        if (ok)
            fxprof_warn_of_addresses(&scan, in->place);
    } while (ok && fxprof_follows(in));
    ok = ok && fxprof_check_end(in);
    if (ok && collapser.stackless)
        diag_note("%s: left out %" PRIu64 " sample%s without a stack", in->place.file,
                  collapser.stackless, plural(collapser.stackless));
    buf_free(&collapser.name);
    buf_free(&collapser.type);
    return ok;
}

static bool has_keys(struct span head)
{
    static const char *const own[] = {"meta", "threads", "libs", "profile"};
    return json_scan_find_key(head, own, COUNT_OF(own)) != SPAN_NONE;
}

// After a program's output, where only the first key is looked at.
static bool opens_profile(struct span line, struct span rest)
{
    return json_scan_opens_with_key(line, rest, "meta") ||
           json_scan_opens_with_key(line, rest, "libs");
}

const struct format fxprof_format = {
    .name = "fxprof",
    .description = "a Firefox Profiler profile",
    .advice = "expected JSON, as saved by samply or the Firefox Profiler",
    .lines_advice = "Firefox records lines only for scripts; for native code, open the profile in "
                    "the Firefox Profiler and save it again",
    .converter = "fxprof2collapsed",
    .probe = has_keys,
    .probe_line = opens_profile,
    .begins_at_probe = true,
    .has_one_event = true,
    .state_size = sizeof(struct fxprof_state),
    .read = read_profiles,
    .finish = finish,
    .free = free_state,
};
