#include "format/sniff.h"

#include "base/io/json_scan.h"
#include "base/limit.h"
#include "base/mem.h"
#include "format/callgrind/header.h"
#include "format/collapsed/line.h"
#include "format/nimprof/line.h"
#include "format/nps/layout.h"
#include "format/perf/frame.h"
#include "format/perf/header.h"
#include "format/pprof/wire.h"
#include "format/rprof/line.h"

static const struct {
    struct span magic;
    enum format format;
} magics[] = {
    {SPAN_INIT(NPS_MAGIC), FORMAT_NPS},
    {SPAN_INIT("NPSS\1"), FORMAT_NPSS},
    {SPAN_INIT("NPSS\2"), FORMAT_NPSS},
    {SPAN_INIT("\xdc\xdfJSLB"), FORMAT_JSLB},
    {SPAN_INIT("PERFILE2"), FORMAT_PERF},
    {SPAN_INIT("PK\3\4"), FORMAT_ARCHIVE},
    {SPAN_INIT("\x28\xb5\x2f\xfd"), FORMAT_ARCHIVE},
    {SPAN_INIT("\3757zXZ"), FORMAT_ARCHIVE},
    {SPAN_INIT("BZh91AY"), FORMAT_ARCHIVE},
    {SPAN_INIT("\x1f\x8b"), FORMAT_ARCHIVE},
    // gperftools begins with the words 0, 3, 0, of 64 bits or of 32.
    {SPAN_INIT("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0"), FORMAT_OLD_PPROF},
    {SPAN_INIT("\0\0\0\0\3\0\0\0\0"), FORMAT_OLD_PPROF},
    {SPAN_INIT("\xff\xfe"), FORMAT_BINARY},
    {SPAN_INIT("\xfe\xff"), FORMAT_BINARY},
};

#define FOLD_WITH "; fold it with FlameGraph's "

static const struct {
    const char *name;
    const char *folder; // of its reader, if it has one
    const char *advice; // for when no tool reads it
} formats[] = {
    [FORMAT_COLLAPSED] = {"collapsed stacks", "collapsed"},
    [FORMAT_CALLGRIND] = {"a callgrind profile", "callgrind"},
    [FORMAT_WEBGRIND] = {"webgrind's preprocessed file", "webgrind"},
    [FORMAT_RPROF] = {"a profile of R's", "rprof"},
    [FORMAT_JSON] = {"a Firefox Profiler profile", "fxprof"},
    [FORMAT_NPS] = {"a VisualVM snapshot", "nps"},
    [FORMAT_JSLB] = {"a binary .jslb profile", NULL, "; save it as JSON instead"},
    [FORMAT_NPSS] = {"VisualVM's .npss samples", NULL,
                     "; open them there and export a .nps snapshot"},
    [FORMAT_PPROF] = {"a pprof profile", "pprof"},
    [FORMAT_OLD_PPROF] = {"one of pprof's older formats", NULL,
                          "; run: go tool pprof -proto PROGRAM PROFILE | pprof2collapsed"},
    [FORMAT_NIMPROF] = {"a profile of Nim's nimprof", "nimprof"},
    [FORMAT_PERF] = {"a perf.data file", NULL, "; run: perf script -i FILE | perf2collapsed"},
    [FORMAT_PERF_SCRIPT] = {"the output of perf script", "perf"},
    [FORMAT_DTRACE] = {"DTrace's raw output", NULL, FOLD_WITH "stackcollapse.pl"},
    [FORMAT_BPFTRACE] = {"bpftrace's raw output", NULL, FOLD_WITH "stackcollapse-bpftrace.pl"},
    [FORMAT_ARCHIVE] = {"an archive, or packed in another way than one gzip", NULL,
                        "; unpack it first"},
    [FORMAT_CR_LINES] = {INPUT_CR_LINES, NULL, ""},
};

// The Makefile lists here each command that includes a format's read.h.
static const struct {
    const char *folder, *tool;
} readers[] = {
#include <readers.inc>
};

static bool has_webgrind_version(struct span head)
{
    struct cursor cursor = {.bytes = head};
    uint64_t version = cursor_le(&cursor, 4);
    return !cursor.overrun && version >= 1 && version <= 9;
}

// A name can look like anything, so a line that is a stack is no sign of another format.
static bool is_stack(struct span line)
{
    return collapsed_line_parse(line).kind == COLLAPSED_STACK &&
           span_index(line, '\0') == SPAN_NONE;
}

// Tracers give each frame an indented line, and some of their other lines pass for stacks.
//
//     DTrace                 bpftrace
//         libc.so`read+0x15  @[
//         shop`main+0x2f         read+21
//           12               ]: 12
static enum format format_of_frame(struct span line, struct span next)
{
    if (!span_skip_while(&line, is_blank).size || line.size == 0 || is_stack(line))
        return FORMAT_UNKNOWN;
    struct span after = next;
    bool has_module = span_contains(line, "`");
    if ((has_module || span_starts(line, "0x")) && span_skip_while(&after, is_blank).size &&
        span_is_digits(span_trim(after)))
        return FORMAT_DTRACE;
    if ((span_starts(next, "]") || span_starts(next, ", ")) && span_contains(next, "]: "))
        return FORMAT_BPFTRACE;
    // The first count may come after all that has been kept of the input.
    if (has_module && span_contains(line, "+0x"))
        return FORMAT_DTRACE;
    return FORMAT_UNKNOWN;
}

// A frame, or a sample that was recorded without callers.
static bool is_of_perf(struct span line)
{
    struct perf_frame frame;
    if (is_blank(line.data[0]) && perf_frame_parse(line, &frame) && frame.form.is_named &&
        (frame.form.is_closed || (frame.form.is_padded && line.data[0] == '\t')))
        return true;
    struct perf_header header = perf_header_parse(line, false);
    return header.is_certain && header.event.size && (header.period.size || header.frame.size);
}

// A line that only one of these formats has, though it may pass for a stack or a comment.
static enum format format_of_opening(struct span line)
{
    if (span_starts(line, "# captured on") && span_contains(line, ": "))
        return FORMAT_PERF_SCRIPT;
    if (span_skip(&line, "goroutine profile: total ") && span_is_digits(line))
        return FORMAT_OLD_PPROF;
    return FORMAT_UNKNOWN;
}

// The same for a line that is neither.
static enum format format_of_line(struct span text)
{
    enum nimprof_kind nim = nimprof_line_parse(text).kind;
    if (span_starts(text, "creator: ") || span_starts(text, "events: "))
        return FORMAT_CALLGRIND;
    if (rprof_line_opens(text))
        return FORMAT_RPROF;
    if (nim == NIMPROF_START || nim == NIMPROF_ENTRY)
        return FORMAT_NIMPROF;
    if (span_starts(text, "heap profile: ") || span_is(text, "--- mutex:") ||
        span_is(text, "--- contention:"))
        return FORMAT_OLD_PPROF;
    return FORMAT_UNKNOWN;
}

static enum format format_of_lines(struct span text)
{
    bool has_marker = false, has_stack = false, only_comments = true;
    enum format tracer = FORMAT_UNKNOWN;
    for (struct span indented = span_of(""); text.size;) {
        struct span previous = indented;
        indented = input_strip_line(span_split(&text, '\n'));
        if (tracer == FORMAT_UNKNOWN)
            tracer = format_of_frame(previous, indented);
        struct span line = span_trim(indented);
        enum collapsed_kind kind = collapsed_line_parse(line).kind;
        // Without a semicolon a stack may be a header, such as "version: 1".
        has_stack |= kind == COLLAPSED_UNIT || (is_stack(line) && span_contains(line, ";"));
        if (tracer == FORMAT_UNKNOWN)
            tracer = format_of_opening(line);
        if (has_stack && only_comments)
            return FORMAT_COLLAPSED;
        only_comments &= kind == COLLAPSED_COMMENT;
        has_marker |= span_ends(line, CALLGRIND_MARKER);
        if (kind == COLLAPSED_COMMENT || is_stack(line))
            continue;
        enum format format = has_marker ? FORMAT_CALLGRIND : format_of_line(line);
        if (format != FORMAT_UNKNOWN)
            return format;
        if (tracer == FORMAT_UNKNOWN && is_of_perf(indented))
            tracer = FORMAT_PERF_SCRIPT;
    }
    return has_marker ? FORMAT_CALLGRIND : has_stack ? FORMAT_COLLAPSED : tracer;
}

// A name may hold any byte, but text has no NUL near its start, or next to none.
static bool is_binary(struct span head)
{
    size_t nuls = 0;
    for (size_t i = 0; i < head.size; i++)
        nuls += head.data[i] == '\0';
    return nuls > 2 && nuls > head.size / 16;
}

static enum format format_of_bytes(const struct sniff *sniff)
{
    struct span head = sniff_head(sniff);
    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (span_shared_prefix(head, magics[i].magic) == magics[i].magic.size)
            return magics[i].format;
    if (wire_opens_profile(head))
        return FORMAT_PPROF;
    if (json_scan_opens(head))
        return FORMAT_JSON;
    if (span_ends(span_of(sniff->name), ".jslb"))
        return FORMAT_JSLB;
    if (has_webgrind_version(head))
        return FORMAT_WEBGRIND;
    return is_binary(head) ? FORMAT_BINARY : FORMAT_UNKNOWN;
}

struct sniff sniff_keep(struct input *in)
{
    struct span head = input_peek(in, SNIFF_SIZE);
    struct sniff sniff = {in->place.file, .size = MIN(head.size, SNIFF_SIZE)};
    memcpy(sniff.head, head.data, sniff.size);
    return sniff;
}

enum format sniff_guess(const struct sniff *sniff)
{
    struct span text = input_strip_head(sniff_head(sniff));
    if (text.size == 0)
        return sniff->size < SNIFF_SIZE ? FORMAT_EMPTY : FORMAT_UNKNOWN;
    struct span rest = text, first = input_strip_line(span_split(&rest, '\n'));
    bool has_newline = span_contains(sniff_head(sniff), "\n");
    bool opens_with_stack = is_stack(first) && (has_newline || sniff->size < SNIFF_SIZE);
    enum format format = opens_with_stack ? FORMAT_UNKNOWN : format_of_bytes(sniff);
    if (format != FORMAT_UNKNOWN)
        return format;
    if (!has_newline && span_contains(first, "\r"))
        return FORMAT_CR_LINES;
    // Half a stack has lost its weight, and so could pass for another format's line.
    text = sniff_head(sniff);
    if (has_newline && sniff->size == SNIFF_SIZE)
        text.size = span_last_index(text, '\n');
    return format_of_lines(text);
}

// Adds ", which a, b and c read".
static void add_readers(struct buf *out, const char *folder)
{
    size_t count = 0, listed = 0;
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        count += strcmp(readers[i].folder, folder) == 0;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (strcmp(readers[i].folder, folder) != 0)
            continue;
        listed++;
        buf_add_string(out, listed == 1 ? ", which " : listed == count ? " and " : ", ");
        buf_add_string(out, readers[i].tool);
    }
    buf_add_string(out, count == 1 ? " reads" : " read");
}

bool sniff_refuse(const struct sniff *sniff, const struct input *in, enum format wanted,
                  const char *advice)
{
    struct place place = {in->place.file, 0};
    const char *name = formats[wanted].name;
    enum format guess = sniff_guess(sniff);
    // JSON is mostly one line, so its name explains why a reader of lines gave up.
    if ((in->failed && guess != FORMAT_JSON) || !input_check_encoding(in, sniff_head(sniff)))
        return false;
    if (input_is_cut_gzip(in) && (guess <= FORMAT_EMPTY || guess == wanted))
        return diag_error(place, "the gzip stream is cut off before any profile; copy it again");
    if (guess == FORMAT_EMPTY)
        return diag_error(place, "the input is empty, not %s; %s", name, advice);
    if (guess == FORMAT_UNKNOWN || guess == wanted)
        return diag_error(place, "this is text, but not %s; %s", name, advice);
    if (guess == FORMAT_BINARY)
        return diag_error(place, "this is binary data, not %s; %s", name, advice);
    struct buf cure = {0};
    if (formats[guess].folder)
        add_readers(&cure, formats[guess].folder);
    else
        buf_add_string(&cure, formats[guess].advice);
    diag_print_error(place, "this is not %s; it seems to be %s%s%s", name,
                     guess == FORMAT_JSON ? "JSON, perhaps " : "", formats[guess].name,
                     buf_string(&cure));
    buf_free(&cure);
    return false;
}

bool sniff_has_callgrind(struct span head)
{
    return span_contains(head, CALLGRIND_MARKER "\n") || format_of_lines(head) == FORMAT_CALLGRIND;
}

// The output of a profiled program may begin with any bytes, a version number too.
bool sniff_is_webgrind(struct input *in)
{
    return has_webgrind_version(input_peek(in, 4)) &&
           !span_contains(input_peek(in, LIMIT_DOCUMENT + 1), CALLGRIND_MARKER "\n");
}
