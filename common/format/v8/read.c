#include "format/v8/read.h"

#include "base/limit.h"
#include "format/columns.h"
#include "format/v8/stacks.h"

// After a program's output, this much of what may be a profile is looked at.
enum { OPENING_SIZE = 512 };

// Over all inputs, and of the first event.
struct v8_state {
    uint64_t idle, truncated;
};

struct v8_profile {
    const struct reading *reading;
    struct input *in;
    struct v8_document document;
    struct column columns[2];
    size_t column_count;
    bool has_amounts; // which are the first column; samples are the other
};

static bool choose_columns(struct v8_profile *profile)
{
    const struct v8_document *document = &profile->document;
    struct column *next = profile->columns;
    if (document->is_heap)
        *next++ = (struct column){span_of("live"), unit_named(UNIT_BYTES)};
    if (v8_has_times(document))
        *next++ = (struct column){span_of(EVENT_TIME), UNIT_MICROSECONDS};
    profile->has_amounts = next > profile->columns;
    if (!document->is_heap)
        *next++ = (struct column){span_of(UNIT_SAMPLES), unit_named(UNIT_SAMPLES)};
    profile->column_count = (size_t)(next - profile->columns);
    return columns_choose(profile->reading, profile->columns, profile->column_count, 0,
                          profile->in->place);
}

// The same stack with a position on its last frame that has a source. V8 gives native code the
// line of its caller.
static uint32_t node_at_line(struct stack_tree *tree, uint32_t node, uint32_t line)
{
    struct frames *frames = &tree->frames;
    struct stack_node leaf = tree->nodes.at[node];
    bool is_native = !stack_tree_frame(tree, node).function.line;
    struct stack_node placed = is_native ? tree->nodes.at[leaf.parent] : leaf;
    if (placed.depth == 0)
        return node;
    struct frame_record record = frames->list.at[placed.frame];
    struct function_record function = frames->functions.list.at[record.function];
    if (!function.line)
        return node;
    record.file = function.file;
    record.line = line;
    node = stack_tree_child(tree, placed.parent, frames_add_record(frames, record));
    return is_native ? stack_tree_child(tree, node, leaf.frame) : node;
}

// V8 counts the hits on each line, but does not time them, so lines share a cost by their hits.
static bool add_by_line(const struct v8_profile *profile, const struct v8_node *own, size_t event,
                        uint32_t node, uint64_t cost)
{
    struct stack_tree *tree = profile->reading->tree;
    const struct v8_tick *ticks = &profile->document.ticks.at[own->first_tick];
    uint64_t placed = 0;
    for (size_t i = 0; i < own->tick_count; i++)
        placed += ticks[i].count;
    struct scaler scaler = scaler_make(cost, MAX(placed, own->hits));
    for (size_t i = 0; i < own->tick_count; i++) {
        uint64_t share = scaler_next(&scaler, ticks[i].count);
        cost -= share;
        if (!stack_tree_add(tree, event, node_at_line(tree, node, ticks[i].line), share,
                            profile->in->place))
            return false;
    }
    return stack_tree_add(tree, event, node, cost, profile->in->place);
}

// `own` is NULL for the samples whose node is missing.
static bool add_node(const struct v8_profile *profile, const struct v8_node *own,
                     struct v8_stack stack, struct v8_cost costs)
{
    const struct reading *reading = profile->reading;
    struct v8_state *state = reading->state;
    bool by_line = reading->options->lines && own && own->tick_count;
    for (size_t i = 0; i < profile->column_count; i++) {
        size_t event = profile->columns[i].event;
        uint64_t cost = i == 0 && profile->has_amounts ? costs.amount : costs.samples;
        if (event == SPAN_NONE || cost == 0)
            continue;
        if (event == 0 && (stack.is_idle || stack.is_truncated)) {
            uint64_t *sum = stack.is_idle ? &state->idle : &state->truncated;
            *sum = add_saturating(*sum, cost);
        }
        if (stack.is_idle)
            continue;
        uint32_t node = stack_tree_descend(reading->tree, stack.node, NULL, 0);
        if (!(by_line ? add_by_line(profile, own, event, node, cost)
                      : stack_tree_add(reading->tree, event, node, cost, profile->in->place)))
            return false;
    }
    return true;
}

static bool add_nodes(struct v8_profile *profile)
{
    struct v8_document *document = &profile->document;
    struct place place = profile->in->place;
    struct v8_cost *costs = v8_costs_make(document, place);
    struct v8_stack *stacks =
        costs ? v8_stacks_make(document, costs, profile->reading->tree, place) : NULL;
    size_t count = document->nodes.count;
    bool ok = stacks != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_node(profile, &document->nodes.at[i], stacks[i], costs[i]);
    if (ok && costs[count].samples) {
        profile->in->damaged = true;
        diag_warn_loss(place,
                       (struct loss){"kept # sample(s) under " FRAME_UNKNOWN, costs[count].samples},
                       "a sample refers to a node that does not exist");
        ok = add_node(profile, NULL, (struct v8_stack){STACK_ROOT}, costs[count]);
    }
    free(stacks);
    free(costs);
    return ok;
}

static bool read_profile(struct json_reader *json, void *reading)
{
    struct v8_profile profile = {reading, json->scan.in};
    bool ok = v8_document_read(json, &profile.document) && choose_columns(&profile) &&
              add_nodes(&profile);
    v8_document_free(&profile.document);
    return ok;
}

static bool read_profiles(struct input *in, struct reading *reading)
{
    return json_read_documents(in, LIMIT_DOCUMENT, read_profile, reading);
}

static bool finish(struct reading *reading)
{
    const struct v8_state *state = reading->state;
    const struct event *event = reading->tree->events.at;
    if (state->idle) {
        struct buf amount = {0};
        unit_add_amount(&amount, state->idle, event_scale(event));
        diag_note("left out %s%s in which the program was idle", buf_string(&amount),
                  event->unit.nanoseconds ? ""
                  : state->idle == 1      ? " sample"
                                          : " samples");
        buf_free(&amount);
    }
    if (whole_percent(state->truncated, event->total))
        diag_note("%u%% of the cost is shown under " FRAME_TRUNCATED
                  ", because its stacks seem to be deeper than V8 can record",
                  whole_percent(state->truncated, event->total));
    return true;
}

static bool has_node(struct span head)
{
    static const char *const keys[] = {"callFrame", "functionName", "hitCount", "selfSize"};
    span_skip(&head, "[");
    return json_scan_find_key(head, keys, COUNT_OF(keys)) != SPAN_NONE;
}

// With sorted keys, the older form's root has all its children ahead of its own name.
static bool is_profile(struct span head)
{
    return has_node(json_scan_find_value(head, "nodes")) ||
           span_contains(json_scan_find_value(head, "head"), "\"functionName\"") ||
           json_scan_find_value(head, "timeDeltas").size;
}

static bool probe(struct span head)
{
    return is_profile(head) || is_profile(json_scan_find_value(head, "profile"));
}

static bool opens_profile(struct span line, struct span rest)
{
    size_t size = (size_t)(rest.data + rest.size - line.data);
    return (json_scan_opens_with_key(line, rest, "nodes") ||
            json_scan_opens_with_key(line, rest, "head")) &&
           is_profile((struct span){line.data, MIN(size, OPENING_SIZE)});
}

const struct format v8_format = {
    .name = "v8",
    .description = "a V8 profile",
    .advice = "record one with node --cpu-prof or node --heap-prof",
    .lines_advice = "V8 records lines only in CPU profiles, in the field positionTicks",
    .threads_advice = "V8 writes a separate file for each thread",
    .probe = probe,
    .probe_line = opens_profile,
    .begins_at_probe = true,
    .state_size = sizeof(struct v8_state),
    .read = read_profiles,
    .finish = finish,
};
