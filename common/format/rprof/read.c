//     memory profiling: GC profiling: line profiling: sample.interval=5000
//     #File 1: work.R
//     :271957:3350527:19969488:0:"<GC>" "c" 1#2 "my fun" 1#9 "main"
//
// append=TRUE writes a new header, and all restarts. Rprofmem() writes no header:
//
//     8048 :"numeric" "main"
//     new page:"main"
#include "format/rprof/read.h"

#include <inttypes.h>

#include "base/limit.h"
#include "base/text/choice.h"
#include "format/rprof/line.h"
#include "format/rprof/run.h"
#include "stacks/about.h"

#define NO_SAMPLES                                                                                 \
    "the profile has no samples; profile a longer run, or set a shorter interval, as in "          \
    "Rprof(interval=0.001)"

// R writes its file in blocks of this size, and forked workers write theirs in between.
enum { BLOCK_SIZE = 4096 };

static const char *const event_names[RPROF_EVENTS] = {EVENT_TIME, "samples", "memory"};

// A sample that lies in two blocks, and has been counted.
struct rprof_crossing {
    uint32_t stack;
    uint64_t bytes;
};

struct rprof_parser {
    const struct reading *reading;
    enum rprof_event wanted; // or RPROF_EVENTS for each run's default
    struct input *in;
    uint64_t samples, new_pages;
    struct rprof_run run;
    uint64_t run_start;                   // its offset
    bool has_pieces;                      // of lines, as forked workers leave them
    VEC(struct rprof_crossing) crossings; // of this run, until it has pieces

    // The sample that is waiting for its next line.
    bool waiting;
    struct rprof_sample sample;
    uint64_t bytes;
    size_t sample_bytes;
    uint64_t start, frames_start, end; // its offsets in the file
    bool had_final_blank;              // the last whole sample
};

static uint32_t stack_of_sample(struct rprof_parser *p)
{
    return rprof_run_stack(&p->run, p->reading, &p->sample, p->sample_bytes, p->in->place);
}

static enum rprof_event first_event(const struct rprof_parser *p)
{
    return p->wanted != RPROF_EVENTS ? p->wanted : p->run.has_header ? RPROF_TIME : RPROF_MEMORY;
}

static struct unit unit_of(const struct rprof_parser *p, enum rprof_event event)
{
    return rprof_run_unit(&p->run, event, p->reading->options->microseconds);
}

static bool begin_samples(struct rprof_parser *p)
{
    struct stack_tree *tree = p->reading->tree;
    if (!unit_is_known(unit_of(p, first_event(p))))
        return diag_error(
            p->in->place, "%s",
            first_event(p) == RPROF_MEMORY
                ? "this run has no memory figures; record it with Rprof(memory.profiling=TRUE)"
            : p->run.has_header ? "the interval is 0, so there are no times; count the samples"
                                : "Rprofmem records no time; count memory or samples");
    for (enum rprof_event event = 0; event < RPROF_EVENTS; event++) {
        struct span name = span_of(event_names[event]);
        struct unit unit = unit_of(p, event);
        size_t *column = &p->run.columns[event];
        *column = event == first_event(p) ? 0 : SPAN_NONE;
        if (*column && p->reading->options->all_events && unit_is_known(unit))
            *column = stack_tree_further_event(tree, name);
        if (*column != SPAN_NONE && !event_use(&tree->events.at[*column], name, unit, p->in->place))
            return false;
    }
    intern_add(&tree->headers, span_of(p->run.has_header ? ABOUT_RPROF : ABOUT_RPROFMEM));
    return p->run.has_samples = true;
}

static void drop_pieces(struct rprof_parser *p)
{
    p->waiting = false;
    p->in->damaged |= p->run.has_header || p->samples;
    diag_warn_loss(p->in->place, (struct loss){"left out # piece(s) of lines", 1},
                   "lines run into each other, as when R is killed or forked workers share a "
                   "file; have each worker record to its own");
}

static uint64_t value_of(const struct rprof_parser *p, enum rprof_event event, uint64_t bytes)
{
    const struct event *column = &p->reading->tree->events.at[p->run.columns[event]];
    return event == RPROF_MEMORY ? bytes
           : event == RPROF_TIME ? event_factor(column, (struct unit){p->run.interval * 1000})
                                 : 1;
}

// Workers that share the file write their blocks in turns, so a line in two blocks may be half of
// each one's, and still look whole. Those that have been counted are taken back.
static void distrust_crossings(struct rprof_parser *p)
{
    p->has_pieces = true;
    for (; p->crossings.count; p->crossings.count--) {
        struct rprof_crossing crossing = VEC_LAST(p->crossings);
        for (enum rprof_event event = 0; event < RPROF_EVENTS; event++) {
            if (p->run.columns[event] == SPAN_NONE)
                continue;
            struct event *column = &p->reading->tree->events.at[p->run.columns[event]];
            *event_slot(column, crossing.stack) -= value_of(p, event, crossing.bytes);
            column->total -= value_of(p, event, crossing.bytes);
        }
        drop_pieces(p);
    }
}

static bool count_sample(struct rprof_parser *p, uint32_t stack)
{
    if (p->start > p->run_start &&
        (p->start - 1 - p->run_start) / BLOCK_SIZE != (p->end - 1 - p->run_start) / BLOCK_SIZE) {
        if (p->has_pieces) {
            drop_pieces(p);
            return true;
        }
        VEC_PUSH(p->crossings, (struct rprof_crossing){stack, p->bytes});
    }
    if (!p->run.has_samples && !begin_samples(p))
        return false;
    struct stack_tree *tree = p->reading->tree;
    p->samples++;
    p->waiting = false;
    for (enum rprof_event event = 0; event < RPROF_EVENTS; event++) {
        size_t column = p->run.columns[event];
        if (column != SPAN_NONE &&
            !stack_tree_add(tree, column, stack, value_of(p, event, p->bytes), p->in->place))
            return false;
    }
    return true;
}

static void drop_half_sample(struct rprof_parser *p, uint64_t line)
{
    p->waiting = false;
    input_warn_cut_off(
        p->in, line,
        (struct loss){"left out # incomplete sample(s), as R leaves when it is killed; "
                      "end profiling with Rprof(NULL)",
                      1});
}

// The script itself, which stands first where lines are read, is no caller.
static bool has_caller(const struct stack_tree *tree, uint32_t node)
{
    uint32_t parent = tree->nodes.at[node].parent;
    return parent != STACK_ROOT && stack_tree_frame(tree, parent).function.kind != FUNCTION_SCRIPT;
}

// Whether the function of a new root has had a caller in all the `known` nodes, at whatever line.
static bool was_always_called(const struct stack_tree *tree, uint32_t root, size_t known)
{
    struct span name = stack_tree_frame(tree, root).function.name;
    bool called = false;
    for (uint32_t node = 1; node < known; node++) {
        if (!span_equal(stack_tree_frame(tree, node).function.name, name))
            continue;
        if (!has_caller(tree, node))
            return false;
        called = true;
    }
    return called;
}

// A line that is cut between two frames looks whole, but its root is false. If the line's end gives
// cause for doubt, a root that no sample has had yet decides: for a missing blank by itself, and
// for a missing newline if that function has always had a caller.
static bool count_unless_cut(struct rprof_parser *p, uint64_t line)
{
    const struct stack_tree *tree = p->reading->tree;
    size_t known = tree->nodes.count;
    uint32_t stack = stack_of_sample(p), root = stack;
    while (has_caller(tree, root))
        root = tree->nodes.at[root].parent;
    bool lacks_blank = p->sample.progress == RPROF_UNSURE && p->had_final_blank;
    bool is_bare = p->run.has_header && p->sample.frames.count == 0 && !p->sample.top_level.file;
    bool cut = root >= known && (lacks_blank || (is_bare && p->samples) ||
                                 (p->in->unterminated && was_always_called(tree, root, known)));
    if (cut)
        drop_half_sample(p, line);
    return cut || count_sample(p, stack);
}

// Settles the waiting sample, now that something else follows it.
static bool end_sample(struct rprof_parser *p, uint64_t line)
{
    if (p->waiting && p->sample.progress == RPROF_UNSURE)
        return count_unless_cut(p, line);
    if (p->waiting)
        drop_half_sample(p, line);
    return true;
}

static void leave_out_line(struct rprof_parser *p, struct span line)
{
    p->waiting = false;
    if (p->in->unterminated) {
        drop_half_sample(p, p->in->place.line);
    } else if (span_ends(span_trim(line), "\"")) {
        distrust_crossings(p);
        drop_pieces(p);
    } else {
        p->in->damaged |= p->run.has_header || p->samples;
        diag_warn(p->in->place, "left out a line that is no sample of R's");
    }
}

// `line` is the sample's last so far. Sets `stack` if the sample is whole.
static bool settle_line(struct rprof_parser *p, struct span line, uint32_t *stack)
{
    enum rprof_progress progress = p->sample.progress;
    p->waiting = true;
    if (p->sample_bytes > LIMIT_LINE)
        return diag_error(p->in->place, "a sample passes the limit of %zu MiB", LIMIT_LINE / MIB);
    if (progress == RPROF_MALFORMED || progress == RPROF_GLUED ||
        (progress == RPROF_UNSURE && p->in->unterminated && p->had_final_blank))
        leave_out_line(p, line);
    if (progress != RPROF_COMPLETE)
        return true;
    if (p->in->unterminated)
        return count_unless_cut(p, p->in->place.line);
    p->had_final_blank |= p->sample.top_level.file == 0 && p->sample.frames.count;
    return count_sample(p, *stack = stack_of_sample(p));
}

// `id` is from rprof_run_remember.
static bool read_frames(struct rprof_parser *p, struct span frames, uint32_t id)
{
    uint32_t stack = id_table_get(&p->run.stacks, id);
    if (stack != NO_ID)
        return count_sample(p, stack);
    rprof_sample_begin(&p->sample, frames);
    // Where lines have a prefix, frames without one are only the end of a line.
    while (p->sample.progress == RPROF_GLUED && p->sample.glued.size && p->run.has_header &&
           p->frames_start == p->start) {
        drop_pieces(p);
        id = NO_ID;
        rprof_sample_begin(&p->sample, frames = p->sample.glued);
    }
    bool ok = settle_line(p, frames, &stack);
    if (id != NO_ID)
        id_table_set(&p->run.stacks, id, stack);
    return ok;
}

// `heap` is the line's prefix, or NULL.
static bool read_sample(struct rprof_parser *p, const uint64_t *heap, struct span frames,
                        uint32_t id)
{
    if (p->run.has_heap && !heap) {
        leave_out_line(p, frames);
        return true;
    }
    wide_t growth = heap ? rprof_run_heap_growth(&p->run, heap) : 0;
    if (growth > UINT64_MAX && (p->wanted == RPROF_MEMORY || p->reading->options->all_events))
        return diag_error(p->in->place, SUM_TOO_LARGE);
    p->bytes = (uint64_t)growth;
    return read_frames(p, frames, id);
}

static bool read_allocations(struct rprof_parser *p, struct span line, uint32_t id)
{
    uint64_t bytes;
    if (!rprof_skip_allocation(&line, &bytes)) {
        leave_out_line(p, line);
        return true;
    }
    // Older versions of R leave the newline off an allocation at top level.
    for (bool more = true; more;) {
        p->bytes = bytes;
        p->new_pages += bytes == 0 && p->wanted != RPROF_SAMPLES;
        more = rprof_skip_allocation(&line, &bytes);
        if (!(more ? read_frames(p, span_of(""), NO_ID) : read_frames(p, line, id)))
            return false;
    }
    return true;
}

// What follows the last place where another line is glued to this one, or nothing.
static struct span find_glued(const struct rprof_parser *p, struct span line, struct span frames)
{
    // After a cut among the heap's figures, some of the next line's have passed for this one's.
    struct span rest = p->run.has_header && line.size ? span_from(line, 1) : frames;
    size_t at = rprof_find_glued(rest, !p->run.has_header);
    return at == SPAN_NONE || rest.data + at == line.data ? span_of("") : span_from(rest, at);
}

// A line that is no header, and does not go on with a name.
static bool read_record(struct rprof_parser *p, struct span line)
{
    uint64_t number, heap[4];
    while (!rprof_skip_file_number(&line, &number)) {
        struct span frames = line;
        bool has_heap = p->run.has_header && rprof_skip_heap(&frames, heap);
        while (!p->run.has_header && rprof_skip_allocation(&frames, &number))
            continue;
        p->sample_bytes = line.size;
        p->frames_start = p->start + (line.size - frames.size);
        uint32_t id = rprof_run_remember(&p->run, frames, line.size);
        bool known = id_table_get(&p->run.stacks, id) != NO_ID;
        struct span glued = known ? span_of("") : find_glued(p, line, frames);
        if (glued.size == 0)
            return p->run.has_header ? read_sample(p, has_heap ? heap : NULL, frames, id)
                                     : read_allocations(p, line, id);
        drop_pieces(p);
        p->start += line.size - glued.size;
        line = glued;
    }
    rprof_run_name_file(&p->run, number, line);
    return true;
}

// The header is at the start of a block, at this offset.
static bool start_run(struct rprof_parser *p, uint64_t offset, uint64_t interval, bool has_memory)
{
    if (interval > UINT64_MAX / 1000)
        return diag_error(p->in->place, SUM_TOO_LARGE);
    rprof_run_clear(&p->run);
    p->crossings.count = 0;
    p->run.has_header = true;
    p->run.has_memory = has_memory;
    p->run.interval = interval;
    p->run_start = offset;
    return true;
}

static bool is_sample(const struct rprof_parser *p, struct span line)
{
    uint64_t numbers[4];
    return p->run.has_header ? rprof_skip_heap(&line, numbers) || rprof_sample_starts(line)
                             : rprof_skip_allocation(&line, numbers);
}

// A name may hold anything, so only a line that is a sample from end to end interrupts one.
static bool continues_name(const struct rprof_parser *p, struct span line)
{
    uint64_t number;
    if (!p->waiting || rprof_skip_file_number(&line, &number))
        return false;
    if (p->sample.progress == RPROF_UNSURE)
        return !is_sample(p, line);
    return !is_sample(p, line) || !span_ends(line, "\" ");
}

// `start` is the line's offset.
static bool read_line(struct rprof_parser *p, struct span line, uint64_t start)
{
    uint64_t interval, here = p->in->place.line;
    bool has_memory;
    uint32_t stack;
    if (rprof_chop_header(&line, &interval, &has_memory)) {
        if (!end_sample(p, here - 1))
            return false;
        if (span_trim(line).size)
            drop_half_sample(p, here);
        return start_run(p, start + line.size, interval, has_memory);
    }
    if (span_trim(line).size == 0 && !(p->waiting && p->sample.progress == RPROF_IN_NAME))
        return true;
    bool continues = continues_name(p, line);
    if (!continues && !end_sample(p, here - 1))
        return false;
    p->end = input_line_offset(p->in);
    if (continues) {
        p->sample_bytes += line.size + 1;
        rprof_sample_continue(&p->sample, line);
        return settle_line(p, line, &stack);
    }
    if (p->run.has_header && rprof_line_is_allocation(line)) {
        rprof_run_clear(&p->run);
        p->crossings.count = 0;
    }
    p->start = start;
    return read_record(p, line);
}

static bool read_lines(struct rprof_parser *p)
{
    struct span line;
    for (uint64_t start = 0; input_line(p->in, &line); start = input_line_offset(p->in)) {
        if (p->in->unterminated && input_is_cut_gzip(p->in))
            drop_half_sample(p, p->in->place.line);
        else if (!read_line(p, line, start))
            return false;
    }
    if (p->in->failed || !end_sample(p, p->in->place.line))
        return false;
    struct place file = {p->in->place.file, 0};
    if (p->samples == 0 && !p->in->one_of_several)
        return diag_error(file, NO_SAMPLES);
    if (p->samples == 0)
        diag_warn(file, NO_SAMPLES);
    if (p->new_pages)
        diag_note("%s: R gives no size for %" PRIu64 " new page%s of small vectors; the event "
                  "samples counts them too",
                  p->in->place.file, p->new_pages, plural(p->new_pages));
    return true;
}

static bool opens_run(struct span line, struct span rest)
{
    (void)rest;
    return rprof_line_opens(line);
}

// Lines that are none of R's may come first, and get a warning.
static bool has_run(struct input *in)
{
    for (size_t size = BLOCK_SIZE;; size *= 16) {
        struct span head = input_peek(in, size);
        for (struct span rest = head; rest.size;)
            if (rprof_line_opens(span_split(&rest, '\n')))
                return true;
        if (head.size < size || size >= LIMIT_PROBE)
            return false;
    }
}

static bool read_runs(struct input *in, struct reading *reading)
{
    if (!has_run(in))
        return input_reject(in);
    struct choice choice = choice_begin_option(reading->options->event);
    for (size_t event = 0; event < RPROF_EVENTS; event++)
        choice_offer(&choice, span_of(event_names[event]), event);
    if (choice.index == SPAN_NONE)
        return choice_refuse(&choice, in->place, "time, samples, memory");
    struct rprof_parser parser = {
        reading, reading->options->event ? (enum rprof_event)choice.index : RPROF_EVENTS, in};
    bool ok = read_lines(&parser);
    rprof_run_clear(&parser.run);
    rprof_sample_free(&parser.sample);
    free(parser.crossings.at);
    return ok;
}

const struct format rprof_format = {
    .name = "rprof",
    .description = "a profile of R's",
    .advice = "Rprof() begins one with sample.interval=N",
    .lines_advice = "it needs Rprof(line.profiling=TRUE), and code that was read by source(file, "
                    "keep.source=TRUE); Rprofmem records none",
    .converter = "rprof2collapsed",
    .probe_line = opens_run,
    .read = read_runs,
};
