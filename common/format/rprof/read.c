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
#include "format/rprof/roots.h"

#define NO_SAMPLES                                                                                 \
    "the profile has no samples; profile a longer run, or set a shorter interval, as in "          \
    "Rprof(interval=0.01)"

struct rprof_parser {
    const struct reading *reading;
    struct input *in;
    struct rprof_tally tally;
    struct rprof_roots roots;
    struct rprof_run run;
    uint64_t run_start; // its offset
    uint64_t new_pages;

    // The sample that is waiting for its next line.
    bool waiting;
    struct rprof_sample sample;
    uint64_t bytes;
    uint64_t start, end;  // its offsets in the file
    size_t prefix_size;   // of what stands before its frames
    bool had_final_blank; // the last whole sample
};

static bool count_node(struct rprof_parser *p, uint32_t node)
{
    bool crosses = p->start > p->run_start && (p->start - 1 - p->run_start) / RPROF_BLOCK_SIZE !=
                                                  (p->end - 1 - p->run_start) / RPROF_BLOCK_SIZE;
    return rprof_tally_add(&p->tally, (struct rprof_count){node, p->bytes}, crosses);
}

// Counts the waiting sample. `id` is from rprof_run_remember, or NO_ID.
static bool count_sample(struct rprof_parser *p, struct rprof_stack stack, uint32_t id)
{
    p->waiting = false;
    if (p->run.has_header && rprof_roots_fills_line(&p->roots, p->prefix_size + p->sample.size,
                                                    p->prefix_size + p->sample.last_item_start)) {
        rprof_roots_hold(&p->roots, stack, p->bytes, p->in->place);
        return true;
    }
    uint32_t node = rprof_roots_add(&p->roots, stack);
    if (id != NO_ID)
        id_table_set(&p->run.stacks, id, node);
    return count_node(p, node);
}

static struct rprof_stack stack_of_sample(struct rprof_parser *p)
{
    return rprof_run_stack(&p->run, p->reading, &p->sample, p->in->place);
}

static void drop_half_sample(struct rprof_parser *p, uint64_t line)
{
    p->waiting = false;
    input_warn_cut_off(p->in, line,
                       (struct loss){"left out # incomplete sample(s), perhaps because R was "
                                     "killed; end profiling with Rprof(NULL)",
                                     1});
}

// A line that is cut between two frames looks whole, but its root is false. If the line's end gives
// cause for doubt, a root that no sample has had yet decides: for a missing blank by itself, and
// for a missing newline if that function has always had a caller.
static bool count_unless_cut(struct rprof_parser *p, uint64_t line)
{
    struct rprof_stack stack = stack_of_sample(p);
    struct rprof_role role = rprof_roots_role(&p->roots, stack);
    bool lacks_blank = p->sample.progress == RPROF_UNSURE && p->had_final_blank;
    bool is_bare = p->run.has_header && p->sample.frames.count == 0 && !p->sample.top_level.file;
    bool cut = !role.is_root && (lacks_blank || (is_bare && p->tally.samples) ||
                                 (p->in->unterminated && role.is_called));
    if (cut)
        drop_half_sample(p, line);
    return cut || count_sample(p, stack, NO_ID);
}

// Settles the waiting sample, now that something else follows it.
static bool end_sample(struct rprof_parser *p, uint64_t line)
{
    if (p->waiting && rprof_sample_can_end(&p->sample))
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
        rprof_tally_distrust_crossings(&p->tally);
        rprof_tally_drop_piece(&p->tally);
    } else {
        p->in->damaged |= p->run.has_header || p->tally.samples;
        diag_warn(p->in->place, "left out a line that is not an Rprof sample");
    }
}

// `line` is the sample's last so far. `id` is as for count_sample.
static bool settle_line(struct rprof_parser *p, struct span line, uint32_t id)
{
    enum rprof_progress progress = p->sample.progress;
    p->waiting = true;
    if (p->sample.size > LIMIT_LINE)
        return diag_error(p->in->place, "a sample exceeds the limit of %zu MiB", LIMIT_LINE / MIB);
    // Where lines have a prefix, frames without one are only the end of a line.
    if (progress == RPROF_MALFORMED || (p->sample.pieces && p->prefix_size) ||
        (progress == RPROF_UNSURE && p->in->unterminated && p->had_final_blank)) {
        leave_out_line(p, line);
        return true;
    }
    for (; p->sample.pieces; p->sample.pieces--) {
        rprof_tally_drop_piece(&p->tally);
        id = NO_ID;
    }
    if (progress != RPROF_COMPLETE)
        return true;
    if (p->in->unterminated)
        return count_unless_cut(p, p->in->place.line);
    p->had_final_blank |= p->sample.top_level.file == 0 && p->sample.frames.count;
    return count_sample(p, stack_of_sample(p), id);
}

// `id` is from rprof_run_remember.
static bool read_frames(struct rprof_parser *p, struct span frames, uint32_t id)
{
    uint32_t node = id_table_get(&p->run.stacks, id);
    if (node != NO_ID)
        return count_node(p, node);
    rprof_sample_begin(&p->sample, frames);
    return settle_line(p, frames, id);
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
    if (growth > UINT64_MAX && (p->tally.wanted == RPROF_MEMORY || p->reading->options->all_events))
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
        p->new_pages += bytes == 0 && p->tally.wanted != RPROF_SAMPLES;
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
        p->prefix_size = line.size - frames.size;
        uint32_t id = rprof_run_remember(&p->run, frames, line.size);
        bool known = id_table_get(&p->run.stacks, id) != NO_ID;
        struct span glued = known ? span_of("") : find_glued(p, line, frames);
        if (glued.size == 0)
            return p->run.has_header ? read_sample(p, has_heap ? heap : NULL, frames, id)
                                     : read_allocations(p, line, id);
        rprof_tally_drop_piece(&p->tally);
        p->start += line.size - glued.size;
        line = glued;
    }
    rprof_run_name_file(&p->run, number, line);
    return true;
}

static bool end_run(struct rprof_parser *p)
{
    bool ok = rprof_roots_end_run(&p->roots, &p->tally);
    rprof_tally_end_run(&p->tally);
    rprof_run_clear(&p->run);
    return ok;
}

// The header is at the start of a block, at this offset.
static bool start_run(struct rprof_parser *p, uint64_t offset, uint64_t interval, bool has_memory)
{
    if (interval > UINT64_MAX / 1000)
        return diag_error(p->in->place, SUM_TOO_LARGE);
    if (!end_run(p))
        return false;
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

// A name may hold anything but R's figures. Where a line opens with a quote, the pairs of quotes in
// the name will tell whether another sample began there.
static bool continues_name(const struct rprof_parser *p, struct span line)
{
    uint64_t number;
    if (!p->waiting || rprof_skip_file_number(&line, &number) ||
        rprof_find_glued(line, !p->run.has_header) != SPAN_NONE)
        return false;
    return !is_sample(p, line) || (p->sample.progress == RPROF_IN_NAME && span_starts(line, "\""));
}

// `start` is the line's offset.
static bool read_line(struct rprof_parser *p, struct span line, uint64_t start)
{
    uint64_t interval, here = p->in->place.line;
    bool has_memory;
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
        rprof_sample_continue(&p->sample, line);
        return settle_line(p, line, NO_ID);
    }
    if (p->run.has_header && rprof_line_is_allocation(line) && !end_run(p))
        return false;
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
    if (p->in->failed || !end_sample(p, p->in->place.line) || !end_run(p))
        return false;
    struct place file = {p->in->place.file, 0};
    if (p->tally.samples == 0 && !p->in->one_of_several)
        return diag_error(file, NO_SAMPLES);
    if (p->tally.samples == 0)
        diag_warn(file, NO_SAMPLES);
    if (p->new_pages)
        diag_note("%s: R records no size for %" PRIu64
                  " new page%s of small vectors; to count them too, use the event 'samples'",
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
    for (size_t size = RPROF_BLOCK_SIZE;; size *= 16) {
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
    struct rprof_parser parser = {reading, in, {reading, in, &parser.run}, {reading->tree}};
    bool ok = rprof_tally_choose_event(&parser.tally) && read_lines(&parser);
    rprof_run_clear(&parser.run);
    rprof_sample_free(&parser.sample);
    rprof_tally_free(&parser.tally);
    rprof_roots_free(&parser.roots);
    return ok;
}

const struct format rprof_format = {
    .name = "rprof",
    .description = "an R profile",
    .advice = "a file from Rprof() starts with sample.interval=N",
    .lines_advice = "load the code with source(file, keep.source=TRUE) and record with "
                    "Rprof(line.profiling=TRUE); Rprofmem does not record lines",
    .converter = "rprof2collapsed",
    .probe_line = opens_run,
    .read = read_runs,
};
