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
#include "format/rprof/line.h"
#include "format/rprof/run.h"
#include "format/rprof/seams.h"
#include "format/sniff.h"
#include "stacks/weight.h"

#define NO_SAMPLES                                                                                 \
    "the profile has no samples; profile a longer run, or set a shorter interval, as in "          \
    "Rprof(interval=0.001)"

struct rprof_parser {
    struct rprof_reader *reader;
    struct input *in;
    uint64_t samples, new_pages;
    struct rprof_run run;
    struct rprof_seams seams;

    // The sample that is waiting for its next line.
    bool waiting;
    struct rprof_sample sample;
    uint64_t weight;
    size_t sample_bytes;
    uint64_t start, frames_start, end; // its offsets in the file
    bool had_final_blank;              // the last whole sample
};

static uint32_t stack_of_sample(struct rprof_parser *p)
{
    return rprof_run_stack(&p->run, p->reader, &p->sample, p->sample_bytes, p->in->place);
}

static bool count_sample(struct rprof_parser *p, uint32_t stack)
{
    if (!p->run.has_unit &&
        !stack_weight_use_unit(p->reader->tree, rprof_run_unit(&p->run, p->reader->weight),
                               p->in->place))
        return false;
    p->run.has_unit = true;
    p->samples++;
    p->waiting = false;
    if (!rprof_seams_cross(&p->seams, p->start, p->end))
        return stack_tree_add(p->reader->tree, stack, p->weight, p->in->place);
    bool in_weight = unit_equal(p->reader->tree->unit, unit_named(UNIT_BYTES)) &&
                     rprof_seams_cross(&p->seams, p->start, p->frames_start);
    return rprof_seams_hold(&p->seams, (struct rprof_doubt){stack, in_weight, 1, p->weight},
                            p->in->place);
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

// Whether the function of a new root has had a caller in all the `known` nodes, at whatever line.
static bool was_always_called(const struct stack_tree *tree, uint32_t root, size_t known)
{
    struct span name = stack_tree_frame(tree, root).name;
    bool called = false;
    for (uint32_t node = 1; node < known; node++) {
        if (!span_equal(stack_tree_frame(tree, node).name, name))
            continue;
        if (tree->nodes.at[node].parent == STACK_ROOT)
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
    const struct stack_tree *tree = p->reader->tree;
    size_t known = tree->nodes.count;
    uint32_t stack = stack_of_sample(p), root = stack;
    while (tree->nodes.at[root].parent != STACK_ROOT)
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

static void drop_pieces(struct rprof_parser *p, uint64_t count)
{
    p->waiting = false;
    diag_warn_loss(p->in->place, (struct loss){"left out # piece(s) of lines", (long double)count},
                   "lines run into each other, as when R is killed or forked workers share a "
                   "file; have each worker record to its own");
}

static void leave_out_line(struct rprof_parser *p, struct span line)
{
    p->waiting = false;
    if (p->in->unterminated) {
        drop_half_sample(p, p->in->place.line);
    } else if (span_ends(span_trim(line), "\"")) {
        p->seams.has_pieces = true;
        drop_pieces(p, 1);
    } else {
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
        drop_pieces(p, 1);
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
    enum rprof_weight weight = p->reader->weight;
    if (p->run.has_heap && !heap) {
        leave_out_line(p, frames);
        return true;
    }
    wide_t growth = heap ? rprof_run_heap_growth(&p->run, heap) : 0;
    if (growth > UINT64_MAX && weight == RPROF_MEMORY)
        return diag_error(p->in->place, SUM_TOO_LARGE);
    p->weight = weight == RPROF_TIME     ? p->run.interval
                : weight == RPROF_MEMORY ? (uint64_t)growth
                                         : 1;
    return read_frames(p, frames, id);
}

static bool read_allocations(struct rprof_parser *p, struct span line, uint32_t id)
{
    uint64_t bytes;
    if (!rprof_skip_allocation(&line, &bytes)) {
        leave_out_line(p, line);
        return true;
    }
    if (p->reader->weight == RPROF_TIME)
        return diag_error(p->in->place, "Rprofmem records no time; use --weight memory or samples");
    // Older versions of R leave the newline off an allocation at top level.
    for (bool more = true; more;) {
        p->weight = p->reader->weight == RPROF_SAMPLES ? 1 : bytes;
        p->new_pages += p->weight == 0;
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
        drop_pieces(p, 1);
        p->start += line.size - glued.size;
        line = glued;
    }
    rprof_run_name_file(&p->run, number, line);
    return true;
}

static void end_run(struct rprof_parser *p)
{
    if (p->reader->lines && p->run.has_unit && !p->run.has_lines && !p->reader->noted_no_lines) {
        p->reader->noted_no_lines = true;
        diag_note("%s: --lines finds no lines in a run; %s", p->in->place.file,
                  p->run.has_header ? "it needs Rprof(line.profiling=TRUE), and code that was read "
                                      "by source(file, keep.source=TRUE)"
                                    : "Rprofmem records none");
    }
    rprof_run_clear(&p->run);
}

// The header is at the start of a block, at this offset.
static bool start_run(struct rprof_parser *p, uint64_t offset, uint64_t interval, bool has_memory)
{
    if (p->reader->weight == RPROF_MEMORY && !has_memory)
        return diag_error(p->in->place, "this run has no memory figures; record it with "
                                        "Rprof(memory.profiling=TRUE)");
    end_run(p);
    p->run.has_header = true;
    p->run.interval = interval;
    p->seams.origin = offset;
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
    if (p->run.has_header && rprof_line_is_allocation(line))
        end_run(p);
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
    end_run(p);
    struct place file = {p->in->place.file, 0};
    uint64_t spliced = 0;
    if (!rprof_seams_settle(&p->seams, p->reader->tree, file, &spliced))
        return false;
    if (spliced)
        drop_pieces(p, spliced);
    if (p->samples == 0 && !p->in->one_of_several)
        return diag_error(file, NO_SAMPLES);
    if (p->samples == 0)
        diag_warn(file, NO_SAMPLES);
    if (p->new_pages)
        diag_note("%s: R gives no size for %" PRIu64 " new page%s of small vectors; --weight "
                  "samples counts them too",
                  p->in->place.file, p->new_pages, plural(p->new_pages));
    return true;
}

// Lines that are none of R's may come first, and get a warning.
static bool opens_profile(struct span head)
{
    while (head.size)
        if (rprof_line_opens(span_split(&head, '\n')))
            return true;
    return false;
}

bool rprof_read(struct input *in, void *reader)
{
    struct sniff sniff = sniff_keep(in);
    if (!opens_profile(sniff_head(&sniff)))
        return sniff_refuse(&sniff, in, FORMAT_RPROF, "Rprof() begins one with sample.interval=N");
    struct rprof_parser parser = {reader, in};
    bool ok = read_lines(&parser);
    rprof_run_clear(&parser.run);
    rprof_seams_free(&parser.seams);
    rprof_sample_free(&parser.sample);
    return ok;
}
