#include "format/massif/read.h"

#include "format/backtrace.h"
#include "format/columns.h"
#include "format/massif/run.h"

#define FRAME_BELOW_THRESHOLD "[below threshold]"
#define FRAME_THREAD_STACKS "[thread stacks]"
#define MORE_TREES "run valgrind with --detailed-freq=1"

enum { USUAL_DEPTH = 30 };

// Over all inputs, of the first event.
struct massif_state {
    uint64_t truncated, below_threshold;
    const char *cure;
};

// Through the tree of one snapshot.
struct massif_walk {
    size_t event, most_calls;
    struct backtrace_frame *stack; // by depth, less the first node
};

// The last value of one of Massif's options, or else an empty span.
static struct span option_of(const struct massif_run *run, const char *option)
{
    struct span words = buf_span(&run->description), value = span_of("");
    for (struct span word; (word = span_word(&words)).size;)
        if (span_skip(&word, option))
            value = word;
    return value;
}

static size_t most_calls(const struct massif_run *run)
{
    uint64_t depth;
    if (run->is_xtree)
        return BACKTRACE_USUAL_CALLS;
    return span_to_number(option_of(run, "--depth="), &depth) && depth ? depth : USUAL_DEPTH;
}

// Mapped pages hold code and files too, so they must not add up with a heap.
static struct column peak_column(const struct massif_run *run)
{
    bool has_pages = span_is(option_of(run, "--pages-as-heap="), "yes");
    return (struct column){span_of(has_pages ? "peak_mapped" : heap_event_name(HEAP_PEAK)),
                           unit_of_heap_event(HEAP_PEAK)};
}

// The first node reads as "totB : total allocated Bytes".
static struct column xtree_column(const struct massif_snapshot *snapshot)
{
    struct span text = massif_snapshot_text(snapshot, 0), name = span_word(&text);
    return (struct column){name, span_ends(text, " Bytes") ? unit_named(UNIT_BYTES)
                                                           : (struct unit){0, name}};
}

// A node's own bytes belong to the stack from the first node to it. Where the file stops short,
// they are those of the callers that are missing.
static bool add_node(const struct reading *reading, const struct massif_run *run,
                     const struct massif_snapshot *snapshot, size_t index, struct massif_walk *walk)
{
    struct massif_state *state = reading->state;
    struct massif_node node = snapshot->nodes.at[index];
    struct span text = massif_snapshot_text(snapshot, index);
    bool is_merged = span_starts(text, "in "), is_cut = false;
    if (node.depth)
        walk->stack[node.depth - 1] =
            backtrace_parse(reading, is_merged ? span_of(FRAME_BELOW_THRESHOLD) : text);
    if (node.own == 0)
        return true;
    if (!is_merged && !node.children_left)
        is_cut = backtrace_is_cut(walk->stack, node.depth, walk->most_calls);
    if (walk->event == 0 && is_merged)
        state->below_threshold += node.own;
    if (walk->event == 0 && is_cut) {
        state->truncated += node.own;
        state->cure = run->is_xtree ? BACKTRACE_CURE : "run valgrind with --depth=200";
    }
    const char *base = is_cut || node.children_left ? FRAME_TRUNCATED : NULL;
    uint32_t leaf = backtrace_node(reading, base, walk->stack, node.depth);
    return stack_tree_add(reading->tree, walk->event, leaf, node.own, run->place);
}

static bool add_snapshot(const struct reading *reading, const struct massif_run *run,
                         const struct massif_snapshot *snapshot, size_t event)
{
    struct massif_walk walk = {event, most_calls(run),
                               mem_alloc(snapshot->nodes.count, sizeof *walk.stack)};
    bool ok = true;
    for (size_t i = 0; ok && i < snapshot->nodes.count; i++)
        ok = add_node(reading, run, snapshot, i, &walk);
    free(walk.stack);
    if (!ok || snapshot->figures[MASSIF_STACKS] == 0)
        return ok;
    uint32_t leaf = backtrace_node(reading, FRAME_THREAD_STACKS, NULL, 0);
    return stack_tree_add(reading->tree, event, leaf, snapshot->figures[MASSIF_STACKS], run->place);
}

static bool refuse_treeless(const struct massif_run *run)
{
    return diag_error(run->place, "no snapshot has allocation stacks; %s",
                      run->is_damaged ? "is the file cut off or damaged?" : MORE_TREES);
}

static bool add_peak(const struct reading *reading, const struct massif_run *run)
{
    struct column column = peak_column(run);
    if (!columns_choose(reading, &column, 1, 0, run->place))
        return false;
    // Without a heap there are no trees, and only the threads' stacks are measured.
    struct massif_snapshot bare = {.figures[MASSIF_STACKS] = run->largest};
    if (span_is(option_of(run, "--heap="), "no"))
        return add_snapshot(reading, run, &bare, 0);
    uint64_t size = run->kept.count ? massif_snapshot_size(run->kept.at) : 0;
    if (size == 0)
        return (run->largest == 0 && !run->is_damaged) || refuse_treeless(run);
    if (massif_outgrows(run->largest, size))
        diag_warn_loss(
            run->place,
            (struct loss){
                "used a snapshot of # byte(s), although the peak is at least #; " MORE_TREES, size,
                run->largest},
            "the largest snapshot has no stacks");
    return add_snapshot(reading, run, run->kept.at, 0);
}

// As in the callgrind form, the default is the first event that is not all zero.
static bool add_xtree(const struct reading *reading, const struct massif_run *run)
{
    size_t count = run->kept.count, usual = 0;
    if (count == 0)
        return refuse_treeless(run);
    struct column *columns = mem_alloc(count, sizeof *columns);
    for (size_t i = count; i-- > 0;) {
        columns[i] = xtree_column(&run->kept.at[i]);
        usual = massif_snapshot_size(&run->kept.at[i]) ? i : usual;
    }
    bool is_first = reading->tree->events.at->inputs == 0;
    bool ok = columns_choose(reading, columns, count, usual, run->place);
    if (ok && usual && is_first && !reading->options->event)
        format_note_default_event(columns[usual].name);
    for (size_t i = 0; ok && i < count; i++)
        ok = columns[i].event == SPAN_NONE ||
             add_snapshot(reading, run, &run->kept.at[i], columns[i].event);
    free(columns);
    return ok;
}

static bool read_runs(struct input *in, struct reading *reading)
{
    struct span line = span_of("");
    while (span_trim(line).size == 0)
        if (!input_line(in, &line))
            return input_reject(in);
    if (!span_starts(line, MASSIF_OPENING))
        return input_reject(in);
    bool ok = true;
    while (ok && line.size) {
        struct massif_run run = {0};
        ok = massif_run_read(&run, in, &line) &&
             (run.is_xtree ? add_xtree(reading, &run) : add_peak(reading, &run));
        stack_tree_note_command(reading->tree, buf_span(&run.command));
        massif_run_free(&run);
    }
    return ok;
}

static bool finish(struct reading *reading)
{
    const struct massif_state *state = reading->state;
    uint64_t total = stack_tree_total(reading->tree);
    columns_advise(reading->tree);
    backtrace_note_cut(state->truncated, total, state->cure);
    if (whole_percent(state->below_threshold, total))
        diag_note("%u%% of the cost is in allocation sites too small for Massif to list, and is "
                  "shown under " FRAME_BELOW_THRESHOLD
                  "; to see all stacks, run valgrind with --threshold=0",
                  whole_percent(state->below_threshold, total));
    return true;
}

const struct format massif_format = {
    .name = "massif",
    .description = "a Massif profile",
    .advice = "record one with valgrind --tool=massif",
    .lines_advice = "compile the program with -g",
    .threads_advice = "Massif does not record threads",
    .probe_line = massif_opens_run,
    .begins_at_probe = true,
    .state_size = sizeof(struct massif_state),
    .read = read_runs,
    .finish = finish,
};
