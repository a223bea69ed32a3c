// A sample is a header, and then its frames, innermost first, each after a tab:
//
//     # ========
//     # captured on    : Sun Dec 27 14:08:33 2026
//     shop  4711 12.500000:     250000 cpu-clock:
//                   132b tax+0x2b (/opt/shop)
//                  2724a __libc_start_call_main+0x7a (/usr/lib/libc.so.6)
//
//     shop  4711 12.500250:     250000 cpu-clock:
//
// It ends at the next header and not at the blank line, since editors add and drop those. But
// frames that a blank line parts from a whole stack have lost a header of their own.
#include "format/perf/read.h"

#include <inttypes.h>

#include "format/perf/line.h"
#include "format/perf/samples.h"

enum perf_state {
    PERF_OUTSIDE, // before the first sample, or after a line that may have been a header
    PERF_HEADER,
    PERF_FRAMES,
};

struct perf_parser {
    struct input *in;
    struct perf_samples *samples;
    struct perf_lines lines;

    enum perf_state state;
    struct perf_sample sample;
    struct perf_call last; // the sample's outermost frame so far, or the one in its header
    bool is_sure;          // that the sample is one, and not other text

    size_t spacing; // blank lines before its first frame, as in a file that is double-spaced

    bool found, has_loose_frames, has_noted_gap;
};

static void mark_frame(struct perf_parser *parser, struct perf_position position)
{
    struct frames *frames = &parser->samples->tree->frames;
    struct frame frame = frames_get(frames, VEC_LAST(parser->sample.frames));
    if (position.line && parser->samples->options->lines) {
        frame.file = position.file;
        frame.line = position.line;
    }
    parser->sample.has_inlined |= frame.inlined |= position.is_inlined;
    VEC_LAST(parser->sample.frames) = frames_add(frames, frame);
}

static void push_frame(struct perf_parser *parser, struct perf_call call)
{
    struct perf_sample *sample = &parser->sample;
    VEC_PUSH(sample->frames, call.frame);
    if (call.form.is_inlined)
        mark_frame(parser, (struct perf_position){.is_inlined = true});
    sample->stack.calls += !call.form.is_inlined;
    sample->stack.has_root |= call.root == ROOT_ALWAYS;
    parser->last = call;
    parser->is_sure |= call.form.is_named && (call.form.is_closed || call.form.is_padded);
}

static void leave_out_line(const struct perf_parser *parser, struct place place)
{
    parser->in->damaged |= parser->found;
    diag_warn(place, "left out a line that is neither a sample nor a frame of one");
}

static bool end_sample(struct perf_parser *parser)
{
    struct perf_sample *sample = &parser->sample;
    enum perf_state state = parser->state;
    parser->state = PERF_OUTSIDE;
    if (state == PERF_OUTSIDE)
        return true;
    if (!parser->is_sure && !parser->found) {
        leave_out_line(parser, sample->place);
        return true;
    }
    parser->found = true;
    sample->stack.is_flat = state == PERF_HEADER;
    sample->stack.has_root |= state == PERF_FRAMES && parser->last.root == ROOT_IF_OUTERMOST;
    return perf_samples_add(parser->samples, sample);
}

// Deals with blank lines amid the frames of a sample.
static bool pass_gap(struct perf_parser *parser)
{
    if (parser->lines.call.root == ROOT_ALWAYS)
        return true;
    if (parser->sample.stack.has_root)
        return end_sample(parser);
    if (!parser->has_noted_gap)
        diag_note("%s:%" PRIu64 ": took the frames on both sides of a blank line for one sample; "
                  "has the first line of one been removed?",
                  parser->in->place.file, parser->in->place.line);
    parser->has_noted_gap = true;
    return true;
}

static bool read_frame(struct perf_parser *parser)
{
    if (parser->state == PERF_FRAMES && parser->lines.blanks > parser->spacing && !pass_gap(parser))
        return false;
    if (parser->state == PERF_OUTSIDE) {
        parser->has_loose_frames |=
            parser->lines.call.form.is_closed ||
            (parser->lines.call.form.is_named && parser->lines.call.form.is_padded);
        parser->in->damaged |= parser->found || parser->lines.call.form.is_closed;
        diag_warn(parser->in->place, "left out a frame whose sample has no first line");
        return true;
    }
    if (parser->state == PERF_HEADER) {
        // What seemed to be a frame in the header was the address of some data.
        parser->sample.frames.count = 0;
        parser->sample.stack = (struct perf_stack){0};
        parser->state = PERF_FRAMES;
        parser->spacing = parser->lines.blanks;
    }
    push_frame(parser, parser->lines.call);
    return stack_tree_check_depth(parser->sample.frames.count, parser->in->place);
}

static bool read_header(struct perf_parser *parser)
{
    const struct perf_header *header = &parser->lines.header;
    if (!end_sample(parser))
        return false;
    if (header->is_record)
        return true;
    parser->state = PERF_HEADER;
    parser->is_sure = header->is_certain;
    if (!perf_sample_begin(parser->samples, &parser->sample, header, parser->in->place))
        return false;
    if (parser->lines.call.frame != NO_ID)
        push_frame(parser, parser->lines.call);
    return true;
}

// Registers, branches and the like come in such lines too, and are of no use here.
static void read_detail(struct perf_parser *parser, struct span line)
{
    struct perf_position position = perf_position_parse(line);
    struct perf_sample *sample = &parser->sample;
    if (parser->state == PERF_OUTSIDE || sample->frames.count == 0)
        return;
    sample->stack.calls -= position.is_inlined && !parser->last.form.is_inlined;
    parser->last.form.is_inlined |= position.is_inlined;
    if (position.is_inlined || (position.line && parser->samples->options->lines))
        mark_frame(parser, position);
}

static bool read_line(struct perf_parser *parser, struct span line)
{
    switch (parser->lines.kind) {
    case PERF_LINE_FRAME:
        return read_frame(parser);
    case PERF_LINE_HEADER:
        return read_header(parser);
    case PERF_LINE_DETAIL:
        read_detail(parser, line);
        return true;
    case PERF_LINE_OTHER:
        leave_out_line(parser, parser->in->place);
        // There it may be a damaged header, whose frames do not belong to the sample before.
        return !parser->lines.blanks || end_sample(parser);
    default:
        return true;
    }
}

// A sample that has lost its outer frames would pass for a stack that the program never had.
static void drop_sample(struct perf_parser *parser)
{
    parser->state = PERF_OUTSIDE;
    input_warn_cut_off(parser->in, parser->in->place.line,
                       (struct loss){"left out # incomplete sample(s)", 1});
}

// The last line is not whole. If it begins a sample, the one before it is.
static bool read_half_line(struct perf_parser *parser, struct span line)
{
    bool begins = parser->lines.kind == PERF_LINE_HEADER ||
                  (parser->lines.blanks && !span_starts(line, "\t"));
    bool ok = !begins || end_sample(parser);
    drop_sample(parser);
    return ok;
}

static bool read_lines(struct perf_parser *parser)
{
    struct input *in = parser->in;
    for (struct span line; input_line(in, &line);) {
        perf_lines_take(&parser->lines, line);
        if (in->unterminated &&
            (input_is_cut_gzip(in) || perf_lines_seem_cut(&parser->lines, line)))
            return read_half_line(parser, line);
        if (!read_line(parser, line))
            return false;
    }
    if (input_is_cut_gzip(in) && parser->state != PERF_OUTSIDE &&
        parser->lines.kind != PERF_LINE_BLANK)
        drop_sample(parser);
    return end_sample(parser);
}

// A frame, or a sample that was recorded without callers.
static bool is_of_perf(struct span line, struct span rest)
{
    (void)rest;
    struct perf_frame frame;
    if (is_blank(line.data[0]) && perf_frame_parse(line, &frame) && frame.form.is_named &&
        (frame.form.is_closed || (frame.form.is_padded && line.data[0] == '\t')))
        return true;
    struct perf_header header = perf_header_parse(line, false);
    return header.is_certain && header.event.size && (header.period.size || header.frame.size);
}

static bool refuse(const struct perf_parser *parser)
{
    if (parser->has_loose_frames && !parser->in->failed)
        return diag_error((struct place){parser->in->place.file},
                          "these frames have no line that begins a sample; add comm to the fields "
                          "of perf script -F");
    return input_reject(parser->in);
}

static bool read_samples(struct input *in, struct reading *reading)
{
    struct perf_samples *samples = reading->state;
    perf_samples_use(samples, reading);
    struct perf_parser parser = {in, samples, {{&reading->tree->frames, reading->options->marked}}};
    bool ok = read_lines(&parser) && (parser.found || refuse(&parser)) && !in->failed;
    if (ok && in->one_of_several && !samples->has_taken)
        diag_warn((struct place){in->place.file}, "left out a file that has only other events");
    perf_calls_free(&parser.lines.calls);
    free(parser.sample.frames.at);
    return ok;
}

static bool finish(struct reading *reading)
{
    return perf_samples_finish(reading->state);
}

static void free_state(void *samples)
{
    perf_samples_free(samples);
}

const struct format perf_format = {
    .name = "perf",
    .description = "the output of perf script",
    .advice = "record with perf record -g, and run perf script",
    .lines_advice = "build with -g, and run: perf script -F +srcline",
    .threads_advice = "run: perf script -F +tid",
    .converter = "perf2collapsed",
    .probe_line = is_of_perf,
    .state_size = sizeof(struct perf_samples),
    .read = read_samples,
    .finish = finish,
    .free = free_state,
};
