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
#include "format/perf/parse.h"

#include <inttypes.h>

#include "format/perf/deferred.h"
#include "format/perf/line.h"
#include "format/perf/message.h"
#include "format/perf/text.h"

// A short profile may have more lines of other text than of its own.
enum { SPARE_BAD_LINES = 20 };

enum perf_state {
    PERF_OUTSIDE, // before the first sample, or after a line that may have been a header
    PERF_HEADER,
    PERF_FRAMES,
    PERF_BROKEN, // amid the frames of a sample that is left out
};

struct perf_parser {
    struct input *in;
    struct perf_samples *samples;
    struct perf_lines lines;
    struct perf_deferred deferred;

    enum perf_state state;
    struct perf_sample sample;
    struct perf_call last;     // the sample's outermost frame so far, or the one in its header
    struct perf_header header; // of the sample; only the sizes of its spans are still of use
    bool is_sure;              // that the sample is one, and not other text
    struct buf key;            // its tid, and its cookie if it has one
    bool has_cookie;

    size_t spacing; // blank lines before its first frame, as in a file that is double-spaced

    unsigned sure_fields; // of the last sample that was sure
    uint64_t good_lines, bad_lines;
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
}

static void take_cookie(struct perf_parser *parser, struct span cookie)
{
    buf_add_char(&parser->key, ' ');
    buf_add(&parser->key, cookie);
    parser->has_cookie = true;
}

static void leave_out_line(struct perf_parser *parser, struct place place)
{
    parser->bad_lines++;
    parser->in->damaged |= parser->found || parser->is_sure;
    diag_warn(place, "left out a line that is neither a sample header nor a frame");
}

// A sample may have no frame, but its header has the fields that others have.
static bool is_sample(const struct perf_parser *parser)
{
    unsigned fields = perf_header_fields(&parser->header);
    return parser->is_sure || (parser->found && fields == parser->sure_fields &&
                               (fields || parser->header.command.size <= PERF_COMMAND_SIZE));
}

static bool end_sample(struct perf_parser *parser)
{
    struct perf_sample *sample = &parser->sample;
    enum perf_state state = parser->state;
    parser->state = PERF_OUTSIDE;
    if (state == PERF_OUTSIDE || state == PERF_BROKEN)
        return true;
    if (!parser->header.cookie.size && !is_sample(parser)) {
        leave_out_line(parser, sample->place);
        return true;
    }
    parser->good_lines += 1 + sample->frames.count;
    sample->stack.is_flat = state == PERF_HEADER;
    sample->stack.has_root |= state == PERF_FRAMES && parser->last.root == ROOT_IF_OUTERMOST;
    if (parser->header.cookie.size)
        return perf_deferred_join(&parser->deferred, buf_span(&parser->key), sample);
    parser->found = true;
    parser->sure_fields = perf_header_fields(&parser->header);
    if (!perf_samples_count(parser->samples, sample))
        return true;
    if (!parser->has_cookie)
        return perf_samples_add(parser->samples, sample);
    perf_deferred_hold(&parser->deferred, buf_span(&parser->key), sample);
    return true;
}

// Deals with blank lines amid the frames of a sample.
static bool pass_gap(struct perf_parser *parser)
{
    if (parser->lines.call.root == ROOT_ALWAYS)
        return true;
    if (parser->sample.stack.has_root)
        return end_sample(parser);
    if (!parser->has_noted_gap)
        diag_note("%s:%" PRIu64 ": treated the frames before and after a blank line as one sample; "
                  "is a sample's header line missing?",
                  parser->in->place.file, parser->in->place.line);
    parser->has_noted_gap = true;
    return true;
}

static bool read_frame(struct perf_parser *parser, struct span line)
{
    struct perf_form form = parser->lines.call.form;
    if (parser->state == PERF_BROKEN)
        return true;
    if (parser->state == PERF_FRAMES && parser->lines.blanks > parser->spacing && !pass_gap(parser))
        return false;
    if (parser->state == PERF_OUTSIDE) {
        parser->has_loose_frames |= form.is_sure;
        parser->bad_lines += !form.is_sure;
        parser->in->damaged |= parser->found || form.is_closed;
        diag_warn(parser->in->place, "left out a frame that has no sample header before it");
        return true;
    }
    if (parser->state == PERF_HEADER) {
        // What seemed to be a frame in the header was the address of some data.
        parser->sample.frames.count = 0;
        parser->sample.stack = (struct perf_stack){0};
        parser->state = PERF_FRAMES;
        parser->spacing = parser->lines.blanks;
    }
    parser->is_sure |= form.is_sure || (parser->header.is_certain && line.data[0] == '\t');
    if (form.is_cookie)
        take_cookie(parser, span_word(&line));
    else
        push_frame(parser, parser->lines.call);
    return stack_tree_check_depth(parser->sample.frames.count, parser->in->place);
}

static bool read_header(struct perf_parser *parser)
{
    const struct perf_header *header = &parser->lines.header;
    if (!end_sample(parser))
        return false;
    if (header->record.size) {
        perf_message_report_record(header->record, parser->in);
        return true;
    }
    parser->state = PERF_HEADER;
    parser->header = *header;
    parser->is_sure = header->is_sure || parser->lines.call.form.is_sure;
    // Any amount of a program's own output may come before the profile.
    if (!parser->found && header->has_time && parser->is_sure)
        parser->bad_lines = 0;
    parser->has_cookie = false;
    buf_set(&parser->key, header->tid);
    if (header->cookie.size)
        take_cookie(parser, header->cookie);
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
    if (parser->lines.blanks > MAX(parser->spacing, parser->state == PERF_HEADER) &&
        line.data[0] != '\t') {
        leave_out_line(parser, parser->in->place);
        return;
    }
    if (parser->state == PERF_OUTSIDE || sample->frames.count == 0)
        return;
    sample->stack.calls -= position.is_inlined && !parser->last.form.is_inlined;
    parser->last.form.is_inlined |= position.is_inlined;
    if (position.is_inlined || (position.line && parser->samples->options->lines))
        mark_frame(parser, position);
}

static bool read_other(struct perf_parser *parser)
{
    // After a blank line it may be a damaged header, whose frames do not belong to the sample
    // before.
    if (parser->lines.blanks) {
        leave_out_line(parser, parser->in->place);
        return end_sample(parser);
    }
    // The frame before it has lost its object, so this is the rest of that frame.
    if (parser->state == PERF_FRAMES && parser->is_sure && parser->lines.has_objects &&
        !parser->last.form.is_closed) {
        parser->state = PERF_BROKEN;
        parser->in->damaged = true;
        diag_warn_loss(parser->in->place, (struct loss){"left out # sample(s)", 1},
                       "a frame is mixed with other text, perhaps from stderr after 2>&1");
    } else {
        leave_out_line(parser, parser->in->place);
    }
    return true;
}

static bool read_line(struct perf_parser *parser, struct span line)
{
    switch (parser->lines.kind) {
    case PERF_LINE_FRAME:
        return read_frame(parser, line);
    case PERF_LINE_HEADER:
        return read_header(parser);
    case PERF_LINE_DETAIL:
        read_detail(parser, line);
        return true;
    case PERF_LINE_OTHER:
        return read_other(parser);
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

static bool read_lines(struct perf_parser *parser, struct perf_text *text)
{
    struct input *in = parser->in;
    for (struct span line; input_line(in, &line);) {
        if (!perf_lines_take_known(&parser->lines, line)) {
            if (line.size && !perf_text_mend(text, &line))
                break;
            perf_lines_take(&parser->lines, line);
        }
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

// Other text may hold a line or two that pass for a sample, or quote a few real ones.
static bool is_profile(const struct perf_parser *parser)
{
    uint64_t spare = parser->lines.has_times ? SPARE_BAD_LINES : 0;
    return parser->found && parser->bad_lines <= parser->good_lines + spare;
}

static bool refuse(const struct perf_parser *parser)
{
    if (parser->has_loose_frames && !parser->found && parser->bad_lines <= SPARE_BAD_LINES &&
        !parser->in->failed)
        return diag_error(
            (struct place){parser->in->place.file},
            "the frames have no sample headers; add comm to the fields of perf script -F");
    return input_reject(parser->in);
}

bool perf_parse(struct input *in, struct perf_samples *samples)
{
    struct perf_parser parser = {
        in, samples, {{&samples->tree->frames, samples->options->marked}}, {samples}};
    struct perf_text text = {in};
    bool ok = read_lines(&parser, &text) && (is_profile(&parser) || refuse(&parser)) &&
              !in->failed && perf_deferred_finish(&parser.deferred, in->place.file);
    perf_lines_free(&parser.lines);
    perf_deferred_free(&parser.deferred);
    perf_text_free(&text);
    buf_free(&parser.key);
    free(parser.sample.frames.at);
    return ok;
}
