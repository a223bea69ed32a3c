#include "format/sniff.h"

#include "base/binary.h"
#include "base/mem.h"
#include "base/utf8.h"
#include "format/callgrind/header.h"
#include "format/nps/layout.h"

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
    {SPAN_INIT("\n\4\b"), FORMAT_PPROF},
    {SPAN_INIT("\xff\xfe"), FORMAT_BINARY},
    {SPAN_INIT("\xfe\xff"), FORMAT_BINARY},
};

static const char *const descriptions[] = {
    [FORMAT_COLLAPSED] = "collapsed stacks, which collapsed2nps and collapsed2pprof read",
    [FORMAT_CALLGRIND] = "a callgrind profile, which cg2collapsed and cg-report read",
    [FORMAT_WEBGRIND] = "webgrind's preprocessed file, which cg-report reads",
    [FORMAT_RPROF] = "R's Rprof output, which rprof2collapsed reads",
    [FORMAT_JSON] = "JSON; if it is a Firefox Profiler profile, fxprof2collapsed reads it",
    [FORMAT_JSLB] = "a binary .jslb profile; save it as JSON instead",
    [FORMAT_NPS] = "a VisualVM snapshot, which nps2collapsed reads",
    [FORMAT_NPSS] = "VisualVM's .npss samples; open them there and export a .nps snapshot",
    [FORMAT_PPROF] = "a pprof profile, which go tool pprof reads",
    [FORMAT_PERF] = "a perf.data file; convert it with samply import",
    [FORMAT_ARCHIVE] = "an archive, or packed in another way than one gzip; unpack it first",
    [FORMAT_BINARY] = "binary data",
    [FORMAT_CR_LINES] = "text whose lines end in CR alone; convert it with: tr '\\r' '\\n'",
};

static bool is_space(char c)
{
    return is_blank(c) || c == '\n' || c == '\r';
}

static bool is_webgrind(struct span head)
{
    struct cursor cursor = {.bytes = head};
    uint64_t version = cursor_le(&cursor, 4);
    return !cursor.overrun && version >= 1 && version <= 9;
}

static bool is_json(struct span text)
{
    if (span_skip(&text, "["))
        span_skip_while(&text, is_space);
    if (!span_skip(&text, "{"))
        return false;
    span_skip_while(&text, is_space);
    return text.size == 0 || span_starts(text, "\"") ||
           span_is(span_trim(span_split(&text, '\n')), "}");
}

static bool is_rprof(struct span line)
{
    struct span header = line;
    span_chop_while(&header, is_digit);
    if (span_ends(header, "sample.interval=") || span_starts(line, "new page:"))
        return true;
    bool has_size = false;
    while (span_skip_while(&line, is_digit).size && span_skip(&line, " :"))
        has_size = true;
    return has_size && (line.size == 0 || span_starts(line, "\""));
}

static bool is_callgrind(struct span line)
{
    return span_ends(line, CALLGRIND_MARKER) || span_starts(line, "creator: ") ||
           (span_skip(&line, "events: ") && !span_is_digits(line));
}

static bool is_collapsed(struct span line)
{
    return span_chop_while(&line, is_digit).size && span_chop_while(&line, is_blank).size &&
           span_contains(line, ";");
}

static enum format format_of_lines(struct span text)
{
    enum format format = FORMAT_UNKNOWN;
    for (bool first = true; text.size; first = false) {
        struct span line = span_trim(input_strip_line(span_split(&text, '\n')));
        // A name can look like anything, but no other format begins with a stack.
        if (first && is_collapsed(line))
            return FORMAT_COLLAPSED;
        if (is_callgrind(line))
            return FORMAT_CALLGRIND;
        if (is_rprof(line))
            return FORMAT_RPROF;
        if (is_collapsed(line))
            format = FORMAT_COLLAPSED;
    }
    return format;
}

// A name may hold any byte, but text has no NUL near its start, or next to none.
static bool is_binary(struct span head)
{
    size_t nuls = 0;
    for (size_t i = 0; i < head.size; i++)
        nuls += head.data[i] == '\0';
    return nuls > 2 && nuls > head.size / 16;
}

static enum format format_of(struct span head)
{
    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (span_shared_prefix(head, magics[i].magic) == magics[i].magic.size)
            return magics[i].format;
    if (is_webgrind(head))
        return FORMAT_WEBGRIND;
    if (is_binary(head))
        return FORMAT_BINARY;
    struct span text = head;
    span_skip(&text, UTF8_BOM);
    span_skip_while(&text, is_space);
    if (text.size == 0)
        return head.size < SNIFF_SIZE ? FORMAT_EMPTY : FORMAT_UNKNOWN;
    if (is_json(text))
        return FORMAT_JSON;
    span_chop_while(&text, is_space);
    if (span_contains(text, "\r") && !span_contains(head, "\n"))
        return FORMAT_CR_LINES;
    return format_of_lines(text);
}

struct sniff sniff_input(struct input *in)
{
    struct span head = input_peek(in, SNIFF_SIZE);
    struct sniff sniff = {.size = MIN(head.size, SNIFF_SIZE)};
    memcpy(sniff.head, head.data, sniff.size);
    sniff.format = format_of(span_head(head, sniff.size));
    return sniff;
}

bool sniff_refuse(const struct sniff *sniff, const struct input *in, const char *wanted,
                  const char *advice)
{
    struct place place = {in->place.file, 0};
    if (in->failed || !input_check_encoding(in, (struct span){sniff->head, sniff->size}))
        return false;
    if (input_is_cut_gzip(in) && sniff->format <= FORMAT_EMPTY)
        return diag_error(place, "the gzip stream is cut off before any profile; copy it again");
    if (sniff->format == FORMAT_EMPTY)
        return diag_error(place, "the input is empty, not %s; %s", wanted, advice);
    if (sniff->format == FORMAT_UNKNOWN)
        return diag_error(place, "this is text, but not %s; %s", wanted, advice);
    if (sniff->format == FORMAT_BINARY)
        return diag_error(place, "this is %s, not %s; %s", descriptions[FORMAT_BINARY], wanted,
                          advice);
    return diag_error(place, "this is not %s; it seems to be %s", wanted,
                      descriptions[sniff->format]);
}
