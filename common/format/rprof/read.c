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
#include "format/rprof/sample.h"
#include "format/sniff.h"
#include "stacks/weight.h"

// Up to R 4.2, a sample gets no further frame once its line is this long.
enum { LINE_CAPACITY = 10000 };

// Room for thousands of lines. A full cache starts anew, which costs time and changes no result.
#define CACHE_BYTES (2 * MIB)

#define NO_SAMPLES                                                                                 \
    "the profile has no samples; profile a longer run, or set a shorter interval, as in "          \
    "Rprof(interval=0.001)"

struct parser {
    struct rprof_reader *reader;
    struct input *in;
    uint64_t samples, new_pages;

    // The run.
    bool has_header, has_heap, has_unit;
    uint64_t interval, heap[3];
    struct idmap files; // from a file's number to its name
    struct intern names;

    // Most lines repeat an earlier one, whose stack is then known without parsing.
    struct intern seen;
    struct id_table stacks;

    // The sample that is waiting for its next line.
    bool waiting;
    struct rprof_sample sample;
    uint64_t weight;
    size_t sample_bytes;
    bool had_final_blank; // the last whole sample
    struct buf text;
};

static struct span file_name(struct parser *p, uint64_t number)
{
    uint32_t name = idmap_find(&p->files, idmap_wide_key(0, number));
    if (name == NO_ID) {
        diag_warn(p->in->place, "no #File line names file %" PRIu64 "; it shows as ?", number);
        return span_of("?");
    }
    // Code typed at the prompt has no file name; R's parser calls it this.
    return intern_get(&p->names, name).size ? intern_get(&p->names, name) : span_of("<text>");
}

static uint32_t push_frame(struct parser *p, uint32_t stack, struct span name,
                           struct rprof_position position)
{
    const struct rprof_reader *reader = p->reader;
    buf_set(&p->text, reader->plain_names && span_is(name, "<GC>") ? span_of("gc") : name);
    if (reader->plain_names)
        buf_replace(&p->text, 0, '.', '_');
    struct frames *frames = &reader->tree->frames;
    uint32_t frame = reader->lines && position.file
                         ? frames_add_position(frames, buf_span(&p->text),
                                               file_name(p, position.file), position.line)
                         : frames_add(frames, buf_span(&p->text));
    return stack_tree_child(reader->tree, stack, frame);
}

static uint32_t stack_of_sample(struct parser *p)
{
    const struct rprof_sample *sample = &p->sample;
    uint32_t stack = STACK_ROOT;
    if (p->has_header && p->sample_bytes >= LINE_CAPACITY &&
        p->sample_bytes - sample->last_item_size < LINE_CAPACITY) {
        diag_warn(p->in->place, "an incomplete sample, filed under [truncated]: it filled R's line "
                                "buffer (10,000 bytes, whatever the bufsize) and lost its outer "
                                "frames; shorten the stack, as Rprof(filter.callframes=TRUE) does");
        stack = push_frame(p, stack, span_of("[truncated]"), (struct rprof_position){0});
    } else if (sample->frames.count == 0 || (p->reader->lines && sample->top_level.file)) {
        stack = push_frame(p, stack, span_of("[top level]"), sample->top_level);
    }
    for (size_t i = sample->frames.count; i-- > 0;) {
        struct rprof_frame frame = sample->frames.at[i];
        stack = push_frame(p, stack,
                           span_head(span_from(buf_span(&sample->names), frame.start), frame.size),
                           frame.position);
    }
    return stack;
}

static struct unit unit_of_run(const struct parser *p)
{
    enum rprof_weight weight = p->reader->weight;
    if (weight == RPROF_TIME)
        return UNIT_MICROSECONDS;
    if (weight == RPROF_MEMORY || (weight == RPROF_DEFAULT && !p->has_header))
        return unit_named(UNIT_BYTES);
    return unit_named(p->has_header ? UNIT_SAMPLES : "allocations");
}

static bool count_sample(struct parser *p, uint32_t stack)
{
    if (!p->has_unit && !stack_weight_use_unit(p->reader->tree, unit_of_run(p), p->in->place))
        return false;
    p->has_unit = true;
    p->samples++;
    p->waiting = false;
    return stack_tree_add(p->reader->tree, stack, p->weight, p->in->place);
}

static void drop_half_sample(struct parser *p, uint64_t line)
{
    p->waiting = false;
    input_warn_cut_off(
        p->in, line,
        (struct loss){"left out # incomplete sample(s), as R leaves when it is killed; "
                      "end profiling with Rprof(NULL)",
                      1});
}

// Settles the waiting sample, now that something else follows it.
static bool end_sample(struct parser *p, uint64_t line)
{
    if (p->waiting && p->sample.progress == RPROF_UNSURE)
        return count_sample(p, stack_of_sample(p));
    if (p->waiting)
        drop_half_sample(p, line);
    return true;
}

static void leave_out_line(struct parser *p)
{
    p->waiting = false;
    if (p->in->unterminated)
        drop_half_sample(p, p->in->place.line);
    else
        diag_warn(p->in->place, "left out a line that is no sample of R's");
}

static bool settle_line(struct parser *p, uint32_t *stack)
{
    enum rprof_progress progress = p->sample.progress;
    p->waiting = true;
    if (p->sample_bytes > LIMIT_LINE)
        return diag_error(p->in->place, "a sample passes the limit of %zu MiB", LIMIT_LINE / MIB);
    if (progress == RPROF_MALFORMED ||
        (progress == RPROF_UNSURE && p->in->unterminated && p->had_final_blank))
        leave_out_line(p);
    if (progress != RPROF_COMPLETE)
        return true;
    p->had_final_blank |= p->sample.top_level.file == 0 && p->sample.frames.count;
    return count_sample(p, *stack = stack_of_sample(p));
}

static bool read_frames(struct parser *p, struct span frames)
{
    uint32_t id = NO_ID, stack = NO_ID;
    if (p->sample_bytes < LINE_CAPACITY) {
        if (intern_bytes(&p->seen) > CACHE_BYTES) {
            intern_free(&p->seen);
            p->stacks.count = 0;
        }
        id = intern_add(&p->seen, frames);
        if (id_table_get(&p->stacks, id) != NO_ID)
            return count_sample(p, p->stacks.at[id]);
    }
    rprof_sample_begin(&p->sample, frames);
    bool ok = settle_line(p, &stack);
    if (id != NO_ID)
        id_table_set(&p->stacks, id, stack);
    return ok;
}

// As summaryRprof counts it: the growth of two heaps of 8-byte cells, and of the nodes' bytes.
static wide_t heap_growth(struct parser *p, const uint64_t heap[4])
{
    wide_t growth = 0;
    for (int i = 0; i < 3; i++) {
        if (p->has_heap && heap[i] > p->heap[i])
            growth += (wide_t)(heap[i] - p->heap[i]) * (i < 2 ? 8 : 1);
        p->heap[i] = heap[i];
    }
    p->has_heap = true;
    return growth;
}

static bool read_sample(struct parser *p, struct span line)
{
    uint64_t heap[4];
    enum rprof_weight weight = p->reader->weight;
    bool has_heap = rprof_skip_heap(&line, heap);
    wide_t growth = has_heap ? heap_growth(p, heap) : 0;
    if (growth > UINT64_MAX && weight == RPROF_MEMORY)
        return diag_error(p->in->place, SUM_TOO_LARGE);
    p->weight = weight == RPROF_TIME ? p->interval : weight == RPROF_MEMORY ? (uint64_t)growth : 1;
    return read_frames(p, line);
}

static bool read_allocations(struct parser *p, struct span line)
{
    uint64_t bytes;
    if (!rprof_skip_allocation(&line, &bytes)) {
        leave_out_line(p);
        return true;
    }
    if (p->reader->weight == RPROF_TIME)
        return diag_error(p->in->place, "Rprofmem records no time; use --weight memory or samples");
    // Older versions of R leave the newline off an allocation at top level.
    for (bool more = true; more;) {
        p->weight = p->reader->weight == RPROF_SAMPLES ? 1 : bytes;
        p->new_pages += p->weight == 0;
        more = rprof_skip_allocation(&line, &bytes);
        if (!read_frames(p, more ? span_of("") : line))
            return false;
    }
    return true;
}

static void forget_run(struct parser *p)
{
    idmap_free(&p->files);
    intern_free(&p->names);
    intern_free(&p->seen);
    p->stacks.count = 0;
    p->has_heap = p->has_unit = false;
}

static bool start_run(struct parser *p, uint64_t interval, bool has_memory)
{
    if (p->reader->weight == RPROF_MEMORY && !has_memory)
        return diag_error(p->in->place, "this run has no memory figures; record it with "
                                        "Rprof(memory.profiling=TRUE)");
    forget_run(p);
    p->has_header = true;
    p->interval = interval;
    return true;
}

static bool is_sample(const struct parser *p, struct span line)
{
    uint64_t numbers[4];
    return p->has_header ? rprof_skip_heap(&line, numbers) || rprof_sample_starts(line)
                         : rprof_skip_allocation(&line, numbers);
}

// A name may hold anything, so only a line that is a sample from end to end interrupts one.
static bool continues_name(const struct parser *p, struct span line)
{
    uint64_t number;
    if (!p->waiting || rprof_skip_file_number(&line, &number))
        return false;
    if (p->sample.progress == RPROF_UNSURE)
        return !is_sample(p, line);
    return !is_sample(p, line) || !span_ends(line, "\" ");
}

static bool read_line(struct parser *p, struct span line)
{
    uint64_t number, here = p->in->place.line;
    bool has_memory;
    uint32_t stack;
    if (rprof_chop_header(&line, &number, &has_memory)) {
        if (!end_sample(p, here - 1))
            return false;
        if (span_trim(line).size)
            drop_half_sample(p, here);
        return start_run(p, number, has_memory);
    }
    if (span_trim(line).size == 0 && !(p->waiting && p->sample.progress == RPROF_IN_NAME))
        return true;
    if (continues_name(p, line)) {
        p->sample_bytes += line.size + 1;
        rprof_sample_continue(&p->sample, line);
        return settle_line(p, &stack);
    }
    if (!end_sample(p, here - 1))
        return false;
    if (rprof_skip_file_number(&line, &number)) {
        idmap_set(&p->files, idmap_wide_key(0, number), intern_add(&p->names, line));
        return true;
    }
    p->sample_bytes = line.size;
    return p->has_header ? read_sample(p, line) : read_allocations(p, line);
}

static bool read_lines(struct parser *p)
{
    for (struct span line; input_line(p->in, &line);) {
        if (p->in->unterminated && input_is_cut_gzip(p->in))
            drop_half_sample(p, p->in->place.line);
        else if (!read_line(p, line))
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
    struct parser parser = {reader, in};
    bool ok = read_lines(&parser);
    forget_run(&parser);
    free(parser.stacks.at);
    rprof_sample_free(&parser.sample);
    buf_free(&parser.text);
    return ok;
}
