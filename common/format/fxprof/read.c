//     "threads": [{"name": "main", "tid": 7, "samples": {"stack": [1, 1, 2], "weight": [1, 2, 1]}}]
//
// Each stack is a row of the stack table, which nodes.h follows to the names.
#include "format/fxprof/read.h"

#include <inttypes.h>

#include "base/io/json_bytes.h"
#include "base/io/json_scan.h"
#include "format/fxprof/nodes.h"
#include "format/fxprof/threads.h"

// Weights of this type are milliseconds, mostly under 1, and are read as microseconds.
#define TRACING_MS "tracing-ms"

// A message lists no more names than this, since a browser has hundreds of threads.
enum { MOST_LISTED = 30 };

// All that is read of a thread. The rest, markers above all, is most of a profile.
static const char *const keys[] = {
    "name",        "tid",         "samples",      "stack",    "weight",        "weightType",
    "stackTable",  "prefix",      "prefixOffset", "frame",    "frameTable",    "func",
    "funcTable",   "stringArray", "stringTable",  "schema",   "data",          "pid",
    "processName", "processType", "fileName",     "resource", "resourceTable", "line",
    "lineNumber",  "inlineDepth", "source",       "sources",  "filename",      "flags"};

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
    uint32_t threads_before; // in earlier profiles of the input
    double carry;            // of weights that are not whole
    uint64_t stackless;
    struct buf name, type; // of the thread, and of its weights
};

// The sum of a difference's samples on one stack.
struct fxprof_net_weight {
    uint32_t node;
    double weight;
};

static double weight_of(const struct fxprof_collapser *c, const json_t *value)
{
    struct span digits = fxprof_document_digits(&c->document, value);
    if (digits.size)
        return strtod(digits.data, NULL);
    return json_is_number(value) ? json_number_value(value) : 1;
}

// What rounding takes from one weight goes to the next, so the total is kept.
static bool add_rounded(struct fxprof_collapser *c, uint32_t node, double weight)
{
    if (weight < 0) {
        diag_warn_loss(c->place, (struct loss){"counted a weight of -# as 0", -weight},
                       "a negative weight, which stacks cannot hold");
        return true;
    }
    double exact = weight + c->carry;
    if (!(exact < 0x1p64))
        return diag_error(c->place, SUM_TOO_LARGE);
    uint64_t whole = exact < 0.5 ? 0 : (uint64_t)(exact + 0.5);
    c->carry = exact - (double)whole;
    return stack_tree_add(c->tree, 0, node, whole, c->place);
}

// Integers stay clear of doubles, which would lose their last digits.
static bool add_weight(struct fxprof_collapser *c, uint32_t node, const json_t *value, double scale)
{
    struct span digits = fxprof_document_digits(&c->document, value);
    uint64_t whole = (uint64_t)json_integer_value(value);
    if (json_is_integer(value) && scale == 1 &&
        (digits.size ? span_to_number(digits, &whole) : json_integer_value(value) >= 0))
        return stack_tree_add(c->tree, 0, node, whole, c->place);
    return add_rounded(c, node, weight_of(c, value) * scale);
}

// samply writes a reused id as "4242.1". Old profiles have none.
static uint64_t tid_of(const struct fxprof_collapser *c, const struct fxprof_thread *thread)
{
    const json_t *tid = json_object_get(thread->json, "tid");
    struct span text =
        json_is_string(tid) ? json_span(tid) : fxprof_document_digits(&c->document, tid);
    uint64_t number = json_index(tid);
    if (number == SIZE_MAX && !span_skip_number(&text, &number))
        number = c->threads_before + thread->number;
    return number;
}

static bool add_samples(struct fxprof_collapser *c, const struct fxprof_thread *thread,
                        struct fxprof_column stacks, struct fxprof_column weights, double scale)
{
    VEC(struct fxprof_net_weight) nets = {0};
    struct idmap net_ids = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(stacks.values); i++) {
        const json_t *stack = fxprof_cell(stacks, i), *weight = fxprof_cell(weights, i);
        if (fxprof_is_none(stack)) {
            c->stackless++;
            continue;
        }
        struct fxprof_node node = fxprof_nodes_find(&c->nodes, json_index(stack));
        if (node.has_unknown)
            diag_warn_loss(c->place,
                           (struct loss){"kept a weight of # under " FRAME_UNKNOWN,
                                         MAX(weight_of(c, weight) * scale, 0)},
                           "a sample of thread '%.*s' has a null for a frame",
                           SPAN_SHOW(buf_span(&c->name)));
        if (node.id == NO_ID) {
            ok = diag_error(c->place,
                            "damaged profile: sample %zu of thread '%.*s' leads outside "
                            "the tables or in a circle",
                            i, SPAN_SHOW(buf_span(&c->name)));
        } else if (thread->is_difference) {
            uint32_t id = idmap_add(&net_ids, (struct idmap_key){0, node.id}, nets.count);
            if (id >= nets.count)
                VEC_PUSH(nets, (struct fxprof_net_weight){node.id});
            nets.at[id].weight += weight_of(c, weight) * scale;
        } else {
            ok = add_weight(c, node.id, weight, scale);
        }
    }
    for (size_t i = 0; ok && i < nets.count; i++)
        ok = add_rounded(c, nets.at[i].node, nets.at[i].weight);
    idmap_free(&net_ids);
    free(nets.at);
    return ok;
}

static bool add_thread(struct fxprof_collapser *c, const struct fxprof_thread *thread)
{
    struct span name = json_bytes_of(json_object_get(thread->json, "name"), &c->name);
    const json_t *samples = json_object_get(thread->json, "samples");
    struct fxprof_column stacks = fxprof_column(samples, "stack");
    if (!stacks.values)
        return diag_error(c->place, "thread '%.*s' has no samples.stack; this layout is unknown",
                          SPAN_SHOW(name));

    struct span type = json_bytes_of(json_object_get(samples, "weightType"), &c->type);
    if (json_array_size(stacks.values))
        intern_add(&c->state->weight_types, type.size ? type : span_of(UNIT_SAMPLES));
    uint32_t base = c->options->threads
                        ? stack_tree_thread(c->tree, name, tid_of(c, thread), span_of(""))
                        : STACK_ROOT;
    fxprof_nodes_enter(&c->nodes, thread->process, thread->json, base);
    return add_samples(c, thread, stacks, fxprof_column(samples, "weight"),
                       span_is(type, TRACING_MS) ? 1000 : 1);
}

static bool add_profile(struct fxprof_collapser *c)
{
    struct fxprof_state *state = c->state;
    struct fxprof_threads threads = fxprof_threads_pick(
        fxprof_profile(&c->document), c->options->only, &state->thread_names, c->place);
    state->matched |= threads.picked.count > 0;
    c->nodes = (struct fxprof_nodes){c->tree, c->options->lines};
    bool ok = true;
    for (size_t i = 0; ok && i < threads.picked.count; i++)
        ok = add_thread(c, &threads.picked.at[i]);
    c->threads_before += threads.count;
    fxprof_nodes_free(&c->nodes);
    fxprof_threads_free(&threads);
    return ok;
}

static void add_list(struct buf *out, const struct intern *names)
{
    for (uint32_t i = 0; i < MIN(intern_count(names), MOST_LISTED); i++)
        buf_printf(out, "%s%.*s", i ? ", " : "", SPAN_SHOW(intern_get(names, i)));
}

static struct unit unit_of(struct span weight_type)
{
    return span_is(weight_type, TRACING_MS) ? UNIT_MICROSECONDS : (struct unit){0, weight_type};
}

static bool finish(struct reading *reading)
{
    const struct fxprof_state *state = reading->state;
    struct buf list = {0};
    bool ok = state->matched || reading->options->only.count == 0;
    uint32_t types = intern_count(&state->weight_types);
    add_list(&list, ok ? &state->weight_types : &state->thread_names);
    if (!ok)
        diag_print_error(NOWHERE, "no thread matches --only; choose from: %s", buf_string(&list));
    else if (types > 1)
        ok = diag_error(
            NOWHERE,
            "the threads weigh different things (%s); pick some with fxprof2collapsed --only",
            buf_string(&list));
    else
        ok = event_use(reading->tree->events.at, span_of(""),
                       unit_of(types ? intern_get(&state->weight_types, 0) : span_of(UNIT_SAMPLES)),
                       NOWHERE);
    buf_free(&list);
    return ok;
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
    .advice = "those are JSON, as samply saves it",
    .lines_advice = "Firefox has them for scripts, and its profiler saves those of native code "
                    "once it has shown the profile",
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
